"""Sets of flags and enums, and how their values differ between ABIs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from isocall.model.abis import Abi
from isocall.source.node import Node

Values = Mapping[str, int]  # the canonical constants, or one ABI's
ALL_BITS = (1 << 64) - 1


class Pattern(NamedTuple):
    """A name is present in `x` if `x & mask == value`."""

    mask: int
    value: int


class Translation(NamedTuple):
    name: str
    canonical: Pattern
    native: Pattern | None  # None where the ABI lacks the name


@dataclass(frozen=True, eq=False)
class ConstantSet:
    name: str
    is_flags: bool
    bits: int  # flags are cut to this mask, since a header may spell bit 31 as a negative int
    names: tuple[str, ...]
    field_masks: dict[str, str]  # a field's value to the field's mask
    ignored: dict[str, str]
    node: Node

    def value(self, name: str, values: Values) -> int:
        return values[name] & (self.bits if self.is_flags else ALL_BITS)

    def pattern(self, name: str, values: Values) -> Pattern | None:
        if name not in values:
            return None
        value = self.value(name, values)
        if not self.is_flags:
            return Pattern(ALL_BITS, value)
        if name in self.field_masks:
            return Pattern(self.value(self.field_masks[name], values), value)
        # O_SYNC contains O_DSYNC; only the rest of it tells the two apart.
        parts = [self.value(other, values) for other in self._plain_flags(values)]
        own = value
        for part in parts:
            if part != value and part & value == part:
                own &= ~part
        return Pattern(own or value, own or value)

    def _plain_flags(self, values: Values) -> list[str]:
        return [name for name in self.names if name in values and name not in self.field_masks]

    def ignored_bits(self, values: Values) -> int:
        bits = 0
        for name in self.ignored.keys() & values.keys():
            bits |= self.value(name, values)
        return bits

    def translations(self, canonical: Values, abi: Abi) -> list[Translation]:
        """The names whose native value is not the canonical one."""
        native = abi.facts.constants
        if all(native.get(name) == canonical[name] for name in self._all_names()):
            return []
        rows = []
        for name in self.names:
            pattern = self.pattern(name, canonical)
            assert pattern
            rows.append(Translation(name, pattern, self.pattern(name, native)))
        moved = {row.name for row in rows if row.native != row.canonical}
        # A field moves as a whole, or its unmoved values would pass for unknown bits.
        fields = {self.field_masks[name] for name in moved & self.field_masks.keys()}
        return [
            row for row in rows if row.name in moved or self.field_masks.get(row.name) in fields
        ]

    def _all_names(self) -> list[str]:
        return [*self.names, *self.field_masks.values()]


def known_constant(node: Node, canonical: Values) -> str:
    if node.text not in canonical:
        message = (
            f"no ABI defines '{node.text}'; check the spelling, or add its header to 'headers'"
        )
        raise node.error("unknown-constant", message)
    return node.text


def resolve_set(
    name: Node, node: Node, *, is_flags: bool, size: int, canonical: Values
) -> ConstantSet:
    field_masks = {
        known_constant(value, canonical): known_constant(mask, canonical)
        for mask, values in node.entries("fields")
        for value in values.as_list()
    }
    ignored = {known_constant(flag, canonical): why.text for flag, why in node.entries("ignored")}
    plain = [known_constant(constant, canonical) for constant in node.elements("names")]
    names = tuple(dict.fromkeys([*field_masks, *plain, *ignored]))
    bits = (1 << size * 8) - 1
    return ConstantSet(name.text, is_flags, bits, names, field_masks, ignored, name)
