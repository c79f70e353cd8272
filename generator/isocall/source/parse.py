"""Builds a Node tree from PyYAML's events, within fixed limits.

Only `true` and `false` are booleans, so `on` and `no` stay names. A leading zero means octal, as
in C.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from isocall.diagnostics import Position, SpecError
from isocall.source.node import Node, Scalar

MAX_FILE_BYTES = 8 << 20
MAX_DEPTH = 32
MAX_VALUES = 1_000_000  # with aliases expanded

_WORDS: dict[str, Scalar] = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"-?(0x[0-9a-fA-F]{1,16}|0o?(?P<octal>[0-7]{1,22})|0|[1-9][0-9]{0,19})")


def parse_file(path: Path) -> Node:
    name = str(path)
    start = Position(name, 1, 1)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SpecError(start, "unreadable", f"cannot read the file: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise SpecError(start, "limit", f"the file is larger than {MAX_FILE_BYTES >> 20} MiB")
    try:
        return _Builder(name, yaml.parse(data, Loader=yaml.CSafeLoader)).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        position = Position(name, mark.line + 1, mark.column + 1) if mark else start
        raise SpecError(position, "syntax", _explain(error, data, position)) from None
    except yaml.reader.ReaderError as error:
        position = Position(name, data.count(b"\n", 0, error.position) + 1, 1)
        raise SpecError(position, "encoding", f"{error.reason}; save the file as UTF-8") from None


def _explain(error: yaml.MarkedYAMLError, data: bytes, position: Position) -> str:
    line = b"".join(data.splitlines()[position.line - 1 : position.line])
    if line.lstrip(b" ").startswith(b"\t"):
        return "a tab indents this line; use spaces"
    return " ".join(filter(None, [error.problem, error.context]))


def _resolve(event: yaml.ScalarEvent) -> Scalar:
    text: str = event.value
    if event.style:
        return text
    if match := _INTEGER.fullmatch(text):
        return int(text, 8 if match["octal"] else 0)
    return _WORDS.get(text, text)


class _Builder:
    def __init__(self, file: str, events: Iterator[yaml.Event]) -> None:
        self._file = file
        self._events = events
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._values = 0

    def document(self) -> Node:
        roots = [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        roots = [root for root in roots if root.value is not None]
        if len(roots) > 1:
            raise roots[1].error("syntax", "a second document starts here; give it its own file")
        return roots[0] if roots else Node({}, Position(self._file, 1, 1))

    def _node(self, event: yaml.Event, depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent) and event.start_mark
        position = Position(self._file, event.start_mark.line + 1, event.start_mark.column + 1)
        if depth > MAX_DEPTH:
            raise SpecError(position, "limit", f"values are nested more than {MAX_DEPTH} deep")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), position)
        before = self._values
        self._count(1, position)
        if isinstance(event, yaml.ScalarEvent):
            node = Node(_resolve(event), position)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(self._children(depth), position)
        else:
            node = Node(_mapping(self._children(depth)), position)
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - before
        return node

    def _children(self, depth: int) -> list[Node]:
        children = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(self._node(event, depth + 1))
        return children

    def _alias(self, anchor: str, position: Position) -> Node:
        if anchor not in self._anchors:
            raise SpecError(position, "syntax", f"no anchor '&{anchor}' comes before this alias")
        node, size = self._anchors[anchor]
        self._count(size, position)
        return node

    def _count(self, values: int, position: Position) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise SpecError(position, "limit", f"the file expands to over {MAX_VALUES} values")


def _mapping(children: list[Node]) -> dict[str, tuple[Node, Node]]:
    entries: dict[str, tuple[Node, Node]] = {}
    own: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key.value, str):
            raise key.error("syntax", "a key must be a name; put it in quotes")
        if first := own.get(key.value):
            message = f"'{key.value}' is already set on line {first.position.line}"
            raise key.error("duplicate-key", message)
        own[key.value] = key
        if key.value != "<<":
            entries[key.value] = key, value
            continue
        for merged in value.as_list():
            if not merged.is_mapping:
                raise key.error("syntax", "'<<' merges only mappings")
            for pair in merged.pairs():
                entries.setdefault(pair[0].text, pair)
    return entries
