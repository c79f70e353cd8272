"""The roles that a call's arguments play."""

from dataclasses import dataclass, replace
from typing import Literal

from isocall.diagnostics import suggest
from isocall.model.constants import ConstantSet
from isocall.model.guards import Guard, resolve_guard
from isocall.model.scalars import BUILT_IN, Kind, Scalar
from isocall.model.structs import Struct
from isocall.model.types import Types
from isocall.source.node import Node

MAX_ARGUMENTS = 8
RESULT = "result"

_DIRECTIONS = {"in": Kind.INPUT, "out": Kind.OUTPUT, "inout": Kind.INPUT_OUTPUT}
_TEXTS = {"path": Kind.PATH, "string": Kind.STRING}
_RAW_ELEMENTS: dict[str, Literal["bytes", "iovec"]] = {"bytes": "bytes", "iovec": "iovec"}
_KEYS = {
    "type": {"type"},
    "capacity": {"capacity", "type", "compared"},
    "in": {"in", "length", "size"},
    "out": {"out", "length", "after"},
    "inout": {"inout", "length"},
}


@dataclass(frozen=True)
class Buffer:
    element: Struct | Literal["bytes", "iovec"]
    length: int | str  # a count of elements: a number, an argument's name, or RESULT
    size: str  # the argument with the byte size of a single struct
    after_interruption: bool


@dataclass(frozen=True)
class Argument:
    name: str
    index: int
    kind: Kind
    node: Node
    scalar: Scalar | None = None  # None for a pointer that is followed
    buffer: Buffer | None = None
    bounds: str = ""  # what a capacity bounds: an output's name, or RESULT
    exact: bool = True  # False for a capacity that may differ
    when: Guard = ()
    ignored: str = ""

    @property
    def constants(self) -> ConstantSet | None:
        return self.scalar.constants if self.scalar else None

    @property
    def is_compared(self) -> bool:
        return self.exact and not self.ignored

    @property
    def is_input(self) -> bool:
        return self.kind in (Kind.PATH, Kind.STRING, Kind.INPUT, Kind.INPUT_OUTPUT)

    @property
    def is_output(self) -> bool:
        return self.kind in (Kind.OUTPUT, Kind.INPUT_OUTPUT)

    @property
    def struct(self) -> Struct | None:
        element = self.buffer.element if self.buffer else None
        return element if isinstance(element, Struct) else None


def resolve_arguments(entries: list[tuple[Node, Node]], types: Types) -> dict[str, Argument]:
    arguments: dict[str, Argument] = {}
    for index, (name, node) in enumerate(entries):
        if name.text == RESULT or name.text in arguments:
            raise name.error("duplicate-name", f"the name '{name.text}' is taken; choose another")
        if index == MAX_ARGUMENTS:
            raise name.error("limit", f"a call has at most {MAX_ARGUMENTS} arguments")
        when = resolve_guard(node.get("when"), arguments, types.canonical)
        if any(clause.needs_engine for clause in when):
            raise node["when"].error("bad-guard", "an argument can depend only on plain values")
        argument = _argument(name, index, node, types)
        arguments[name.text] = replace(argument, when=when, ignored=node.text_of("ignored"))
    for name, node in entries:
        _check_references(arguments[name.text], node, arguments)
    return arguments


def _argument(name: Node, index: int, node: Node, types: Types) -> Argument:
    role = _role(node) if node.is_mapping else "type"
    if role == "capacity":
        scalar = types.integer(node["type"]) if "type" in node else BUILT_IN["size"]
        bounds, exact = node["capacity"].text, node.is_true("compared")
        return Argument(name.text, index, Kind.CAPACITY, name, scalar, bounds=bounds, exact=exact)
    if role in _DIRECTIONS:
        buffer = _buffer(node, role, types)
        return Argument(name.text, index, _DIRECTIONS[role], name, buffer=buffer)
    type_name = node.get("type") or node
    if type_name.text in _TEXTS:
        return Argument(name.text, index, _TEXTS[type_name.text], name)
    scalar = types.scalar(type_name)
    return Argument(name.text, index, scalar.kind, name, scalar)


def _role(node: Node) -> str:
    role = next((key for key in ("in", "out", "inout", "capacity", "type") if key in node), None)
    if role is None:
        raise node.error("bad-argument", "say what it is with type, in, out, inout or capacity")
    for key, _ in node.pairs():
        if key.text not in _KEYS[role] | {"when", "ignored"}:
            raise key.error("bad-argument", f"'{key.text}' does not go with '{role}'")
    return role


def _buffer(node: Node, role: str, types: Types) -> Buffer:
    name = node[role]
    element = _RAW_ELEMENTS.get(name.text) or types.pointee(name)
    length = node["length"].value if "length" in node else 1
    assert isinstance(length, int | str)
    if not isinstance(element, Struct) and "length" not in node:
        raise name.error("bad-argument", f"'{element}' needs a 'length'")
    if length == RESULT and (role != "out" or element == "iovec"):
        raise node["length"].error("bad-argument", "'result' can measure only a plain output")
    if "size" in node and (not isinstance(element, Struct) or "length" in node):
        raise node.key("size").error("bad-argument", "'size' measures one struct; use 'length'")
    if isinstance(element, Struct) and element.variants and "size" not in node:
        raise name.error("bad-argument", f"'{name.text}' has variants: give it 'in' and 'size'")
    if isinstance(element, Struct) and element.record and length != RESULT:
        raise name.error("bad-argument", "records must be an output with 'length: result'")
    return Buffer(element, length, node.text_of("size"), node.text_of("after") == "interruption")


def _check_references(argument: Argument, node: Node, arguments: dict[str, Argument]) -> None:
    for key in ("length", "size", "capacity"):
        reference = node.get(key)
        if reference is None or isinstance(reference.value, int) or reference.text == RESULT:
            continue
        target = arguments.get(reference.text)
        if target is None:
            message = f"there is no argument '{reference.text}'{suggest(reference.text, arguments)}"
            raise reference.error("unknown-argument", message)
        if key == "capacity" and not (target.buffer and target.buffer.length == RESULT):
            message = f"'{target.name}' must be an output with 'length: result'"
            raise reference.error("bad-argument", message)
        if key != "capacity" and not (
            target.scalar and target.scalar.is_integer and target.is_compared
        ):
            message = f"'{target.name}' must be an integer that is compared, like size"
            raise reference.error("bad-argument", message)
    if node.text_of("size") == RESULT:
        raise node["size"].error("bad-argument", "an input cannot depend on the result")
    capacities = [other for other in arguments.values() if other.bounds]
    if argument in capacities[1:]:
        raise argument.node.error("bad-argument", "a call has one result, so only one capacity")
    is_bounded = any(capacity.bounds == argument.name for capacity in capacities)
    if argument.buffer and argument.buffer.length == RESULT and not is_bounded:
        message = f"nothing bounds this output; mark its size as {{capacity: {argument.name}}}"
        raise argument.node.error("unbounded-output", message)
