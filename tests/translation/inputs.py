"""The registers and the memory with which one form makes an abstract call."""

from itertools import pairwise
from typing import NamedTuple

from isocall.model.bindings import Fetch
from isocall.model.scalars import Kind
from isocall.model.words import MAX_WORDS

from .arguments import Arguments, step
from .domains import ONES, Choice, Data, Integer, ones
from .driver import Syscall
from .encoding import InexpressibleError
from .structs import encode_chain, encode_struct, encode_variant

_MILLISECOND = 10**6


class Target(NamedTuple):
    """Where the kernel may write an argument."""

    address: int  # 0 if nowhere
    room: int = 0  # in bytes
    pieces: tuple[tuple[int, int], ...] = ()  # of an iovec


class Inputs:
    def __init__(self, encoding, binding):
        self.encoding, self.binding = encoding, binding
        self.arguments = Arguments(encoding, binding)
        self.elements = []  # the Arguments of each element of an unpacked array
        self.targets = {}  # by place
        self.result_address = 0
        self._junk, self._memory, self._word = encoding.junk, encoding.memory, binding.abi.word
        self._sizes = {}  # what the encoding of a buffer has made of the argument that measures it
        self._words = {}  # the known bits of each, and their mask
        self._encode(self.arguments, [slot for slot in binding.slots if not slot.field])
        self.syscall = self._finish()

    def _encode(self, arguments, slots, block=0):
        """`block` is the address of the unpacked struct that holds them."""
        for slot in sorted(slots, key=lambda slot: slot.argument.scalar is not None):
            argument, inline = slot.argument, 0
            if slot.field and argument.member.is_inline:
                inline = block + slot.field.offset
            arguments.spelled(argument.name)
            if not arguments.is_active(argument) or not (slot.words or slot.field):
                if slot.implied == ("",) and arguments.is_active(argument):
                    self.encoding.fix((*arguments.place(argument), "text"), b"")
                continue
            if not argument.scalar and (host := arguments.host_of(slot)):
                inline = self.targets.get(arguments.place(host), Target(0)).address
            if argument.kind == Kind.ROOM:
                raw = self._room(arguments, slot, inline)
            elif argument.scalar:
                raw = self._value(arguments, slot)
            else:
                raw = self._pointer(arguments, slot, inline)
            if raw is None or inline:
                continue
            if slot.field:
                self._memory.write(
                    block + slot.field.offset, self.encoding.pack(raw, slot.field.size)
                )
            elif len(slot.words) == 2:
                self._put(slot.words[0], raw, ones(32))
                self._put(slot.words[1], raw >> 32, ones(32))
            else:
                self._put(slot.words[0], raw, ONES if slot.mask is None else slot.mask)

    def _put(self, word, raw, mask):
        bits, known = self._words.get(word, (0, 0))
        if (bits ^ raw) & known & mask:
            raise InexpressibleError
        self._words[word] = bits | raw & mask, known | mask

    def _take(self, first, count):
        """Removes words, with junk for their unknown bits."""
        words = [self._words.pop(index, (0, 0)) for index in range(first, first + count)]
        return [bits | self._junk.getrandbits(64) & ~known for bits, known in words]

    def _in_memory(self, words):
        return self._memory.allocate(b"".join(self.encoding.pack(w, self._word) for w in words))

    def _finish(self):
        binding = self.binding
        if binding.result_word is not None:
            size = binding.result.size_on(binding.abi)
            self.result_address = self._memory.allocate(self._junk.randbytes(size))
            self._put(binding.result_word, self.result_address, ONES)
        if binding.more_words:
            word, count = binding.more_words
            self._put(word, self._in_memory(self._take(MAX_WORDS, count)), ONES)
        for hop in reversed(binding.route):
            if isinstance(hop, Fetch):
                self._put(hop.word, self._in_memory(self._take(0, binding.word_count)), ONES)
            else:
                self._put(hop.word, hop.value, hop.mask)
        words = self._take(0, MAX_WORDS)
        words = [word ^ self._junk.getrandbits(64) & ~ones(8 * self._word) for word in words]
        number = binding.abi.facts.syscalls[binding.syscall]
        return Syscall(binding.abi.name, number, words, self._memory.snapshot())

    def _value(self, arguments, slot):
        argument = slot.argument
        value, raw = arguments.spelled(argument.name)
        if raw is not None or argument.kind == Kind.COOKIE:
            return raw
        if argument.ignored and argument.kind != Kind.CAPACITY:
            return None
        size, integer = arguments.integer(slot)
        return self.encoding.spell(self._length(arguments, argument, value), integer, size)

    def _length(self, arguments, argument, value):
        """The native number for a length, a size or a capacity."""
        place = arguments.place(argument)
        if place not in self._sizes:
            measured = arguments.measured_by(argument)
            value = arguments.tested(argument) if argument.bounds else value
            is_free = argument.kind in (Kind.CAPACITY, Kind.ROOM) and not argument.exact
            if value and is_free and not (measured and measured.is_input):
                value += self._junk.randrange(3) * (step(measured) if measured else 1)
            self._sizes[place] = value
        return self._sizes[place]

    def _room(self, arguments, slot, inline):
        argument = slot.argument
        size = slot.field.size if inline else slot.native.size_on(self.binding.abi)
        room = self._length(arguments, argument, arguments.value(argument.name))
        address = self._store(self.encoding.pack(room, size), inline)
        self.targets[arguments.place(argument)] = Target(address, size)
        return address

    def _store(self, data, inline=0):
        if inline:
            self._memory.write(inline, data)
        return inline or self._memory.allocate(data)

    def _pointer(self, arguments, slot, inline):
        argument, encoding = slot.argument, self.encoding
        place, is_given = arguments.place(argument), arguments.value(argument.name)
        if slot.is_milliseconds:
            return self._milliseconds(argument, place, is_given)
        if slot.fills:
            return self._filled(slot, place, is_given)
        if not is_given:
            return 0
        if argument.block:
            return self._block(slot)
        if argument.ignored and not argument.is_output:
            return None
        if not argument.buffer:
            return self._store(encoding.choose((*place, "text"), Data(5), argument) + b"\0", inline)
        if argument.buffer.element == "strings":
            count = encoding.choose((*place, "count"), Choice(2, 1, 0))
            texts = [encoding.choose((*place, i), Data(3, (b"",)), argument) for i in range(count)]
            return self._in_memory([*(self._store(text + b"\0") for text in texts), 0])
        if argument.buffer.element == "iovec":
            return self._iovec(argument, place, arguments.extent(argument))
        if argument.is_input and not argument.ignored:
            data = self._contents(arguments, slot)
        else:
            data = self._junk.randbytes(self._output_size(arguments, slot))
        self.targets[place] = Target(self._store(data, inline), len(data))
        return self.targets[place].address

    def _milliseconds(self, argument, place, is_given):
        junk = self._junk.getrandbits(64)
        if not is_given:
            return junk | 1 << 31
        seconds, rest = argument.struct.fields
        whole = self.encoding.choose((*place, 0, seconds.name), Integer(seconds.type, 21, False))
        part = self.encoding.choose(
            (*place, 0, rest.name), Integer(rest.type, 9, False, _MILLISECOND)
        )
        self.encoding.require(whole < 2**21 and part < 10**9 and part % _MILLISECOND == 0)
        return junk & ~ones(32) | whole * 1000 + part // _MILLISECOND

    def _filled(self, slot, place, is_given):
        self.encoding.require(is_given)
        for other in slot.argument.struct.fields:
            if other is not slot.fills:
                self.encoding.fix((*place, 0, other.name), 0)
        domain = Integer(slot.fills.type, 31, False)
        value = self.encoding.choose((*place, 0, slot.fills.name), domain)
        self.encoding.require(value < 2**32)
        return self._junk.getrandbits(64) & ~ones(32) | value

    def _block(self, slot):
        block, arguments = slot.argument.block, self.arguments
        count = arguments.value(block.length) if block.length else 1
        data = self._junk.randbytes(count * slot.block_size)
        if block.size:
            data += bytes(self._junk.choice((0, 8)))
            self._sizes[block.size,] = len(data)
        address = self._store(data)
        members = self.binding.slots[slot.argument.index + 1 :][: block.members]
        for index in range(count):
            if block.length:
                arguments = Arguments(self.encoding, self.binding, index)
                self.elements.append(arguments)
            self._encode(arguments, members, address + index * slot.block_size)
        return address

    def _iovec(self, argument, place, count):
        if argument.is_input and count:
            data = self.encoding.choose((*place, "data"), Data(11), argument)
        else:
            data = self._junk.randbytes(self._junk.randrange(11, 20))
        cuts = sorted(self._junk.randrange(len(data) + 1) for _ in range(count - 1))
        parts = [data[start:end] for start, end in pairwise([0, *cuts, len(data)])][:count]
        pieces = tuple((self._store(part), len(part)) for part in parts)
        address = self._in_memory([word for piece in pieces for word in piece])
        self.targets[place] = Target(address, pieces=pieces)
        return address

    def _measure_of(self, arguments, argument):
        slot = arguments.slots.get(argument.buffer.extent)
        if arguments.is_reported(argument):
            return self.binding.operation.capacity
        return slot and slot.argument

    def _output_size(self, arguments, slot):
        argument, layout = slot.argument, slot.layout
        buffer, extent, word = argument.buffer, arguments.extent(argument), self._word
        measure = self._measure_of(arguments, argument)
        if measure and layout and buffer.measure == "size" and not measure.bounds:
            return self._sizes.setdefault(arguments.place(measure), layout.native.size + extent)
        if measure and measure.bounds:
            extent = self._length(arguments, measure, extent)
        if buffer.element == "bits":
            return extent if buffer.measure == "size" else -(-extent // (8 * word)) * word
        is_counted = layout and buffer.measure == "length" and not layout.struct.record
        return -(-extent // buffer.per) * (layout.native.size if is_counted else 1)

    def _contents(self, arguments, slot):
        argument, encoding = slot.argument, self.encoding
        buffer, place = argument.buffer, arguments.place(argument)
        count = -(-arguments.extent(argument) // buffer.per)
        if buffer.element == "bits":
            return encode_bits(encoding, place, argument, count)
        if buffer.element == "bytes":
            return encode_bytes(encoding, place, argument, count)
        if buffer.element == "text":
            text = encode_bytes(encoding, place, argument, min(count, 7))
            return (text + b"\0" + self._junk.randbytes(3))[:count]
        if buffer.measure == "size":
            return self._sized(arguments, slot, count)
        return b"".join(encode_struct(encoding, (*place, i), slot.layout) for i in range(count))

    def _sized(self, arguments, slot, count):
        argument, encoding = slot.argument, self.encoding
        place, measure = arguments.place(argument), self._measure_of(arguments, argument)
        if measure and measure.bounds and not count:
            return b""
        if argument.struct.chain:
            messages, size = encode_chain(encoding, place, slot.layout)
            data = bytearray(self._junk.randbytes(size))
            for offset, message in messages.items():
                data[offset : offset + len(message)] = message
        else:
            layout, data = encode_variant(encoding, (*place, 0), slot.layout)
            if measure and measure.bounds:
                return data.ljust(self._length(arguments, measure, count), b"\1")
            beyond = count if measure else count - len(data)
            if layout.struct.is_extensible:
                data += encode_bytes(encoding, place, argument, beyond)
            else:
                data += self._junk.randbytes(beyond)
        if measure:
            self._sizes[arguments.place(measure)] = len(data)
        return data


def encode_bytes(encoding, place, argument, count):
    data = encoding.choose((*place, "data"), Data(count), argument) if count > 0 else b""
    return data[:count].ljust(count, b"x")


def encode_bits(encoding, place, argument, extent):
    word, is_sized = encoding.abi.word, argument.buffer.measure == "size"
    if is_sized and extent % word and encoding.abi.facts.big_endian:
        raise InexpressibleError  # the start of a word holds its highest bits
    count = 8 * extent if is_sized else extent
    bits = int.from_bytes(encode_bytes(encoding, place, argument, count // 8), "little")
    if count % 8:
        bits |= encoding.choose((*place, "last bit"), Choice(1, 0)) << count - 1
    if not encoding.is_output:
        bits |= encoding.junk.getrandbits(8 * word) << count
    size = -(-count // (8 * word)) * word
    words = (bits & ones(8 * size)).to_bytes(size, "little")
    if encoding.abi.facts.big_endian:
        words = b"".join(words[at : at + word][::-1] for at in range(0, size, word))
    return words[:extent] if is_sized else words
