# Each target makes the virtual environment that it needs, from Python 3.11 or later and git.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: serve test lint benchmark

# The manual, with the example's handbook inside it. Example: make serve ARGS="-a localhost:9000"
serve: $(VENV)/installed
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs serve $(ARGS)

# With no bytecode kept, each command that a test starts would compile the whole source again.
# Example: make test ARGS=tests/files
test: $(VENV)/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist worksteal -ra $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# skillsaw gets an environment of its own, since it needs an older wcmatch.
# Example: make benchmark ARGS="--only edits --inputs 600 --opencode 2 --runs 5"
benchmark: $(VENV)/installed-dev
	$(PYTHON) -m venv $(VENV)/linters
	$(VENV)/linters/bin/pip install --quiet --disable-pip-version-check skillsaw
	PATH="$$PATH:$(abspath $(VENV))/linters/bin" $(BIN)/python -m benchmarks $(ARGS)

$(VENV)/pyvenv.cfg:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: $(VENV)/pyvenv.cfg pyproject.toml hatch_build.py
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/pyvenv.cfg pyproject.toml hatch_build.py
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ $(VENV)/installed
