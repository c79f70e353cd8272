"""A file's bytes as text."""

import codecs
import re
from pathlib import Path

from isocall.diagnostics import Position, SpecError

MAX_FILE_BYTES = 8 << 20
LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")  # as the YAML parser counts lines

_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


def read_bytes(path: Path) -> bytes:
    start = Position(str(path), 1, 1)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SpecError(start, "unreadable", f"cannot read the file: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise SpecError(start, "limit", f"the file is larger than {MAX_FILE_BYTES >> 20} MiB")
    return data


def encoding_of(data: bytes) -> tuple[bytes, str]:
    """The byte order mark, which may be empty, and the encoding that it stands for."""
    return next(entry for entry in _ENCODINGS.items() if data.startswith(entry[0]))


def read_text(path: Path, errors: str = "strict") -> str:
    data = read_bytes(path)
    mark, encoding = encoding_of(data)
    try:
        return data[len(mark) :].decode(encoding, errors)
    except UnicodeDecodeError as error:
        position = position_after(str(path), error.object[: error.start].decode(encoding))
        raise SpecError(position, "encoding", f"{error.reason}; save the file as UTF-8") from None


def position_after(file: str, text: str) -> Position:
    lines = LINE_BREAK.split(text)
    return Position(file, len(lines), len(lines[-1]) + 1)
