"""Variants that stop often share the monitor's core, and the program cannot tell."""

import os
import subprocess
import time

import pytest

from processes import children

from .support import builds, outcome, running

CORES = os.sched_getaffinity(0)


@pytest.mark.parametrize("scenario", ["asking", "inheriting", "choosing", "reading_proc"])
def test_the_program_sees_its_own_affinity(plain_isocall, scenario):
    variants, arguments = builds("placement.c"), [scenario, str(max(CORES))]
    native = subprocess.run([variants[0], *arguments], capture_output=True, check=True)
    assert outcome(plain_isocall("run", *variants, "--", *arguments)) == outcome(native)


def test_variants_are_gathered_only_while_they_make_calls(plain_isocall):
    def await_affinities(condition):
        while not condition([os.sched_getaffinity(pid) for pid in pids]):
            time.sleep(0.01)

    with running(plain_isocall, *builds("placement.c"), "--", "busy_then_computing") as run:
        assert run.stdout.readline() == b"ready\n"
        pids = [run.pid, *children(run.pid)]
        assert len(pids) == 3
        await_affinities(lambda each: len(set.union(*each)) == 1)
        run.stdin.close()
        assert run.stdout.readline() == b"computing\n"
        await_affinities(lambda each: each == [CORES] * 3)


def test_twins_that_compute_between_their_calls_share_no_core(plain_isocall):
    words = "--backend=ptrace", *builds("placement.c"), "--", "computing_between_calls"
    with running(plain_isocall, *words) as run:
        assert run.stdout.readline() == b"ready\n"
        pids = children(run.pid)
        while len(CORES) > 1 and set.intersection(*map(os.sched_getaffinity, pids)):
            time.sleep(0.01)
        run.stdin.close()
        assert run.stdout.read() == f"{len(CORES)} {os.SCHED_OTHER}\ndone\n".encode()
