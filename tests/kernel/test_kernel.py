"""The specs say what the running kernel reads and writes."""

import sys

import pytest

from toolchain import HOST_ABIS, REPOSITORY

from .reach import Reach
from .results import describe, observe

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernel")]

REQUIRED_CALLS = 200


@pytest.fixture(scope="module")
def results(model):
    return {abi: observe(model, abi, REPOSITORY) for abi in HOST_ABIS}


@pytest.mark.parametrize("abi", HOST_ABIS)
def test_a_follower_gets_what_the_kernel_wrote(results, abi):
    assert not results[abi].faults, "\n".join(describe(results[abi].faults))


def test_a_machine_without_namespaces_omits_scenarios_and_passes(model):
    plain = observe(model, "x86_64", REPOSITORY, "--no-namespaces")
    assert "machine_names" in plain.omitted
    assert "sethostname" not in {call.syscall for call in plain.errors}
    assert not plain.faults, "\n".join(describe(plain.faults))


def test_the_scenarios_reach_enough_calls(model, results, capsys):
    reach = Reach(model, results)
    with capsys.disabled():
        print(f"\n{reach.report()}", file=sys.stderr)
    assert len(reach.calls) >= REQUIRED_CALLS
