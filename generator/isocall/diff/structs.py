"""Compares structs field by field, and where each ABI keeps the fields."""

from collections.abc import Iterator
from functools import cache

from isocall.diff.changes import Difference, by_amount, neutral, stronger, weaker
from isocall.diff.matching import Matching
from isocall.diff.sides import Sides
from isocall.diff.values import at_use, compare_presence, compare_scalars
from isocall.model.abis import Abi
from isocall.model.structs import Field, Layout, Placement, Struct, Variant
from isocall.source.node import Node

_BYTE_ARRAYS = ("text", "socket-path", "bytes")  # each compares more than the one before


def compare_pointees(
    old: Struct, new: Struct, use: Node, subject: str, sides: Sides
) -> Iterator[Difference]:
    """Either may be a single value behind a pointer."""
    before, after = old.fields[0].scalar, new.fields[0].scalar
    if old.node and new.node:
        yield from at_use(_compare_structs(old, new, sides), old.name, new.name, use, sides)
    elif before and after and not (old.node or new.node):
        yield from compare_scalars(before, after, use, subject, sides)
    else:
        yield weaker(use, f"{subject} goes from '{old.name}' to '{new.name}'")


@cache
def _fields(old: Struct, new: Struct) -> Matching[Field]:
    sources = {
        placement.field: placement.sources
        for struct in (old, new)
        for (tag, _), layout in struct.layouts.items()
        if tag == struct.native_tag
        for placement in layout.placements
    }
    return Matching(old.fields, new.fields, lambda field: field.name, sources.get)


def _key(struct: Struct, field: Field) -> Node:
    """The elements of an array share one."""
    assert struct.node
    return struct.node["fields"].key(field.name.partition("[")[0])


def _subject(struct: Struct, field: Field) -> str:
    return f"the field '{_key(struct, field).text}' of '{struct.name}'"


def _compare_structs(old: Struct, new: Struct, sides: Sides) -> Iterator[Difference]:
    assert new.node
    fields, node = _fields(old, new), new.node["native"]
    for field in fields.dropped:
        yield weaker(new.node.key("fields"), f"{_subject(old, field)} is no longer compared")
    for field in fields.added:
        verdict = neutral if field.ignored else stronger
        yield verdict(_key(new, field), f"{_subject(new, field)} is new")
    tested = {clause.argument for field in new.fields for clause in field.when}
    for before, after in fields.pairs:
        key, subject = _key(new, after), _subject(new, after)
        yield from compare_presence(before, after, fields.subjects, key, subject, sides)
        yield from _compare_field_types(before, after, key, subject, sides, after.index in tested)

    tail = f"what follows the known fields of '{new.name}'"
    yield from by_amount(old.is_extensible, new.is_extensible, node, tail)
    counts = frozenset(fields.renamed.get(name, name) for name in old.counts)
    if (old.record, old.chain, old.unit, counts) != (new.record, new.chain, new.unit, new.counts):
        yield weaker(node, f"the 'record', 'chain' or 'unit' of '{new.name}' changes")
    yield from _compare_variants(old, new, node, sides)


def _compare_field_types(
    old: Field, new: Field, node: Node, subject: str, sides: Sides, decides: bool
) -> Iterator[Difference]:
    if old.scalar and new.scalar:
        yield from compare_scalars(old.scalar, new.scalar, node, subject, sides, decides=decides)
    elif old.scalar or new.scalar:
        yield weaker(node, f"{subject} goes from '{old.type.name}' to '{new.type.name}'")
    else:
        before, after = (_BYTE_ARRAYS.index(field.type.name) for field in (old, new))
        yield from by_amount(before, after, node, subject)


def _variants(struct: Struct) -> dict[str, Variant]:
    return {".".join(variant.constants): variant for variant in struct.variants}


def _compare_variants(old: Struct, new: Struct, node: Node, sides: Sides) -> Iterator[Difference]:
    before, after = _variants(old), _variants(new)
    if bool(before) != bool(after):
        yield weaker(node, f"'{new.name}' {'gains' if after else 'loses'} its variants")
        return
    renamed = _fields(old, new).renamed
    if [renamed.get(field.name) for field in old.selectors] != [f.name for f in new.selectors]:
        yield weaker(node, f"other fields select the variants of '{new.name}'")
    if old.unknown != new.unknown:
        yield neutral(node, f"an unknown variant of '{new.name}' now gets '{new.unknown}'")
    for name in before.keys() | after.keys():
        subject = f"the variant '{name}' of '{new.name}'"
        if name not in after:
            yield stronger(node, f"{subject} no longer runs")
        elif name not in before:
            yield weaker(node, f"{subject} had no spec, and now runs")
        elif (first := before[name].struct) and (second := after[name].struct):
            yield from compare_pointees(first, second, node, subject, sides)
        elif first or after[name].struct:
            yield weaker(node, f"{subject} changes between plain bytes and a type")


def compare_layouts(
    old: Layout, new: Layout, abis: tuple[Abi, Abi], use: Node
) -> Iterator[Difference]:
    """What is particular to one ABI. `use` is the form that chose the native struct."""
    if not (old.struct.node and new.struct.node):
        return
    is_same = old.tag == new.tag
    fields = _fields(old.struct, new.struct)
    places = {placement.field: placement for placement in (*old.placements, *new.placements)}
    for before, after in fields.pairs:
        node, subject = _key(new.struct, after) if is_same else use, _subject(new.struct, after)
        first, second = places.get(before), places.get(after)
        if (before is old.trailer) != (after is new.trailer):
            yield weaker(node, f"{subject} is read from another place")
        elif first and second and first.sources and second.sources:
            yield from _compare_placements(first, second, old, new, node, subject)
        elif first and second and not (first.sources or second.sources):
            if set(first.implied) != set(second.implied):
                yield weaker(node, f"{subject} is implied as another value")
        else:
            yield from by_amount(_rank(first), _rank(second), node, subject)

    node = new.struct.node["native"] if is_same else use
    if new.native.size != old.native.size:
        has_grown = new.native.size > old.native.size
        message = f"the native struct of '{new.struct.name}' {'grows' if has_grown else 'shrinks'}"
        yield (neutral if has_grown else weaker)(node, message)
    if _framing(old) != _framing(new):
        yield weaker(node, f"the length or the unit of '{new.struct.name}' is read differently")
    chosen = _variants(new.struct)
    for name, variant in _variants(old.struct).items():
        if (other := chosen.get(name)) and variant.struct and other.struct:
            inner = variant.struct.layouts.get((variant.tag, abis[0]))
            new_inner = other.struct.layouts.get((other.tag, abis[1]))
            if inner and new_inner:
                yield from compare_layouts(inner, new_inner, abis, node)


def _rank(placement: Placement | None) -> int:
    """Lacking, implied, or read."""
    return 0 if placement is None else 2 if placement.sources else 1


def _framing(layout: Layout) -> list[object]:
    struct = layout.struct
    names = (struct.chain, struct.unit, *(struct.record or ()))
    return [layout.native.fields[name] for name in names if name]


def _compare_placements(
    old: Placement, new: Placement, before: Layout, after: Layout, node: Node, subject: str
) -> Iterator[Difference]:
    first = [before.native.fields[source] for source in old.sources]
    second = [after.native.fields[source] for source in new.sources]
    offsets = [[extent.offset for extent in extents] for extents in (first, second)]
    if (old.join, old.scale, offsets[0]) != (new.join, new.scale, offsets[1]):
        yield weaker(node, f"{subject} is read from another place, or in another unit")
        return
    for was, now in zip(first, second, strict=True):
        yield from by_amount(old.bits or was.size * 8, new.bits or now.size * 8, node, subject)
