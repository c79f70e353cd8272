"""An honest program behaves as it does natively: output, files, errors, signals and status."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from toolchain import root

from .support import DONE, any_lineup, builds, either_leader, outcome, run_with_report, snapshot


@any_lineup
@pytest.mark.parametrize("libc", ["musl", "glibc"])
def test_output_is_written_once(isocall, abis, libc):
    roots = [f"--root={abi}={root(abi)}" for abi in set(abis)]
    result = isocall("run", *roots, *builds("hello.c", abis, libc=libc))
    assert outcome(result) == (0, b"hello\n", b"")


@any_lineup
@pytest.mark.parametrize(
    "scenario",
    ["files", "bad_pointers", "guard_pages", "long_path", "ignored_broken_pipe", "blocked_signal"],
)
def test_results_and_files_are_native(isocall, abis, scenario):
    variants = builds("honest.c", abis)
    native, monitored = Path("native"), Path("monitored")
    native.mkdir()
    monitored.mkdir()
    assert outcome(subprocess.run([variants[0], scenario], capture_output=True, cwd=native)) == DONE
    assert outcome(isocall("run", *variants, "--", scenario, cwd=monitored)) == DONE
    assert snapshot(monitored) == snapshot(native)


@pytest.mark.parametrize("status", [0, 7, 120, 255])
def test_the_exit_status_is_the_programs(isocall, status):
    result, report = run_with_report(isocall, *builds("honest.c"), "--", "status", status)
    assert outcome(result) == (status, b"", b"")
    assert (report["outcome"], report["status"], "divergence" in report) == ("exit", status, False)


@any_lineup
@pytest.mark.parametrize(
    ("scenario", "number"),
    [("abort", signal.SIGABRT), ("crash", signal.SIGSEGV), ("broken_pipe", signal.SIGPIPE)],
)
def test_a_signal_that_ends_all_alike_is_no_divergence(isocall, abis, scenario, number):
    result, report = run_with_report(isocall, *builds("honest.c", abis), "--", scenario)
    assert outcome(result) == (128 + number, b"", b"")
    assert report["outcome"] == "exit"


@either_leader
def test_a_handler_runs_at_the_same_point_in_every_variant(isocall, abis):
    assert outcome(isocall("run", *builds("honest.c", abis), "--", "alarm")) == DONE


def test_a_reader_that_has_gone_ends_the_run_with_sigpipe(isocall):
    reader, writer = os.pipe()
    os.close(reader)
    result = isocall("run", *builds("hello.c"), stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (128 + signal.SIGPIPE, b"")


def test_a_closed_standard_output_stays_closed(isocall):
    close_output = ["sh", "-c", 'exec "$@" >&-', "sh"]
    result, report = run_with_report(
        isocall, *builds("honest.c"), "--", "wait", through=close_output
    )
    assert (result.returncode, report["outcome"]) == (1, "exit")
    assert b"(errno 9)" in result.stderr
