"""Shows findings as text, JSON or GitHub's annotations."""

import json
import re
import sys
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

from isocall.diagnostics import Diagnostic, Position, SpecError, printable
from isocall.source.text import LINE_BREAK, read_text
from isocall.text import write

_CONTEXT = 100  # characters of a long line that are shown on either side of the caret
_TOKEN = re.compile(r"[\w./-]+")


def report(findings: list[Diagnostic], style: str, *, quote: bool = True) -> int:
    """Returns the exit status. Standard output gets only the findings, since scripts parse it."""
    if style == "json":
        objects = [_as_object(finding) for finding in findings]
        write(json.dumps({"findings": objects}, indent=2) + "\n")
    elif style == "github":
        for finding in findings:
            write(f"{_annotation(finding)}\n")
    else:
        lines = cache(_lines)
        for finding in findings:
            write(f"{finding}\n")
            if quote:
                sys.stderr.write(_quote(finding.position, lines))
    return 1 if findings else 0


def quoted(findings: list[Diagnostic]) -> str:
    """Each finding above its source line, for a command whose standard output has another use."""
    lines = cache(_lines)
    return "".join(f"{finding}\n{_quote(finding.position, lines)}" for finding in findings)


def _as_object(finding: Diagnostic) -> dict[str, object]:
    return {**finding.position._asdict(), "rule": finding.rule, "message": finding.message}


def _annotation(finding: Diagnostic) -> str:
    file, line, column = finding.position
    path = _escape(_in_repository(Path(file)), "%\r\n:,")
    message = _escape(printable(finding.message), "%")
    return f"::error file={path},line={line},col={column},title={finding.rule}::{message}"


def _escape(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in text)


def _in_repository(path: Path) -> str:
    resolved = path.resolve()
    for folder in resolved.parents:
        if (folder / ".git").exists():
            return resolved.relative_to(folder).as_posix()
    return path.as_posix()


def _lines(file: str) -> list[str]:
    try:
        return LINE_BREAK.split(read_text(Path(file), errors="replace"))
    except SpecError:
        return []


def _quote(position: Position, lines: Callable[[str], list[str]]) -> str:
    line = "".join(lines(position.file)[position.line - 1 : position.line])
    if not line.strip():
        return ""
    at = position.column - 1
    before = ("..." if at > _CONTEXT else "") + printable(line[max(at - _CONTEXT, 0) : at])
    after = printable(line[at : at + _CONTEXT]) + ("..." if line[at + _CONTEXT :] else "")
    token = _TOKEN.match(after)
    caret = "^".ljust(_width(token[0]) if token else 1, "~")
    margin = f"  {position.line:>4}"
    return f"{margin} | {before}{after}\n{' ' * len(margin)} | {' ' * _width(before)}{caret}\n"


def _width(text: str) -> int:
    """In a terminal's columns."""
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
