"""Native structs as arrays of bytes, and the statements that convert them."""

from typing import NamedTuple

from isocall.emit.expressions import condition, from_field, ignored_flags, to_native
from isocall.emit.names import Pool, identifier, literal, number, shadow_tag, string, type_id
from isocall.model.abis import Abi
from isocall.model.model import Model
from isocall.model.scalars import Kind, Scalar
from isocall.model.structs import Field, Layout, Placement, Struct, Variant

_HALF = 0xFFFFFFFF


class LayoutCode(NamedTuple):
    type: str
    shadow: str
    tag: str
    size: int
    members: tuple[tuple[str, int], ...]
    load: tuple[str, ...]
    store: tuple[str, ...] | None
    key: str  # the expression that selects one of `choices`
    choices: tuple[str, ...]
    facts: tuple[tuple[str, object], ...]  # the other members of its struct iso_layout


class Layouts:
    def __init__(self, model: Model) -> None:
        self.pool: Pool[LayoutCode] = Pool()
        self._model = model
        self._names: dict[tuple[Layout, Abi], str] = {}

    def symbol(self, layout: Layout, abi: Abi) -> str:
        if (layout, abi) not in self._names:
            name = f"{identifier(layout.struct.name)}_as_{identifier(layout.tag).strip('_')}"
            self._names[layout, abi] = self.pool.add(self._code(layout, abi), name, abi)
        return f"iso_{self._names[layout, abi]}"

    def _code(self, layout: Layout, abi: Abi) -> LayoutCode:
        struct = layout.struct
        stores = [line for placement in layout.placements for line in _store(placement, layout)]
        present = [v for v in struct.variants if abi.facts.constants.keys() >= set(v.constants)]
        return LayoutCode(
            type=type_id(struct),
            shadow=shadow_tag(struct),
            tag=f"struct {layout.tag}" if struct.native_tag else f"{layout.tag} bits",
            size=layout.native.size,
            members=_members(layout),
            load=tuple(self._load(placement, layout, abi) for placement in layout.placements),
            store=(*_choose_unit(layout), *stores) if struct.is_replicable else None,
            key=_key(struct) if present else "",
            choices=tuple(self._choice(struct, variant, abi) for variant in present),
            facts=tuple(self._facts(layout).items()),
        )

    def _choice(self, struct: Struct, variant: Variant, abi: Abi) -> str:
        key = 0
        for field, constant in zip(struct.selectors, variant.constants, strict=True):
            values = self._model.canonical if field.constants else abi.facts.constants
            key = key << 32 | values[constant] & _HALF
        target = "NULL"
        if variant.struct:
            layout = variant.struct.layouts.get((variant.tag, abi)) or variant.struct.layout_on(abi)
            target = f"&{self.symbol(layout, abi)}"
        return f"{{{number(key)}, {target}}}, // {', '.join(variant.constants)}"

    def _facts(self, layout: Layout) -> dict[str, object]:
        struct, native = layout.struct, layout.native.fields
        facts: dict[str, object] = {}
        if struct.is_extensible:
            facts["is_extensible"] = "true"
        if struct.is_replicable and struct.holds(Kind.COOKIE, Kind.POSITION):
            facts["has_aliases"] = "true"
        if struct.variants and struct.node:
            facts["variants.error"] = f"ISO_{struct.unknown}"
            facts["variants.spec"] = string(self._model.specs.file_of(struct.node))
        if length := struct.record[0] if struct.record else struct.chain:
            facts["record.length_offset"], facts["record.length_size"] = native[length]
            facts["record.alignment"] = layout.record_alignment
        if struct.record:
            facts["record.text_offset"] = native[struct.record[1]].offset
        if layout.trailer:
            facts["record.has_trailer"] = "true"
            facts["record.trailer"] = struct.offset_of(layout.trailer)
        return facts

    def _load(self, placement: Placement, layout: Layout, abi: Abi) -> str:
        field, struct = placement.field, layout.struct
        shadow, natives = _shadow(field), [_native(source) for source in placement.sources]
        is_collected = "call->phase != ISO_COMPARING"
        if field.when:
            holds = condition(field.when, lambda i: _get(struct.fields[i]), self._model.canonical)
            is_collected += f" || ({holds})"
        guard = f"if ({is_collected}) " if field.ignored or field.when else ""
        if not isinstance(field.type, Scalar):
            return f"{guard}{field.type.load}({shadow}, {natives[0]}, sizeof {shadow});"
        if placement.implied:
            return f"{guard}ISO_PUT({shadow}, {literal(placement.implied)});"

        scalar, size = field.type, layout.native.fields[placement.sources[0]].size
        if placement.join:
            parts = ", ".join(f"ISO_LOAD(call, {native})" for native in natives)
            value, size = f"iso_{'join' if placement.join == 'halves' else 'device'}({parts})", 8
        else:
            value = f"ISO_LOAD{'_SIGNED' * scalar.signed}(call, {natives[0]})"
        value = scalar.collect.format(value=from_field(value, scalar, size, abi, placement.bits))
        if placement.scale != 1:
            value = f"{value} * {placement.scale}"
        if field.name in struct.counts:
            value = f"{value} * ISO_LOAD(call, {_native(struct.unit)})"
        if ignored := ignored_flags(scalar):
            value = f"iso_unless_compared(call, {value}, {ignored})"
        return f"{guard}ISO_PUT({shadow}, {value});"


def _shadow(field: Field) -> str:
    return f"shadow->{identifier(field.name)}"


def _native(source: str) -> str:
    return f"native->{identifier(source)}"


def _get(field: Field) -> str:
    return f"ISO_GET{'_SIGNED' * field.type.signed}({_shadow(field)})"


def _key(struct: Struct) -> str:
    *high, low = (f"(uint32_t){_get(field)}" for field in struct.selectors)
    return f"iso_join({low}, {high[0]})" if high else low


def _members(layout: Layout) -> tuple[tuple[str, int], ...]:
    sources = {source for placement in layout.placements for source in placement.sources}
    sources |= {layout.struct.unit} - {""}
    members, end = [], 0
    for (offset, size), name in sorted((layout.native.fields[name], name) for name in sources):
        if offset > end:
            members.append((f"unused_at_{end}", offset - end))
        members.append((identifier(name), size))
        end = offset + size
    if layout.native.size > end:
        members.append((f"unused_at_{end}", layout.native.size - end))
    return tuple(members)


def _choose_unit(layout: Layout) -> list[str]:
    counts = [p for p in layout.placements if p.field.name in layout.struct.counts and p.sources]
    if not counts:
        return []
    size = min(layout.native.fields[placement.sources[0]].size for placement in counts)
    return [
        "uint64_t counts = 0;",
        *(f"counts |= {_get(placement.field)};" for placement in counts),
        f"uint64_t unit = iso_unit(counts, {size});",
        f"ISO_STORE(call, {_native(layout.struct.unit)}, unit);",
    ]


def _store(placement: Placement, layout: Layout) -> list[str]:
    field = placement.field
    natives = [_native(source) for source in placement.sources]
    if not isinstance(field.type, Scalar):
        return [f"iso_copy_bytes({natives[0]}, {_shadow(field)}, sizeof {_shadow(field)});"]
    if placement.implied or not field.type.store:
        return []

    value = _get(field)
    if placement.scale != 1:
        value = f"{'(int64_t)' * field.type.signed}{value} / {placement.scale}"
    if field.name in layout.struct.counts:
        value = f"{value} / unit"
    if placement.join:
        parts = {
            "device": [f"iso_device_major({value})", f"iso_device_minor({value})"],
            "halves": [f"(uint32_t){value}", f"{value} >> 32"],
        }[placement.join]
        return [f"ISO_STORE(call, {n}, {part});" for n, part in zip(natives, parts, strict=True)]
    bits = placement.bits or layout.native.fields[placement.sources[0]].size * 8
    value = to_native(value, field.type, bits)
    return [f"ISO_STORE{'_SIGNED' * field.type.signed}(call, {natives[0]}, {value});"]
