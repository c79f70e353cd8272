"""The built-in types of single values. Each record holds all that is particular to its type."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from isocall.model.abis import Abi
from isocall.model.constants import ConstantSet

WORD = 0  # as a size: the ABI's word


class Kind(Enum):
    """How the engine treats a value and how a report shows it; `enum iso_kind` in C."""

    SIGNED = auto()
    UNSIGNED = auto()
    HEX = auto()
    OCTAL = auto()
    SET = auto()
    FD = auto()
    NEW_FD = auto()
    CLOSED_FD = auto()
    PID = auto()
    ADDRESS = auto()
    HANDLER = auto()
    CAPACITY = auto()
    PATH = auto()
    STRING = auto()
    INPUT = auto()
    OUTPUT = auto()
    INPUT_OUTPUT = auto()
    BYTES = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Scalar:
    name: str
    kind: Kind
    size: int
    signed: bool = False
    constants: ConstantSet | None = None
    # C expressions over {value}. Without `store`, one variant's value means nothing to another.
    load: str = "{value}"
    store: str | None = "{value}"
    # The same for a native type of {size} bytes that is narrower than this one. Without a
    # mapping, a value that does not fit is an error.
    widen: str = "{value}"
    narrow: str = "{value}"

    def size_on(self, abi: Abi) -> int:
        return self.size or abi.word

    @property
    def shadow_size(self) -> int:
        # A set keeps unknown bits above its own.
        return 8 if self.constants else self.size or 8

    @property
    def is_integer(self) -> bool:
        return self.kind in (Kind.SIGNED, Kind.UNSIGNED, Kind.HEX)

    def with_constants(self, constants: ConstantSet) -> "Scalar":
        return replace(self, name=constants.name, kind=Kind.SET, constants=constants)


_SIZES = (1, 2, 4, 8)
BUILT_IN = {
    scalar.name: scalar
    for scalar in (
        *(Scalar(f"i{size * 8}", Kind.SIGNED, size, signed=True) for size in _SIZES),
        *(Scalar(f"u{size * 8}", Kind.UNSIGNED, size) for size in _SIZES),
        *(Scalar(f"x{size * 8}", Kind.HEX, size) for size in _SIZES),
        Scalar("long", Kind.SIGNED, WORD, signed=True),
        Scalar("ulong", Kind.UNSIGNED, WORD),
        Scalar("size", Kind.UNSIGNED, WORD),
        Scalar("offset", Kind.SIGNED, 8, signed=True),
        Scalar("status", Kind.UNSIGNED, WORD),
        Scalar("mode", Kind.OCTAL, 2),
        Scalar("fd", Kind.FD, 4, signed=True),
        Scalar("new-fd", Kind.NEW_FD, 4, signed=True),
        Scalar("closed-fd", Kind.CLOSED_FD, 4, signed=True),
        Scalar("pid", Kind.PID, 4, signed=True),
        Scalar(
            "uid", Kind.UNSIGNED, 4, widen="iso_widen_id({value})", narrow="iso_narrow_id({value})"
        ),
        Scalar(
            "limit",
            Kind.UNSIGNED,
            8,
            widen="iso_widen_limit({value}, {size})",
            narrow="iso_narrow_limit({value}, {size})",
        ),
        Scalar("address", Kind.ADDRESS, WORD, load="{value} != 0", store=None),
        Scalar("handler", Kind.HANDLER, WORD, load="iso_handler_class({value})", store=None),
    )
}

DESCRIPTOR_KINDS = (Kind.FD, Kind.CLOSED_FD)
