PYTHON ?= python3
BIN := .venv/bin

.PHONY: help site serve test test-live lint lint-browser bench

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

site: .venv/installed ## Build the manual and flyte's changelog into site/ (ARGS="--last 5" for a taste)
	$(BIN)/wheelog build $(ARGS)

serve: .venv/installed ## The same, served on http://127.0.0.1:8000
	$(BIN)/wheelog serve $(ARGS)

test: .venv/installed-dev ## Run the tests; they need no network
	$(BIN)/pytest -n auto $(ARGS)

test-live: .venv/installed-dev ## Check against real releases from the index
	$(BIN)/pytest -m live $(ARGS)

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

node_modules/installed: package.json
	npm install --no-audit --no-fund
	@touch $@
