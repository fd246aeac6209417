PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test test-image lint

install: .venv/installed
	@$(BIN)/python -m compileall -q pipelines scanroute workers
	@sh scripts/install-programs.sh

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "scanroute needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev]'
	@touch $@

demo: install
	$(BIN)/python scripts/demo.py

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-image: install
	sh scripts/test-image.sh $(BUILD_OPTIONS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
