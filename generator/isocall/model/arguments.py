"""The roles that a call's arguments play."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from isocall.model.constants import ConstantSet
from isocall.model.guards import Guard
from isocall.model.literals import Term
from isocall.model.scalars import Kind, Scalar
from isocall.model.structs import Struct
from isocall.source.node import Node

MAX_ARGUMENTS = 16
RESULT = "result"
RAW_ELEMENTS = ("bytes", "text", "bits", "iovec", "strings")

Measure = Literal["length", "size", "span"]  # elements, or the bytes of a struct or of an array


@dataclass(frozen=True)
class Buffer:
    element: Struct | str  # or one of RAW_ELEMENTS
    measure: Measure
    extent: int | str  # a number, a constant, an argument's name, or RESULT
    filled: str = RESULT  # how many bytes of an iovec the kernel writes
    most: Term | None = None  # above this extent, the kernel reads nothing
    per: int = 1  # one element for each so many of the extent
    is_all_or_nothing: bool = False  # the kernel does not write a part of it
    less: int = 0  # by how much the argument overstates the extent
    provided: str = ""  # the kernel writes it only if RESULT, or this output, is not zero


class Block(NamedTuple):
    """A struct whose fields are arguments of the call. They follow it."""

    tag: Node
    node: Node
    members: int
    size: str  # the argument with the size that the caller gives it
    length: str  # the argument with the length of an array of them
    is_optional: bool


class Member(NamedTuple):
    block: str
    field: str
    is_inline: bool  # the field is the data itself, not a pointer to it


@dataclass(eq=False)
class Argument:
    name: str
    index: int
    kind: Kind
    node: Node
    scalar: Scalar | None = None  # None for a pointer that is followed
    buffer: Buffer | None = None
    block: Block | None = None
    member: Member | None = None
    bounds: str = ""  # what a capacity, a room or a measure is about: a buffer's name, or RESULT
    exact: bool = True  # False for a capacity that may differ
    after: str = "success"  # when the kernel writes it
    key: tuple[str, ...] = ()  # the arguments that a cookie is kept under
    when: Guard = ()
    ignored: str = ""

    @property
    def constants(self) -> ConstantSet | None:
        return self.scalar.constants if self.scalar else None

    @property
    def is_compared(self) -> bool:
        return self.exact and not self.ignored and self.kind != Kind.PACKING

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

    @property
    def input_kind(self) -> Kind | None:
        """That of the plain value which the kernel reads through this pointer."""
        struct = self.struct
        return struct.fields[0].kind if struct and self.is_input and not struct.native_tag else None

    @property
    def is_number_output(self) -> bool:
        """A pointer to one integer that the kernel writes, which may say how long an output is."""
        struct = self.struct
        if not (struct and self.buffer and self.is_output and self.buffer.extent == 1):
            return False
        scalar = struct.fields[0].type
        return not struct.native_tag and isinstance(scalar, Scalar) and scalar.is_integer
