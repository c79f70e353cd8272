"""C expressions that convert one value, for the handlers and the layouts alike."""

from isocall.emit.names import literal, set_id
from isocall.model.scalars import Scalar


def cut(value: str, scalar: Scalar) -> str:
    """The kernel casts a word to the declared type; what the cast drops is noise."""
    if not scalar.size:
        return f"iso_long(call, {value})" if scalar.signed else value
    if scalar.size == 8:
        return value
    return f"({'' if scalar.signed else 'u'}int{scalar.size * 8}_t){value}"


def to_canonical(value: str, scalar: Scalar, native_size: int) -> str:
    if scalar.constants:
        return f"iso_to_canonical(call, {set_id(scalar.constants)}, {value})"
    if native_size < scalar.size:
        value = scalar.widen.format(value=value, size=native_size)
    return scalar.load.format(value=value)


def to_native(value: str, scalar: Scalar, native_size: int) -> str:
    if scalar.constants:
        return f"iso_to_native(call, {set_id(scalar.constants)}, {value})"
    assert scalar.store
    value = scalar.store.format(value=value)
    if native_size < scalar.size:
        value = scalar.narrow.format(value=value, size=native_size)
    return value


def ignored_flags(scalar: Scalar) -> str:
    return literal(scalar.constants.ignored) if scalar.constants else ""
