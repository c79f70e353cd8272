"""Followers have an allocator that is correct, and unlike the leader's."""

import pytest

from run.support import DIVERGENCE, run_with_report
from toolchain import HOST_ABIS

from .support import build, words

either_abi = pytest.mark.parametrize("abi", HOST_ABIS)


@either_abi
def test_it_keeps_the_contract_of_malloc(isocall, abi):
    result = isocall("run", *words(build(abi), build(abi)), "--", "contract")
    assert (result.returncode, result.stdout) == (0, b"done\n"), result.stderr.decode()


@either_abi
@pytest.mark.parametrize(
    ("scenario", "leaders", "followers"),
    [("reuse", "reused", "not reused"), ("neighbours", "adjacent", "apart")],
)
def test_it_differs_from_the_leaders(isocall, abi, scenario, leaders, followers):
    result, report = run_with_report(isocall, *words(build(abi), build(abi)), "--", scenario)
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    calls = report["divergence"]["calls"]
    assert f'"{leaders}\\n"' in calls[0] and f'"{followers}\\n"' in calls[1]
