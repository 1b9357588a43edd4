# Every target sets up what it needs. ARGS passes options on, as in `make run ARGS="--seed 1"`.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run ui test soak lint reference wheel bench setup engines

run: setup  ## the main job, with the quick profile
	@$(BIN)/arenalab run $(ARGS)

ui: setup  ## the Dagster UI
	@$(BIN)/arenalab ui $(ARGS)

# Files run in the order of their names, which starts the longest early. Many wait for servers,
# so three processes keep two cores busy.
test: setup
	$(BIN)/python -m pytest --numprocesses 3 --dist loadscope --no-loadscope-reorder $(ARGS)

soak: setup  ## the fault and volume checks at full size, then the tests on the lowest libraries
	$(BIN)/python -m pytest -m soak --soak $(ARGS)
	.ci/lowest $(BIN)/python --numprocesses 2 --dist loadscope

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: setup  ## write docs/reference again, from the code
	$(BIN)/python -m tools.reference

wheel: setup  ## build the wheel and the source distribution into dist/, and try the wheel
	.ci/wheel $(BIN)/python

# PEERS names a Python that has MiniHack and NLE. FIRESTONE and FIRESTONE_37 name folders with that
# simulator, for patches 20.0.2 and 37.0.0. NLE names a Python that has arenalab-fighter.
bench: setup  ## each speed figure, beside its peer
	$(BIN)/python -m benchmarks.nethack_speed $(if $(PEERS),--peers $(PEERS))
	$(if $(NLE),$(BIN)/python -m benchmarks.fighter_agreement --nle $(NLE) && $(NLE) -m benchmarks.fighter_minihack)
	$(BIN)/python -m benchmarks.battlegrounds_battles
	$(BIN)/python -m benchmarks.battlegrounds_battles --patch 37.0.0 $(if $(FIRESTONE_37),--firestone $(FIRESTONE_37))
	$(BIN)/python -m benchmarks.battlegrounds_lobbies
	$(BIN)/python -m benchmarks.battlegrounds_six_turns
	$(BIN)/python -m benchmarks.battlegrounds_advice
	$(BIN)/python -m benchmarks.battlegrounds_review
	$(BIN)/python -m benchmarks.learning_speed
	$(BIN)/python -m benchmarks.warehouse_speed
	$(BIN)/python -m benchmarks.warehouse_year

setup: engines $(VENV)/installed

# Before the long install, so that a missing compiler is found at once. Unchanged engines are kept.
engines: $(VENV)/build-tools
	@$(BIN)/python -m arenalab.sims.battlegrounds.engine.build
	@$(BIN)/python -m arenalab.nethack_patch.build

$(VENV)/build-tools:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "ArenaLab needs Python 3.11 to 3.14. Name one with PYTHON=.")'
	$(PYTHON) -m venv $(VENV)
	@$(INSTALL) cffi filelock gymnasium lazy-loader patch-ng pypi-simple
	@touch $@

$(VENV)/libraries: constraints.txt | $(VENV)/build-tools
	@echo "Installing the libraries into $(VENV). The first time takes a few minutes." >&2
	@$(INSTALL) --requirement constraints.txt
	@touch $@

$(VENV)/installed: pyproject.toml $(VENV)/libraries | engines
	@$(INSTALL) --editable '.[dev]'
	@touch $@
