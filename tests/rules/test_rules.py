"""The rules under ptrace and in-process. module/ has the kernel backend."""

import signal
from functools import partial

import pytest

from inprocess.conftest import inprocess  # noqa: F401 (a fixture)
from run import test_monitor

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
