"""The rules under ptrace and in-process. module/ has the kernel backend."""

import signal
from functools import partial

import pytest

from inprocess.conftest import inprocess, plain_inprocess  # noqa: F401 (fixtures)
from run import test_monitor
from run.support import DIVERGENCE, builds
from subsystems import test_processes
from toolchain import HOST_ABIS

from .checks import CHECKS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("monitor", ["isocall", "inprocess"])
def test_a_rule(request, monitor, check):
    check(partial(request.getfixturevalue(monitor), "run"))


@pytest.mark.parametrize("scenario", ["wait", "busy"])
def test_no_agent_outlives_its_monitor(inprocess, scenario):  # noqa: F811
    test_monitor.test_no_variant_outlives_the_monitor(
        inprocess, scenario, signal.SIGKILL, -signal.SIGKILL
    )


def test_an_agent_reaches_no_other_variant(inprocess):  # noqa: F811
    test_processes.test_the_run_itself_cannot_be_reached_by_pid(inprocess, HOST_ABIS, "follower")


def test_an_agent_streams_a_huge_write(plain_inprocess):  # noqa: F811
    test_monitor.test_one_huge_write_takes_little_memory(plain_inprocess)


def test_an_agent_that_never_arrives_is_given_up(inprocess):  # noqa: F811
    result = inprocess("run", "--lag=0.5", *builds("divergent.c", odd=1), "--", "spin")
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    assert b"fell too far behind" in result.stderr
