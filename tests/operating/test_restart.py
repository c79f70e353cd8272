"""--restart starts the program again after a divergence, and only then."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from run.support import DIVERGENCE, builds, run_with_report, running

RESTART = ["--restart", "--log-format=json"]


def programs(scenario="obey"):
    return [*builds("restarts.c", odd=1), "--", scenario]


def events(stderr):
    lines = [json.loads(line) for line in stderr.splitlines()]
    return [line.get("delay", line["event"]) for line in lines]


def obey(isocall, orders, *flags, delay=0.1, scenario="obey"):
    words = [*RESTART, f"--restart-delay={delay}", *flags, *programs(scenario)]
    return run_with_report(isocall, *words, input=orders)


def test_it_starts_again_and_waits_longer_each_time(isocall):
    result, report = obey(isocall, b"ddd.")
    assert (result.returncode, result.stdout) == (0, b"done\n")
    assert events(result.stderr) == ["divergence", 0.1, "divergence", 0.2, "divergence", 0.4]
    assert (report["outcome"], report["restarts"], "divergence" in report) == ("exit", 3, False)


@pytest.mark.slow
@pytest.mark.parametrize(("order", "status"), [(b".", 0), (b"x", 120), (b"k", 137)])
def test_no_other_end_is_restarted(isocall, order, status):
    result, report = obey(isocall, order * 2)
    assert (result.returncode, result.stderr, report["restarts"]) == (status, b"", 0)


@pytest.mark.slow
def test_it_gives_up_at_the_limit(isocall):
    result, report = obey(isocall, b"ddd.", "--restart-limit=2")
    assert events(result.stderr)[3:] == [0.2, "divergence", "give-up"]
    assert (result.returncode, report["outcome"], report["restarts"]) == (120, "divergence", 2)


@pytest.mark.slow
def test_a_healthy_stretch_resets_the_wait_and_the_limit(isocall):
    result, _ = obey(isocall, b"dh.", "--restart-limit=1", delay=0.03)
    assert (result.returncode, events(result.stderr)) == (0, ["divergence", 0.03] * 2)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_wait(isocall, number):
    def heed():  # a shell's background jobs ignore SIGINT
        signal.signal(number, signal.SIG_DFL)

    words = [*RESTART, "--restart-delay=1000", "--report=report.json", *programs()]
    with running(isocall, *words, stderr=subprocess.PIPE, preexec_fn=heed) as process:
        os.write(process.stdin.fileno(), b"d.")
        assert events(process.stderr.readline() + process.stderr.readline())[1] == 1000
        assert json.loads(Path("report.json").read_text())["outcome"] == "divergence"
        process.send_signal(number)
        assert events(process.stderr.read()) == ["give-up"]
        assert (process.wait(), process.stdout.read()) == (DIVERGENCE, b"")


@pytest.mark.slow
def test_a_reload_does_not_end_the_wait(isocall):
    words = [*RESTART, "--restart-delay=3", *programs()]
    with running(isocall, *words, stderr=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), b"d.")
        assert events(process.stderr.readline()) == ["divergence"]
        process.send_signal(signal.SIGHUP)
        assert (process.wait(), process.stdout.read()) == (0, b"done\n")


@pytest.mark.slow
def test_a_divergence_while_the_program_is_being_stopped_is_final(isocall):
    with running(isocall, *RESTART, *programs(), stderr=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), b"s.")
        assert process.stdout.readline() == b"ready\n"
        process.terminate()
        assert events(process.stderr.read()) == ["divergence", "give-up"]
        assert process.wait() == DIVERGENCE


@pytest.mark.slow
def test_each_attempt_inherits_what_the_first_did(isocall):
    def prepare():
        signal.pthread_sigmask(signal.SIG_SETMASK, [signal.SIGUSR1])
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    with Path("seen").open("w") as file:
        words = [*RESTART, "--restart-delay=0.01", "--static=.", *programs("inherit")]
        options = {"input": b"dd.", "pass_fds": [file.fileno()], "preexec_fn": prepare}
        result, _ = run_with_report(isocall, *words, file.fileno(), **options)
    assert result.returncode == 0, result.stderr
    assert Path("seen").read_text() == "1 0 1 0 4\n" * 3


@pytest.mark.slow
def test_no_process_outlives_its_attempt(isocall):
    result, report = obey(isocall, b"d" * 8 + b".", delay=0.002, scenario="breed")
    assert (result.returncode, report["restarts"]) == (0, 8), result.stderr
