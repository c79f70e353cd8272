PYTHON ?= python3
SOAK_SECONDS ?= 600
SOAK_PAUSE ?= 0
FUZZ_SECONDS ?= 600
VENV := .venv
BIN := $(VENV)/bin
ACTIONLINT := build/actionlint/bin/actionlint
ACTIONLINT_VERSION := 1.7.12
HEADERS := build/network-headers
CORES := $(shell nproc)
# One more worker than cores, since tests also wait: for a download, a timeout or another's build.
PYTEST := $(BIN)/pytest -n $$(($(CORES) + 1)) --dist loadgroup

HAND_WRITTEN_C = $(shell find backends bench examples specs templates tests -name '*.[ch]')
# Not through the Python script in bin/, which takes as long to start as a small file to check.
TIDY := $(VENV)/lib/*/site-packages/clang_tidy/data/bin/clang-tidy
# The runtime is checked where it compiles: as its copy under generated/.
TIDY_SOURCES = $(wildcard backends/*/*.c backends/kernel/launcher/*.c generated/runtime/*.c)
TIDY_FLAGS := -std=c11 -D_GNU_SOURCE $(addprefix -iquote,generated $(wildcard backends/*) backends/kernel/launcher) \
    -idirafter $(HEADERS)/usr/include -idirafter $(HEADERS)/usr/include/x86_64-linux-gnu
# Loops have no end of paths, and the analyser spends nearly all its time on those that it gives up.
TIDY_FLAGS += $(if $(ALL_CASES),,-Xclang -analyzer-config -Xclang max-nodes=25000)

# Container images set this, and Python would compile the tools anew for each command.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo demo-cross test test-fast test-inprocess test-kernel test-cross soak fuzz \
    lint lint-c lint-python lint-yaml format generate drift bench clean

demo: generate
	$(BIN)/python examples/demo.py

demo-cross: generate
	PYTHONPATH=tests $(BIN)/python examples/demo_cross.py

test: $(VENV)/.test
	$(PYTEST)

test-fast: $(VENV)/.test
	$(PYTEST) -m 'not slow'

# Every case with every lineup of ISAs, of which `make test` takes a part.
test-cross: $(VENV)/.test
	ALL_CASES=1 $(BIN)/pytest tests/guests

# The ptrace backend's tests of runs. Inside a variant nothing is read from a snapshot.
test-inprocess: $(VENV)/.test
	BACKEND=inprocess $(PYTEST) --ignore tests/operating/test_static.py \
	    $(addprefix tests/,inprocess run tree servers operating)

# A part of `test`. With ALL_CASES=1, each of four kernels takes every case.
test-kernel: $(VENV)/.test
	$(PYTEST) tests/module

# Each server with each ABI leading, all six side by side.
soak: $(VENV)/.test
	SOAK_SECONDS=$(SOAK_SECONDS) SOAK_PAUSE=$(SOAK_PAUSE) $(BIN)/pytest -n 6 -rP tests/servers/test_soak.py

fuzz: $(VENV)/.test $(VENV)/.fuzz
	PYTHONPATH=tests $(BIN)/python -m fuzz.campaign $(FUZZ_SECONDS) $(FUZZ_TARGETS)

lint: lint-c lint-python lint-yaml

lint-c: $(VENV)/.lint $(HEADERS).done
	$(BIN)/clang-format --dry-run --Werror $(HAND_WRITTEN_C)
	printf '%s\n' $(TIDY_SOURCES) | xargs -P $(CORES) -I{} $(TIDY) --quiet {} -- $(TIDY_FLAGS)

lint-python: $(VENV)/.lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

lint-yaml: $(VENV)/.lint $(ACTIONLINT)
	$(ACTIONLINT)
	$(BIN)/isocall fmt --check

format: $(VENV)/.lint
	$(BIN)/ruff format
	$(BIN)/isocall fmt
	$(BIN)/clang-format -i $(HAND_WRITTEN_C)

generate: $(VENV)/.base
	$(BIN)/isocall generate
	$(BIN)/python tools/coverage.py > docs/coverage.md

drift: $(VENV)/.base
	$(BIN)/isocall check
	$(BIN)/isocall generate --check
	$(BIN)/python tools/coverage.py | diff -u docs/coverage.md -

bench: $(VENV)/.test
	for script in bench/*.py; do $(BIN)/python "$$script" || exit; done
	$(BIN)/python -m bench.overhead

clean:
	rm -rf build $(VENV)

# For clang-tidy, on a machine that lacks them.
$(HEADERS).done: | $(VENV)/.lint
	$(BIN)/isocall sysroot --no-dependencies x86_64 $(HEADERS) libenet-dev libssl-dev
	touch $@

# actionlint is written in Go, and its makers publish no Python package.
$(ACTIONLINT):
	if command -v micromamba; then \
	    micromamba create --quiet --yes --prefix "$(CURDIR)/build/actionlint" \
	        --channel conda-forge actionlint=$(ACTIONLINT_VERSION); \
	elif command -v go; then \
	    GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION); \
	else \
	    echo 'make lint needs micromamba or go, to fetch actionlint'; exit 1; \
	fi

# Debian's python3 cannot put pip into a virtual environment without another package.
$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV) || { echo 'Python needs its venv module (Debian: python3-venv)'; exit 1; }
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q generator
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.fuzz: $(VENV)/.%: $(VENV)/.base
	$(BIN)/pip install --quiet --no-compile --editable '.[$*]'
	touch $@
