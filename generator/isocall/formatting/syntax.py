"""A YAML file as it is written: styles, anchors, spellings and comments."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import yaml

from isocall.source.text import LINE_BREAK

_COMMENT = re.compile("#[^\n\r\x85\u2028\u2029]*")
_ANCHOR = re.compile(rf"&[\w-]+(\s|{_COMMENT.pattern})*")


@dataclass
class Element:
    kind: Literal["scalar", "alias", "list", "mapping"]
    start: int  # an offset in the text
    anchor: str = ""
    source: str = ""  # a scalar's or an alias's spelling
    value: str = ""
    is_flow: bool = False
    end: int = 0
    children: list["Element"] = field(default_factory=list)  # keys and values take turns

    def entries(self) -> list[tuple["Element | None", "Element"]]:
        if self.kind == "mapping":
            return list(zip(self.children[::2], self.children[1::2], strict=True))
        return [(None, child) for child in self.children]


class Comment(NamedTuple):
    start: int
    text: str


class Document:
    """Of a text that parse_text accepts."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.comments: deque[Comment] = deque()
        self.root: Element | None = None
        self.marker: int | None = None  # where `---` stands
        self._starts = [0, *(match.end() for match in LINE_BREAK.finditer(text)), len(text)]
        self._events = yaml.parse(text, Loader=yaml.CSafeLoader)
        self._scanned = 0
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                root = self._element(next(self._events))
                if root.kind != "scalar" or (root.source not in ("", "~", "null")):
                    self.root = root
                    self.marker = self._span(event)[1] - len("---") if event.explicit else None
        self._collect_comments(len(text))

    def _span(self, event: yaml.Event) -> tuple[int, int]:
        start, end = event.start_mark, event.end_mark
        assert start and end
        return self._starts[start.line] + start.column, self._starts[end.line] + end.column

    def _collect_comments(self, end: int) -> None:
        """Between scalars, every '#' starts one."""
        found = _COMMENT.finditer(self.text, self._scanned, max(end, self._scanned))
        self.comments += (Comment(match.start(), match[0].rstrip()) for match in found)
        self._scanned = max(end, self._scanned)

    def _element(self, event: yaml.Event) -> Element:
        assert isinstance(event, yaml.NodeEvent)
        start, end = self._span(event)
        if isinstance(event, yaml.AliasEvent):
            return Element("alias", start, source=f"*{event.anchor}")
        anchor = f"&{event.anchor}" if event.anchor else ""
        if isinstance(event, yaml.ScalarEvent):
            if anchor and (match := _ANCHOR.match(self.text, start, end)):
                start = match.end()
            header = LINE_BREAK.split(self.text[start:end], maxsplit=1)[0]
            self._collect_comments(start + len(header) if event.style in ("|", ">") else start)
            self._scanned = end
            return Element("scalar", start, anchor, self.text[start:end], event.value)
        assert isinstance(event, yaml.CollectionStartEvent)
        is_list = isinstance(event, yaml.SequenceStartEvent)
        element = Element("list" if is_list else "mapping", start, anchor)
        while not isinstance(child := next(self._events), yaml.CollectionEndEvent):
            element.children.append(self._element(child))
        element.is_flow, element.end = bool(event.flow_style), self._span(child)[0]
        return element
