"""Which header defines which name, from a quick look at their text. Good for hints only."""

import re
from collections.abc import Iterator
from pathlib import Path

from isocall.zig import HEADERS, SHARED_HEADERS

_DEFINITIONS = {
    "constant": re.compile(r"^(?:#[ \t]*define)?[ \t]+(_*[A-Z]\w*)(?=\s|,|=)", re.M | re.ASCII),
    "struct": re.compile(r"^struct\s+(\w+)\s*\{", re.M | re.ASCII),
}


class HeaderIndex:
    def __init__(self, specs: Path, includes: list[str]) -> None:
        folders = [specs, *(HEADERS / name for name in dict.fromkeys([*includes, SHARED_HEADERS]))]
        self.paths = [
            (path.relative_to(folder).as_posix(), path)
            for folder in folders
            for path in sorted(folder.rglob("[!.]*.h"))
        ]

    def definitions(self, kind: str) -> dict[str, str]:
        """Each constant or struct, with the first header that defines it."""
        return dict(reversed(list(self._definitions(kind))))

    def _definitions(self, kind: str) -> Iterator[tuple[str, str]]:
        for header, path in self.paths:
            for name in _DEFINITIONS[kind].findall(path.read_text("utf-8", "replace")):
                yield name, header.replace("asm-generic/", "asm/")
