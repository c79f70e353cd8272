"""The measurements: for each figure and setup, one number from each round."""

import statistics
from collections import defaultdict
from dataclasses import dataclass


@dataclass(frozen=True)
class Summary:
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values: list[float]) -> "Summary":
        return cls(statistics.median(values), min(values), max(values))


class Samples:
    def __init__(self) -> None:
        self._values: dict[str, dict[str, list[float]]] = defaultdict(dict)

    def add(self, figure: str, setup: str, value: float) -> None:
        self._values[figure].setdefault(setup, []).append(value)

    def setups(self, figure: str) -> list[str]:
        return list(self._values[figure])

    def values(self, figure: str, setup: str) -> list[float]:
        return self._values[figure].get(setup, [])

    def summary(self, figure: str, setup: str) -> Summary | None:
        values = self.values(figure, setup)
        return Summary.of(values) if values else None

    def ratio(self, figure: str, setup: str, base: list[float]) -> Summary | None:
        """Round by round, so that a slow spell of the machine is in both terms."""
        ratios = [value / by for value, by in zip(self.values(figure, setup), base, strict=False)]
        return Summary.of(ratios) if ratios else None

    def baseline(self, figure: str) -> list[float]:
        """The native run. Where each build has run alone, the slowest of them."""
        natives = [v for setup, v in self._values[figure].items() if setup.startswith("native")]
        return max(natives, key=statistics.median, default=[])
