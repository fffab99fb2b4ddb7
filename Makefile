PYTHON ?= python3
BIN := .venv/bin

.PHONY: help site serve test test-live test-locks accuracy accuracy-notes stdlib-table lint lint-browser bench

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

site: .venv/installed ## Build the manual and flyte's changelog into site/ (ARGS="--last 5" for a taste)
	$(BIN)/wheelog build $(ARGS)

serve: .venv/installed ## The same, served on http://127.0.0.1:8000
	$(BIN)/wheelog serve $(ARGS)

test: .venv/installed-dev ## Run the tests; they need no network
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

test-live: .venv/installed-dev ## Check against real releases from the index
	$(BIN)/pytest -m live $(ARGS)

test-locks: .venv/installed-dev .cache/locktools/installed ## Check against lock files that poetry, pdm, pipenv and pip write
	PATH="$(CURDIR)/.cache/locktools/bin:$$PATH" $(BIN)/pytest -m locktools $(ARGS)

accuracy: .venv/installed-dev ## Score claims about APIs and reviews against the interpreter, beside griffe and ty
	$(BIN)/python -m tests.accuracy $(ARGS)

accuracy-notes: .venv/installed-dev ## Score the notes found for real releases (ARGS="click attrs --marks 40")
	$(BIN)/python -m tests.accuracy.notes $(ARGS)

stdlib-table: .venv/installed ## Write the table of the standard library (PYTHONS="python3.8 python3.9 ...")
	$(BIN)/python -m tests.stdlib_table $(PYTHONS)

lint: .venv/installed-dev ## Check format, lint, types and layers; with npm, the browser's code too
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy --strict generator
	$(BIN)/lint-imports --no-logo
	@if command -v npm >/dev/null || [ "$$CI" = true ]; then $(MAKE) lint-browser; \
	else echo "JavaScript and CSS are not checked: npm is not on the PATH"; fi

lint-browser: node_modules/installed
	npx biome ci --error-on-warnings .
	npx tsc

bench: .venv/installed-dev ## Measure speed, size and memory beside the obvious recipe
	$(BIN)/python -m pip install --quiet diffoscope
	$(BIN)/python -m tests.bench $(ARGS)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@

.cache/locktools/installed:
	$(PYTHON) -m venv .cache/locktools
	.cache/locktools/bin/python -m pip install --quiet poetry pdm 'hishel<2' pipenv pip-tools 'pip>=25.1'
	@touch $@

node_modules/installed: package.json
	npm install --no-audit --no-fund
	@touch $@
