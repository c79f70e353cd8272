"""What a comparison finds, and how equal findings become one change."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from isocall.source.node import Node


class Verdict(Enum):
    """In the order of a report."""

    WEAKER = "weaker"
    STRONGER = "stronger"
    NEUTRAL = "neutral"


class Difference(NamedTuple):
    verdict: Verdict
    node: Node
    message: str  # names stand in single quotes, and no other text of a spec is in it
    detail: str = ""  # any text of a spec: a condition, a reason, a pattern
    in_base: bool = False  # the node is the base's, since the project no longer has it
    abi: str = ""


def weaker(node: Node, message: str, detail: str = "", *, in_base: bool = False) -> Difference:
    return Difference(Verdict.WEAKER, node, message, detail, in_base)


def stronger(node: Node, message: str, detail: str = "", *, in_base: bool = False) -> Difference:
    return Difference(Verdict.STRONGER, node, message, detail, in_base)


def neutral(node: Node, message: str, detail: str = "", *, in_base: bool = False) -> Difference:
    return Difference(Verdict.NEUTRAL, node, message, detail, in_base)


def by_amount(
    old: float, new: float, node: Node, subject: str, detail: str = ""
) -> list[Difference]:
    """For a measure of how much is compared."""
    if new < old:
        return [weaker(node, f"less of {subject} is compared", detail)]
    return [stronger(node, f"more of {subject} is compared", detail)] if new > old else []


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in sorted(names))


class Location(NamedTuple):
    in_base: bool
    file: str
    line: int


@dataclass
class Change:
    verdict: Verdict
    location: Location
    message: str
    detail: str
    policy: str  # empty for the specs alone
    calls: set[str] = field(default_factory=set)
    abis: set[str] = field(default_factory=set)  # empty for all

    @property
    def order(self) -> tuple[object, ...]:
        rank = list(Verdict).index(self.verdict)
        return rank, self.policy, self.location, self.message, self.detail
