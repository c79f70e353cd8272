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
    FD_BOUND = auto()
    PID = auto()
    POSITION = auto()
    COOKIE = auto()
    WAIT_MASK = auto()
    SIGNAL_MASK = auto()
    NEVER = auto()
    ADDRESS = auto()
    HANDLER = auto()
    CAPACITY = auto()
    ROOM = auto()  # a capacity behind a pointer, which the kernel replaces by a length
    MEASURE = auto()  # the bytes that a struct or an array takes
    PACKING = auto()  # the address or the size of an unpacked struct
    PATH = auto()
    STRING = auto()
    INPUT = auto()
    OUTPUT = auto()
    INPUT_OUTPUT = auto()
    BYTES = auto()
    TEXT = auto()


@dataclass(frozen=True, eq=False)
class Scalar:
    name: str
    kind: Kind
    size: int
    signed: bool = False
    constants: ConstantSet | None = None
    # C expressions over {value}. Without `store`, one variant's value means nothing to another.
    load: str = "{value}"
    store: str | None = "{value}"
    collect: str = "{value}"  # what is sent in place of an output's field
    # The same for a native type of {bits} bits that is narrower than this one. Without a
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

    @property
    def always_fits(self) -> bool:
        return self.constants is not None or self.narrow != "{value}" or self.kind == Kind.COOKIE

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
        Scalar("position", Kind.POSITION, 8, signed=True, collect="iso_position(call, {value})"),
        Scalar("ticks", Kind.UNSIGNED, 8, narrow="iso_cut({value}, {bits} / 8)"),
        Scalar("leading-int", Kind.HEX, WORD, load="iso_leading_int(call, {value})"),
        Scalar("status", Kind.UNSIGNED, WORD),
        Scalar("never", Kind.NEVER, WORD),
        Scalar("mode", Kind.OCTAL, 2),
        Scalar("fd", Kind.FD, 4, signed=True),
        Scalar("new-fd", Kind.NEW_FD, 4, signed=True),
        Scalar("closed-fd", Kind.CLOSED_FD, 4, signed=True),
        Scalar("fd-bound", Kind.FD_BOUND, 4),
        Scalar("cookie", Kind.COOKIE, 8, store="iso_cookie(call, {value})"),
        Scalar("wait-mask", Kind.WAIT_MASK, 8),
        Scalar("signal-mask", Kind.SIGNAL_MASK, 8),
        Scalar("pid", Kind.PID, 4, signed=True),
        Scalar(
            "uid", Kind.UNSIGNED, 4, widen="iso_widen_id({value})", narrow="iso_narrow_id({value})"
        ),
        Scalar(
            "limit",
            Kind.UNSIGNED,
            8,
            widen="iso_widen_limit({value}, {bits})",
            narrow="iso_narrow_limit({value}, {bits})",
        ),
        Scalar("address", Kind.ADDRESS, WORD, load="{value} != 0", store=None),
        Scalar("handler", Kind.HANDLER, WORD, load="iso_handler_class({value})", store=None),
    )
}

DESCRIPTOR_KINDS = (Kind.FD, Kind.CLOSED_FD)
