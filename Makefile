# Needs only Python 3.11 or later, and make. Each target sets up .venv with what it needs.
PYTHON ?= python3
VENV ?= .venv
CLIENTS_VENV ?= .venv-clients
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The tests start Python hundreds of times, and each start would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: gate chat test test-clients lint bench packaging test-lowest

# Replay the gold cases, and then an agent's: no key, no model, and only the package installed.
gate: $(VENV)/.package
	$(BIN)/pytest --verity cases/
	$(BIN)/pytest --verity examples/support_agent/cases/

# Serve the support chat at http://127.0.0.1:8000, with no key.
chat: $(VENV)/.package
	$(INSTALL) fastapi uvicorn
	$(BIN)/python examples/support_chat/chat.py

# The tests are shuffled. For another order, run `make test SEED=2`.
SEED ?= 1
test: lint
	$(BIN)/pytest --numprocesses=auto --randomly-seed=$(SEED)

# Record and replay real frameworks and SDKs. They are large, so they get an environment of their own.
test-clients:
	$(MAKE) VENV=$(CLIENTS_VENV) $(CLIENTS_VENV)/.clients
	$(CLIENTS_VENV)/bin/pytest tests/clients

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# All of them run, even where one misses its target.
bench: $(VENV)/.dev
	@status=0; for name in speed scaling recording guard; do \
		echo "== benchmarks/$$name.py"; $(BIN)/python benchmarks/$$name.py || status=1; \
	done; exit $$status

# Install the last commit as a wheel, an sdist and a git URL, and run each outside the checkout.
packaging:
	PYTHON="$(PYTHON)" bash .ci/packaging

# Run the gate and the tests with the lowest version of each dependency.
test-lowest:
	PYTHON="$(PYTHON)" bash .ci/lowest

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: run make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.package: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.clients: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[clients]'
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.package
