PYTHON ?= python3
BIN := .venv/bin
TESTS ?= tests

.PHONY: run test lint lint-js bench docs cluster

run: .venv/run.installed
	$(BIN)/twistd --pidfile= -ny etc/wq.tac

test: .venv/test.installed
	$(BIN)/python -m twisted.trial $(TESTS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: node_modules/.installed
	npx eslint wq/web

bench: .venv/dev.installed
	$(BIN)/python -m benchmarks

cluster: .venv/test.installed
	$(BIN)/python -m tests.cluster

docs: .venv/run.installed
	$(BIN)/python docs/reference.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

node_modules/.installed: package.json
	npm install --loglevel=error
	touch $@

.venv/%.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.$(if $(filter run,$*),,[$*])'
	touch $@
