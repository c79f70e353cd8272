"""The report's parts as short phrases, which all formats for people share."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from isocall.audit.report import Entry, PrivateFiles, Report, Treatment, Uncompared, Weakening
from isocall.audit.uncompared import REASONS

UNSPECIFIED = "These have no spec, so they never run: every variant gets ENOSYS."


class Row(NamedTuple):
    entry: Entry
    rule: Treatment  # the entry itself, or one of its cases

    @property
    def is_case(self) -> bool:
        return self.rule is not self.entry


def rows(report: Report) -> Iterator[Row]:
    for entry in report.entries():
        for rule in (entry, *entry.cases):
            yield Row(entry, rule)


def title(report: Report) -> str:
    return " + ".join(report.policies) or "default"


def outcome(rule: Treatment) -> str:
    """The hook, the errno, or that the in-process backend takes it."""
    if rule.in_process:
        return "is compared inside the variants under --backend inprocess"
    if rule.hook:
        return f"goes through the {rule.hook} hook"
    return f"fails with {rule.errno}" if rule.errno else ""


def reason(rule: Treatment) -> str:
    """Its `why`, unless that shows elsewhere."""
    shown = [item.why for item in rule.uncompared] + [item.why for item in rule.weakenings]
    return "" if rule.why in shown else rule.why


def unknown(entry: Entry) -> str:
    return f"any other command fails with {entry.unknown}" if entry.unknown else ""


def weakening(item: Weakening) -> str:
    return f"{item.before} to {item.after} at {item.source}: {item.why}"


def uncompared(items: list[Uncompared]) -> list[str]:
    """The language's own reasons go by their names, which `legend` explains once."""
    by_kind = defaultdict(list)
    for item in items:
        if item.kind in REASONS:
            by_kind[item.kind].append(item.subject)
    named = "; ".join(f"{', '.join(subjects)} ({kind})" for kind, subjects in by_kind.items())
    given = [f"{item.subject}: {item.why}" for item in items if item.kind not in REASONS]
    return [named, *given] if named else given


def legend(report: Report) -> dict[str, str]:
    kinds = {item.kind for row in rows(report) for item in row.rule.uncompared}
    return {kind: why for kind, why in REASONS.items() if kind in kinds}


def form_names(entry: Entry, abi: str) -> list[str]:
    return [route.name for route in entry.routes[abi]] or entry.forms[abi]


def forms(entry: Entry) -> list[str]:
    """Forms that the same ABIs have share a phrase."""
    abis = defaultdict(list)
    for abi in entry.forms:
        for name in form_names(entry, abi):
            abis[name].append(abi)
    groups = defaultdict(list)
    for name, having in abis.items():
        groups["every ABI" if len(having) == len(entry.forms) else ", ".join(having)].append(name)
    return [f"{', '.join(names)} on {having}" for having, names in groups.items()]


def private_origin(group: PrivateFiles) -> str:
    runs = f", in a run with {group.with_abi}" if group.with_abi else ""
    if group.origin == "programs":
        return f"executed from each variant's root{runs}"
    origin = "each variant's root" if group.origin == "root" else "the machine"
    return f"from {origin}{runs}" + ("" if group.opens else ", but never opened")


def notes(row: Row) -> list[tuple[str, str]]:
    """All that a row has to say besides its tier, run and effects, under labels."""
    entry, rule = row
    found = [
        ("", outcome(rule)),
        ("", "" if row.is_case else unknown(entry)),
        ("why", reason(rule)),
        *(("weakened", weakening(item)) for item in rule.weakenings),
        ("replicates", ", ".join(rule.replicated)),
        *(("not compared", phrase) for phrase in uncompared(rule.uncompared)),
        ("forms", "" if row.is_case else "; ".join(forms(entry))),
    ]
    return [(label, text) for label, text in found if text]
