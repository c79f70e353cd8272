"""Variants that say the same in different ways go on."""

from pathlib import Path

import pytest

from .support import builds, either_leader, outcome, run_with_report

SCENARIOS = [
    "addresses",
    "split",
    "scatter",
    "open_forms",
    "largefile",
    "stat_forms",
    "upper_half",
    "padding",
    "allocation",
]


@either_leader
@pytest.mark.parametrize("odd", range(2))
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_equivalent_calls_match(isocall, abis, odd, scenario):
    Path("data").write_text("equal\n")
    result, report = run_with_report(isocall, *builds("benign.c", abis, odd=odd), "--", scenario)
    assert outcome(result) == (0, b"equal\ndone\n", b"")
    assert report["outcome"] == "exit"
