"""Writes a document out again. Order, quotes and block style stay as the author chose them."""

import re
import textwrap
from bisect import bisect

from isocall.formatting.syntax import Comment, Document, Element
from isocall.source.text import LINE_BREAK

WIDTH = 100
INDENT = 2

_BLOCK_HEADER = re.compile(r"[|>][-+0-9]*")
_WORDS = re.compile(r"\S+( \S+)+")


def lay_out(text: str) -> str:
    """`text` has plain newlines, and parses."""
    return _Writer(Document(text)).write()


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._comments = document.comments
        self._comment_starts = [comment.start for comment in document.comments]
        self._lines: list[str] = []
        self._open_line: int | None = None  # the line that a trailing comment would join
        self._levels: list[tuple[int, int]] = []  # old and new indentation of the open entries

    def write(self) -> str:
        root, marker = self._document.root, self._document.marker
        if marker is not None:
            self._write_comments(marker, 0)
            self._add("---")
        if root and root.children:
            if root.anchor:
                self._add(root.anchor)
            self._block(root, 0, ())
        elif root:
            self._write_comments(root.start, 0)
            self._value("", root, 0, ())
        self._write_comments(len(self._document.text), 0)
        return "".join(f"{line}\n" for line in self._lines)

    def _add(self, line: str) -> None:
        self._open_line = len(self._lines)
        self._lines.append(line)

    def _separate(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def _before(self, offset: int) -> str:
        """The line up to there."""
        text = self._document.text
        return text[text.rfind("\n", 0, offset) + 1 : offset]

    def _keep_blank_line(self, offset: int) -> None:
        start = offset - len(before := self._before(offset))
        if start and not before.strip(" -") and not self._before(start - 1).strip():
            self._separate()

    def _write_comments(self, end: int, indent: int) -> None:
        column = len(self._before(end)) if self._comments else 0
        while self._comments and self._comments[0].start < end:
            self._comment(self._comments.popleft(), indent, column)

    def _comment(self, comment: Comment, indent: int, next_column: int) -> None:
        before = self._before(comment.start)
        if before.strip() and self._open_line is not None:
            self._lines[self._open_line] += f"  {comment.text}"
        else:
            if len(before) > next_column and not before.strip():  # it closes a deeper block
                indent = max([indent, *(new for old, new in self._levels if old <= len(before))])
            self._keep_blank_line(comment.start)
            self._lines.append(" " * indent + comment.text)
        self._open_line = None

    def _block(self, node: Element, indent: int, path: tuple[str, ...], dash: str = "") -> None:
        """With `dash`, the first entry goes on the line of a list's item."""
        for key, value in node.entries():
            start = key.start if key else self._item_start(value)
            self._write_comments(start, indent)
            if not dash:
                self._keep_blank_line(start)
            self._levels = [level for level in self._levels if level[1] < indent]
            self._levels.append((len(self._before(start)), indent))
            lead = (dash or " " * indent) + (_key(key) if key else "-")
            self._value(lead, value, indent, (*path, key.value if key else "-"))
            dash = ""

    def _item_start(self, item: Element) -> int:
        before = self._before(item.start)
        return item.start - len(before.lstrip()) if before.strip() == "-" else item.start

    def _value(self, lead: str, node: Element, indent: int, path: tuple[str, ...]) -> None:
        head = _join(lead, node.anchor)
        if node.kind == "scalar":
            self._scalar(head, node, indent + INDENT)
        elif lines := self._flow(head, node, path):
            for line in lines:
                self._add(line)
        elif head.endswith("-") and not node.anchor and node.kind == "mapping":
            if self._comments and self._comments[0].start < node.children[0].start:
                self._open_line = None  # the comment is about this item, not the one before
                self._write_comments(node.children[0].start, indent)
            self._block(node, indent + INDENT, path, dash=f"{head} ")
        else:
            self._add(head)
            self._block(node, indent + INDENT, path)

    def _flow(self, head: str, node: Element, path: tuple[str, ...]) -> list[str]:
        """No lines if it is to be a block."""
        if not node.children:
            return [_join(head, _inline(node))]
        starts = self._comment_starts
        has_comment = bisect(starts, node.start) != bisect(starts, node.end)
        is_call = path[0] == "calls" and len(path) <= 2
        if not node.is_flow or has_comment or is_call or _has_line_break(node):
            return []
        if len(line := _join(head, _inline(node))) <= WIDTH:
            return [line]
        if node.kind == "mapping" or any(child.children for child in node.children):
            return []
        words = [f"{_anchored(child)}," for child in node.children]
        words[-1] = f"{words[-1][:-1]}]"
        lines = [f"{head} [{words[0]}"]
        for word in words[1:]:
            if len(lines[-1]) + len(word) >= WIDTH:
                lines.append(" " * (len(head) + 1))
            lines[-1] += f" {word}"
        return lines if max(map(len, lines)) <= WIDTH else []

    def _scalar(self, head: str, node: Element, indent: int) -> None:
        first, *rest = LINE_BREAK.split(node.source)
        header = _BLOCK_HEADER.match(first)
        body = []
        if not header and not rest and len(_join(head, first)) <= WIDTH:
            self._add(_join(head, first))
        elif header and header[0] in ("|", "|-", ">", ">-") and _is_simple_block(node):
            self._add(_join(head, header[0]))
            body = textwrap.dedent("\n".join(rest)).rstrip("\n").split("\n")
        elif _WORDS.fullmatch(node.value) and node.value.isprintable():
            self._add(_join(head, ">-"))
            body = textwrap.wrap(
                node.value, WIDTH - indent, break_long_words=False, break_on_hyphens=False
            )
        else:
            self._add(_join(head, _quoted(node.value) if header or rest else first))
        self._lines += (line and " " * indent + line for line in body)


def _is_simple_block(node: Element) -> bool:
    """Whether its lines mean the same at another indentation, and before a final newline."""
    lacks_newline = node.source[1:2] != "-" and not node.value.endswith("\n")
    is_odd = re.search("[\t\x85\u2028\u2029]|^ +$", node.value, re.MULTILINE)
    return bool(node.value.strip()) and not lacks_newline and not is_odd


def _quoted(text: str) -> str:
    def escaped(char: str) -> str:
        is_plain = char.isprintable() and char != "\\"
        return '\\"' if char == '"' else char if is_plain else ascii(char)[1:-1]

    return f'"{"".join(map(escaped, text))}"'


def _has_line_break(node: Element) -> bool:
    return bool(LINE_BREAK.search(node.source)) or any(map(_has_line_break, node.children))


def _join(*words: str) -> str:
    return " ".join(filter(None, words))


def _key(key: Element) -> str:
    if key.kind == "alias":
        return f"{key.source} :"
    return _join(key.anchor, _quoted(key.value) if _has_line_break(key) else key.source) + ":"


def _anchored(node: Element) -> str:
    return _join(node.anchor, _inline(node))


def _inline(node: Element) -> str:
    entries = ", ".join(
        f"{_key(key)} {_anchored(value)}" if key else _anchored(value)
        for key, value in node.entries()
    )
    return {"list": f"[{entries}]", "mapping": f"{{{entries}}}"}.get(node.kind, node.source)
