"""The measurements as Markdown."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import calls, programs, services
from .samples import Samples, Summary
from .targets import judge

_PAGE = """\
# Overhead

`make bench` wrote this page, on {cores} cores of {processor} with Linux {kernel}.
[Speed](speed.md#overhead) gives the method. A figure is the median of {rounds} rounds, and ± is
half their range. In brackets is its ratio to the native run. Other processes kept
{other_load:.1f} cores busy meanwhile; anything above 0.1 distorts the figures.

![Time under each setup of the monitor, as a multiple of the native time](overhead.svg)

{tables}
"""


def number(value: float) -> str:
    """With three significant digits, and no exponent."""
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:#.3g}".rstrip(".")


def _with_spread(summary: Summary, unit: str = "") -> str:
    spread = (summary.high - summary.low) / 2 / summary.median if summary.median else 0
    return number(summary.median) + unit + (f" ±{spread:.0%}" if spread else "")


def _table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    top = [f"## {title}", "", f"| {' | '.join(head)} |", "|---" * len(head) + "|"]
    return "\n".join([*top, *lines]) if lines else ""


def _cell(samples: Samples, figure: str, setup: str, has_ratio: bool) -> str:
    summary = samples.summary(figure, setup)
    if not summary:
        return ""
    base = samples.baseline(figure) if has_ratio and not setup.startswith("native") else []
    ratio = samples.ratio(figure, setup, base)
    return _with_spread(summary) + (f" ({number(ratio.median)}x)" if ratio else "")


def _by_setup(samples: Samples, title: str, columns: dict[str, str], has_ratio: bool = True) -> str:
    """`columns` gives the heading of each figure."""
    figures = [figure for figure in columns if samples.setups(figure)]
    setups = dict.fromkeys(setup for figure in figures for setup in samples.setups(figure))
    rows = ([s, *(_cell(samples, figure, s, has_ratio) for figure in figures)] for s in setups)
    return _table(title, ["", *(columns[figure] for figure in figures)], rows)


def tables(samples: Samples) -> str:
    verdicts = (
        [
            verdict.subject,
            verdict.setup,
            f"{verdict.limit:g}{verdict.unit}",
            _with_spread(verdict.measured),
            "met" if verdict.is_met else "**missed**",
        ]
        for verdict in judge(samples)
    )
    memory, idle = (
        {figure.format(name): name for name in services.NAMES}
        for figure in (services.MEMORY, services.IDLE)
    )
    sections = (
        _table("Targets", ["", "Setup", "At most", "Measured", ""], verdicts),
        _by_setup(samples, "Interception alone", {calls.FLOOR: "µs a call"}, has_ratio=False),
        _by_setup(samples, "Calls, in µs", {name: name for name in calls.FIGURES}),
        _by_setup(samples, "Programs, in seconds", {name: name for name in programs.FIGURES}),
        _by_setup(samples, "Servers, in µs a request", {name: name for name in services.NAMES}),
        _by_setup(samples, "The monitor's peak memory, in MiB", memory, has_ratio=False),
        _by_setup(samples, "Idle servers, in % of a core", idle, has_ratio=False),
    )
    return "\n\n".join(filter(None, sections))


def page(samples: Samples, rounds: int, other_load: float) -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return _PAGE.format(
        cores=len(os.sched_getaffinity(0)),
        processor=processor[1] if processor else platform.machine(),
        kernel=".".join(platform.release().split(".")[:2]),
        rounds=rounds,
        other_load=other_load,
        tables=tables(samples),
    )
