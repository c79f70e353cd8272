"""The statements of one binding's handlers."""

from isocall.emit.expressions import cut, ignored_flags, to_canonical, to_native
from isocall.emit.layouts import Layouts
from isocall.emit.names import argument_id, literal, number, type_id
from isocall.model.arguments import RESULT, Argument
from isocall.model.bindings import Binding, Slot
from isocall.model.constants import ALL_BITS, Values
from isocall.model.guards import Guard
from isocall.model.scalars import Kind


class Statements:
    def __init__(self, binding: Binding, layouts: Layouts, canonical: Values) -> None:
        self._binding = binding
        self._arguments = binding.operation.arguments
        self._layouts = layouts
        self._canonical = canonical

    def handlers(self) -> dict[str, list[str]]:
        """By their name in `struct iso_form`."""
        slots = self._binding.slots
        outputs: dict[bool, list[str]] = {False: [], True: []}
        for slot in slots:
            if slot.argument.buffer and slot.argument.is_output:
                outputs[slot.argument.buffer.after_interruption].append(self._output(slot))
            elif slot.argument.bounds == RESULT:
                outputs[False].append(f"iso_filled(call, {argument_id(slot.argument)});")
        return {
            "decode": [line for slot in slots for line in self._decode(slot)],
            "inputs": [self._input(slot) for slot in slots if _is_compared_input(slot.argument)],
            "result": self._result(),
            "outputs": outputs[False],
            "interrupted": outputs[True],
        }

    def _decode(self, slot: Slot) -> list[str]:
        lines = self._assign(slot)
        if lines and slot.argument.when:
            condition = self._condition(slot.argument.when)
            return [f"if ({condition}) {{", *(f"    {line}" for line in lines), "}"]
        return lines

    def _assign(self, slot: Slot) -> list[str]:
        argument, name = slot.argument, argument_id(slot.argument)
        if not argument.scalar:
            if slot.words and argument.ignored:
                return [f"call->natives[{name}] = {_word(slot.words[0])};"]
            if slot.words:
                return [f"iso_pointer(call, {name}, {_word(slot.words[0])});"]
            is_null = slot.implied == (0,) or argument.ignored
            return [] if is_null else [f"call->values[{name}] = true; // implied, and not null"]
        if argument.ignored and argument.kind != Kind.CAPACITY:
            return []
        value = literal(slot.implied) if slot.implied else self._value(slot)
        if argument.kind != Kind.CAPACITY:
            return [f"call->values[{name}] = {value};"]
        if argument.exact:
            return [f"call->values[{name}] = call->natives[{name}] = {value};"]
        return [f"iso_capacity(call, {name}, {value});"]

    def _value(self, slot: Slot) -> str:
        scalar, native = slot.argument.scalar, slot.native
        assert scalar and native
        words = [_word(index) for index in slot.words]
        value = f"iso_join({', '.join(words)})" if len(words) == 2 else cut(words[0], native)
        value = to_canonical(value, scalar, native.size_on(self._binding.abi))
        if slot.scale != 1:
            value = f"(uint64_t){value} * {slot.scale}"
        if ignored := ignored_flags(scalar):
            value = f"{value} & ~(uint64_t)({ignored})"
        return value

    def _condition(self, guard: Guard) -> str:
        arguments = list(self._arguments.values())
        clauses = []
        for clause in guard:
            value = f"call->values[{argument_id(arguments[clause.argument])}]"
            test = clause.test(self._canonical)
            present = " || ".join(
                f"{value if mask == ALL_BITS else f'({value} & {number(mask)})'} == {number(bits)}"
                for mask, bits in test.patterns
            )
            meaning = f"/* {clause.operator}: {', '.join(map(str, clause.terms))} */"
            is_bare = len(guard) == 1 and not test.negate
            clauses.append(f"{'!' * test.negate}{present if is_bare else f'({present})'} {meaning}")
        return " && ".join(clauses)

    def _length(self, length: int | str) -> str:
        if length == RESULT:
            assert self._binding.operation.capacity
            return f"iso_filled(call, {argument_id(self._binding.operation.capacity)})"
        if isinstance(length, str):
            return f"call->values[{argument_id(self._arguments[length])}]"
        return str(length)

    def _layout(self, slot: Slot) -> str:
        assert slot.layout
        return f"&{self._layouts.symbol(slot.layout, self._binding.abi)}"

    def _input(self, slot: Slot) -> str:
        buffer, name = slot.argument.buffer, argument_id(slot.argument)
        if slot.implied == (0,) and slot.argument.struct:
            return f"iso_in_null(call, {name}, {type_id(slot.argument.struct)});"
        if buffer is None:
            return f"iso_in_{'empty_' * (slot.implied == ('',))}text(call, {name});"
        if isinstance(buffer.element, str):
            return f"iso_in_{buffer.element}(call, {name}, {self._length(buffer.length)});"
        if buffer.size:
            return f"iso_in_sized(call, {name}, {self._layout(slot)}, {self._length(buffer.size)});"
        return f"iso_in_structs(call, {name}, {self._layout(slot)}, {self._length(buffer.length)});"

    def _output(self, slot: Slot) -> str:
        binding, buffer, name = self._binding, slot.argument.buffer, argument_id(slot.argument)
        assert buffer
        if isinstance(buffer.element, str):
            return f"iso_out_{buffer.element}(call, {name}, {self._length(buffer.length)});"
        struct = buffer.element
        if binding.result_field and binding.result_field[0] is slot.argument:
            field = binding.result_field[1]
            index = f"{struct.fields.index(field)} /* {field.name} */"
            copy = "0" if binding.result_word is None else _word(binding.result_word)
            return f"iso_out_returned_field(call, {name}, {type_id(struct)}, {index}, {copy});"
        if slot.implied:
            return f"iso_out_nothing(call, {name}, {type_id(struct)});"
        if struct.record:
            assert binding.operation.capacity
            capacity = argument_id(binding.operation.capacity)
            return f"iso_out_records(call, {name}, {self._layout(slot)}, {capacity});"
        return (
            f"iso_out_structs(call, {name}, {self._layout(slot)}, {self._length(buffer.length)});"
        )

    def _result(self) -> list[str]:
        binding, returns = self._binding, self._binding.operation.returns
        size = binding.result.size_on(binding.abi)
        if binding.result_field:
            return ["call->result = 0; // the return register holds an output"]
        if binding.result_word is not None:
            return [f"iso_result_through(call, {_word(binding.result_word)}, {size});"]
        if not returns.store:
            return []
        delivered = to_native("call->result", returns, size)
        if delivered != "call->result":
            return [
                "if (call->phase == ISO_COLLECTING)",
                f"    call->result = {to_canonical('call->result', returns, size)};",
                "else",
                f"    call->native_result = {delivered};",
            ]
        is_cut = returns.signed and returns.shadow_size > binding.abi.word
        return ["iso_result_is_signed(call);"] if is_cut else []


def _word(index: int) -> str:
    return f"call->words[{index}]"


def _is_compared_input(argument: Argument) -> bool:
    return argument.is_input and not argument.ignored
