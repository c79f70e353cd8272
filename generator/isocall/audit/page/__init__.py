"""The audit as one HTML page that needs no other file."""

import hashlib
from base64 import b64encode
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from isocall.audit import phrases
from isocall.audit.build import subsystem
from isocall.audit.report import Report
from isocall.model.model import Model
from isocall.model.operations import Run
from isocall.model.wording import keyword
from isocall.policy.overlay import resolve_policy
from isocall.text import inert

_HERE = Path(__file__).parent
_STANDINGS = {
    "high": "lock-step",
    "moderate": "compared asynchronously",
    "none": "not compared",
    "refuse": "never runs",
}


@dataclass(frozen=True)
class Column:
    """One policy in the picture."""

    name: str
    is_audited: bool
    counts: dict[str, Counter[str]]  # of each standing, by subsystem

    @property
    def total(self) -> Counter[str]:
        return sum(self.counts.values(), Counter())


def as_html(report: Report, model: Model, policies: dict[str, list[Path]]) -> str:
    """`policies` are those in the picture, each with its overlays."""
    environment = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        finalize=_inert_unless_markup,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    title = phrases.title(report)
    script = (_HERE / "filter.js").read_text("utf-8")
    columns = [Column(name, name == title, _counts(model, own)) for name, own in policies.items()]
    rules = [row.rule for row in phrases.rows(report)]
    return environment.get_template("page.html.j2").render(
        report=report,
        title=title,
        phrases=phrases,
        standings=_STANDINGS,
        columns=sorted(columns, key=lambda column: (not column.is_audited, -column.total["high"])),
        subsystems=[(n, list(own)) for n, own in groupby(report.entries(), lambda e: e.subsystem)],
        effects=sorted({effect for rule in rules for effect in rule.effects}),
        weakened=sum(bool(rule.weakenings) for rule in rules),
        style=Markup((_HERE / "page.css").read_text("utf-8")),
        script=Markup(script),
        script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _counts(model: Model, overlays: list[Path]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for operation, rules in resolve_policy(model, overlays).items():
        rule = rules[-1]
        standing = keyword(rule.run if rule.run == Run.REFUSE else rule.tier)
        counts[subsystem(operation.node)][standing] += 1
    return dict(counts)


def _inert_unless_markup(value: object) -> object:
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value
