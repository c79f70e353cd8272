"""The paths that each variant opens for itself."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from isocall.diagnostics import suggest
from isocall.source.node import Node

MAX_PATTERN = 123  # bytes; a row of the policy table has a fixed size
MAX_EXPANSIONS = 1024

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class PrivatePath:
    pattern: str
    from_root: bool
    opens: bool
    why: str
    is_program: bool  # it is not private, but exec takes it from each variant's root
    with_abi: str  # it counts only in a run that has a variant of this ABI, if one is named


def resolve_private_paths(group: Node, abis: Collection[str]) -> list[PrivatePath]:
    abi = group.get("with")
    if abi and abi.text not in abis:
        raise abi.error("unknown-abi", f"there is no ABI '{abi.text}'{suggest(abi.text, abis)}")
    is_program = group["from"].text == "programs"
    from_root = group["from"].text != "machine"
    opens = group.is_true("opens", default=True) and not is_program
    with_abi = abi.text if abi else ""
    return [
        PrivatePath(pattern, from_root, opens, group["why"].text, is_program, with_abi)
        for path in group.elements("paths")
        for pattern in _expand(path)
    ]


def _expand(path: Node) -> list[str]:
    patterns = [""]
    for index, piece in enumerate(_ALTERNATIVES.split(path.text)):
        choices = piece.split(",") if index % 2 else [piece]
        if len(patterns) * len(choices) > MAX_EXPANSIONS:
            raise path.error("limit", f"this expands to more than {MAX_EXPANSIONS} patterns")
        patterns = [pattern + choice for pattern in patterns for choice in choices]
    for pattern in patterns:
        if not pattern.startswith("/") or re.search("[{}\0]", pattern):
            raise path.error("bad-path", "a pattern must be absolute, with balanced, flat braces")
        if len(pattern.encode()) > MAX_PATTERN:
            raise path.error("limit", f"a pattern has at most {MAX_PATTERN} bytes")
    return patterns
