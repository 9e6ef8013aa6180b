# Every target sets up .venv first. `make demo PYTHON=python3.12` picks the interpreter.
PYTHON ?= python3
BIN := .venv/bin
# pip byte-compiles a wheel, but not an editable install.
COMPILE := $(BIN)/python -m compileall -q lifelong kb pipelines

.PHONY: demo test lint

demo: .venv/.installed
	$(BIN)/lifelong ingest --kb demo.db data/*.csv
	$(BIN)/lifelong report --kb demo.db --out report.html

test: lint
	$(BIN)/pytest

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(COMPILE)
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(COMPILE)
	@touch $@ .venv/.installed
