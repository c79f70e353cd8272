"""Differences between variants that a rule declares harmless."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from isocall.diagnostics import suggest
from isocall.model.arguments import Argument
from isocall.model.scalars import BUILT_IN, Kind
from isocall.source.node import Node

MAX_DATA = 126  # bytes; a row of the policy table has a fixed size


class BenignKind(IntEnum):
    ARGUMENT = 0
    TEXTS = 1
    MESSAGE = 2
    STREAM = 3
    TEMPORARY_NAME = 4
    BACKGROUND_THREADS = 5
    COUNTER = 6
    ROUNDING = 7


@dataclass(frozen=True)
class Benign:
    kind: BenignKind
    data: bytes = field(compare=False)  # as the engine reads it
    subject: str  # what may differ, in words
    why: str = field(compare=False)
    node: Node = field(compare=False)


def data_argument(arguments: dict[str, Argument]) -> Argument | None:
    """The argument with the bytes that a call moves."""
    return next(
        (a for a in arguments.values() if a.buffer and a.buffer.element in ("bytes", "iovec")), None
    )


def resolve_benign(rule: Node, call: str, arguments: dict[str, Argument]) -> tuple[Benign, ...]:
    if "benign" not in rule:
        return ()
    if "why" not in rule:
        raise rule.key("benign").error("missing-why", "this compares less, so say 'why'")
    found = _declared(rule["benign"], call, arguments)
    return tuple(Benign(*each, rule["why"].text, rule.key("benign")) for each in found)


def _declared(
    node: Node, call: str, arguments: dict[str, Argument]
) -> Iterator[tuple[BenignKind, bytes, str]]:
    data = data_argument(arguments)
    for name in node.elements("arguments"):
        if name.text not in arguments:
            message = f"'{call}' has no argument '{name.text}'{suggest(name.text, arguments)}"
            raise name.error("unknown-argument", message)
        index = arguments[name.text].index
        yield BenignKind.ARGUMENT, bytes([index]), f"the argument {name.text}"
    for pair in node.elements("texts"):
        first, second = (text.text.encode() for text in pair.as_list())
        if len(first) != len(second) or 2 * len(first) > MAX_DATA:
            message = f"the two texts must have the same length, of at most {MAX_DATA // 2} bytes"
            raise pair.error("bad-value", message)
        yield BenignKind.TEXTS, first + second, f"{first.decode()!r} against {second.decode()!r}"
    if fields := node.elements("message"):
        if not data:
            raise node.key("message").error("bad-value", f"'{call}' moves no bytes")
        sizes = bytes(BUILT_IN[each.text].size for each in fields)
        names = ", ".join(each.text for each in fields)
        yield BenignKind.MESSAGE, sizes, f"the layout of a message of {names}"
    if node.is_true("stream"):
        if not data or data.member:
            raise node.key("stream").error("bad-value", f"'{call}' cannot be cut short")
        yield BenignKind.STREAM, b"", "where the stream of bytes is split into calls"
    if node.is_true("rounding"):
        yield BenignKind.ROUNDING, b"", "one nanosecond above a whole number of milliseconds"
    for label in node.elements("counters"):
        if not data or not data.buffer or data.buffer.element != "bytes":
            raise label.error("bad-value", f"'{call}' has no single buffer of bytes")
        if len(label.text.encode()) > MAX_DATA:
            raise label.error("bad-value", f"a label has at most {MAX_DATA} bytes")
        yield BenignKind.COUNTER, label.text.encode(), f"the number after {label.text!r}"
    if node.is_true("background-threads"):
        subject = "making the call at all, in any thread but a process's first"
        yield BenignKind.BACKGROUND_THREADS, b"", subject
    for template in node.elements("temporary-names"):
        if not any(argument.kind == Kind.PATH for argument in arguments.values()):
            raise template.error("bad-value", f"'{call}' takes no path")
        subject = f"the random part of a new name that contains {template.text}"
        yield BenignKind.TEMPORARY_NAME, template.text.encode(), subject
