"""Builds of the test programs, and ways to watch a run."""

import json
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from toolchain import HOST_ABIS, compile_program

DIVERGENCE, LOST, CANNOT_START, CANNOT_EXECUTE, NOT_FOUND = 120, 121, 125, 126, 127
DONE = (0, b"done\n", b"")  # the outcome of a scenario whose checks all hold
_HANG_SECONDS = 300

either_leader = pytest.mark.parametrize("abis", [HOST_ABIS, HOST_ABIS[::-1]], ids="-".join)
any_lineup = pytest.mark.parametrize(
    "abis", [HOST_ABIS, HOST_ABIS[::-1], ("i386", "x86_64", "i386")], ids="-".join
)


def builds(source, abis=HOST_ABIS, odd=None, libc="musl"):
    """One build for each ABI. That at the index `odd` is the one that differs."""
    return [
        compile_program(source, abi, *["-DODD=1"] * (index == odd), libc=libc)
        for index, abi in enumerate(abis)
    ]


def outcome(result):
    return result.returncode, result.stdout, result.stderr


def without_kernel_caveat(messages):
    """--diversify says this before Linux 6.10, whatever the program."""
    return re.sub(r"isocall: --diversify: this kernel has no mseal .*\n", "", messages)


def run_with_report(isocall, *words, **options):
    result = isocall("run", "--report", "report.json", *words, **options)
    path = Path("report.json")
    assert path.exists(), result.stderr.decode()
    report = json.loads(path.read_text())
    path.unlink()
    return result, report


def snapshot(folder=Path()):
    """Each file under a folder, with its mode and content."""

    def content(path):
        if path.is_symlink():
            return path.readlink()
        return path.read_bytes() if path.is_file() else None

    return {
        str(path.relative_to(folder)): (path.lstat().st_mode, content(path))
        for path in folder.rglob("*")
    }


def only_message(result, status):
    """The one line that a failed command printed."""
    text = result.stderr.decode()
    assert (result.returncode, result.stdout, len(text.splitlines())) == (status, b"", 1), text
    return text


@contextmanager
def running(isocall, *words, **options):
    """A run that the test talks to. If it hangs, the test fails instead of blocking."""

    def give_up(*_):
        pytest.fail("the run hangs")

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with isocall.start("run", *words, **{**pipes, **options}) as process:
        previous = signal.signal(signal.SIGALRM, give_up)
        signal.alarm(_HANG_SECONDS)
        try:
            yield process
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, previous)
            process.kill()
