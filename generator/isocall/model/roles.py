"""Resolves each argument's definition to its role."""

from isocall.model.arguments import (
    MAX_ARGUMENTS,
    RAW_ELEMENTS,
    RESULT,
    Argument,
    Block,
    Buffer,
    Measure,
    Member,
)
from isocall.model.guards import resolve_plain_guard
from isocall.model.literals import resolve_term
from isocall.model.natives import find_natives
from isocall.model.references import link_arguments
from isocall.model.scalars import BUILT_IN, Kind
from isocall.model.structs import Struct
from isocall.model.types import Types
from isocall.source.node import Node

_DIRECTIONS = {"in": Kind.INPUT, "out": Kind.OUTPUT, "inout": Kind.INPUT_OUTPUT}
_TEXTS = {"path": Kind.PATH, "string": Kind.STRING}
_MEASURES: tuple[Measure, ...] = ("length", "size", "span")
_BUFFER_KEYS = {*_MEASURES, "most", "per", "less"}
# The first of these that an argument has is its role, and the rest may go with that.
_KEYS = {
    "unpack": {"fields", "unused", "size", "length", "optional"},
    "capacity": {"type", "inout", "compared", "after"},
    "in": _BUFFER_KEYS,
    "out": _BUFFER_KEYS | {"after", "filled", "all-or-nothing", "provided"},
    "inout": _BUFFER_KEYS | {"after"},
    "type": {"key"},
}


def resolve_arguments(entries: list[tuple[Node, Node]], types: Types) -> dict[str, Argument]:
    arguments: dict[str, Argument] = {}
    nodes: dict[str, Node] = {}

    def add(name: Node, node: Node, block: str = "") -> None:
        if name.text == RESULT or name.text in arguments:
            raise name.error("duplicate-name", f"the name '{name.text}' is taken; choose another")
        if len(arguments) == MAX_ARGUMENTS:
            raise name.error("limit", f"a call has at most {MAX_ARGUMENTS} arguments")
        argument = _argument(name, len(arguments), node, types, is_member=bool(block))
        argument.when = resolve_plain_guard(node.get("when"), arguments, types.canonical)
        argument.ignored = node.text_of("ignored")
        argument.after = node.text_of("after", argument.after)
        if block:
            argument.member = Member(
                block, node.text_of("field", name.text), node.is_true("inline")
            )
            if argument.member.is_inline and argument.scalar and argument.kind != Kind.ROOM:
                raise node.key("inline").error("bad-argument", "a plain value is always inline")
        arguments[name.text], nodes[name.text] = argument, node

    for name, node in entries:
        add(name, node)
        for member, definition in node.entries("fields"):
            add(member, definition, name.text)
    link_arguments(arguments, nodes, types.canonical)
    return arguments


def _argument(name: Node, index: int, node: Node, types: Types, *, is_member: bool) -> Argument:
    role = _role(node, is_member=is_member) if node.is_mapping else "type"
    if role == "unpack":
        block = _block(node, types)
        kind = Kind.ADDRESS if block.is_optional else Kind.PACKING
        return Argument(name.text, index, kind, name, block=block)
    if role == "capacity":
        if "after" in node and "inout" not in node:
            raise node.key("after").error("bad-argument", "'after' goes only with what is written")
        integer = node.get("inout") or node.get("type")
        scalar = types.integer(integer) if integer else BUILT_IN["size"]
        kind = Kind.ROOM if "inout" in node else Kind.CAPACITY
        bounds, exact = node["capacity"].text, node.is_true("compared")
        return Argument(name.text, index, kind, name, scalar, bounds=bounds, exact=exact)
    if role in _DIRECTIONS:
        return Argument(
            name.text, index, _DIRECTIONS[role], name, buffer=_buffer(node, role, types)
        )
    type_name = node.get("type") or node
    if type_name.text in _TEXTS:
        return Argument(name.text, index, _TEXTS[type_name.text], name)
    scalar = types.scalar(type_name)
    if (scalar.kind == Kind.COOKIE) != ("key" in node):
        raise type_name.error("bad-argument", "a cookie, and only a cookie, has a 'key'")
    key = tuple(part.text for part in node.elements("key"))
    return Argument(name.text, index, scalar.kind, name, scalar, key=key)


def _role(node: Node, *, is_member: bool) -> str:
    role = next((key for key in _KEYS if key in node), None)
    if role is None:
        message = "say what it is with type, in, out, inout, capacity or unpack"
        raise node.error("bad-argument", message)
    if role == "unpack" and is_member:
        raise node.key(role).error("bad-argument", "a field cannot be unpacked in turn")
    for key, _ in node.pairs():
        if key.text in ("field", "inline") and not is_member:
            raise key.error("bad-argument", f"'{key.text}' is for the fields of an unpacked struct")
        if key.text not in _KEYS[role] | {role, "when", "ignored", "field", "inline"}:
            raise key.error("bad-argument", f"'{key.text}' does not go with '{role}'")
    return role


def _block(node: Node, types: Types) -> Block:
    find_natives(node["unpack"], types.abis)
    if "size" in node and "length" in node:
        raise node.key("length").error("bad-argument", "'length' does not go with 'size'")
    size, count = node.text_of("size"), node.text_of("length")
    members = len(node.entries("fields"))
    return Block(node["unpack"], node, members, size, count, node.is_true("optional"))


def _buffer(node: Node, role: str, types: Types) -> Buffer:
    name = node[role]
    element = name.text if name.text in RAW_ELEMENTS else types.pointee(name)
    given = [measure for measure in _MEASURES if measure in node]
    if len(given) > 1:
        raise node.key(given[1]).error(
            "bad-argument", f"'{given[1]}' does not go with '{given[0]}'"
        )
    measure = given[0] if given else "length"
    extent = node[measure].value if given else 1
    assert isinstance(extent, int | str)
    most = resolve_term(node["most"], None, types.canonical) if "most" in node else None
    per, less = int(node.text_of("per", "1")), int(node.text_of("less", "0"))
    filled, is_whole = node.text_of("filled", RESULT), node.is_true("all-or-nothing")
    buffer = Buffer(
        element, measure, extent, filled, most, per, is_whole, less, node.text_of("provided")
    )
    if problem := _problem(buffer, role, is_measured=bool(given)):
        raise name.error("bad-argument", problem)
    if "provided" in node and (given or not isinstance(element, Struct)):
        raise node.key("provided").error("bad-argument", "'provided' goes with one struct or value")
    if "filled" in node and element != "iovec":
        raise node.key("filled").error("bad-argument", "only an iovec is 'filled'; use 'length'")
    return buffer


def _problem(buffer: Buffer, role: str, *, is_measured: bool) -> str:
    element, measure = buffer.element, buffer.measure
    if buffer.extent == RESULT and (role != "out" or element == "iovec" or measure == "span"):
        return "'result' can measure only a plain output"
    if buffer.is_all_or_nothing and buffer.extent != RESULT:
        return "'all-or-nothing' goes only with 'length: result'"
    if isinstance(element, str):
        if element in ("text", "strings") and role != "in":
            return f"'{element}' can only be read; an output is 'bytes'"
        if element == "strings":
            return "'strings' ends at a null pointer, and takes no length" if is_measured else ""
        fits = measure == "length" or (element, measure) == ("bits", "size")
        return "" if is_measured and fits else f"'{element}' needs a 'length'"
    if (element.variants or element.chain or element.is_extensible) and (
        measure != "size" or buffer.extent == RESULT
    ):
        return f"'{element.name}' has no fixed size: name the argument with its 'size'"
    if element.chain and role == "inout":
        return "a chain is either 'in' or 'out'"
    if element.record and (measure, buffer.extent) != ("length", RESULT):
        return "records must be an output with 'length: result'"
    return ""
