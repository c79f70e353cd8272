"""The return register and the memory with which one form ends an abstract call."""

from isocall.model.arguments import RESULT
from isocall.model.scalars import Kind

from .arguments import REPORTED, ROOM, step
from .domains import Choice, Integer, ones
from .inputs import Target, encode_bits, encode_bytes
from .structs import encode_chain, encode_record, encode_struct, encode_variant

_NOWHERE = Target(0)
_FILLED = 7  # bytes of an iovec
_SUCCESS = "success"
# The endings after which the kernel writes an output.
_ENDINGS = {
    "success": (_SUCCESS,),
    "interruption": ("EINTR",),
    "overflow": (_SUCCESS, "EOVERFLOW"),
    "always": (_SUCCESS, "ENOTEMPTY", "EINTR", "EOVERFLOW"),
}


def is_replicable(operation):
    structs = [a.struct for a in operation.arguments.values() if a.is_output and a.struct]
    return bool(operation.returns.store) and all(struct.is_replicable for struct in structs)


class Outcome:
    def __init__(self, inputs):
        self._inputs, self._binding, self._encoding = inputs, inputs.binding, inputs.encoding
        self._write = inputs.encoding.memory.write
        self._all = inputs.binding.operation.arguments.values()
        encoding, abi = inputs.encoding, inputs.binding.abi
        encoding.is_output = True
        self._sizes = {}  # of structs, by the output that reports them
        self.written = set()  # arguments

        special = [ending for argument in self._all for ending in _ENDINGS[argument.after]]
        endings = Choice(_SUCCESS, "ENOTEMPTY", *special)
        self._ending = encoding.choose(("ending",), endings)
        if self._ending == _SUCCESS:
            self.returned = self._result()
        else:
            self.returned = -abi.facts.constants[self._ending]
        for slot in sorted(self._binding.slots, key=lambda slot: slot.argument.is_number_output):
            argument = slot.argument
            is_repeated = len(inputs.arguments.place(argument)) > 1
            taken = inputs.elements[: self._reported(inputs.arguments, RESULT)]
            for arguments in (taken if is_repeated else [inputs.arguments]) * argument.is_output:
                self._output(arguments, slot)
        self.returned &= ones(8 * abi.word)
        self.memory = encoding.memory.snapshot()

    def _is_written(self, argument):
        return self._ending in _ENDINGS[argument.after]

    def _reported(self, arguments, name):
        """The length that the result or an output stands for, if it stands for one."""
        for argument in self._all:
            buffer = argument.buffer
            if argument.is_output and buffer.element == "iovec" and buffer.filled == name:
                return _FILLED
            if buffer and buffer.provided == name:
                return self._encoding.choose((name, "provided"), Choice(REPORTED, 0))
            if buffer and buffer.extent == name:
                is_sized = argument.struct and buffer.measure == "size"
                return self._sizes.get(name, 0) if is_sized else self._count(argument)
            if name == RESULT and argument.block and argument.block.length:
                return min(REPORTED, arguments.value(argument.block.length))
            if argument.bounds == name == RESULT:
                return min(REPORTED, arguments.value(argument.name))
        return None

    def _count(self, argument):
        """The kernel may report more than has room, if all forms then get the same part of it."""
        is_exact = any(other.bounds == argument.name and other.exact for other in self._all)
        is_record = argument.struct and argument.struct.record
        may_exceed = (is_exact and not is_record) or argument.buffer.is_all_or_nothing
        counts = [steps * step(argument) for steps in (REPORTED, *[2 * ROOM] * may_exceed)]
        return self._encoding.choose((argument.name, "reported"), Choice(*counts))

    def _result(self):
        binding, encoding = self._binding, self._encoding
        returns, word = binding.operation.returns, binding.abi.word
        reported = self._reported(self._inputs.arguments, RESULT)
        if reported is not None or returns.name in ("status", "never") or binding.result_field:
            return reported or 0
        size = binding.result.size_on(binding.abi)
        if binding.result_word is None:
            size = min(size, word)
        integer = Integer(returns, 8 * size, returns.signed)
        _, raw = encoding.scalar((RESULT,), None, integer, size if binding.result_word else word)
        if binding.result_word is None:
            encoding.require(raw & ones(8 * word) < 2 ** (8 * word) - 4095)  # else it is an errno
            return raw
        self._write(self._inputs.result_address, encoding.pack(raw, size))
        return 0

    def _target(self, arguments, argument):
        """Forms may differ in whether they ask for an output, and then it is not delivered."""
        place = arguments.place(argument)
        target = self._inputs.targets.get(place, _NOWHERE)
        is_asked = self._encoding.fix((*place, "asked"), bool(target.address))
        return target if is_asked else _NOWHERE

    def _output(self, arguments, slot):
        argument, binding = slot.argument, self._binding
        room = arguments.slots.get(argument.buffer.extent)
        room = room.argument if room and room.argument.kind == Kind.ROOM else None
        is_written = self._is_written(argument)
        if not is_written and not (room and self._is_written(room)):
            return
        if binding.result_field and binding.result_field[0] is argument:
            self._returned_field(*binding.result_field)
            return
        target = self._target(arguments, argument) if is_written else _NOWHERE
        if target.address:
            self.written.add(argument)
        length = self._contents(arguments, slot, target, room)
        if room and (at := self._target(arguments, room)).address:
            self._write(at.address, self._encoding.pack(length, at.room))

    def _returned_field(self, argument, field):
        encoding, word = self._encoding, self._binding.abi.word
        encoding.fix((argument.name, "asked"), True)
        self.written.add(argument)
        for other in argument.struct.fields:
            if other is not field:
                encoding.fix((argument.name, 0, other.name), 0)
        integer = Integer(field.type, 8 * word, True)
        _, self.returned = encoding.scalar((argument.name, 0, field.name), field, integer, word)
        if self._inputs.result_address:
            self._write(self._inputs.result_address, encoding.pack(self.returned, word))

    def _contents(self, arguments, slot, target, room):
        """Writes as much as has room. Returns the length that the kernel reports for it."""
        argument, encoding, layout = slot.argument, self._encoding, slot.layout
        buffer, place = argument.buffer, arguments.place(argument)
        if buffer.element == "iovec":
            data = encode_bytes(encoding, place, argument, _FILLED)
            for address, size in target.pieces:
                self._write(address, data[:size])
                data = data[size:]
            return 0
        if argument.struct and buffer.measure == "size":
            return self._sized(arguments, slot, target)
        count = reported = arguments.extent(argument)
        if room or arguments.is_reported(argument):
            reported = self._reported(arguments, buffer.extent)
        is_left_alone = not target.address or (buffer.is_all_or_nothing and reported > count)
        is_left_alone |= bool(buffer.provided) and not self._reported(arguments, buffer.provided)
        count = 0 if is_left_alone else -(-min(count, reported) // buffer.per)
        if buffer.element == "bytes":
            data = encode_bytes(encoding, place, argument, count)
        elif buffer.element == "bits":
            data = encode_bits(encoding, place, argument, count)
        elif argument.struct.record:
            names = [1 + 7 * i % 23 for i in range(count // step(argument))]
            records = [encode_record(encoding, (*place, i), layout, n) for i, n in enumerate(names)]
            data = b"".join(records)
            self.returned = len(data)
        elif count and (length := self._reported(arguments, argument.name)) is not None:
            data = encoding.pack(length, layout.native.size)
        else:
            data = b"".join(self._element(slot, place, target, i) for i in range(count))
        self._write(target.address, data)
        return reported * (layout.native.size if layout and buffer.measure == "span" else 1)

    def _element(self, slot, place, target, index):
        size, over = slot.layout.native.size, None
        if slot.argument.is_input:
            over = self._encoding.memory.read(target.address + index * size, size)
        return encode_struct(self._encoding, (*place, index), slot.layout, over)

    def _sized(self, arguments, slot, target):
        argument, encoding = slot.argument, self._encoding
        place = arguments.place(argument)
        if not target.room:
            is_known = slot.layout and not argument.struct.chain
            return slot.layout.native.size if is_known else 0
        if argument.struct.chain:
            messages, size = encode_chain(encoding, place, slot.layout)
            for offset, message in messages.items():
                self._write(target.address + offset, message)
            return size
        layout, data = encode_variant(encoding, (*place, 0), slot.layout)
        if layout.struct.is_extensible:
            data += encode_bytes(encoding, place, argument, min(8, target.room - len(data)))
        self._write(target.address, data[: target.room])
        self._sizes[argument.buffer.extent] = len(data)
        if argument.buffer.extent == RESULT:
            self.returned = len(data)
        return len(data)
