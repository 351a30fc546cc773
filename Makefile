PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

# Otherwise every command that a test or a benchmark starts would compile the whole source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play install test test-long lint bench docs constraints

play: $(INSTALLED)
	@$(BIN)/squid-tui

install: $(INSTALLED)

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto --maxprocesses 4

# These need chromium, nginx, openssl and pdftotext on PATH.
test-long: $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[browser]'
	$(BIN)/pytest -q -n auto --maxprocesses 4 -m "browser or long"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.screen
	$(BIN)/python -m benchmarks.batch
	$(BIN)/python -m benchmarks.stepper
	$(BIN)/python -m benchmarks.diplomacy
	$(BIN)/python -m benchmarks.pledges
	$(BIN)/python -m benchmarks.replay
	$(BIN)/python -m benchmarks.runner
	$(BIN)/python -m benchmarks.prompt_cache
	$(BIN)/python -m benchmarks.report
	$(BIN)/python -m benchmarks.debugging
	$(BIN)/python -m benchmarks.compare
	$(BIN)/python -m benchmarks.store_size
	$(BIN)/python -m benchmarks.study_load
	$(BIN)/python -m benchmarks.live_tables
	$(BIN)/python -m benchmarks.adjudication

docs: $(INSTALLED)
	$(BIN)/python -m docs.scripts.codebook
	$(BIN)/python -m docs.scripts.screenshots

# Pins the newest versions that pyproject.toml allows.
constraints:
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev,browser]'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "squid-tui needs Python 3.11 or later; name one with: make PYTHON=python3.12")'
	@echo "Setting up .venv; this takes a minute or two, once."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
