"""Native structs as arrays of bytes, and the statements that convert them."""

from typing import NamedTuple

from isocall.emit.expressions import cut, ignored_flags, to_canonical, to_native
from isocall.emit.names import Pool, identifier, literal, shadow_tag, type_id
from isocall.model.abis import Abi
from isocall.model.scalars import Scalar
from isocall.model.structs import Layout, Placement


class LayoutCode(NamedTuple):
    type: str
    shadow: str
    tag: str
    size: int
    members: tuple[tuple[str, int], ...]
    load: tuple[str, ...]
    store: tuple[str, ...] | None
    selector: str
    variants: tuple[tuple[str, str], ...]
    record: tuple[tuple[str, int], ...]


class Layouts:
    def __init__(self) -> None:
        self.pool: Pool[LayoutCode] = Pool()
        self._names: dict[tuple[str, str, Abi], str] = {}

    def symbol(self, layout: Layout, abi: Abi) -> str:
        key = layout.struct.name, layout.tag, abi
        if key not in self._names:
            tag = identifier(layout.tag).strip("_")
            name = f"{identifier(layout.struct.name)}_as_{tag}"
            self._names[key] = self.pool.add(self._code(layout, abi), name, abi)
        return f"iso_{self._names[key]}"

    def _code(self, layout: Layout, abi: Abi) -> LayoutCode:
        struct = layout.struct
        stores = (line for placement in layout.placements for line in _store(placement, layout))
        return LayoutCode(
            type=type_id(struct),
            shadow=shadow_tag(struct),
            tag=f"struct {layout.tag}" if struct.native_tag else f"{layout.tag} bits",
            size=layout.native.size,
            members=_members(layout),
            load=tuple(_load(placement, layout, abi) for placement in layout.placements),
            store=tuple(stores) if struct.is_replicable else None,
            selector=identifier(struct.selector.name) if struct.selector else "",
            variants=tuple(
                (constant, self.symbol(variant.layouts[variant.native_tag, abi], abi))
                for constant, variant in struct.variants.items()
            ),
            record=_record(layout),
        )


def _members(layout: Layout) -> tuple[tuple[str, int], ...]:
    sources = {source for placement in layout.placements for source in placement.sources}
    members, end = [], 0
    for (offset, size), name in sorted((layout.native.fields[name], name) for name in sources):
        if offset > end:
            members.append((f"unused_at_{end}", offset - end))
        members.append((identifier(name), size))
        end = offset + size
    if layout.native.size > end:
        members.append((f"unused_at_{end}", layout.native.size - end))
    return tuple(members)


def _record(layout: Layout) -> tuple[tuple[str, int], ...]:
    if not layout.struct.record:
        return ()
    length, text = (layout.native.fields[name] for name in layout.struct.record)
    return (
        ("length_offset", length.offset),
        ("length_size", length.size),
        ("text_offset", text.offset),
        ("alignment", min(layout.native.fields.values()).size),
    )


def _load(placement: Placement, layout: Layout, abi: Abi) -> str:
    field = placement.field
    shadow = f"shadow->{identifier(field.name)}"
    natives = [f"native->{identifier(source)}" for source in placement.sources]
    if not isinstance(field.type, Scalar):
        copy = f"{field.type.load}({shadow}, {natives[0]}, sizeof {shadow});"
        return f"if (call->phase != ISO_COMPARING) {copy}" if field.ignored else copy
    if placement.implied:
        return f"ISO_PUT({shadow}, {literal(placement.implied)});"

    scalar, size = field.type, layout.native.fields[placement.sources[0]].size
    loads = [f"ISO_LOAD{'_SIGNED' * scalar.signed}(call, {native})" for native in natives]
    value = f"iso_device({', '.join(loads)})" if len(loads) == 2 else loads[0]
    if size > scalar.size_on(abi):
        value = cut(value, scalar) if scalar.size or scalar.signed else f"(uint32_t){value}"
    value = to_canonical(value, scalar, size)
    if placement.scale != 1:
        value = f"{value} * {placement.scale}"
    if ignored := "UINT64_MAX" if field.ignored else ignored_flags(scalar):
        value = f"iso_unless_compared(call, {value}, {ignored})"
    return f"ISO_PUT({shadow}, {value});"


def _store(placement: Placement, layout: Layout) -> list[str]:
    field = placement.field
    shadow = f"shadow->{identifier(field.name)}"
    natives = [f"native->{identifier(source)}" for source in placement.sources]
    if not isinstance(field.type, Scalar):
        return [f"iso_copy_bytes({natives[0]}, {shadow}, sizeof {shadow});"]
    if placement.implied:
        return []

    signed = "_SIGNED" * field.type.signed
    value = f"ISO_GET{signed}({shadow})"
    if placement.scale != 1:
        value = f"{'(int64_t)' * field.type.signed}{value} / {placement.scale}"
    value = to_native(value, field.type, layout.native.fields[placement.sources[0]].size)
    parts = [f"iso_device_{part}({value})" for part in ("major", "minor")]
    values = parts if len(natives) == 2 else [value]
    return [
        f"ISO_STORE{signed}(call, {native}, {value});"
        for native, value in zip(natives, values, strict=True)
    ]
