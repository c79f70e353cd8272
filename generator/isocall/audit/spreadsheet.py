"""The audit as CSV: a row for each call, command and case."""

import csv
from io import StringIO

from isocall.audit import phrases
from isocall.audit.phrases import Row
from isocall.audit.report import Report
from isocall.text import inert

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_csv(report: Report) -> str:
    records = [_record(row) for row in phrases.rows(report)]
    output = StringIO()
    # Quotes keep a cell whole in a spreadsheet that also splits at semicolons.
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerows(list(record) for record in records[:1])
    writer.writerows(map(_cell, record.values()) for record in records)
    return output.getvalue()


def _record(row: Row) -> dict[str, str]:
    entry, rule = row
    uncompared = rule.uncompared
    if row.is_case and rule.tier != "none":  # a row must stand alone, once it is sorted or filtered
        uncompared = uncompared + [item for item in entry.uncompared if not item.is_of_rule]
    return {
        "name": entry.name,
        "when": rule.when,
        "subsystem": entry.subsystem,
        "tier": rule.tier,
        "run": rule.run,
        "effects": " ".join(rule.effects),
        "in-process": "yes" if rule.in_process else "",
        "hook": rule.hook or "",
        "errno": rule.errno or "",
        "unknown": entry.unknown or "",
        "why": rule.why,
        "replicated": " ".join(rule.replicated),
        "uncompared": " | ".join(f"{item.subject}: {item.why}" for item in uncompared),
        "weakenings": " | ".join(map(phrases.weakening, rule.weakenings)),
        "doc": entry.doc,
        "source": rule.sources["tier"],
        **{abi: " ".join(phrases.form_names(entry, abi)) for abi in entry.forms},
    }


def _cell(text: str) -> str:
    """A spreadsheet takes what follows an apostrophe as text."""
    text = inert(text)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
