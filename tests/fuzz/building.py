"""Builds a target of targets/ in one of two ways, both under ASan and UBSan."""

from functools import cache
from pathlib import Path

from cross import tool
from isocall.monitor.compiler import FLAGS, compiled
from isocall.monitor.sources import FOLDERS
from isocall.project import BACKENDS
from objects import GENERATED
from toolchain import SANITIZED_CFLAGS, WARNINGS, built_once, check_run, gcc, host_tool

HERE = Path(__file__).parent

_CLANG_PACKAGES = ("clang-14", "libclang-rt-14-dev", "linux-libc-dev")
_CLANG_FLAGS = ("-g1", "-O1", "-fsanitize=address,undefined,fuzzer", "-fno-sanitize-recover=all")
_MONITOR = ("exec_build", "executable", "roots")


def guided(target):
    """With libFuzzer, which needs clang."""
    clang = host_tool("clang-14", _CLANG_PACKAGES, "--sysroot={root}")
    # This clang lacks the macro by which gcc tells of ASan.
    return _build(target, [clang, *FLAGS, *_CLANG_FLAGS, "-D__SANITIZE_ADDRESS__"], [])


def blind(target):
    """With a mutator that sees no coverage, around the objects of the tests' own monitor."""
    command = [gcc(), *FLAGS, *WARNINGS, *SANITIZED_CFLAGS]
    return _build(target, command, [HERE / "blind.c"])


def _build(target, command, mains):
    own = [*mains, *sorted(HERE.glob(f"targets/{target}*.c")), *sorted(HERE.glob("harness/*.c"))]
    command = [str(word) for word in command]
    objects = compiled(command, own, [GENERATED, *FOLDERS, HERE / "harness"])
    command += [*objects, _product(tuple(command))]
    return built_once(f"fuzz/{target}", command, lambda path: check_run(*command, "-o", path))


@cache
def _product(command):
    """An archive, so that a target holds, and counts the coverage of, only what it can reach."""
    sources = [*sorted(BACKENDS.glob("core/*.c")), BACKENDS / "fibers/context.c"]
    sources += [BACKENDS / f"monitor/{name}.c" for name in _MONITOR]
    objects = compiled(list(command), sorted(GENERATED.rglob("*.c")), [GENERATED])
    objects += compiled(list(command), sources, [GENERATED, *FOLDERS])
    ar = tool("x86_64", "ar")
    return built_once("fuzz/product", objects, lambda path: check_run(ar, "rcsT", path, *objects))
