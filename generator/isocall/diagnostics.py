"""Positioned findings, and their collection so that one run reports them all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

from isocall.errors import IsocallError


class Position(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Diagnostic(NamedTuple):
    position: Position
    rule: str
    message: str

    def __str__(self) -> str:
        return printable(f"{self.position}: error[{self.rule}]: {self.message}")


class SpecError(Exception):
    """Abandons the definition that is being resolved."""

    def __init__(self, position: Position, rule: str, message: str) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(position, rule, message)


class AlreadyReported(Exception):
    """Abandons a definition that uses a broken one, without a second finding."""


class Findings(IsocallError):
    """The specs or a policy have errors."""

    prefix = ""  # each line starts with its position

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = sorted(diagnostics)
        super().__init__("\n".join(map(str, self.diagnostics)))


class Collector:
    def __init__(self) -> None:
        self._diagnostics: set[Diagnostic] = set()

    def add(self, error: SpecError) -> None:
        self._diagnostics.add(error.diagnostic)

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except SpecError as error:
            self.add(error)
        except Findings as findings:
            self._diagnostics.update(findings.diagnostics)
        except AlreadyReported:
            pass

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(self._diagnostics)

    def raise_if_any(self) -> None:
        if self._diagnostics:
            raise Findings(self._diagnostics)


def printable(text: str) -> str:
    """Text that stays on its line, and cannot steer a terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def suggest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Return the end of a message that offers the closest known name, if there is one."""
    spellings = {other.lower(): other for other in sorted(known)}
    close = get_close_matches(name.lower(), spellings, n=1, cutoff=cutoff)
    return f"; did you mean '{spellings[close[0]]}'?" if close else ""
