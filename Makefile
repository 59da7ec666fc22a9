PYTHON ?= python3
SHARED ?= ../shared
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install demo test check bench

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -m compileall -q src
	touch $@

demo: install
	$(BIN)/l1scope study -o demo

test: install
	$(BIN)/python -m pytest -q

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python benchmarks/against_peers.py $(SHARED)
