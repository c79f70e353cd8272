"""Native bytes for structs, and for the records and chains that they head."""

from functools import cache

from isocall.model.scalars import Scalar

from .domains import Choice, Data, Integer, ones
from .encoding import InexpressibleError

_PAGE = 4096


@cache
def field_integer(scalar, size, abi, scale=1, bits=0):
    """Of a field that is wider than its type, the kernel reads only the type's bits."""
    looked_at = min(size, scalar.size_on(abi)) if scalar.store else size
    return Integer(scalar, bits or 8 * looked_at, scalar.signed, scale)


def blank(encoding, size):
    """The padding of an input is junk, and that of an output zero."""
    return bytearray(size if encoding.is_output else encoding.junk.randbytes(size))


def encode_struct(encoding, place, layout, over=None, selectors=()):
    """`over` is what an update finds there. `selectors` are the constants of the first fields."""
    struct, extents = layout.struct, layout.native.fields
    data = blank(encoding, layout.native.size) if over is None else over
    placements = {placement.field: placement for placement in layout.placements}
    values, counts = {}, {}

    def put(source, raw):
        offset, size = extents[source]
        data[offset : offset + size] = encoding.pack(raw, size)

    for field in struct.fields:
        at, placement = (*place, field.name), placements.get(field)
        values[field.index] = 0
        is_read = not field.ignored and (not field.when or encoding.holds(field.when, values.get))
        if field is layout.trailer or not (is_read or encoding.is_output):
            continue
        if field.index < len(selectors):
            values[field.index] = (selectors[field.index],)
            put(placement.sources[0], encoding.abi.facts.constants[selectors[field.index]])
        elif not isinstance(field.type, Scalar):
            _byte_array(encoding, at, field, placement and extents[placement.sources[0]], data)
        elif not placement or placement.implied:
            implied = encoding.literal(placement.implied if placement else (), field.constants)
            values[field.index] = encoding.fix(at, implied, field.constants)
        elif field.name in struct.counts:
            size = extents[placement.sources[0]].size
            in_pages = Integer(field.type, 8 * size, False, _PAGE if size < 8 else 1)
            counts[placement.sources[0]] = encoding.choose(at, in_pages, field)
        else:
            values[field.index], raws = _number(encoding, at, placement, layout)
            for source, raw in zip(placement.sources, raws, strict=True):
                put(source, raw)
    if counts:
        units = (1, *(_PAGE << shift for shift in range(64)))
        unit = next(
            u for u in units if all(n // u <= ones(8 * extents[s].size) for s, n in counts.items())
        )
        encoding.require(all(count % unit == 0 for count in counts.values()))
        encoding.is_unfit |= unit > ones(8 * extents[struct.unit].size)
        for source, raw in [(struct.unit, unit), *((s, n // unit) for s, n in counts.items())]:
            put(source, raw)
    return data


def _number(encoding, place, placement, layout):
    """Returns the value, and the bits of each of its native fields."""
    field, size = placement.field, layout.native.fields[placement.sources[-1]].size
    if not placement.join:
        integer = field_integer(field.type, size, encoding.abi, placement.scale, placement.bits)
        value, raw = encoding.scalar(place, field, integer, size, layout.struct.fields)
        return value, [raw]
    if placement.join == "halves":
        value = encoding.choose(place, Integer(field.type, 64, False), field)
        return value, [value & ones(32), value >> 32]
    value = encoding.choose(place, Integer(field.type, 12 + 8 * size, False), field)
    major, minor = value >> 8 & 0xFFF, value & 0xFF | value >> 20 << 8
    encoding.require(minor <= ones(8 * size))
    encoding.is_unfit |= minor > ones(8 * size)
    return value, [major, minor]


def _byte_array(encoding, place, field, extent, data):
    kind = field.type.name
    if not extent:
        encoding.fix(place, bytes(field.size if kind == "bytes" else 0))
        return
    extras = {
        "bytes": (),
        "text": (b"x" * field.size,),
        "socket-path": (b"x" * field.size, b"\0abstract\0".ljust(field.size, b"x")),
    }[kind]
    length = field.size if kind == "bytes" else min(5, field.size - 1)
    value = encoding.choose(place, Data(length, extras), field)
    padded = value + b"\0" + blank(encoding, field.size)
    data[extent.offset : sum(extent)] = padded[: field.size]


def _layout_of(encoding, variant):
    abi = encoding.abi
    if not all(constant in abi.facts.constants for constant in variant.constants):
        raise InexpressibleError
    struct = variant.struct
    return struct and (struct.layouts.get((variant.tag, abi)) or struct.layout_on(abi))


def encode_variant(encoding, place, layout):
    """Returns the layout that the struct turns out to have, and its bytes."""
    if not layout.struct.variants:
        return layout, encode_struct(encoding, place, layout)
    variants = {variant.constants: variant for variant in layout.struct.variants}
    constants = encoding.choose((*place, "variant"), Choice(*variants), layout.struct.fields[0])
    layout = _layout_of(encoding, variants[constants])
    return layout, encode_struct(encoding, (*place, *constants), layout, selectors=constants)


def encode_chain(encoding, place, layout):
    """Returns one message of each kind by its offset, and the bytes that they take in all."""
    messages, end = {}, 0
    # In an array of chains two kinds will do: the call for a single chain has them all.
    variants = layout.struct.variants[: 2 if len(place) > 1 else None]
    step = encoding.choose((*place, "order"), Choice(1, -1)) if len(variants) > 1 else 1
    for variant in variants[::step]:
        at, payload = (*place, *variant.constants), _layout_of(encoding, variant)
        message = encode_struct(encoding, at, layout, selectors=variant.constants)
        if payload:
            for index in range(1 if payload.struct.native_tag else 3):
                message += encode_struct(encoding, (*at, index), payload)
        else:
            message += encoding.choose(at, Data(5))
        offset, size = layout.native.fields[layout.struct.chain]
        message[offset : offset + size] = encoding.pack(len(message), size)
        messages[end] = message
        end += len(message) + -len(message) % encoding.abi.word
    return messages, end


def encode_record(encoding, place, layout, name_length):
    (length_at, length_size), (text_at, _) = (layout.native.fields[f] for f in layout.struct.record)
    record = encode_struct(encoding, place, layout)[:text_at]
    record += encoding.choose((*place, "name"), Data(name_length)) + b"\0"
    record += bytes(layout.trailer is not None)
    record += bytes(-len(record) % layout.native.fields[layout.placements[0].sources[0]].size)
    if field := layout.trailer:
        record[-1] = encoding.choose((*place, field.name), Integer(field.type, 8, False), field)
    record[length_at : length_at + length_size] = encoding.pack(len(record), length_size)
    return record
