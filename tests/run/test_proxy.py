"""Under ptrace the monitor makes some calls in the leader's place, and the program cannot tell."""

import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from conftest import BACKEND
from processes import children

from .support import DONE, builds, either_leader, outcome, running

KERNEL = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
HAS_PROXY = KERNEL >= (6, 18) and BACKEND in (None, "ptrace")
SCENARIOS = (
    "pieces",
    "bad_buffer_loses_nothing",
    "broken_pipe",
    "reset_is_told_once",
    "replaced_descriptor",
    "signal_comes_before_data",
    "write_raises_signal",
    "timer_fails_no_call",
    "events",
    "signal_as_event",
    "own_processor_time",
    "time_namespace",
)


def who_writes(isocall, variants, *options, **settings):
    result = isocall("run", *options, *variants, "--", "who_writes", **settings)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.split()[0]


@either_leader
def test_the_monitor_writes_if_the_kernel_allows_it(isocall, abis):
    expected = b"monitor" if HAS_PROXY else b"leader"
    assert who_writes(isocall, builds("proxied.c", abis)) == expected


def test_the_leader_writes_when_asked_to(isocall):
    assert who_writes(isocall, builds("proxied.c"), "--only-stops") == b"leader"


def test_the_leader_writes_under_another_listener(isocall):
    variants = builds("proxied.c")
    assert who_writes(isocall, variants, through=(variants[0], "under_a_listener")) == b"leader"


def test_the_leader_writes_when_descriptors_are_scarce(plain_isocall):
    variants, limit = builds("proxied.c"), ("prlimit", "--nofile=12")
    result = plain_isocall("run", "--backend=ptrace", *variants, "--", "pieces", through=limit)
    assert outcome(result) == DONE


@either_leader
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_call_behaves_as_natively(isocall, abis, scenario):
    variants = builds("proxied.c", abis)
    assert outcome(subprocess.run([variants[0], scenario], capture_output=True)) == DONE
    assert outcome(isocall("run", *variants, "--", scenario)) == DONE


def test_the_monitor_sends_the_very_bytes_that_were_compared(isocall):
    result = isocall("run", *builds("proxied.c", odd=0), "--", "swapped_bytes")
    assert result.returncode in (0, 120)  # the second if the swap has come before the comparison
    assert b"B" not in result.stdout or not HAS_PROXY


def test_an_idle_follower_comes_to_a_stop_in_which_it_can_be_frozen(plain_isocall):
    def state(pid):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]

    with running(plain_isocall, "--backend=ptrace", *builds("proxied.c"), "--", "idle") as run:
        assert run.stdout.readline() == b"ready\n"
        while sorted(map(state, children(run.pid))) != ["S", "t"]:
            time.sleep(0.05)
        run.stdin.close()
        assert (run.stdout.read(), run.wait()) == (b"done\n", 0)
