# Every target sets up what it needs in .venv. `make verify VENV=...` uses another folder; ARGS go to the command.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST := import tomllib; print("\n".join(tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"]).replace(">=", "=="))

.PHONY: verify replay watch report test lowest lint audit soak bench mutants loop editor extension clean

verify replay watch: $(VENV)/.runs
	$(BIN)/stepcheck $@ $(ARGS)

report: $(VENV)/.runs
	$(BIN)/stepcheck verify --format html --output build/report.html $(ARGS)

test: $(VENV)/.tests
	$(BIN)/pytest -q --numprocesses auto $(ARGS)

# A fault in an old library can make a false claim pass, so the oldest that we admit must meet the traps.
lowest: | $(BIN)/python
	set -e; env=$$(mktemp -d); trap 'rm -rf "$$env"' EXIT; $(BIN)/python -m venv "$$env"; \
	$(BIN)/python -c '$(LOWEST)' > "$$env/lowest.txt"; \
	"$$env/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile --only-binary :all: \
		--requirement "$$env/lowest.txt" pytest; \
	"$$env/bin/python" -m pytest -q -p no:cacheprovider -p no:stepcheck tests/run/test_claims.py

lint: $(VENV)/.lints
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy checker
	$(BIN)/lint-imports

audit: $(VENV)/.audits
	$(BIN)/python -m checker.audit $(ARGS)

soak: $(VENV)/.tests
	$(BIN)/python benchmarks/soak.py $(ARGS)

bench: $(VENV)/.peers
	$(BIN)/python benchmarks/claims.py $(CLAIMS) $(if $(PEERS),--peers $(PEERS)) $(ARGS)

mutants: $(VENV)/.runs
	$(BIN)/python benchmarks/mutants.py $(or $(CLAIMS),derivations) $(ARGS)

loop: $(VENV)/.runs
	$(BIN)/python benchmarks/loop.py $(ARGS)

editor: $(VENV)/.runs
	$(BIN)/python benchmarks/editor.py $(ARGS)

extension:
	cd editors/vscode && npm install --no-package-lock --no-audit --no-fund --ignore-scripts && npm run package

clean:
	rm -rf .venv build dist *.egg-info editors/vscode/dist editors/vscode/node_modules

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "stepcheck needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.tests: EXTRAS = [test]
$(VENV)/.lints: EXTRAS = [test,lint]
$(VENV)/.audits: EXTRAS = [audit]
$(VENV)/.peers: EXTRAS = [bench]
$(VENV)/.runs $(VENV)/.tests $(VENV)/.lints $(VENV)/.audits $(VENV)/.peers: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS)'
	@$(BIN)/python -m compileall -q checker  # or each start compiles it anew where PYTHONDONTWRITEBYTECODE is set
	@touch $@ $(VENV)/.runs
