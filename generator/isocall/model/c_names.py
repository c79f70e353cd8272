"""The names of the specs become C identifiers, which must be free and distinct."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from isocall.diagnostics import SpecError
from isocall.model.model import Model
from isocall.source.node import Node

_KEYWORDS = frozenset(
    """alignas alignof asm auto bool break case char const constexpr continue default do double else
    enum extern false float for goto if inline int linux long nullptr register restrict return
    short signed sizeof static struct switch true typedef typeof union unix unsigned void volatile
    while""".split()  # noqa: SIM905 (a list would take a line for each)
)
_ENUM_ENDS = frozenset({"count", "unknown", "foreign"})  # as in ISO_OP_COUNT


@cache
def identifier(name: str) -> str:
    return re.sub(r"\W", "_", name.removesuffix("]"), flags=re.ASCII).lower()


def check_c_names(model: Model) -> Iterator[SpecError]:
    specs = model.specs
    for section in ("abis", "services", "structs"):
        yield from _clashes(((k.text, k) for k, _ in specs.entries(section)), _ENUM_ENDS)
    yield from _clashes(((name, each.node) for name, each in model.sets.items()), _ENUM_ENDS)
    yield from _clashes(((each.name, each.node) for each in model.operations), _ENUM_ENDS)
    for _, struct in specs.entries("structs"):
        yield from _clashes(((key.text, key) for key, _ in struct.entries("fields")), _KEYWORDS)


def _clashes(names: Iterable[tuple[str, Node]], taken: frozenset[str]) -> Iterator[SpecError]:
    seen: dict[str, str] = {}
    for name, node in names:
        first = seen.setdefault(identifier(name), name)
        if first != name:
            yield node.error("duplicate-name", f"'{name}' and '{first}' are one name in C")
        elif identifier(name) in taken:
            yield node.error("duplicate-name", f"the name '{name}' is taken in C; choose another")
