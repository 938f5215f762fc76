# Each target first sets up whatever it needs: see scripts/setup.sh.
BIN := .venv/bin

.PHONY: demo test lint conformance venv driver windows

demo: venv driver
	$(BIN)/xgis render -o map.png

test: venv driver windows
	$(BIN)/pytest -n 2

lint: venv
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

conformance: venv driver
	$(BIN)/python tests/conformance/run.py --known tests/conformance/known_failures

venv driver windows:
	@sh scripts/setup.sh $@

# Two apt runs, or two test suites, must not overlap.
.NOTPARALLEL:
