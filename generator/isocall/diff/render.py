"""A list of changes as text, Markdown or JSON."""

import json
import re
from collections.abc import Callable, Iterator

from isocall.diff.changes import Change, Verdict
from isocall.text import inert

MAX_COMMENT = 60_000  # characters; GitHub takes 65,536
_MAX_SHOWN = 10  # a longer list is folded


def as_text(changes: list[Change]) -> str:
    lines = []
    for change in changes:
        lines.append(f"{change.verdict.value}: {_location(change)}: {_sentence(change, str)}")
        lines += [f"    {inert(change.detail)}"] if change.detail else []
        lines += [f"    calls: {', '.join(sorted(change.calls))}"] if len(change.calls) > 1 else []
    return "\n".join([*lines, _summary(changes), ""])


def as_json(changes: list[Change]) -> str:
    rows = [
        {
            "verdict": change.verdict.value,
            "message": change.message,
            "detail": change.detail,
            "file": change.location.file,
            "line": change.location.line,
            "side": "base" if change.location.in_base else "project",
            "policy": change.policy or None,
            "calls": sorted(change.calls),
            "abis": sorted(change.abis),
        }
        for change in changes
    ]
    summary = {verdict.value: len(_marked(changes, verdict)) for verdict in Verdict}
    return json.dumps({"summary": summary, "changes": rows}, indent=2) + "\n"


def as_markdown(changes: list[Change]) -> str:
    blocks = [f"**isocall diff: {_summary(changes)}**"]
    room = MAX_COMMENT
    for verdict in Verdict:
        marked = _marked(changes, verdict)
        items: list[str] = []
        for change in marked:
            item = "\n".join(_item(change))
            room -= len(item) + 1
            if room < 0:
                items.append(f"- {len(marked) - len(items)} more, which `isocall diff` lists")
                break
            items.append(item)
        # The start of what is weaker is never hidden.
        shown = _MAX_SHOWN if verdict == Verdict.WEAKER or len(items) <= _MAX_SHOWN else 0
        blocks += [f"### {verdict.value.capitalize()}"] if items else []
        blocks += ["\n".join(items[:shown])] if items[:shown] else []
        if folded := items[shown:]:
            title = f"{len(marked) - shown} {'more' if shown else 'changes'}"
            blocks.append("\n".join(_fold(title, folded)))
    return "\n\n".join(blocks) + "\n"


FORMATS = {"text": as_text, "markdown": as_markdown, "json": as_json}


def _item(change: Change) -> Iterator[str]:
    yield f"- {_sentence(change, _code)} ({_code(_location(change))})"
    if change.detail.strip():
        yield f"  - {_code(change.detail)}"
    calls = ", ".join(map(_code, sorted(change.calls)))
    if len(change.calls) > _MAX_SHOWN:
        yield from (f"  {line}".rstrip() for line in _fold(f"{len(change.calls)} calls", [calls]))
        yield ""
    elif len(change.calls) > 1:
        yield f"  - {calls}"


def _fold(title: str, lines: list[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", "", *lines, "", "</details>"]


def _code(text: str) -> str:
    """In a code span, nothing is markup, a link or a mention."""
    text = inert(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _sentence(change: Change, name: Callable[[str], str]) -> str:
    message = change.message
    if name is _code:
        message = re.sub("'([^']+)'", lambda match: _code(match[1]), message)
    calls = f"{name(*change.calls)}: " if len(change.calls) == 1 else ""
    abis = f", on {', '.join(map(name, sorted(change.abis)))}" if change.abis else ""
    policy = f", under the policy {name(inert(change.policy))}" if change.policy else ""
    return f"{calls}{message}{abis}{policy}"


def _location(change: Change) -> str:
    in_base, file, line = change.location
    return f"{'base:' * in_base}{inert(file)}:{line}"


def _marked(changes: list[Change], verdict: Verdict) -> list[Change]:
    return [change for change in changes if change.verdict == verdict]


def _summary(changes: list[Change]) -> str:
    counts = (f"{len(_marked(changes, verdict))} {verdict.value}" for verdict in Verdict)
    return ", ".join(counts) if changes else "no change in meaning"
