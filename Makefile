PYTHON ?= python3
CONFIG ?= configs/closed_rc75.yaml
BIN := .venv/bin
# pip would do, but uv installs the same packages several times faster.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --editable
# The tests start many processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help run install test check figures perf docs

help:  ## list these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "  make %-8s %s\n", $$1, $$2}' Makefile

run: .venv/.run  ## run the closed RC75 experiment, or CONFIG=path
	$(BIN)/harness run $(CONFIG)

install: .venv/.dev  ## make .venv, with the development tools

test: .venv/.dev  ## run the tests, and with SLOW=1 the slow ones too
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(if $(SLOW),,-m 'not slow')

check: .venv/.dev  ## lint, types, and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

figures: .venv/.run  ## redraw the published figures (quickly, with ARGS=--quick)
	$(BIN)/harness reproduce $(ARGS)

perf: .venv/.perf  ## time everything beside its peers, or only ARGS=topic
	$(BIN)/python -m perf $(ARGS)

docs: .venv/.dev  ## build the manual into site/
	$(BIN)/mkdocs build --strict --quiet

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/.run: pyproject.toml | $(BIN)/uv
	$(INSTALL) . && touch $@

.venv/.dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) '.[dev]' && touch $@ .venv/.run

.venv/.perf: pyproject.toml | $(BIN)/uv
	$(INSTALL) '.[perf]' && touch $@ .venv/.run
