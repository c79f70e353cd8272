"""Builds a Node tree from PyYAML's events, within fixed limits.

Booleans are those of YAML 1.2, so `on` and `no` stay names. A leading zero means octal, as in C.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import yaml

from isocall.diagnostics import Collector, Position, SpecError
from isocall.source.node import Node, Scalar
from isocall.source.text import LINE_BREAK, MAX_FILE_BYTES, position_after

# These hold with aliases expanded.
MAX_DEPTH = 32
MAX_VALUES = 1_000_000
MAX_CHARACTERS = MAX_FILE_BYTES

_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("null", "~", ""), None),
}
_INTEGER = re.compile(r"-?(0x[0-9a-fA-F]{1,16}|0o?(?P<octal>[0-7]{1,22})|0|[1-9][0-9]{0,19})")
_VALUE_EVENTS = (yaml.ScalarEvent, yaml.CollectionStartEvent)
_NOT_A_KEY = re.compile(r"|[+0][0-9]+")
_NO_BREAK_SPACE = "this line has a no-break space; use a plain one"
# What editors and web pages leave in a line, and YAML's own message would not name.
_SLIPS = {
    r"^ *\t": "a tab indents this line; use spaces",
    r"^```": "this is a Markdown fence; delete the line",
    r"^(<{7}|={7}|>{7})": "this is a merge conflict marker; resolve the conflict",
    r"(^ *|[:-])\xa0": _NO_BREAK_SPACE,
}


def parse_text(name: str, text: str) -> Node:
    """Raises a SpecError, or Findings if the parser could carry on."""
    try:
        return _Builder(name, iter(yaml.CSafeLoader(text).get_event, None)).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        position = Position(name, mark.line + 1, mark.column + 1) if mark else Position(name, 1, 1)
        raise _explain(error, text, position) from None
    except yaml.reader.ReaderError as error:
        position = position_after(name, text.encode()[: error.position].decode(errors="ignore"))
        raise SpecError(position, "encoding", f"{error.reason}; save the file as UTF-8") from None


def _explain(error: yaml.MarkedYAMLError, text: str, position: Position) -> SpecError:
    lines = LINE_BREAK.split(text)[: position.line]
    filled = [(number, line) for number, line in enumerate(lines, start=1) if line.strip()]
    # The parser often notices a slip only on the next line.
    for number, line in reversed(filled[-2:]):
        for pattern, message in _SLIPS.items():
            if re.search(pattern, line):
                return SpecError(Position(position.file, number, 1), "syntax", message)
    message = " ".join(filter(None, [error.problem, error.context]))
    if error.context_mark and error.context_mark.line + 1 < position.line:
        message += f" that starts on line {error.context_mark.line + 1}"
    if message.startswith("mapping values are not allowed"):
        message = "no ':' can stand here; check the indentation, or put text with ': ' in quotes"
    return SpecError(position, "syntax", message)


@lru_cache(maxsize=4096)
def _resolve(text: str) -> Scalar:
    if match := _INTEGER.fullmatch(text):
        return int(text, 8 if match["octal"] else 0)
    return _WORDS.get(text, text)


class _Anchor(NamedTuple):
    node: Node
    values: int
    characters: int
    height: int


def _height(node: Node) -> int:
    if isinstance(node.value, dict):
        return max((1 + _height(value) for _, value in node.pairs()), default=0)
    if isinstance(node.value, list):
        return max((1 + _height(element) for element in node.value), default=0)
    return 0


class _Builder:
    def __init__(self, file: str, events: Iterator[yaml.Event]) -> None:
        self._file = file
        self._events = events
        self._anchors: dict[str, _Anchor] = {}
        self._values = 0
        self._characters = 0
        self._collector = Collector()

    def document(self) -> Node:
        roots = [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        self._collector.raise_if_any()
        roots = [root for root in roots if root.value is not None]
        if len(roots) > 1:
            raise roots[1].error("syntax", "a second document starts here; give it its own file")
        return roots[0] if roots else Node({}, Position(self._file, 1, 1))

    def _node(self, event: yaml.Event, depth: int) -> Node:
        mark = event.start_mark
        assert mark
        position = Position(self._file, mark.line + 1, mark.column + 1)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), depth, position)
        assert isinstance(event, _VALUE_EVENTS)
        if event.tag:
            raise SpecError(position, "syntax", "tags are not read; put text with '!' in quotes")
        values, characters = self._values, self._characters
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, len(event.value), depth, position)
            node = Node(event.value if event.style else _resolve(event.value), position)
        else:
            self._count(1, 0, depth, position)
            children = self._children(depth)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node(children if is_list else _mapping(children, self._collector), position)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(
                node, self._values - values, self._characters - characters, _height(node)
            )
        return node

    def _children(self, depth: int) -> list[Node]:
        children = []
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            children.append(self._node(event, depth + 1))
        return children

    def _alias(self, anchor: str, depth: int, position: Position) -> Node:
        if anchor not in self._anchors:
            raise SpecError(position, "syntax", f"no anchor '&{anchor}' comes before this alias")
        node, values, characters, height = self._anchors[anchor]
        self._count(values, characters, depth + height, position)
        return node

    def _count(self, values: int, characters: int, depth: int, position: Position) -> None:
        self._values += values
        self._characters += characters
        if depth > MAX_DEPTH:
            raise SpecError(position, "limit", f"values are nested more than {MAX_DEPTH} deep")
        if self._characters > MAX_CHARACTERS:
            message = f"the file expands to over {MAX_CHARACTERS} characters"
            raise SpecError(position, "limit", message)
        if self._values > MAX_VALUES:
            raise SpecError(position, "limit", f"the file expands to over {MAX_VALUES} values")


def _check_key(key: Node) -> None:
    if not isinstance(key.value, str):
        raise key.error("syntax", "a key must be a name; put it in quotes")
    if "\xa0" in key.value:
        raise key.error("syntax", _NO_BREAK_SPACE)
    # The schema validator cannot tell where an error lies below such a key.
    if _NOT_A_KEY.fullmatch(key.value):
        raise key.error("syntax", f"a key must be a name, not '{key.value}'")


def _mapping(children: list[Node], collector: Collector) -> dict[str, tuple[Node, Node]]:
    entries: dict[str, tuple[Node, Node]] = {}
    own: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        _check_key(key)
        if first := own.get(key.text):
            message = f"'{key.text}' is already set on line {first.position.line}"
            collector.add(key.error("duplicate-key", message))
        own[key.text] = key
        if key.value != "<<":
            entries[key.text] = key, value
            continue
        for merged in value.as_list():
            if not merged.is_mapping:
                raise key.error("syntax", "'<<' merges only mappings")
            for pair in merged.pairs():
                entries.setdefault(pair[0].text, pair)
    return entries
