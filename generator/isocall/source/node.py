"""A YAML value with its position."""

from collections.abc import Iterator
from itertools import chain

from isocall.diagnostics import Position, SpecError

Scalar = str | int | bool | None
_COLLECTIONS = (dict, list)


class Node:
    """The typed accessors assume that the schema has accepted the tree."""

    __slots__ = ("position", "text", "value")

    def __init__(
        self, value: "Scalar | list[Node] | dict[str, tuple[Node, Node]]", position: Position
    ) -> None:
        self.value = value
        self.position = position
        self.text = "" if isinstance(value, _COLLECTIONS) else str(value)

    def error(self, rule: str, message: str) -> SpecError:
        return SpecError(self.position, rule, message)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __getitem__(self, key: str) -> "Node":
        assert isinstance(self.value, dict)
        return self.value[key][1]

    def key(self, key: str) -> "Node":
        assert isinstance(self.value, dict)
        return self.value[key][0]

    def get(self, key: str) -> "Node | None":
        entry = self.value.get(key) if isinstance(self.value, dict) else None
        return entry[1] if entry else None

    def text_of(self, key: str, default: str = "") -> str:
        return node.text if (node := self.get(key)) else default

    def is_true(self, key: str, default: bool = False) -> bool:
        return self[key].value is True if key in self else default

    def pairs(self) -> "list[tuple[Node, Node]]":
        assert isinstance(self.value, dict)
        return list(self.value.values())

    def entries(self, key: str) -> "list[tuple[Node, Node]]":
        """The keys and values of the mapping under `key`, if there is one."""
        return node.pairs() if (node := self.get(key)) else []

    def as_list(self) -> "list[Node]":
        """A list's elements; any other value stands for a list of one."""
        return self.value if isinstance(self.value, list) else [self]

    def elements(self, key: str) -> "list[Node]":
        return node.as_list() if (node := self.get(key)) else []

    def scalars(self) -> "Iterator[Node]":
        """Every scalar below this node, keys included. What an alias repeats comes once."""
        pending, seen = [self], set()
        while pending:
            node = pending.pop()
            if not isinstance(node.value, _COLLECTIONS):
                yield node
            elif node not in seen:
                seen.add(node)
                pairs = node.value.values() if isinstance(node.value, dict) else [node.value]
                pending += reversed([*chain.from_iterable(pairs)])

    def plain(self) -> object:
        if isinstance(self.value, dict):
            return {name: value.plain() for name, (_, value) in self.value.items()}
        if isinstance(self.value, list):
            return [element.plain() for element in self.value]
        return self.value
