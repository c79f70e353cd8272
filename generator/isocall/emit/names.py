"""How the model's names, numbers and prose are spelt in C."""

import re
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from isocall.model.abis import Abi
from isocall.model.arguments import Argument
from isocall.model.c_names import identifier as identifier
from isocall.model.constants import ALL_BITS, ConstantSet
from isocall.model.literals import Term
from isocall.model.operations import Operation
from isocall.model.structs import Struct

Body = TypeVar("Body", bound=Hashable)


def set_id(constants: ConstantSet) -> str:
    return f"ISO_SET_{identifier(constants.name).upper()}"


def type_id(struct: Struct) -> str:
    return f"ISO_TYPE_{identifier(struct.name).upper()}"


def shadow_tag(struct: Struct) -> str:
    return f"iso_shadow_{identifier(struct.name)}"


def operation_id(operation: Operation) -> str:
    return f"ISO_OP_{identifier(operation.name).upper()}"


def argument_id(argument: Argument) -> str:
    return f"ARG_{argument.name.upper()}"


def number(value: int) -> str:
    if value & ALL_BITS == ALL_BITS and value > 0:
        return "UINT64_MAX"
    if value < 0:
        return str(value) if value >= -(1 << 31) else f"UINT64_C({value & ALL_BITS:#x})"
    return str(value) if value < 256 else f"{value:#x}"


def literal(terms: Iterable[Term]) -> str:
    return " | ".join(number(term) if isinstance(term, int) else f"ISO_{term}" for term in terms)


def string(text: str) -> str:
    """A C string literal that holds any text as it is."""
    data = text.encode(errors="replace")
    return '"' + "".join(map(_escape, data)) + '"'


def _escape(byte: int) -> str:
    return chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"


def comment(text: str) -> str:
    """Text that cannot end its comment, start another or form a trigraph."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", " ".join(printable.split()))


class Pool(Generic[Body]):
    """Gives each distinct body one name, so that what ABIs share is emitted once."""

    def __init__(self) -> None:
        self.names: dict[Body, str] = {}
        self.users: dict[Body, list[str]] = {}
        self._taken: set[str] = set()

    def add(self, body: Body, name: str, abi: Abi) -> str:
        if body not in self.names:
            while name in self._taken:
                name += f"_{abi.name}"
            self._taken.add(name)
            self.names[body] = name
        users = self.users.setdefault(body, [])
        if abi.name not in users:
            users.append(abi.name)
        return self.names[body]
