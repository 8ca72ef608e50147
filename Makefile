PYTHON ?= python3
BIN := .venv/bin
PACKAGES := corefio scorers systems harness dashboard
# The baselines hold to 0.1 point only under the numerical libraries that made them.
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
SHARED ?= ../shared

.PHONY: evaluate test lint gate gate-sample gate-gum baselines check-wheel

evaluate: .venv/installed
	$(BIN)/harness evaluate

test: .venv/installed-dev
	$(BIN)/pytest -q --numprocesses logical --maxprocesses 4 --dist loadgroup

# mypy and import-linter read an installed copy, where the folders lie under their import names.
lint: .venv/installed-dev
	rm -rf build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(INSTALL) --no-deps --no-build-isolation --no-compile --target build/installed .
	cd build/installed && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache
	cd build/installed && ../../$(BIN)/lint-imports ../../pyproject.toml --no-cache

# Corpora come from HARNESS_DATA, else from beside the checkout, else from `harness data fetch`.
ifneq ($(wildcard $(SHARED)/corpora),)
export HARNESS_DATA ?= $(abspath $(SHARED)/corpora)
endif
ON_SAMPLE := $(BIN)/harness evaluate --jobs -1
ON_GUM := $(ON_SAMPLE) --corpus gum --split dev

gate: gate-sample gate-gum

gate-sample: .venv/installed
	$(ON_SAMPLE) --baseline data/baselines/sample.json

gate-gum: .venv/installed
	$(ON_GUM) --baseline data/baselines/gum-dev.json

baselines: .venv/installed
	$(ON_SAMPLE) --out data/baselines/sample.json
	$(ON_GUM) --out data/baselines/gum-dev.json

check-wheel:
	PYTHON=$(PYTHON) .ci/check-install wheel

# A changed project starts afresh, since pip leaves behind what is no longer asked for.
$(BIN)/pip: pyproject.toml
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q $(PACKAGES)
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	.ci/install-torch
	$(INSTALL) --editable '.[dev]'
	$(BIN)/python -m compileall -q $(PACKAGES)
	.ci/install-spacy-model
	.ci/install-chromium
	touch .venv/installed $@
