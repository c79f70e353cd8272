"""The audit as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from isocall.audit import phrases
from isocall.audit.phrases import Row
from isocall.audit.report import Report
from isocall.text import inert

# Besides markup: what starts a bare link, a mention, a reference or an emoji. An underscore
# within a word is plain.
_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.|(?<![^\W_])_|_(?![^\W_])")


def as_markdown(report: Report) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield f"# Audit of the policy {_escape(phrases.title(report))}"
    for subsystem, rows in groupby(phrases.rows(report), lambda row: row.entry.subsystem):
        yield f"## {_escape(subsystem)}"
        yield _table(["Call", "Tier", "Run", "Effects", "Details"], map(_cells, rows))

    if legend := phrases.legend(report):
        yield "## What is not compared"
        yield _table(["Kind", "Why"], ([kind, _escape(why)] for kind, why in legend.items()))
    if report.private:
        yield "## Private files"
        groups = (
            ["<br>".join(map(_escape, g.paths)), *map(_escape, (phrases.private_origin(g), g.why))]
            for g in report.private
        )
        yield _table(["Paths", "Origin", "Why"], groups)
    if gaps := [[abi, ", ".join(names)] for abi, names in report.unspecified.items() if names]:
        yield from ("## Syscalls without a spec", phrases.UNSPECIFIED)
        yield _table(["ABI", "Syscalls"], (list(map(_escape, gap)) for gap in gaps))


def _cells(row: Row) -> list[str]:
    entry, rule = row
    name = _escape(f"{entry.name} when {rule.when}" if row.is_case else entry.name)
    notes = [
        f"*{label}:* {_escape(note)}" if label else _escape(note)
        for label, note in phrases.notes(row)
    ]
    return [
        name if row.is_case else f"**{name}**",
        rule.tier,
        rule.run,
        ", ".join(rule.effects),
        "<br>".join(notes),
    ]


def _table(headers: list[str], rows: Iterable[list[str]]) -> str:
    lines = (headers, ["---"] * len(headers), *rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"\\{match[0]}", inert(text))
