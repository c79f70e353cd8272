"""The references between a call's arguments: lengths, capacities and keys."""

from isocall.diagnostics import suggest
from isocall.model.arguments import RESULT, Argument
from isocall.model.constants import Values, known_constant
from isocall.model.scalars import Kind
from isocall.source.node import Node


def is_constant(extent: int | str) -> bool:
    return isinstance(extent, str) and not extent.islower()


def link_arguments(arguments: dict[str, Argument], nodes: dict[str, Node], values: Values) -> None:
    """Checks each reference, and gives the arguments that measure others their kind."""
    for name, argument in arguments.items():
        node = nodes[name]
        if argument.buffer:
            _link_buffer(argument, node, arguments, values)
        elif argument.block:
            _link_block(argument, node, arguments)
        elif "capacity" in node:
            _link_capacity(argument, node["capacity"], arguments)
        for part in node.elements("key"):
            key = _find(part, arguments)
            if not (argument.member and key.scalar and key.scalar.size == 4 and not key.member):
                message = "a cookie is a field of an unpacked struct, with 32-bit arguments as key"
                raise part.error("bad-argument", message)
    for kind, what in (
        (Kind.CAPACITY, "one result, so only one capacity"),
        (Kind.COOKIE, "one cookie"),
    ):
        for second in [other for other in arguments.values() if other.kind == kind][1:]:
            raise second.node.error("bad-argument", f"a call has {what}")


def _find(reference: Node, arguments: dict[str, Argument]) -> Argument:
    if reference.text not in arguments:
        message = f"there is no argument '{reference.text}'{suggest(reference.text, arguments)}"
        raise reference.error("unknown-argument", message)
    return arguments[reference.text]


def _find_integer(reference: Node, arguments: dict[str, Argument]) -> Argument:
    target = _find(reference, arguments)
    is_plain = target.scalar and target.scalar.is_integer and target.kind != Kind.ROOM
    if not (is_plain and target.is_compared):
        message = f"'{target.name}' must be an integer that is compared, like size"
        raise reference.error("bad-argument", message)
    return target


def _is_reported(argument: Argument, arguments: dict[str, Argument]) -> bool:
    """Whether it is the kernel that says how long this output is."""
    extent = argument.buffer.extent if argument.buffer else ""
    return extent == RESULT or (extent in arguments and arguments[str(extent)].is_number_output)


def _link_buffer(
    argument: Argument, node: Node, arguments: dict[str, Argument], values: Values
) -> None:
    buffer, struct = argument.buffer, argument.struct
    assert buffer
    for key in ("filled", "provided"):
        if node.text_of(key, RESULT) != RESULT and not _find(node[key], arguments).is_number_output:
            raise node[key].error("bad-argument", f"'{node[key].text}' must be like {{out: u32}}")
    reference = node.get(buffer.measure)
    is_room = buffer.extent in arguments and arguments[str(buffer.extent)].kind == Kind.ROOM
    if struct and struct.chain and argument.is_output and not is_room:
        message = "a chain's size is an output too: mark it as {capacity: ..., inout: size}"
        raise argument.node.error("bad-argument", message)
    if reference is None or isinstance(buffer.extent, int):
        return
    if is_constant(buffer.extent):
        known_constant(reference, values)
    elif is_room:
        if arguments[reference.text].bounds != argument.name or buffer.element == "iovec":
            raise reference.error("bad-argument", f"'{reference.text}' is not this one's capacity")
    elif _is_reported(argument, arguments):
        if argument.kind != Kind.OUTPUT or buffer.element == "iovec":
            raise reference.error("bad-argument", "an output can measure only a plain output")
        if not any(other.bounds == argument.name for other in arguments.values()):
            message = f"nothing bounds this output; mark its size as {{capacity: {argument.name}}}"
            raise argument.node.error("unbounded-output", message)
    else:
        target = _find_integer(reference, arguments)
        # The bytes that a struct takes are each ABI's own, unless the caller chooses its shape.
        is_chosen = struct and (struct.is_extensible or (struct.variants and not struct.chain))
        if struct and buffer.measure != "length" and not is_chosen:
            target.kind, target.bounds = Kind.MEASURE, argument.name


def _link_block(argument: Argument, node: Node, arguments: dict[str, Argument]) -> None:
    for key in ("size", "length"):
        if key in node:
            target = _find_integer(node[key], arguments)
            if target.member:
                raise node[key].error("bad-argument", f"'{key}' must name an argument of the call")
            if key == "size":
                target.kind, target.bounds = Kind.PACKING, argument.name


def _link_capacity(argument: Argument, reference: Node, arguments: dict[str, Argument]) -> None:
    if reference.text == RESULT and argument.kind == Kind.CAPACITY:
        return
    target = _find(reference, arguments)
    if argument.kind == Kind.CAPACITY and not _is_reported(target, arguments):
        message = f"'{target.name}' must be an output with 'length: result'"
        raise reference.error("bad-argument", message)
    if argument.kind == Kind.ROOM and not (
        target.is_output and target.buffer and target.buffer.extent == argument.name
    ):
        message = f"'{target.name}' must be an output that '{argument.name}' measures"
        raise reference.error("bad-argument", message)
