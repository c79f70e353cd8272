"""The statements that move one binding's inputs, result and outputs."""

from isocall.emit.decoding import native_of, room_size, value_of
from isocall.emit.expressions import block, to_canonical, to_native, word
from isocall.emit.layouts import Layouts
from isocall.emit.names import argument_id, literal, type_id
from isocall.model.arguments import RESULT, Argument, Buffer
from isocall.model.bindings import Binding, Slot
from isocall.model.references import is_constant
from isocall.model.scalars import Kind

_RESULT = "(uint64_t)call->result"


class Transfers:
    def __init__(self, binding: Binding, layouts: Layouts) -> None:
        self._binding = binding
        self._slots = {slot.argument.name: slot for slot in binding.slots}
        self._layouts = layouts

    def handlers(self) -> dict[str, list[str]]:
        """By their name in `struct iso_form`."""
        slots = self._binding.slots
        inputs = {
            slot.argument: self._input(slot)
            for slot in slots
            if slot.argument.is_input and not slot.argument.ignored
        }
        # A length that the kernel reports must be in place before the output that it measures.
        written = sorted(slots, key=lambda slot: not slot.argument.is_number_output)
        outputs = {slot.argument: self._output(slot) for slot in written if slot.argument.is_output}
        succeeded = {a: line for a, line in outputs.items() if a.after != "interruption"}
        interrupted = [line for a, line in outputs.items() if a.after == "interruption"]
        failed = [line for a, line in outputs.items() if a.after == "always"]
        overflowed = [line for a, line in outputs.items() if a.after == "overflow"]
        failed += block("if (call->result == -ISO_EOVERFLOW)", overflowed)
        capacity = self._binding.operation.capacity
        for slot in slots:
            room = slot.argument
            if room.kind == Kind.ROOM and room.after == "always":
                measured = self._slots[room.bounds]
                failed += (
                    [] if measured.argument.after == "always" else [f"{self._room(measured)};"]
                )
        if capacity and capacity.bounds == RESULT:
            succeeded[capacity] = f"iso_result_within(call, {argument_id(capacity)});"
        return {
            "inputs": self._for_each_element(inputs, is_input=True),
            "result": self._result(),
            "outputs": self._for_each_element(succeeded, is_input=False),
            "failed": [*failed, *block("if (iso_is_interruption(call->result))", interrupted)],
        }

    def _for_each_element(self, steps: dict[Argument, str], *, is_input: bool) -> list[str]:
        """Repeats the steps of an unpacked array's members: all, or those that the call took."""
        lines = dict(steps)
        loops = []
        for slot in self._binding.slots:
            array = slot.argument.block
            if not (array and array.length and slot.words):
                continue
            members = [m.argument for m in self._binding.slots[slot.argument.index + 1 :]]
            body = [lines.pop(step) for step in steps if step in members[: array.members]]
            count = value_of(self._slots[array.length].argument)
            count = count if is_input else f"iso_min({_RESULT}, {count})"
            element = f"iso_element(call, {argument_id(slot.argument)}, {array.members}, i)"
            head = f"for (uint64_t i = 0; i < {count} && {element}; i++)"
            loops += block(head, body or ["continue;"])
        return [*lines.values(), *loops]

    def _extent(self, slot: Slot, *, is_input: bool) -> str:
        """How much of a buffer counts: in bytes if it has a `size`, else in elements."""
        buffer = slot.argument.buffer
        assert buffer
        if isinstance(buffer.extent, int) or is_constant(buffer.extent):
            return literal([buffer.extent])
        source = self._slots.get(buffer.extent)
        if source and source.argument.kind == Kind.ROOM:
            if not is_input:
                return self._room(slot)
            extent = f"call->rooms[{argument_id(source.argument)}]"
        elif source is None or source.argument.is_number_output:
            assert self._binding.operation.capacity
            capacity = native_of(self._binding.operation.capacity)
            bound = "iso_up_to" if buffer.is_all_or_nothing else "iso_min"
            extent = f"{bound}({self._reported(buffer.extent)}, {capacity})"
        else:
            extent = self._given(source, buffer)
        if buffer.measure == "span" and slot.layout:
            extent = f"{extent} / {slot.layout.native.size}"
        return extent if buffer.per == 1 else f"iso_pieces({extent}, {buffer.per})"

    def _given(self, source: Slot, buffer: Buffer) -> str:
        argument = source.argument
        extent = native_of(argument) if argument.kind == Kind.MEASURE else value_of(argument)
        if buffer.less:
            extent = f"{extent} - {buffer.less}"
        if buffer.most is not None:
            return f"iso_up_to({extent}, {literal([buffer.most])})"
        is_signed = argument.scalar and argument.scalar.signed
        return f"iso_up_to({extent}, INT64_MAX)" if is_signed or buffer.less else extent

    def _reported(self, name: str) -> str:
        if name == RESULT:
            return _RESULT
        source = self._slots[name]
        if source.implied:
            return "0"
        size = room_size(source, self._binding)
        return f"iso_read_length(call, {argument_id(source.argument)}, {size})"

    def _room(self, measured: Slot) -> str:
        buffer = measured.argument.buffer
        assert buffer
        room = self._slots[str(buffer.extent)]
        place = f"call, {argument_id(room.argument)}, {room_size(room, self._binding)}"
        struct = measured.argument.struct
        if not struct or not measured.layout or buffer.measure == "length":
            return f"iso_out_count({place})"
        if struct.variants or struct.is_extensible:  # the same size on every ABI
            return f"iso_out_count({place})"
        return f"iso_out_{buffer.measure}({place}, {measured.layout.native.size})"

    def _layout(self, slot: Slot) -> str:
        """A pointer that is implied as null is never followed, so any of the ABI's layouts does."""
        struct, abi = slot.argument.struct, self._binding.abi
        assert struct
        layout = slot.layout or struct.layout_on(abi)
        return f"&{self._layouts.symbol(layout, abi)}"

    def _input(self, slot: Slot) -> str:
        buffer, struct, name = (
            slot.argument.buffer,
            slot.argument.struct,
            argument_id(slot.argument),
        )
        if buffer is None:
            limit = "0" if slot.implied == ("",) else "ISO_PATH_MAX"
            return f"iso_in_text(call, {name}, {limit});"
        if buffer.element == "strings":
            return f"iso_in_strings(call, {name});"
        if struct and slot.is_milliseconds:
            return f"iso_in_milliseconds(call, {name}, {type_id(struct)});"
        if struct and slot.fills:
            index = f"{slot.fills.index} /* {slot.fills.name} */"
            return f"iso_in_field(call, {name}, {type_id(struct)}, {index});"
        extent = self._extent(slot, is_input=True)
        if not struct:
            return f"iso_in_{_raw_shape(buffer)}(call, {name}, {extent});"
        shape = "chain" if struct.chain else "sized" if buffer.measure == "size" else "structs"
        return f"iso_in_{shape}(call, {name}, {self._layout(slot)}, {extent});"

    def _output(self, slot: Slot) -> str:
        binding, argument, name = self._binding, slot.argument, argument_id(slot.argument)
        buffer, struct = argument.buffer, argument.struct
        assert buffer
        if struct and binding.result_field and binding.result_field[0] is argument:
            field = binding.result_field[1]
            index = f"{field.index} /* {field.name} */"
            copy = "0" if binding.result_word is None else word(binding.result_word)
            step = "returned_seconds" if binding.rounds else "returned_field"
            return f"iso_out_{step}(call, {name}, {type_id(struct)}, {index}, {copy});"
        if struct and slot.is_milliseconds:
            return f"iso_out_nothing(call, {name}, {type_id(struct)});"
        if struct and struct.record:
            assert binding.operation.capacity
            capacity = argument_id(binding.operation.capacity)
            return f"iso_out_records(call, {name}, {self._layout(slot)}, {capacity});"
        if struct and struct.chain:
            room = self._slots[str(buffer.extent)]
            size = f"{argument_id(room.argument)}, {room_size(room, binding)}"
            return f"iso_out_chain(call, {name}, {self._layout(slot)}, {size});"
        extent = self._extent(slot, is_input=False)
        if buffer.provided:
            extent = f"{self._reported(buffer.provided)} != 0"
            if sign := self._slots.get(buffer.provided):  # which the caller need not ask for
                extent = f"!{native_of(sign.argument)} || {extent}"
        if buffer.element == "iovec":
            return f"iso_out_iovec(call, {name}, {extent}, {self._reported(buffer.filled)});"
        if not struct:
            return f"iso_out_{_raw_shape(buffer)}(call, {name}, {extent});"
        step = "update_structs" if argument.is_input else "out_structs"
        step = "out_sized" if buffer.measure == "size" else step
        return f"iso_{step}(call, {name}, {self._layout(slot)}, {extent});"

    def _result(self) -> list[str]:
        binding, returns = self._binding, self._binding.operation.returns
        size = binding.result.size_on(binding.abi)
        if binding.result_field:
            return ["call->result = 0; // the return register holds an output"]
        if binding.result_word is not None:
            return [f"iso_result_through(call, {word(binding.result_word)}, {size});"]
        if not returns.store:
            return []
        bits = min(size, binding.abi.word) * 8
        delivered = to_native("call->result", returns, bits)
        if delivered != "call->result":
            collected = to_canonical("call->result", returns, bits)
            if collected == "call->result":
                return [
                    "if (call->phase == ISO_DELIVERING)",
                    f"    call->native_result = {delivered};",
                ]
            return [
                "if (call->phase == ISO_COLLECTING)",
                f"    call->result = {collected};",
                "else",
                f"    call->native_result = {delivered};",
            ]
        is_cut = returns.signed and binding.abi.word < 8
        return ["iso_result_is_signed(call);"] if is_cut else []


def _raw_shape(buffer: Buffer) -> str:
    return f"sized_{buffer.element}" if buffer.measure == "size" else str(buffer.element)
