"""C expressions that convert one value, for the handlers and the layouts alike."""

from collections.abc import Callable

from isocall.emit.names import literal, number, set_id
from isocall.model.abis import Abi
from isocall.model.constants import ALL_BITS, Values
from isocall.model.guards import Guard
from isocall.model.scalars import Scalar


def cut(value: str, scalar: Scalar) -> str:
    """The kernel casts a word to the declared type; what the cast drops is noise."""
    if not scalar.size:
        return f"iso_long(call, {value})" if scalar.signed else value
    if scalar.size == 8:
        return value
    return f"({'' if scalar.signed else 'u'}int{scalar.size * 8}_t){value}"


def from_field(value: str, scalar: Scalar, size: int, abi: Abi, bits: int = 0) -> str:
    """`value` is a native field of `size` bytes, already extended to 64 bits."""
    if size > scalar.size_on(abi) and scalar.store:
        value = cut(value, scalar) if scalar.size or scalar.signed else f"(uint32_t){value}"
    return to_canonical(value, scalar, bits or size * 8)


def to_canonical(value: str, scalar: Scalar, native_bits: int) -> str:
    if scalar.constants:
        return f"iso_to_canonical(call, {set_id(scalar.constants)}, {value})"
    if native_bits < scalar.size * 8:
        value = scalar.widen.format(value=value, bits=native_bits)
    return scalar.load.format(value=value)


def to_native(value: str, scalar: Scalar, native_bits: int) -> str:
    if scalar.constants:
        return f"iso_to_native(call, {set_id(scalar.constants)}, {value})"
    assert scalar.store
    value = scalar.store.format(value=value)
    if native_bits < scalar.size * 8:
        value = scalar.narrow.format(value=value, bits=native_bits)
    return value


def ignored_flags(scalar: Scalar) -> str:
    return literal(scalar.constants.ignored) if scalar.constants else ""


def condition(guard: Guard, subject: Callable[[int], str], canonical: Values) -> str:
    """`subject` spells the canonical value of the argument or field with an index."""
    clauses = []
    for clause in guard:
        value, test = subject(clause.argument), clause.test(canonical)
        present = " || ".join(
            f"{value if mask == ALL_BITS else f'({value} & {number(mask)})'} == {number(bits)}"
            for mask, bits in test.patterns
        )
        meaning = f"/* {clause.operator}: {', '.join(map(str, clause.terms))} */"
        is_bare = len(guard) == 1 and not test.negate
        clauses.append(f"{'!' * test.negate}{present if is_bare else f'({present})'} {meaning}")
    return " && ".join(clauses)


def block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{", *(f"    {line}" for line in lines), "}"] if lines else []


def word(index: int) -> str:
    return f"call->words[{index}]"
