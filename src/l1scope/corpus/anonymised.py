"""The tags that a corpus's compilers put in the place of names: *CITY*, <FIRST_NAME>, [AGE]."""

_CAPITALS = "[A-Z][A-Z_]+[0-9]*"
ANONYMISATION_TAG = rf"\*{_CAPITALS}\*|<{_CAPITALS}>|\[{_CAPITALS}\]"
