"""Resolves a struct's definition: its fields, and their places in each native struct."""

from collections.abc import Callable, Iterator

from isocall.diagnostics import suggest
from isocall.facts.database import NativeStruct
from isocall.model.abis import Abi
from isocall.model.constants import Values
from isocall.model.guards import resolve_plain_guard
from isocall.model.literals import resolve_literal
from isocall.model.natives import INTEGER_SIZES, check_fields, find_natives, matches, split_arrays
from isocall.model.scalars import Scalar
from isocall.model.structs import BYTE_ARRAYS, MAX_SIZE, Field, Layout, Placement, Struct
from isocall.source.node import Node

Resolver = Callable[[Node], Scalar]


def resolve_struct(
    name: Node, node: Node, scalar: Resolver, abis: list[Abi], canonical: Values
) -> Struct:
    natives = find_natives(node["native"], abis)
    own: dict[str, Placement] = {}
    for key, value in node.entries("fields"):
        for placement in _fields(key, value, own, scalar, natives, canonical):
            own[placement.field.name] = placement
    fields = [placement.field for placement in own.values()]
    struct = Struct(name.text, fields, node["native"].text, node)
    _resolve_traits(struct, node, own)

    arrays = {
        value.text_of("from", key.text): int(value["length"].text)
        for key, value in node.entries("fields")
        if "length" in value
    }
    for tag, form in [(node["native"], None), *node.entries("forms")]:
        placements = _placements(struct, own, form, canonical) if form else [*own.values()]
        trailer = _trailer(struct, own, form["trailer"]) if form and "trailer" in form else None
        placements = [placement for placement in placements if placement.field is not trailer]
        alike: dict[object, Layout] = {}
        for abi, native in find_natives(tag, abis).items():
            shape = native.size, *native.fields.items()
            if shape not in alike:
                native = split_arrays(native, arrays)
                present = tuple(_as_present(placement, native) for placement in placements)
                alike[shape] = Layout(struct, tag.text, native, present, trailer)
                _check_layout(alike[shape], abi, tag, node)
            struct.layouts[tag.text, abi] = alike[shape]
    return struct


def _resolve_traits(struct: Struct, node: Node, own: dict[str, Placement]) -> None:
    shapes = [key for key in ("record", "chain", "variants", "extensible") if key in node]
    if len(shapes) > 1:
        raise node.key(shapes[1]).error(
            "bad-field", f"'{shapes[1]}' does not go with '{shapes[0]}'"
        )
    struct.is_extensible = node.is_true("extensible")
    if record := node.get("record"):
        struct.record = record["length"].text, record["text"].text
    if chain := node.get("chain"):
        struct.chain = chain["length"].text
    if unit := node.get("unit"):
        struct.unit = unit["field"].text
        struct.counts = frozenset(_number(struct, own, n).name for n in unit.elements("counts"))


def _fields(
    key: Node,
    node: Node,
    earlier: dict[str, Placement],
    scalar: Resolver,
    natives: dict[Abi, NativeStruct],
    canonical: Values,
) -> Iterator[Placement]:
    type_name = node["type"] if node.is_mapping else node
    source = node.get("from") or key
    ignored = node.text_of("ignored")
    subjects = {name: placement.field for name, placement in earlier.items()}
    when = resolve_plain_guard(node.get("when"), subjects, canonical)
    array = BYTE_ARRAYS.get(type_name.text)
    if (array or source.is_mapping) and "length" in node:
        raise node.key("length").error("bad-field", "only an array of numbers has a 'length'")
    if array:
        if source.is_mapping:
            raise source.error("bad-field", f"'{array.name}' comes from one native field")
        extents = [native.fields.get(source.text) for native in natives.values()]
        size = max((extent.size for extent in extents if extent), default=0)
        yield _place(Field(key.text, len(earlier), array, size, ignored, when), source)
        return
    resolved = scalar(type_name)
    suffixes = [f"[{i}]" for i in range(int(node["length"].text))] if "length" in node else [""]
    for index, suffix in enumerate(suffixes, start=len(earlier)):
        member = Field(key.text + suffix, index, resolved, resolved.shadow_size, ignored, when)
        yield Placement(member, (source.text + suffix,)) if suffix else _place(member, source)


def _place(member: Field, source: Node) -> Placement:
    if "major" in source:
        return Placement(member, (source["major"].text, source["minor"].text), "device")
    if "low" in source:
        return Placement(member, (source["low"].text, source["high"].text), "halves")
    return Placement(member, (source.text,))


def _as_present(placement: Placement, native: NativeStruct) -> Placement:
    """Where a word holds the whole value, the kernel leaves the high half out."""
    if placement.join == "halves" and placement.sources[1] not in native.fields:
        return placement._replace(sources=placement.sources[:1], join="")
    return placement


def _field(struct: Struct, own: dict[str, Placement], name: Node) -> Field:
    if name.text not in own:
        message = f"'{struct.name}' has no field '{name.text}'{suggest(name.text, own)}"
        raise name.error("unknown-field", message)
    return own[name.text].field


def _number(struct: Struct, own: dict[str, Placement], name: Node) -> Field:
    member = _field(struct, own, name)
    if not isinstance(member.type, Scalar):
        raise name.error("bad-field", f"'{name.text}' is not a number")
    return member


def _trailer(struct: Struct, own: dict[str, Placement], name: Node) -> Field:
    member = _number(struct, own, name)
    if member.size != 1 or not struct.record:
        raise name.error("bad-field", "a trailer is a one-byte field of a record")
    return member


def _placements(
    struct: Struct, own: dict[str, Placement], form: Node, canonical: Values
) -> list[Placement]:
    placed = dict(own)
    for key, value in form.entries("fields"):
        source = value.get("from") or value
        member = (_number if value.is_mapping else _field)(struct, own, key)
        scale, bits = int(value.text_of("scale", "1")), int(value.text_of("bits", "0"))
        placed[key.text] = _place(member, source)._replace(scale=scale, bits=bits)
    for key, value in form.entries("implies"):
        member = _field(struct, own, key)
        if not isinstance(member.type, Scalar):
            raise key.error("bad-form", "only a number can be implied; list it under 'lacks'")
        implied = resolve_literal(value, member.constants, canonical)
        placed[key.text] = Placement(member, implied=implied)
    return [place for name, place in placed.items() if not matches(name, form.elements("lacks"))]


def _check_layout(layout: Layout, abi: Abi, tag: Node, node: Node) -> None:
    struct, native = layout.struct, layout.native.fields
    subject = f"struct {tag.text} on {abi.name}"
    if max(layout.native.size, struct.size) > MAX_SIZE:
        raise tag.error("limit", f"{subject} is larger than {MAX_SIZE} bytes")
    numbers = [name for name in (struct.chain, struct.unit, *(struct.record or ())[:1]) if name]
    used = [source for placement in layout.placements for source in placement.sources]
    check_fields(layout.native, abi, tag, [*used, *numbers, *(struct.record or ())], node)
    for name in numbers:
        if native[name].size not in INTEGER_SIZES:
            raise tag.error("bad-field", f"'{name}' of {subject} is not a number")
    for placement in layout.placements:
        member = placement.field
        sizes = INTEGER_SIZES if isinstance(member.type, Scalar) else (member.size,)
        for source in placement.sources:
            if native[source].size not in sizes or not member.size:
                message = f"'{source}' of {subject} has {native[source].size} bytes"
                raise tag.error("bad-field", f"{message}, which '{member.type.name}' cannot hold")
