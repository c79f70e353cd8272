"""The value of each argument of an abstract call, and its bits in one form."""

from functools import cache

from isocall.model.arguments import RESULT
from isocall.model.literals import term_value
from isocall.model.references import is_constant
from isocall.model.scalars import Kind

from .domains import ONES, Choice, Integer, signed
from .structs import field_integer

# In steps of a buffer: how long an input is, how much room an output has, and how much it gets.
GIVEN, ROOM, REPORTED = 3, 4, 2

_integer = cache(Integer)


def step(argument):
    """A length that is worth testing, in the unit of the argument that measures this one."""
    buffer = argument.buffer
    if not buffer or buffer.element == "iovec":
        return 1
    if buffer.element == "bits":
        return 8 if buffer.measure == "size" else 23
    if argument.struct:
        return 64 if argument.struct.record else buffer.per
    return 3 if buffer.per == 1 else buffer.per + 1


def room_for(layout):
    """The bytes that a careful caller gives one such struct."""
    struct = layout.struct
    if struct.chain:
        payloads = (variant.struct for variant in struct.variants)
        return sum(32 + (payload.size if payload else 8) for payload in payloads)
    if struct.variants:
        return 128  # a struct sockaddr_storage
    return layout.native.size + 8 * struct.is_extensible


class Arguments:
    """Those of the call, with the members of one element if it has an array of unpacked structs."""

    def __init__(self, encoding, binding, element=0):
        self.encoding, self.binding, self._element = encoding, binding, element
        self.slots = {slot.argument.name: slot for slot in binding.slots}
        self._all = binding.operation.arguments
        self._known = {}

    def place(self, argument):
        is_repeated = argument.member and self._all[argument.member.block].block.length
        return (argument.name, self._element) if is_repeated else (argument.name,)

    def is_active(self, argument):
        """Whether the kernel looks at it."""
        if argument.member and not self.value(argument.member.block):
            return False
        if not argument.when:
            return True
        slots = self.binding.slots
        return self.encoding.holds(argument.when, lambda i: self.tested(slots[i].argument))

    def tested(self, argument):
        """The value that a condition sees, in which a capacity counts bytes and not structs."""
        value, measured = self.value(argument.name), self.measured_by(argument)
        layout = measured and self.slots[measured.name].layout
        is_in_bytes = layout and argument.bounds and measured.buffer.measure != "length"
        return value * room_for(layout) if is_in_bytes else value

    def host_of(self, slot):
        """The pointer to a struct, at whose start this one points too."""
        for other in self.binding.slots[: slot.argument.index] if slot.words else ():
            is_struct = other.layout and other.layout.struct.native_tag
            if other.words == slot.words and is_struct and self.is_active(other.argument):
                return other.argument
        return None

    def value(self, name):
        """Of a pointer, whether it is not null. Of a struct's size, a count: see `step`."""
        return self.spelled(name)[0]

    def spelled(self, name):
        """The value, and the bits of a plain one. None stands for junk."""
        if name not in self._known:
            slot = self.slots[name]
            self._known[name] = self._spell(slot) if self.is_active(slot.argument) else (0, None)
        return self._known[name]

    def measured_by(self, argument):
        """The buffer or unpacked array whose length the argument gives."""
        for other in self._all.values():
            extent = other.buffer.extent if other.buffer else other.block and other.block.length
            if extent == argument.name or other.name == argument.bounds:
                return other
        return None

    def extent(self, argument):
        """What the caller gives as a buffer's length or room."""
        buffer, canonical = argument.buffer, self.encoding.model.canonical
        if isinstance(buffer.extent, int) or is_constant(buffer.extent):
            return term_value(buffer.extent, None, canonical)
        if self.is_reported(argument):
            return self.value(self.binding.operation.capacity.name)
        extent = signed(self.value(buffer.extent)) - buffer.less
        most = ONES if buffer.most is None else term_value(buffer.most, None, canonical)
        return extent if 0 <= extent <= most else 0

    def is_reported(self, argument):
        extent = argument.buffer.extent
        return extent == RESULT or (extent in self._all and self._all[extent].is_number_output)

    def _spell(self, slot):
        argument, encoding = slot.argument, self.encoding
        place = self.place(argument)
        if not argument.scalar:
            return self._presence(slot), None
        if argument.kind in (Kind.PACKING, Kind.COOKIE):
            return 0, None
        if argument.ignored and argument.kind != Kind.CAPACITY:
            return 0, None
        if slot.implied:
            implied = encoding.literal(slot.implied, argument.constants)
            return encoding.fix(place, implied, argument.constants), None
        for other in self.binding.slots if slot.field else ():
            if other.field == slot.field and other.layout and other.argument.is_input:
                # It is also the first field of a struct that lies there.
                place = (*self.place(other.argument), 0, other.layout.struct.fields[0].name)
        size, integer = self.integer(slot)
        if argument.bounds or self.measured_by(argument):
            return encoding.choose(place, self._lengths(argument, integer), argument), None
        return encoding.scalar(place, argument, integer, size, self._all.values())

    def integer(self, slot):
        """The bytes of a value's word or field, and how the kernel reads it."""
        scalar, abi = slot.argument.scalar, self.encoding.abi
        if slot.field:
            return slot.field.size, field_integer(scalar, slot.field.size, abi, slot.scale)
        bits, mask = 8 * slot.native.size_on(abi), ONES if slot.mask is None else slot.mask
        integer = _integer(scalar, bits, slot.native.signed, slot.scale, mask)
        return abi.word * len(slot.words), integer

    def _presence(self, slot):
        argument, place = slot.argument, self.place(slot.argument)
        if argument.ignored:
            return bool(slot.words or slot.field)
        if argument.block and not argument.block.is_optional:
            return True
        if host := self.host_of(slot):
            return self.encoding.fix(place, self.value(host.name))
        if slot.words or (slot.field and not argument.member.is_inline):
            return self.encoding.choose(place, Choice(True, False), argument)
        return self.encoding.fix(place, slot.implied != (0,))

    def _lengths(self, argument, integer):
        measured = self.measured_by(argument)
        unit = step(measured) if measured else 1
        buffer = measured and measured.buffer
        if buffer and buffer.measure == "size" and measured.struct:
            # A whole struct or none; or where the caller chooses the size, the bytes beyond it.
            return Choice(1, 0) if argument.bounds else Choice(0, 8)
        if argument.kind in (Kind.CAPACITY, Kind.ROOM):
            return Choice(ROOM * unit, 0, *[(ROOM + 1) * unit] * argument.exact)
        most = ONES
        if buffer and buffer.most is not None:
            most = term_value(buffer.most, None, self.encoding.model.canonical)
        given = min(GIVEN * unit, most)
        beyond = [ONES] * bool(buffer and integer.is_signed) + (
            [most + buffer.less + 1] if most < ONES else []
        )
        return Choice(given, max(given - unit, 0), 0, *beyond)
