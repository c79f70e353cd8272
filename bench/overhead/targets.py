"""The figures that the monitor aims at, and whether a run has reached them."""

from collections.abc import Iterator
from dataclasses import dataclass

from . import services
from .calls import FLOOR, PTRACE_FLOOR
from .samples import Samples, Summary
from .setups import BACKENDS, MORE_VARIANTS, Setup

_OF_FLOOR, _OF_NATIVE, _OF_SLOWER = "x the ptrace floor", "x native", "x the slower build alone"
_RATIOS = (
    ("lock-step write", "write", Setup("ptrace"), 0.6, _OF_FLOOR),
    ("asynchronous read", "read", Setup("ptrace"), 0.6, _OF_FLOOR),
    ("local call", "sched_yield", Setup("ptrace"), 1.3, _OF_NATIVE),
    ("gzip", "gzip", Setup("ptrace"), 1.05, _OF_SLOWER),
    ("lighttpd", "lighttpd", Setup("ptrace"), 5, _OF_NATIVE),
    ("redis", "redis", Setup("ptrace"), 6, _OF_NATIVE),
    ("lock-step write", "write", Setup("inprocess"), 5, _OF_NATIVE),
    ("asynchronous read", "read", Setup("inprocess"), 2, _OF_NATIVE),
    ("local call", "sched_yield", Setup("inprocess"), 1.3, _OF_NATIVE),
    ("gzip", "gzip", Setup("inprocess"), 1.05, _OF_SLOWER),
    ("lighttpd", "lighttpd", Setup("inprocess"), 2, _OF_NATIVE),
    ("redis", "redis", Setup("inprocess"), 2, _OF_NATIVE),
    ("lighttpd", "lighttpd", Setup("inprocess", "code-execution"), 1.3, _OF_NATIVE),
    ("redis", "redis", Setup("inprocess", "code-execution"), 1.3, _OF_NATIVE),
)
_IDLE_PERCENT = 1
_MEMORY_MIB = 32
_SCALED = ("write", "lighttpd", "redis")


@dataclass(frozen=True)
class Verdict:
    subject: str
    setup: str
    limit: float
    unit: str
    measured: Summary

    @property
    def is_met(self) -> bool:
        return self.measured.median <= self.limit


def _ratios(samples: Samples) -> Iterator[Verdict]:
    for subject, figure, setup, limit, unit in _RATIOS:
        floor = samples.values(FLOOR, PTRACE_FLOOR)
        base = floor if unit == _OF_FLOOR else samples.baseline(figure)
        if measured := samples.ratio(figure, setup.name, base):
            yield Verdict(subject, setup.name, limit, unit, measured)


def _resources(samples: Samples, backend: str) -> Iterator[Verdict]:
    for subject, figure, limit, unit in (
        ("the busiest idle server", services.IDLE, _IDLE_PERCENT, "% of a core"),
        ("the largest monitor", services.MEMORY, _MEMORY_MIB, " MiB"),
    ):
        figures = map(figure.format, services.NAMES)
        if values := [value for each in figures for value in samples.values(each, backend)]:
            yield Verdict(subject, backend, limit, unit, Summary.of([max(values)]))


def _scaling(samples: Samples, backend: str) -> Iterator[Verdict]:
    for figure in _SCALED:
        for count in MORE_VARIANTS:
            setup = Setup(backend, variant_count=count).name
            if measured := samples.ratio(figure, setup, samples.values(figure, backend)):
                yield Verdict(figure, setup, count / 2, "x two variants", measured)


def judge(samples: Samples) -> Iterator[Verdict]:
    """Those for which the run has the measurements."""
    yield from _ratios(samples)
    for backend in BACKENDS:
        yield from _resources(samples, backend)
        yield from _scaling(samples, backend)
