from l1scope.cli import main

main()
