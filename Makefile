PYTHON ?= python3
BIN := .venv/bin
# Unexpanded and through the environment, so that `&`, `#` and `$` in an address stay text.
override URL := $(value URL)
override NODE := $(value NODE)
export URL NODE
PORT := 6800

.PHONY: skill install browser test quick lint scrapyd deploy bench chart

skill: install  ## Build a skill from URL=…, or from the sample site
	@set -f; if [ -n "$$URL" ]; then $(BIN)/webtoskill skill $(OPTIONS) -- $$URL; else $(BIN)/python sample/build.py; fi

install: .venv/installed browser  ## Create .venv and provide a browser

test: .venv/installed-dev browser  ## Run the tests
	$(BIN)/pytest -n 2 --dist worksteal $(OPTIONS)

quick: .venv/installed-dev  ## Run the tests that start no process
	$(BIN)/pytest -n 2 --dist worksteal --ignore tests/e2e $(OPTIONS)

lint: .venv/installed-dev  ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

scrapyd: .venv/installed-scrapyd browser  ## Run a scrapyd node on loopback, at PORT=…, with its state in .scrapyd/
	@mkdir -p .scrapyd
	@cd .scrapyd && SCRAPYD_BIND_ADDRESS=127.0.0.1 SCRAPYD_HTTP_PORT=$(PORT) exec ../$(BIN)/scrapyd

deploy: .venv/installed  ## Send the project to the scrapyd nodes in NODE=…, or to the local one
	@NODE="$${NODE:-http://127.0.0.1:$(PORT)/}" $(BIN)/python -m webtoskill.scheduling.deploy

# The benchmark reads PARTS, SITES, PEERS, RUNS, PAGES and CACHE from the environment, where make puts them.
bench: .venv/installed-dev browser  ## Run the benchmarks; OPTIONS=--help lists the variables
	@$(BIN)/python -m bench $(OPTIONS)

chart: .venv/installed  ## Draw the README's chart from the last benchmarks
	@$(BIN)/python -m bench.chart docs/speed.svg $(wildcard output/bench/race-loopback-*.json output/bench/race-latency-*.json)

# Static sites need no browser, so failing to get one does not stop the build.
browser: .venv/installed
	@$(BIN)/python -m webtoskill.portable.chromium >/dev/null 2>&1 \
	|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium-headless-shell; } >&2 \
	|| $(BIN)/playwright install --only-shell chromium >&2 \
	|| echo "No browser could be installed; pages that need one will say so." >&2

# Without python3-venv, Debian leaves an interpreter that has no pip; the next try must not trust it.
$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; name one with PYTHON=.")'
	@$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing into .venv" >&2
	@$(BIN)/python -m pip install -q --disable-pip-version-check -e . >&2
	@$(BIN)/python -m compileall -q webtoskill
	@touch $@

.venv/installed-%: pyproject.toml .venv/installed
	@$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[$*]' >&2
	@touch $@
