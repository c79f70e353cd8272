"""Twins on two processors spin for each other, within bounds."""

import pytest

from .support import only_on_arm

pytestmark = [pytest.mark.slow, only_on_arm]
LIMIT = "/sys/module/isocall/parameters/spin_us"
LONGEST = 65535  # also longer than a busy host keeps a processor waiting
HALF_OF_THE_CALLS = 50


@pytest.fixture
def patient(machine):
    default = int(machine.guest.check("cat", LIMIT))
    machine.shell(f"echo {LONGEST} > {LIMIT}")
    yield
    machine.shell(f"echo {default} > {LIMIT}")


def bind(machine, run, *masks):
    for mask, pid in zip(masks, machine.children(run.pid), strict=True):
        machine.guest.check("taskset", "-p", mask, pid)


def count_sleeps(run):
    run.stdin.write(b".")
    run.stdin.flush()
    return int(run.stdout.readline())


@pytest.mark.usefixtures("patient")
def test_only_twins_on_different_processors_spin(machine):
    with machine.start(*machine.variants("module"), "--", "count_sleeps") as run:
        assert run.stdout.readline() == b"ready\n"
        bind(machine, run, 1, 2)
        assert count_sleeps(run) < HALF_OF_THE_CALLS
        bind(machine, run, 1, 1)
        assert count_sleeps(run) > HALF_OF_THE_CALLS
        assert (run.communicate(), run.returncode) == ((b"done\n", b""), 0)
