"""It says what it cannot do."""

import pytest

from run.support import only_message
from toolchain import compile_program

from .support import build, caveats, words

FIXED = "is not position-independent, so its code and its global variables stay at the addresses"


def caveats_of(isocall, program):
    result = isocall("run", *words(program, program), "--", "hold")
    assert result.returncode == 0, result.stderr.decode()
    return caveats(result)


def test_an_ordinary_program_needs_no_caveat(isocall):
    assert caveats_of(isocall, build("x86_64")) == []


def test_a_fixed_executable(isocall):
    program = build("x86_64", "-no-pie")
    (caveat,) = caveats_of(isocall, program)
    assert caveat.startswith(f"{program.resolve()} {FIXED}")


def test_a_static_executable(isocall):
    program = compile_program("hello.c", "x86_64")
    fixed, static = caveats(isocall("run", *words(program, program)))
    assert FIXED in fixed
    assert static.endswith("is linked statically, so its followers keep their allocator")


def test_a_program_with_its_own_malloc(isocall):
    program = compile_program("own_malloc.c", "x86_64", libc="glibc")
    (caveat,) = caveats(isocall("run", *words(program, program)))
    assert caveat.endswith("brings its own malloc, so its followers keep their allocator")


def test_two_32_bit_variants(isocall):
    assert caveats_of(isocall, build("i386")) == [
        "the 32-bit variants share one address space, so each has only 2032 MiB"
    ]


def test_a_limit_on_the_address_space(plain_isocall):
    limited = ("prlimit", f"--as={8 << 30}")
    result = plain_isocall("run", *words(*[build("x86_64")] * 2), through=limited)
    assert "needs an unlimited address space (ulimit -v)" in only_message(result, 126)


def test_a_zone_that_the_legacy_layout_does_not_reach(isocall):
    legacy = ("setarch", "--addr-compat-layout")
    two, four = (words(*[build("i386")] * count) for count in (2, 4))
    assert isocall("run", *two, "--", "hold", through=legacy).returncode == 0
    result = isocall("run", *four, "--", "hold", through=legacy)
    assert result.returncode == 126
    assert result.stderr.endswith(b"under the legacy layout (setarch -L)\n")


@pytest.mark.slow  # it builds the agents first
@pytest.mark.parametrize("backend", ["inprocess", "kernel"])
def test_another_backend_refuses(isocall, backend):
    result = isocall("run", "--diversify", "--backend", backend, "/bin/true", "/bin/true")
    assert result.returncode == 125
    assert result.stderr.endswith(b"isocall: --diversify works only with --backend ptrace\n")
