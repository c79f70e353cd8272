"""Shadow structs, and where each native struct keeps their fields."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from isocall.facts.database import Extent, NativeStruct
from isocall.model.abis import Abi
from isocall.model.constants import ConstantSet
from isocall.model.guards import Guard
from isocall.model.literals import Term
from isocall.model.scalars import Kind, Scalar
from isocall.source.node import Node

MAX_SIZE = 4096


@dataclass(frozen=True)
class ByteArray:
    """A field type whose size comes from the native struct."""

    name: str
    kind: Kind
    load: str  # the C function that makes it canonical
    signed = False
    constants = None


BYTE_ARRAYS = {
    array.name: array
    for array in (
        ByteArray("bytes", Kind.BYTES, "iso_copy_bytes"),
        ByteArray("text", Kind.TEXT, "iso_copy_text"),
        ByteArray("socket-path", Kind.TEXT, "iso_copy_socket_path"),
    )
}


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    index: int
    type: Scalar | ByteArray
    size: int  # in the shadow struct
    ignored: str = ""
    when: Guard = ()  # it is compared only if this holds

    @property
    def kind(self) -> Kind:
        return self.type.kind

    @property
    def input_kind(self) -> None:
        return None

    @property
    def scalar(self) -> Scalar | None:
        return self.type if isinstance(self.type, Scalar) else None

    @property
    def constants(self) -> ConstantSet | None:
        return self.type.constants

    @property
    def is_compared(self) -> bool:
        return isinstance(self.type, Scalar) and not self.ignored and not self.when


class Placement(NamedTuple):
    """Where one native struct keeps a field: in `sources`, or nowhere if it is implied."""

    field: Field
    sources: tuple[str, ...] = ()
    join: Literal["", "device", "halves"] = ""  # how two sources make one value
    scale: int = 1
    bits: int = 0  # how many the kernel uses, if not all
    implied: tuple[Term, ...] = ()


@dataclass(frozen=True, eq=False)
class Layout:
    struct: "Struct"
    tag: str
    native: NativeStruct
    placements: tuple[Placement, ...]
    trailer: Field | None = None  # the field that a record keeps in its last byte

    @property
    def record_alignment(self) -> int:
        return min(self.native.fields.values()).size

    def record_size(self, name_length: int) -> int:
        assert self.struct.record
        end = self.native.fields[self.struct.record[1]].offset + name_length + 1
        end += self.trailer is not None
        return end + -end % self.record_alignment

    @cached_property
    def growth(self) -> int:
        """Up to how many times the room that its records take they may need in another layout."""
        return max(
            -(-other.record_size(length) // self.record_size(length))
            for other in self.struct.layouts.values()
            for length in range(1, 2 * other.record_alignment + 1)
        )


class Variant(NamedTuple):
    constants: tuple[str, ...]  # what the selecting fields hold
    struct: "Struct | None"  # None for plain bytes
    tag: str


@dataclass(eq=False)
class Struct:
    name: str
    fields: list[Field]
    native_tag: str = ""  # empty for a scalar behind a pointer
    node: Node | None = None
    record: tuple[str, str] | None = None  # the native fields with its length and its name
    chain: str = ""  # the native field with the length of it and its payload
    unit: str = ""  # the native field with the unit of those in `counts`
    counts: frozenset[str] = frozenset()
    is_extensible: bool = False
    selectors: list[Field] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)  # or a chain's payloads
    unknown: str = ""  # the errno for any other variant
    layouts: dict[tuple[str, Abi], Layout] = field(default_factory=dict)

    @cached_property
    def size(self) -> int:
        return sum(member.size for member in self.fields)

    def layout_on(self, abi: Abi) -> Layout:
        """One of the ABI's layouts, or another's if it has none."""
        scalar = self.fields[0].type
        if not self.native_tag and isinstance(scalar, Scalar):
            return boxed_layout(self, scalar.size_on(abi), [abi])
        return self.layouts.get((self.native_tag, abi)) or next(iter(self.layouts.values()))

    def offset_of(self, member: Field) -> int:
        return sum(earlier.size for earlier in self.fields[: member.index])

    def _all_fields(self) -> list[Field]:
        variants = [variant.struct for variant in self.variants if variant.struct]
        return [member for struct in (self, *variants) for member in struct.fields]

    @cached_property
    def is_replicable(self) -> bool:
        return all(f.type.store for f in self._all_fields() if isinstance(f.type, Scalar))

    def holds(self, *kinds: Kind) -> bool:
        return any(member.kind in kinds for member in self._all_fields())

    def narrowest(self, member: Field) -> int:
        """The size of the field's smallest native shape if a value may not fit that, else 0."""
        scalar = member.type
        if not isinstance(scalar, Scalar) or scalar.always_fits or member.name in self.counts:
            return 0
        smallest = min(
            (
                layout.native.fields[placement.sources[0]].size
                for layout in self.layouts.values()
                for placement in layout.placements
                if placement.field is member and len(placement.sources) == 1
            ),
            default=member.size,
        )
        return smallest if smallest < member.size else 0


def boxed(scalar: Scalar) -> Struct:
    """The struct of one field that a pointer to a scalar amounts to."""
    return Struct(scalar.name, [Field("value", 0, scalar, scalar.shadow_size)])


def boxed_layout(struct: Struct, size: int, abis: list[Abi]) -> Layout:
    tag = f"{size * 8}"
    if (tag, abis[0]) not in struct.layouts:
        native = NativeStruct(size, {"value": Extent(0, size)})
        layout = Layout(struct, tag, native, (Placement(struct.fields[0], ("value",)),))
        struct.layouts |= {(tag, abi): layout for abi in abis}
    return struct.layouts[tag, abis[0]]
