"""The statements that turn one binding's words into canonical values."""

from isocall.emit.expressions import (
    block,
    condition,
    cut,
    from_field,
    ignored_flags,
    to_canonical,
    word,
)
from isocall.emit.names import argument_id, literal, number
from isocall.model.arguments import Argument
from isocall.model.bindings import Binding, Slot
from isocall.model.constants import Values
from isocall.model.scalars import Kind


def value_of(argument: Argument) -> str:
    return f"call->values[{argument_id(argument)}]"


def native_of(argument: Argument) -> str:
    return f"call->natives[{argument_id(argument)}]"


def room_size(slot: Slot, binding: Binding) -> int:
    """The bytes of the integer that a pointer to a length points to."""
    if slot.field and slot.argument.member and slot.argument.member.is_inline:
        return slot.field.size
    if slot.layout:
        return slot.layout.native.size
    assert slot.native
    return slot.native.size_on(binding.abi)


class Decoding:
    def __init__(self, binding: Binding, canonical: Values) -> None:
        self._binding = binding
        self._slots = {slot.argument.name: slot for slot in binding.slots}
        self._canonical = canonical

    def lines(self) -> list[str]:
        lines = []
        if self._binding.more_words:
            pointer, count = self._binding.more_words
            lines += _or_return(f"iso_fetch_more_words(call, {word(pointer)}, {count})")
        blocks = [slot.argument.block for slot in self._binding.slots if slot.argument.block]
        early = {name for unpacked in blocks for name in (unpacked.size, unpacked.length)}
        # A cookie's key, like the size of a struct, may come after it.
        early |= {name for slot in self._binding.slots for name in slot.argument.key}
        for slot in sorted(self._binding.slots, key=lambda slot: slot.argument.name not in early):
            if not slot.field:
                lines += self._guarded(slot)
        return lines

    def _guarded(self, slot: Slot) -> list[str]:
        argument = slot.argument
        lines = self._unpack(slot) if argument.block else self._assign(slot)
        if not argument.when:
            return lines
        slots = self._binding.slots
        holds = condition(argument.when, lambda i: value_of(slots[i].argument), self._canonical)
        return block(f"if ({holds})", lines)

    def _unpack(self, slot: Slot) -> list[str]:
        argument, unpacked = slot.argument, slot.argument.block
        assert unpacked
        if not slot.words:
            return []
        members = self._binding.slots[argument.index + 1 :][: unpacked.members]
        at, copy = f"{argument.name}_address", f"{argument.name}_struct"
        address = word(slot.words[0])
        if unpacked.length:
            address += f" + (call->element * {slot.block_size})"
        lines = [f"uint64_t {at} = {native_of(argument)} = {address};"]
        body = [line for member in members for line in self._guarded(member)]
        ends = [sum(m.field) for m in members if m.field and not _is_inline(m.argument)]
        if unpacked.size:
            given = native_of(self._slots[unpacked.size].argument)
            read = f"iso_unpack_sized(call, {copy}, sizeof {copy}, {at}, {given})"
            body = [f"uint8_t {copy}[{slot.block_size}];", *_or_return(read), *body]
        elif ends:
            read = f"iso_unpack(call, {copy}, sizeof {copy}, {at})"
            body = [f"uint8_t {copy}[{max(ends)}];", *_or_return(read), *body]
        if unpacked.length:
            body = block(f"if ({value_of(self._slots[unpacked.length].argument)} != 0)", body)
        if unpacked.is_optional:
            body = block(f"if ({at} != 0)", [f"{value_of(argument)} = true;", *body])
        return [*lines, *body]

    def _assign(self, slot: Slot) -> list[str]:
        argument = slot.argument
        if not (slot.words or slot.field or slot.implied):
            return [] if argument.kind == Kind.PACKING else self._pointer(slot)
        if not argument.scalar:
            return self._pointer(slot)
        if argument.kind == Kind.ROOM:
            return [] if slot.implied else self._room(slot)
        is_hooked = any(rule.hook for rule in self._binding.operation.rules)
        if argument.kind == Kind.ADDRESS and is_hooked and not slot.implied:  # the hook may need it
            address = _load(slot) if slot.field else word(slot.words[0])
            if argument.ignored:
                return [f"{native_of(argument)} = {address};"]
            return [f"iso_pointer(call, {argument_id(argument)}, {address});"]
        if argument.ignored and argument.kind != Kind.CAPACITY:
            return []
        value = literal(slot.implied) if slot.implied else self._value(slot)
        own, canonical = native_of(argument), value_of(argument)
        if argument.kind == Kind.PACKING:
            return [f"{own} = {value};"]
        if argument.kind == Kind.MEASURE:
            return [f"{own} = {value};", f"{canonical} = {self._measure(argument)};"]
        if argument.kind == Kind.COOKIE:
            low, *high = (f"(uint32_t){value_of(self._slots[k].argument)}" for k in argument.key)
            token = f"iso_join({low}, {high[0]})" if high else f"iso_join({low}, 1)"
            return [f"{own} = {value};", f"{canonical} = {token};"]
        if argument.kind != Kind.CAPACITY:
            return [f"{canonical} = {value};"]
        if argument.exact:
            return [f"{canonical} = {own} = {value};"]
        return [f"iso_capacity(call, {argument_id(argument)}, {value});"]

    def _pointer(self, slot: Slot) -> list[str]:
        argument = slot.argument
        if slot.is_milliseconds:
            milliseconds = f"(int32_t){word(slot.words[0])}"
            return [
                f"{native_of(argument)} = {milliseconds};",
                f"{value_of(argument)} = {milliseconds} >= 0; // else there is no limit",
            ]
        if slot.fills:
            number = f"(uint32_t){word(slot.words[0])}"
            return [f"{native_of(argument)} = {number};", f"{value_of(argument)} = true;"]
        if not slot.words and not slot.field:
            is_null = slot.implied == (0,) or argument.ignored
            return [] if is_null else [f"{value_of(argument)} = true; // implied, and not null"]
        if argument.ignored:
            return [f"{native_of(argument)} = {self._address(slot)};"]
        return [f"iso_pointer(call, {argument_id(argument)}, {self._address(slot)});"]

    def _room(self, slot: Slot) -> list[str]:
        argument, name = slot.argument, argument_id(slot.argument)
        size, room = room_size(slot, self._binding), f"call->rooms[{name}]"
        return [
            f"{native_of(argument)} = {self._address(slot)};",
            f"{room} = iso_read_length(call, {name}, {size});",
            f"{value_of(argument)} = {room}{'' if argument.exact else ' != 0'};",
        ]

    def _measure(self, argument: Argument) -> str:
        measured, own = self._slots[argument.bounds], native_of(argument)
        assert measured.argument.buffer
        if not measured.layout or measured.layout.struct.chain:
            return f"iso_coverage({own}, 1)"
        if measured.argument.buffer.measure == "span":
            return f"{own} / {measured.layout.native.size}"
        return f"iso_coverage({own}, {measured.layout.native.size})"

    def _address(self, slot: Slot) -> str:
        member = slot.argument.member
        if not (slot.field and member):
            return word(slot.words[0])
        if member.is_inline:
            return f"{member.block}_address + {slot.field.offset}"
        return _load(slot)

    def _value(self, slot: Slot) -> str:
        scalar, native, abi = slot.argument.scalar, slot.native, self._binding.abi
        assert scalar and native
        if slot.field:
            value = _load(slot)
            if scalar.signed and slot.field.size < 8:
                value = f"iso_extend_sign({value}, {slot.field.size})"
            value = from_field(value, scalar, slot.field.size, abi)
        else:
            words = [word(index) for index in slot.words]
            if slot.mask is not None:
                words = [f"({words[0]} & {number(slot.mask)})"]
            value = f"iso_join({', '.join(words)})" if len(words) == 2 else cut(words[0], native)
            value = to_canonical(value, scalar, native.size_on(abi) * 8)
        if slot.scale != 1:
            value = f"(uint64_t){value} * {slot.scale}"
        if ignored := ignored_flags(scalar):
            value = f"{value} & ~(uint64_t)({ignored})"
        return value


def _is_inline(argument: Argument) -> bool:
    return argument.member is not None and argument.member.is_inline


def _load(slot: Slot) -> str:
    assert slot.field and slot.argument.member
    offset, size = slot.field
    return f"iso_load(call, {slot.argument.member.block}_struct + {offset}, {size})"


def _or_return(step: str) -> list[str]:
    return [f"if (!{step})", "    return;"]
