"""The rows of the generated tables."""

from typing import NamedTuple

from isocall.emit.handlers import Handlers
from isocall.emit.names import number, set_id
from isocall.model.abis import Abi
from isocall.model.arguments import Argument
from isocall.model.constants import ConstantSet, Pattern, Values
from isocall.model.model import Model
from isocall.model.operations import Operation


class SyscallRow(NamedTuple):
    number: int
    name: str
    form: str | None


def constant_values(model: Model) -> dict[str, int]:
    values = dict(sorted(model.canonical.items()))
    for constants in model.sets.values():
        if constants.is_flags:
            values |= {name: constants.value(name, model.canonical) for name in constants.names}
    return values


def name_rows(constants: ConstantSet, canonical: Values) -> list[tuple[str, Pattern]]:
    """In the order that a report tries them: fields, then wide flags before their parts."""
    rows = []
    for name in constants.names:
        value, pattern = constants.value(name, canonical), constants.pattern(name, canonical)
        assert pattern
        is_plain_flag = constants.is_flags and name not in constants.field_masks
        if not is_plain_flag:
            rows.append((-64, name, pattern))
        elif value:
            rows.append((-value.bit_count(), name, Pattern(value, value)))
    return [(name, pattern) for _, name, pattern in sorted(rows, key=lambda row: row[0])]


def map_rows(model: Model, abi: Abi) -> dict[ConstantSet, list[tuple[str, str]]]:
    maps = {}
    for constants in model.sets.values():
        if rows := constants.translations(model.canonical, abi):
            maps[constants] = [
                (name, ", ".join(map(number, (*(native or (0, 0)), *canonical))))
                for name, canonical, native in rows
            ]
    return maps


def syscall_rows(abi: Abi, handlers: Handlers) -> list[SyscallRow]:
    names: dict[int, str] = {}
    for name, value in abi.facts.syscalls.items():
        names.setdefault(value, name)
    return [
        SyscallRow(value, name, handlers.entries.get((abi, value)))
        for value, name in sorted(names.items())
    ]


def data_facts(operation: Operation, argument: Argument) -> str:
    buffer = argument.buffer
    if not buffer or argument is not operation.data:
        return "NO_DATA"
    length = operation.arguments.get(str(buffer.extent))
    is_iovec = str(buffer.element == "iovec").lower()
    return f"true, {is_iovec}, {length.index if length else 'ISO_MAX_ARGUMENTS'}"


def set_or_zero(constants: ConstantSet | None) -> str:
    return set_id(constants) if constants else "0"
