"""What an audit holds. The names of these fields are the keys of its JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Uncompared:
    """Something that may differ between variants without a divergence."""

    subject: str
    kind: str
    why: str
    source: str  # FILE:LINE

    @property
    def is_of_rule(self) -> bool:
        """Whether it follows from a tier or a run, so that another case need not have it."""
        return self.kind in ("tier-none", "private", "own")


@dataclass(frozen=True)
class Weakening:
    before: str
    after: str
    why: str
    source: str


@dataclass(frozen=True)
class Treatment:
    """What happens to a call under one rule."""

    when: str  # empty if no case matches
    tier: str
    run: str
    effects: list[str]
    in_process: bool  # under that backend, no monitor outside the variants sees it
    hook: str | None
    errno: str | None
    why: str
    replicated: list[str]
    uncompared: list[Uncompared]
    weakenings: list[Weakening]
    sources: dict[str, str]  # where each of the keys above was decided


@dataclass(frozen=True)
class Route:
    """One way in which an ABI reaches a call."""

    syscall: str
    number: int
    selectors: list[str]  # the constants that a gateway and a multiplexer are given

    @property
    def name(self) -> str:
        return ".".join([self.syscall, *self.selectors])


@dataclass(frozen=True)
class Entry(Treatment):
    """A call or a command. What its arguments leave uncompared is not repeated in its cases."""

    name: str
    doc: str
    subsystem: str
    source: str
    forms: dict[str, list[str]]
    routes: dict[str, list[Route]]
    cases: list[Treatment]  # the first that matches decides
    commands: "list[Entry]"
    unknown: str | None  # the errno for any other command

    @property
    def rules(self) -> list[Treatment]:
        return [*self.cases, self]


@dataclass(frozen=True)
class PrivateFiles:
    paths: list[str]
    origin: str
    opens: bool
    with_abi: str | None  # they are private only in a run that has a variant of this ABI
    why: str
    source: str


@dataclass(frozen=True)
class Report:
    policies: list[str]
    abis: list[str]
    calls: list[Entry]
    private: list[PrivateFiles]
    unspecified: dict[str, list[str]]  # the syscalls of each ABI that have no spec, and never run

    def entries(self) -> Iterator[Entry]:
        """Each call, followed by its commands."""
        for call in self.calls:
            yield call
            yield from call.commands


def as_json(report: Report) -> str:
    return json.dumps({"version": FORMAT_VERSION, **vars(report)}, default=_fields, indent=1) + "\n"


def _fields(record: object) -> dict[str, object]:
    """The name comes first, for those who read it by eye."""
    return dict(sorted(vars(record).items(), key=lambda field: field[0] != "name"))
