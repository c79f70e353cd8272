"""The audit as a table for a terminal."""

from collections.abc import Iterator
from io import StringIO
from itertools import groupby

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from isocall.audit import phrases
from isocall.audit.phrases import Row
from isocall.audit.report import Report
from isocall.text import inert

_STYLES = {"high": "green", "moderate": "blue", "none": "yellow", "refuse": "red"}
_FILE_WIDTH = 120
_WIDEST_NAME = 40
_NARROWEST = 50  # below this the details get no room at all


def as_table(report: Report, *, for_file: bool) -> str:
    console = (
        Console(file=StringIO(), width=_FILE_WIDTH, color_system=None) if for_file else Console()
    )
    console.width = max(console.width, _NARROWEST)
    with console.capture() as captured:
        for part in _parts(report, console.width):
            console.print(part)
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def _parts(report: Report, width: int) -> Iterator[RenderableType]:
    yield _text(f"Policy: {phrases.title(report)}", "bold")
    for subsystem, rows in groupby(phrases.rows(report), lambda row: row.entry.subsystem):
        table = _table(_text(subsystem), "tier", "run", "effects and details")
        table.columns[0].width = min(width // 4, _WIDEST_NAME)
        table.columns[1].width, table.columns[2].width = len("moderate"), len("leader")
        for row in rows:
            table.add_row(*_cells(row))
        yield from ("", table)

    legend = _table("not compared", "why")
    for kind, why in phrases.legend(report).items():
        legend.add_row(_text(kind), _text(why))
    private = _table("private files", "why")
    for group in report.private:
        paths = Text("\n").join(map(_text, group.paths))
        private.add_row(paths, _text(f"{group.why} ({phrases.private_origin(group)})"))
    unspecified = _table("ABI", phrases.UNSPECIFIED)
    for abi, names in report.unspecified.items():
        if names:
            unspecified.add_row(_text(abi), _text(", ".join(names)))
    for table in (legend, private, unspecified):
        if table.row_count:
            yield from ("", table)


def _table(*headers: str | Text) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    table.expand = True
    for header in headers:
        table.add_column(header, overflow="fold")
    table.columns[-1].ratio = 1
    return table


def _cells(row: Row) -> list[Text]:
    entry, rule = row
    details = [_text(", ".join(rule.effects))]
    if row.is_case:
        details.insert(0, _text(f"when {rule.when}", "italic"))
    for label, note in phrases.notes(row):
        prefix = Text(f"{label}: " if label else "", "bold red" if label == "weakened" else "dim")
        details.append(Text.assemble(prefix, _text(note)))
    return [
        _text(f"{entry.name} (case)") if row.is_case else _text(entry.name, "bold"),
        _text(rule.tier, _STYLES[rule.tier]),
        _text(rule.run, _STYLES.get(rule.run, "")),
        Text("\n").join(details),
    ]


def _text(text: str, style: str = "") -> Text:
    """rich looks for markup and emoji codes in a string, but not in a Text."""
    return Text(inert(text), style)
