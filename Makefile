VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
VENV ?= .venv
PORT ?= 8000
OUTER_PATH := $(PATH)
export PATH := $(abspath $(VENV))/bin:$(PATH)
RUN := $(VENV)/bin/python -m

.PHONY: book serve lab starters install test test-book test-notebooks test-install clean venv

book: install
	$(VENV)/bin/jupyter-book build . -W --keep-going

serve: install $(if $(wildcard _build/html/index.html),,book)
	@echo "The book is at http://127.0.0.1:$(PORT)/ until you press Ctrl-C."
	@$(RUN) http.server $(PORT) --bind 127.0.0.1 --directory _build/html

# Unlike a file named as an argument, default_url also goes into the address that Jupyter prints.
lab: install
	$(RUN) book._ext.notebooks write
	$(VENV)/bin/jupyter-lab --ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks/welcome.ipynb

starters: install
	$(RUN) book._ext.notebooks starters

test: install
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) pytest

test-book: book
	$(RUN) pytest -m book tests

test-notebooks: install
	OMP_NUM_THREADS=1 $(RUN) pytest -m notebooks -n 2 tests/book

test-install: install
	$(RUN) pytest -m install tests/test_install.py

clean:
	rm -rf _build dist

install: $(VENV)/.installed

# An environment is made anew if its Python is too old, is gone, or has no pip.
NEW_ENOUGH := import sys; sys.exit(sys.version_info < tuple(map(int, "$(VERSION)".split("."))))
UNUSABLE := $(shell $(VENV)/bin/python -c 'import pip; $(NEW_ENOUGH)' 2>/dev/null || echo yes)

$(VENV)/.installed: requirements.txt pyproject.toml $(if $(UNUSABLE),venv)
	$(RUN) pip install --quiet -r requirements.txt
	touch $@

# PYTHON is looked up outside the environment that it replaces. Only an environment is ever cleared.
venv:
	@PATH="$(OUTER_PATH)"; $(PYTHON) -c '$(NEW_ENOUGH)' 2>/dev/null || { \
	  echo "This needs Python $(VERSION), but $(PYTHON) --version says: $$($(PYTHON) --version 2>&1)"; \
	  echo "Install it, or name it, as in: make $(MAKECMDGOALS) PYTHON=/path/to/python"; exit 1; } >&2
	@PATH="$(OUTER_PATH)"; $(PYTHON) -m venv $(if $(wildcard $(VENV)/pyvenv.cfg),--clear) $(VENV)
