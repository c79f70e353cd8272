"""Formats a file without changing its meaning, its encoding or its line endings."""

import json
import os
import re
from pathlib import Path

from isocall.diagnostics import Findings, SpecError
from isocall.files import replace_file
from isocall.formatting.layout import lay_out
from isocall.formatting.syntax import Document
from isocall.source.parse import parse_text
from isocall.source.text import encoding_of, position_after, read_bytes, read_text

_NEWLINE = re.compile("\r\n?|\n")


def format_file(path: Path, *, write: bool) -> None:
    """Raises the findings of a file that does not parse, or that differs and is not written."""
    text = read_text(path)
    formatted = format_text(str(path), text)
    if formatted == text:
        return
    if not write:
        position = position_after(str(path), os.path.commonprefix([text, formatted]))  # noqa: RUF071
        raise SpecError(position, "format", "the file is not formatted; run 'isocall fmt'")
    mark, encoding = encoding_of(read_bytes(path))
    _replace(path, mark + formatted.encode(encoding))


def format_text(name: str, text: str) -> str:
    before = _content(name, text)
    formatted = lay_out(_NEWLINE.sub("\n", text))
    if newline := _NEWLINE.search(text):
        formatted = formatted.replace("\n", newline[0])
    try:
        if formatted == text or _content(name, formatted) == before:
            return formatted
    except (SpecError, Findings):
        pass
    message = "formatting would change the meaning, so the file is left as it is"
    raise SpecError(position_after(name, ""), "format", message)


def _content(name: str, text: str) -> tuple[str, list[str]]:
    """As JSON, since the order of keys counts, and true is not 1."""
    meaning = json.dumps(parse_text(name, text).plain())
    return meaning, [comment.text for comment in Document(text).comments]


def _replace(path: Path, data: bytes) -> None:
    try:
        replace_file(path, data)
    except OSError as error:
        message = f"cannot write the file: {error.strerror}"
        raise SpecError(position_after(str(path), ""), "format", message) from None
