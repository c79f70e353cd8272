"""Everything in a call that variants may disagree on, and why."""

from collections.abc import Iterator

from isocall.audit.report import Uncompared
from isocall.model.arguments import Argument
from isocall.model.definitions import Definitions
from isocall.model.operations import Operation, Rule, Run, Tier
from isocall.model.scalars import Kind, Scalar
from isocall.model.structs import ByteArray, Struct
from isocall.model.wording import condition, source
from isocall.source.node import Node

# The reasons that follow from the language. A spec or a policy gives each of the others.
REASONS = {
    "pointer": "Addresses differ. Whether it is null is compared, and so is any input behind it.",
    "address": "A place in the variant's own memory. Only whether it is null is compared.",
    "handler": "A function of the variant. Only default, ignore or some function is compared.",
    "capacity": "Variants may give an output different room. Only whether it is zero is compared.",
    "cookie": "The kernel only keeps it and hands it back. Each variant gets its own.",
    "size": "A struct's size differs by ABI. What the size covers is compared instead.",
    "pieces": "The buffers count as one run of bytes, wherever each of them ends.",
    "tail": "The bytes after the terminator of a text mean nothing.",
    "union": "Only the int at the start of the union is compared.",
    "own": "Each variant runs the call and keeps what its own kernel gives it.",
}
_BY_KIND = {
    Kind.ADDRESS: "address",
    Kind.HANDLER: "handler",
    Kind.COOKIE: "cookie",
    Kind.TEXT: "tail",
}


def in_rule(operation: Operation, rule: Rule, where: str) -> Iterator[Uncompared]:
    names = list(operation.arguments)
    private = [
        names[clause.argument]
        for clause in rule.guard
        if clause.operator == "is" and "private" in clause.terms
    ]
    if rule.tier == Tier.NONE and private:
        yield Uncompared(f"the call, on a private {private[0]}", "private", rule.why, where)
    elif rule.tier == Tier.NONE:
        yield Uncompared("the arguments", "tier-none", rule.why, where)
    if rule.tier != Tier.NONE:
        for each in rule.benign:
            yield Uncompared(each.subject, "benign", each.why, source(each.node))
    outputs = [argument for argument in operation.arguments.values() if argument.is_output]
    if rule.run == Run.ALL and outputs:
        yield _together("the output in", outputs, "own")


def in_arguments(operation: Operation, definitions: Definitions) -> list[Uncompared]:
    found = [
        item
        for argument in operation.arguments.values()
        for item in _in_argument(argument, operation, definitions)
    ]
    if pointers := [argument for argument in operation.arguments.values() if _is_pointer(argument)]:
        found.append(_together("the address of", pointers, "pointer"))
    for form in definitions.forms(operation):
        found += _unused("", form)
    return list(dict.fromkeys(found))


def _is_pointer(argument: Argument) -> bool:
    is_inline = argument.member and argument.member.is_inline
    return not (argument.scalar or argument.ignored or is_inline)


def _in_argument(
    argument: Argument, operation: Operation, definitions: Definitions
) -> Iterator[Uncompared]:
    name, node = argument.name, argument.node
    if argument.ignored:
        yield Uncompared(name, "ignored", argument.ignored, source(node))
        return
    if argument.when:
        yield _conditional(name, condition(argument.when, operation.arguments), node)
    if not argument.exact:
        yield _built_in(name, "capacity", node)
    elif argument.block:
        yield from _unused(f"{name}.", argument.block.node)
    elif argument.kind in (Kind.MEASURE, Kind.PACKING):
        yield _built_in(name, "size", node)
    elif argument.scalar:
        yield from _in_value(name, argument.scalar, node, definitions)
    if argument.buffer and argument.buffer.element == "iovec":
        yield _built_in(f"the lengths in {name}", "pieces", node)
    if struct := argument.struct:
        for shape in (struct, *(variant.struct for variant in struct.variants if variant.struct)):
            if argument.is_input:
                yield from _in_fields(argument, shape, definitions)
            if shape.node:
                yield from _unused(f"{name}.", shape.node)


def _in_fields(
    argument: Argument, struct: Struct, definitions: Definitions
) -> Iterator[Uncompared]:
    for field in struct.fields:
        name, node = argument.name, argument.node
        if struct.node:
            declared = field.name.partition("[")[0]  # an array's elements share one definition
            name, node = f"{name}.{declared}", struct.node["fields"].key(declared)
        if field.ignored:
            yield Uncompared(name, "ignored", field.ignored, source(node))
            continue
        if field.when:
            yield _conditional(name, condition(field.when, (f.name for f in struct.fields)), node)
        yield from _in_value(name, field.type, node, definitions)


def _in_value(
    name: str, value: Scalar | ByteArray, node: Node, definitions: Definitions
) -> Iterator[Uncompared]:
    if value.kind in _BY_KIND:
        yield _built_in(name, _BY_KIND[value.kind], node)
    elif value.name == "leading-int":
        yield _built_in(name, "union", node)
    elif value.constants:
        for flag, why in definitions.sets[value.constants.name].entries("ignored"):
            yield Uncompared(f"{flag.text} in {name}", "ignored", why.text, source(flag))


def _unused(prefix: str, node: Node) -> Iterator[Uncompared]:
    for name, why in node.entries("unused"):
        yield Uncompared(prefix + name.text, "unused", why.text, source(name))


def _conditional(name: str, when: str, node: Node) -> Uncompared:
    return Uncompared(name, "when", f"The kernel uses it only when {when}.", source(node))


def _together(what: str, arguments: list[Argument], kind: str) -> Uncompared:
    names = ", ".join(argument.name for argument in arguments)
    return _built_in(f"{what} {names}", kind, arguments[0].node)


def _built_in(name: str, kind: str, node: Node) -> Uncompared:
    return Uncompared(name, kind, REASONS[kind], source(node))
