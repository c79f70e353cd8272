"""Builds the programs in programs/ over a project's generated code, under ASan and UBSan."""

import subprocess

from isocall.monitor.compiler import compiled
from isocall.monitor.tables import Tables
from isocall.project import Project
from objects import sanitized_objects
from toolchain import ABIS, REPOSITORY, SANITIZERS, WARNINGS, built_once, check_run, gcc

from .projects import HERE

_CORE = REPOSITORY / "backends/core"
_SOURCES = [_CORE / "policy.c", _CORE / "paths.c"]


def default_table(root=REPOSITORY):
    return Tables(Project(root)).compile([])


def build(name, root=REPOSITORY):
    generated = root / "generated"
    compiler = [gcc(), "-std=c11", *WARNINGS, *SANITIZERS, "-iquote", _CORE]
    core = compiled([str(word) for word in compiler], _SOURCES, [generated, _CORE])
    library = [*sanitized_objects(generated), *core]
    filters = ",".join(f"&iso_filter_{abi}" for abi in ABIS)
    command = [*compiler, f"-DFILTERS={filters}", HERE / "programs" / f"{name}.c", *library]
    return built_once(
        f"generator/{name}",
        [command, *(path.read_bytes() for path in sorted((HERE / "programs").iterdir()))],
        lambda path: check_run(*command, "-iquote", generated, "-o", path),
    )


def ask(program, records):
    """Sends records as programs/records.h reads them, and returns the lines of the answer."""
    data = b"".join(len(record).to_bytes(4, "little") + record for record in records)
    # The leak check needs ptrace, and the code under test allocates nothing.
    environment = {"ASAN_OPTIONS": "detect_leaks=0"}
    result = subprocess.run([program], input=data, capture_output=True, env=environment)
    assert (result.returncode, result.stderr.decode()) == (0, "")
    return result.stdout.decode().splitlines()
