"""The test programs' scenarios, as a suite for any backend on any machines.

Each check takes a `run(*arguments, cwd=, flags=)` that starts the builds of the case's program.
"""

import json
import os
import signal
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cross
import toolchain
import tree.support
from conftest import ALL_CASES
from guests.agent import TIMEOUT
from run.support import DIVERGENCE, outcome, snapshot
from run.test_divergence import FINDINGS
from tree.test_as_native import CASES

# For a guest's kernel. QEMU translates code anew at each address, which doubles a short run.
FIXED_ADDRESSES = () if ALL_CASES else ("norandmaps",)
_FOLDERS = (toolchain.PROGRAMS, tree.support.PROGRAMS, Path(__file__).with_name("programs"))
_HONEST = (
    *("files", "bad_pointers", "guard_pages", "long_path", "ignored_broken_pipe"),
    *("blocked_signal", "alarm", "abort", "crash", "broken_pipe"),
)
HONEST = [("honest", scenario) for scenario in _HONEST] + CASES
# Of these, every lineup of ISAs should take all.
PROCESSORS = [
    ("registers", "registers_survive"),
    ("registers", "registers_survive_restarts"),
    ("probes", "probing_the_processor"),
]


class Divergence(NamedTuple):
    program: str
    arguments: tuple[str, ...]
    call: str | None  # None if that depends on which variant is the odd one
    argument: str | None = None


DIVERGING = [
    *(Divergence("divergent", (name,), f.call, f.argument) for name, f in FINDINGS.items()),
    Divergence("divergent", ("crash",), None),
    *(
        Divergence("unusual", ("diverge", at, "write"), "write", "buf")
        for at in ("child", "thread")
    ),
    *(Divergence("unusual", ("diverge", at, "crash"), None) for at in ("child", "thread")),
    *(Divergence("unusual", ("overtake", at), "lseek", "offset") for at in ("child", "thread")),
]


def roots(abis) -> dict[str, Path]:
    """All of one Debian suite, since each version of glibc makes other calls."""
    suite = "stable" if "riscv64" in abis else None  # which is the first to have it
    return {abi: toolchain.debian(abi, "coreutils", "dash", suite=suite) for abi in abis}


@cache
def build(program: str, abi: str, is_odd: bool = False) -> Path:
    """With glibc, to run in one of `roots`."""
    sources = (folder / f"{program}.c" for folder in _FOLDERS)
    compiler = None if abi in toolchain.HOST_ABIS else cross.compiler(abi)
    flags = ["-DODD=1"] * is_odd
    source = next(filter(Path.exists, sources))
    return toolchain.compile_program(source, abi, *flags, libc="glibc", compiler=compiler)


@cache
def _native_outcome(program, scenario):
    with tempfile.TemporaryDirectory() as folder:
        command = [build(program, "x86_64"), scenario]
        native = subprocess.run(
            command, capture_output=True, timeout=TIMEOUT, cwd=folder, start_new_session=True
        )
    assert native.stderr == b""
    status = native.returncode
    return 128 + signal.Signals(-status) if status < 0 else status, native.stdout, b""


def check_honest(run, program, scenario, folder):
    """`folder` is an empty one on the leader's machine."""
    result = run(scenario, cwd=folder)
    assert outcome(result) == _native_outcome(program, scenario), result.stderr.decode()


def check_diverging(run, case: Divergence, folder: Path):
    """`folder` is an empty one that the leader shares with the host. A follower is the odd one."""
    work, report = folder / "work", folder / "report.json"
    work.mkdir()
    (work / "data").write_text("untouched")
    os.utime(work / "data", (1e9, 1e9))
    before = snapshot(work)
    result = run(*case.arguments, cwd=work, flags=[f"--report={report}"])
    text = result.stderr.decode()
    assert (result.returncode, result.stdout.removeprefix(b"ready\n")) == (DIVERGENCE, b""), text
    assert (snapshot(work), (work / "data").stat().st_mtime) == (before, 1e9)
    found = json.loads(report.read_text())["divergence"]
    if case.call:
        assert (found["call"], found["argument"]) == (case.call, case.argument), text
    else:
        assert "killed by SIGSEGV" in found["values"], text
