PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
WORD_LISTS ?= /usr/share/dict/american-english-large /usr/share/dict/british-english-large
WINE_FILES = $(wildcard $(shell grep ^tests/ .ci/wine-tests.txt | cut -d: -f1 | uniq))
WINE_TESTS = .ci/wine -m pytest $(WINE_FILES) --listed-in .ci/wine-tests.txt -o cache_dir=.host/wine/cache -rfE

.PHONY: demo test packaging wine lint bench weights

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: $(READY)
	@$(BIN)/python examples/demo.py

test: $(READY)
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile

packaging: $(READY)
	$(BIN)/python -m pytest --numprocesses 2 tests/packaging

# Wine is slow enough for the hook's own time limit to run out now and then, so a failed test gets a second run, alone.
wine: $(READY)
	$(WINE_TESTS) --numprocesses 2 --cache-clear || $(WINE_TESTS) --last-failed

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 router

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

# Each step reads what the one before has written.
weights: $(READY)
	$(if $(EVAL),,$(error Name the folder of labelled data: make weights EVAL=FOLDER))
	$(BIN)/python -m pip install --quiet --editable '.[training]'
	$(BIN)/python -m training.frequency $(EVAL) $(WORD_LISTS)
	$(BIN)/python -m training.jobs $(EVAL)
	$(BIN)/python -m training.fit $(EVAL) $(ARGS)
	$(BIN)/python -m training.repeats $(EVAL)
	$(BIN)/python -m training.offers $(EVAL)
