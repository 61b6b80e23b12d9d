BIN := .venv/bin

# A Mac's own python3 is 3.9, so a newer one is looked for. `make PYTHON=...` names one.
PYTHON_FOLDERS := "" /opt/homebrew/bin/ /usr/local/bin/
PYTHON ?= $(foreach folder,$(PYTHON_FOLDERS),\
	$(addprefix $(folder)python,3 3.13 3.12 3.11 3.14 3.15))
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null

# A classroom's mirror, if there is one beside the checkout.
ifneq ($(wildcard ../shared/data),)
export MINITOK_MIRROR ?= $(abspath ../shared/data)
endif

# A .venv from another system, as in a container, has the mark but no Python that runs.
$(shell $(BIN)/python $(IS_NEW_ENOUGH) || rm -f .venv/.ready)

.PHONY: demo install doctor stick test test-slow lab lint notebooks pretrained

demo: .venv/.ready
	$(BIN)/minitok demo

install: .venv/.ready

doctor: .venv/.ready
	$(BIN)/minitok doctor

stick: .venv/.ready
	$(if $(STICK),,$(error Name the folder: make stick STICK=/path/to/folder))
	$(BIN)/python -m pip install -q -e ".[stick]"
	$(BIN)/minitok stick "$(STICK)"

test: .venv/.ready
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

# One thread each, or the two workers' threads would wait on each other.
test-slow: .venv/.ready-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m slow

lab: .venv/.ready
	$(BIN)/minitok lab

lint: .venv/.ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/.ready
	$(BIN)/python -m notebooks.tools refresh

pretrained: .venv/.ready
	$(BIN)/python -m minitok.pretrained

# A .venv whose Python is too old, or is gone, is made anew.
.venv/.ready: pyproject.toml requirements.txt
	@$(BIN)/python $(IS_NEW_ENOUGH) && exit; \
	for python in $(PYTHON); do \
		"$$python" $(IS_NEW_ENOUGH) || continue; \
		echo "$$python -m venv .venv"; \
		"$$python" -m venv --clear .venv && exit; \
		rm -rf .venv; exit 1; \
	done; \
	echo "minitok needs Python 3.11 or later, and none was found. Install one from"; \
	echo "https://www.python.org/downloads/ (or: brew install python), and run make again."; \
	exit 1
	@$(BIN)/python -c 'import pip' 2>/dev/null || $(BIN)/python -m ensurepip
	$(BIN)/python -m pip install -q -r requirements.txt
	touch $@

.venv/.ready-dev: .venv/.ready
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@
