"""The in-process backend. `make test-inprocess` also gives it the tests of the ptrace backend."""
