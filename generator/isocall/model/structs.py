"""Shadow structs, and where each native struct keeps their fields."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from isocall.diagnostics import suggest
from isocall.facts.database import Extent, NativeStruct
from isocall.model.abis import Abi
from isocall.model.constants import Values
from isocall.model.literals import Term, resolve_literal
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


@dataclass(frozen=True)
class Field:
    name: str
    type: Scalar | ByteArray
    size: int  # in the shadow struct
    ignored: str = ""


@dataclass(frozen=True)
class Placement:
    """Where one native struct keeps a field: in `sources`, or nowhere if it is implied."""

    field: Field
    sources: tuple[str, ...] = ()  # two for a device number: major and minor
    scale: int = 1
    implied: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Layout:
    struct: "Struct"
    tag: str
    native: NativeStruct
    placements: tuple[Placement, ...]


@dataclass(eq=False)
class Struct:
    name: str
    fields: list[Field]
    native_tag: str = ""  # empty for a scalar behind a pointer
    record: tuple[str, str] | None = None  # the native fields with its length and its name
    selector: Field | None = None
    variants: dict[str, "Struct"] = field(default_factory=dict)
    layouts: dict[tuple[str, Abi], Layout] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(member.size for member in self.fields)

    @property
    def is_replicable(self) -> bool:
        scalars = [member.type for member in self.fields if isinstance(member.type, Scalar)]
        return not self.variants and all(scalar.store for scalar in scalars)


def boxed(scalar: Scalar) -> Struct:
    """The struct of one field that a pointer to a scalar amounts to."""
    return Struct(scalar.name, [Field("value", scalar, scalar.shadow_size)])


def boxed_layout(struct: Struct, size: int) -> Layout:
    native = NativeStruct(size, {"value": Extent(0, size)})
    return Layout(struct, f"{size * 8}", native, (Placement(struct.fields[0], ("value",)),))


def resolve_struct(
    name: Node, node: Node, scalar: Callable[[Node], Scalar], abis: list[Abi], canonical: Values
) -> Struct:
    natives = _natives(node["native"], abis)
    fields = [_field(key, value, scalar, natives) for key, value in node.entries("fields")]
    struct = Struct(name.text, fields, node["native"].text)
    if record := node.get("record"):
        struct.record = record["length"].text, record["text"].text
    for tag, form in [(node["native"], None), *node.entries("forms")]:
        placements = _placements(struct, node, form, canonical)
        for abi, native in _natives(tag, abis).items():
            layout = Layout(struct, tag.text, native, placements)
            _check_layout(layout, abi, tag, node)
            struct.layouts[tag.text, abi] = layout
    return struct


def _natives(tag: Node, abis: list[Abi]) -> dict[Abi, NativeStruct]:
    found = {abi: abi.facts.structs[tag.text] for abi in abis if tag.text in abi.facts.structs}
    if not found:
        message = f"no ABI defines struct {tag.text}; check the spelling, or add its header"
        raise tag.error("unknown-struct", f"{message} to 'headers'")
    return found


def _sources(node: Node) -> tuple[str, ...]:
    return (node["major"].text, node["minor"].text) if node.is_mapping else (node.text,)


def _field(
    key: Node, node: Node, scalar: Callable[[Node], Scalar], natives: dict[Abi, NativeStruct]
) -> Field:
    type_name = node["type"] if node.is_mapping else node
    if array := BYTE_ARRAYS.get(type_name.text):
        source = node.text_of("from", key.text)
        sizes = [
            native.fields[source].size for native in natives.values() if source in native.fields
        ]
        return Field(key.text, array, max(sizes, default=0), node.text_of("ignored"))
    resolved = scalar(type_name)
    return Field(key.text, resolved, resolved.shadow_size, node.text_of("ignored"))


def _placements(
    struct: Struct, node: Node, form: Node | None, canonical: Values
) -> tuple[Placement, ...]:
    fields = {member.name: member for member in struct.fields}
    placed = {
        key.text: Placement(fields[key.text], _sources(value.get("from") or key))
        for key, value in node.entries("fields")
    }
    if form is None:
        return tuple(placed.values())
    for key, _ in [*form.entries("fields"), *form.entries("implies")]:
        if key.text not in fields:
            message = f"'{struct.name}' has no field '{key.text}'{suggest(key.text, fields)}"
            raise key.error("unknown-field", message)
    for key, value in form.entries("fields"):
        sources = _sources(value.get("from") or value)
        placed[key.text] = Placement(fields[key.text], sources, int(value.text_of("scale", "1")))
    for key, value in form.entries("implies"):
        member = fields[key.text]
        if not isinstance(member.type, Scalar):
            raise key.error("bad-form", "only a number can be implied; list it under 'lacks'")
        implied = resolve_literal(value, member.type.constants, canonical)
        placed[key.text] = Placement(member, implied=implied)
    lacks = [pattern.text for pattern in form.elements("lacks")]
    return tuple(placement for name, placement in placed.items() if not _matches(name, lacks))


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _check_layout(layout: Layout, abi: Abi, tag: Node, node: Node) -> None:
    """Every shadow field needs a native one, and every native field a use or a reason."""
    native = layout.native.fields
    subject = f"struct {tag.text} on {abi.name}"
    if max(layout.native.size, layout.struct.size) > MAX_SIZE:
        raise tag.error("limit", f"{subject} is larger than {MAX_SIZE} bytes")
    used = [source for placement in layout.placements for source in placement.sources]
    used += layout.struct.record or ()
    for source in used:
        if source not in native:
            message = f"{subject} has no field '{source}'{suggest(source, native)}"
            raise tag.error("unknown-field", message)
    for placement in layout.placements:
        member = placement.field
        sizes = (1, 2, 4, 8) if isinstance(member.type, Scalar) else (member.size,)
        for source in placement.sources:
            if native[source].size not in sizes or not member.size:
                message = f"'{source}' of {subject} has {native[source].size} bytes"
                raise tag.error("bad-field", f"{message}, which '{member.type.name}' cannot hold")
    covered = {byte for name in used for byte in _bytes(native[name])}
    unused = [pattern.text for pattern, _ in node.entries("unused")]
    for name, extent in native.items():
        if not covered.issuperset(_bytes(extent)) and not _matches(name, unused):
            message = f"{subject} also has '{name}'; give it a type, or a reason under 'unused'"
            raise tag.error("unmapped-field", message)


def _bytes(extent: Extent) -> range:
    return range(extent.offset, extent.offset + extent.size)
