"""Numbers and names as specs write them, checked against the type that they belong to."""

from isocall.diagnostics import suggest
from isocall.model.constants import ALL_BITS, ConstantSet, Values, known_constant
from isocall.model.scalars import Scalar
from isocall.source.node import Node

Term = str | int


def resolve_term(node: Node, constants: ConstantSet | None, canonical: Values) -> Term:
    if isinstance(node.value, int):
        if not -(1 << 63) <= node.value <= ALL_BITS:
            raise node.error("bad-value", f"{node.value} does not fit in 64 bits")
        if constants and node.value != 0:
            message = f"use a name from '{constants.name}': a number differs between ABIs"
            raise node.error("bad-value", message)
        return node.value
    if constants and node.text not in constants.names:
        hint = suggest(node.text, constants.names)
        raise node.error("unknown-constant", f"'{node.text}' is not in '{constants.name}'{hint}")
    return known_constant(node, canonical)


def check_range(node: Node, scalar: Scalar) -> None:
    bits = scalar.shadow_size * 8
    lowest = -(1 << bits - 1) if scalar.signed or bits == 64 else 0
    highest = (1 << bits - scalar.signed) - 1
    for term in node.as_list():
        if isinstance(term.value, int) and not lowest <= term.value <= highest:
            raise term.error("bad-value", f"'{scalar.name}' cannot hold {term.value}")


def resolve_literal(
    node: Node, constants: ConstantSet | None, canonical: Values
) -> tuple[Term, ...]:
    """Terms that are or-ed together."""
    return tuple(resolve_term(term, constants, canonical) for term in node.as_list())


def term_value(term: Term, constants: ConstantSet | None, values: Values) -> int:
    if isinstance(term, int):
        return term & ALL_BITS
    return constants.value(term, values) if constants else values[term] & ALL_BITS


def literal_value(terms: tuple[Term, ...], constants: ConstantSet | None, values: Values) -> int:
    value = 0
    for term in terms:
        value |= term_value(term, constants, values)
    return value
