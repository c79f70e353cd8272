"""Calls stay inside the variants, and still meet those that go through the monitor in order."""

import os
import select
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from processes import children
from run.support import (
    DIVERGENCE,
    DONE,
    any_lineup,
    either_leader,
    only_message,
    outcome,
    run_with_report,
    running,
)
from servers.support import AS_ORDINARY_USER, LOOPBACK
from toolchain import HOST_ABIS, standalone

from .support import variants

pytestmark = pytest.mark.slow


def echo(run, line):
    os.write(run.stdin.fileno(), line)
    assert run.stdout.readline() == line


@either_leader
@pytest.mark.parametrize("scenario", ["echo", "echo_in_a_childs_thread"])
def test_io_and_clocks_go_on_while_the_monitor_is_stopped(inprocess, abis, scenario):
    words = [*variants("inside", abis), "--", scenario]
    with running(inprocess, *words, through=AS_ORDINARY_USER) as run:
        echo(run, b"this one finds the call sites\n")
        echo(run, b"and this one ends their last call\n")
        run.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, run.pid, os.WSTOPPED)
        for number in range(8):  # too few for a follower to ask for another core
            echo(run, b"%d\n" % number)
        run.send_signal(signal.SIGCONT)
        assert (run.communicate()[0], run.returncode) == (b"done\n", 0)


def test_twins_that_share_a_core_keep_the_affinity_that_they_are_given(inprocess):
    def await_affinity(cores):
        while any(os.sched_getaffinity(twin) != cores for twin in children(run.pid)):
            time.sleep(0.01)

    everywhere = os.sched_getaffinity(0)
    with running(inprocess, *variants("inside"), "--", "echo") as run:
        echo(run, b"started\n")
        await_affinity(everywhere)
        for cores in ({min(everywhere)}, everywhere):
            for twin in children(run.pid):
                os.sched_setaffinity(twin, cores)
            for _ in range(200):
                echo(run, b"busy\n")
            await_affinity(cores)


@any_lineup
@pytest.mark.parametrize("libc", ["glibc", "musl"])
def test_the_report_counts_the_same_calls_at_the_same_tiers(inprocess, isocall, abis, libc):
    words = [*variants("inside", abis, libc), "--", "counting"]
    result, inside = run_with_report(inprocess, *words)
    outside = run_with_report(isocall, "--backend=ptrace", *words)[1]
    assert outcome(result) == DONE
    assert inside["calls"].pop("in_process") == 2001
    assert inside == outside


@any_lineup
@pytest.mark.parametrize(
    "scenario", ["large_buffers", "a_storm_of_signals", "registers", "no_cycle_counter"]
)
def test_a_scenario(inprocess, abis, scenario):
    assert outcome(inprocess("run", *variants("inside", abis), "--", scenario)) == DONE


def test_threads_beyond_the_slots_go_through_the_monitor(plain_inprocess):
    words = [*variants("inside"), "--", "more_threads_than_slots"]
    result, report = run_with_report(plain_inprocess, *words)
    assert outcome(result) == DONE
    assert 400 < report["calls"]["in_process"] <= 2 * (2 * 68 + 2 * 63) + 1


def test_a_leader_without_room_for_its_agent_stays_outside(inprocess):
    result, report = run_with_report(inprocess, *variants("inside"), "--", "no_room_for_the_agent")
    assert outcome(result) == DONE
    assert "in_process" not in report["calls"]


def divergence(inprocess, *arguments, abis=HOST_ABIS, odd=1):
    words = [*variants("inside", abis, odd=odd), "--", *arguments]
    result, report = run_with_report(inprocess, *words)
    assert (result.returncode, result.stdout, [*Path().iterdir()]) == (DIVERGENCE, b"", [])
    return report["divergence"]


@pytest.mark.parametrize("size", [6, 12, 600, 4000])
def test_a_buffer_is_compared_up_to_the_byte_that_faults(inprocess, size):
    assert outcome(inprocess("run", *variants("inside"), "--", "half_a_buffer", size)) == DONE
    found = divergence(inprocess, "half_a_buffer", size)
    assert (found["call"], found["offset"]) == ("write", size // 2 - 1)


@pytest.mark.parametrize("where", ["inside", "outside"])
@pytest.mark.parametrize("other", ["thread", "child"])
def test_a_lock_step_call_waits_for_another_threads_checks(inprocess, other, where):
    found = divergence(inprocess, "overtaking", other, where)
    assert (found["call"], found["argument"]) == ("pread64", "offset")


@pytest.mark.parametrize("odd", [0, 1])
@pytest.mark.parametrize("end", ["call", "crash"])
def test_one_in_process_call_more_is_a_divergence(inprocess, end, odd):
    calls = divergence(inprocess, "one_call_more", end, odd=odd)["calls"]
    assert "clock_gettime" in calls[odd] or calls[odd] == "made another call first"
    assert ("mkdirat" if end == "call" else "SIGILL") in calls[1 - odd]


@pytest.mark.parametrize(
    ("where", "latest"),
    [
        ("inside", ["pipe2", "write", "read", "close", "write"]),
        ("outside", ["pipe2", "(in-process calls: 2)", "close", "(in-process calls: 1)"]),
    ],
)
def test_the_history_has_the_calls_of_both_engines(inprocess, isocall, where, latest):
    found = divergence(inprocess, "history", where, abis=("i386", "x86_64", "i386"))
    names = [line if line[0] == "(" else line.partition("(")[0] for line in found["history"]]
    assert names[-len(latest) :] == latest
    words = ["--backend=ptrace", *variants("inside", ("i386", "x86_64", "i386"), odd=1)]
    outside = run_with_report(isocall, *words, "--", "history", where)[1]["divergence"]
    assert (found["sequence"], found["calls"]) == (outside["sequence"], outside["calls"])


def test_a_remote_variant_is_refused(plain_inprocess):
    with socket.create_server((LOOPBACK, 0)) as listener:
        url = f"tcp://{LOOPBACK}:{listener.getsockname()[1]}"
        result = plain_inprocess("run", "/bin/true", url)
        assert not select.select([listener], [], [], 0)[0]
    assert result.returncode == 125
    # A monitor for the network may have been built first.
    assert result.stderr.endswith(b"inprocess takes only variants on this machine\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "needs the isocall command"), (["--agent=x86_64=/dev/null"], "it is damaged")],
)
def test_the_one_executable_has_no_agent(options, message):
    command = [standalone("x86_64"), "run", "--backend=inprocess", *options, *["/bin/true"] * 2]
    assert message in only_message(subprocess.run(command, capture_output=True), 125)
