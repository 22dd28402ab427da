PYTHON ?= python3
BIN := .venv/bin
# The tests start the command hundreds of times, and it would compile itself at each start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test lint bench pins

install: .venv/.base

.venv/.base: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv --constraint constraints.txt --editable .
	touch $@

# One stamp for each extra, such as .venv/.extra-test
.venv/.extra-%: .venv/.base
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv --constraint constraints.txt --editable ".[$*]"
	touch $@

demo: .venv/.base
	$(BIN)/graph-engine demo

# A file's tests share one process, so that its browser or cluster is started once.
test: .venv/.extra-test
	$(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder --quiet

lint: .venv/.extra-test .venv/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Every benchmark, or some: make bench ONLY="throughput cost"
bench: .venv/.extra-test .venv-bench/.peers .venv-bench/.estimators
	$(BIN)/python -m tests.benchmarks $(ONLY)

# The tools that we are measured against keep their own environment.
.venv-bench/.peers: tests/benchmarks/peers/requirements.txt | .venv/.base
	$(BIN)/uv venv --quiet --clear --python .venv .venv-bench
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-bench --requirement $<
	touch $@

# These two are imported beside our code, so they are installed for our environment but outside it.
.venv-bench/.estimators: .venv-bench/.peers
	$(BIN)/uv pip install --quiet --python .venv --constraint constraints.txt \
		--target .venv-bench/estimators judgy==0.1.0 ppi-python==0.2.3
	touch $@

# After a change to the dependencies
pins:
	echo uv | $(BIN)/uv pip compile --quiet --universal --all-extras --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml -
	$(BIN)/uv pip compile --quiet --no-header --no-annotate \
		--output-file tests/benchmarks/peers/requirements.txt tests/benchmarks/peers/requirements.in
