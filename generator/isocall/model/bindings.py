"""A binding is one form of an operation on one ABI: where each argument lies."""

from dataclasses import dataclass
from typing import NamedTuple

from isocall.facts.database import Extent
from isocall.model.abis import Abi
from isocall.model.arguments import Argument
from isocall.model.literals import Term
from isocall.model.operations import Operation
from isocall.model.scalars import Scalar
from isocall.model.structs import Field, Layout
from isocall.source.node import Node

SELECTOR_BITS = 0xFFFFFFFF  # the kernel takes every selector as an int


class Select(NamedTuple):
    """Goes on if the word holds this constant; any value that no binding claims gets `unknown`."""

    word: int
    constant: str
    unknown: str
    value: int = 0  # on the binding's ABI
    mask: int = SELECTOR_BITS


class Fetch(NamedTuple):
    """Replaces the words by the block of them that this word points to."""

    word: int


class Slot(NamedTuple):
    """With neither words nor a field nor a value, the form has no use for the argument."""

    argument: Argument
    words: tuple[int, ...] = ()  # one, or the low and the high half
    native: Scalar | None = None  # the integer type that the word holds
    layout: Layout | None = None
    scale: int = 1
    implied: tuple[Term, ...] = ()  # ("",) is the empty path
    mask: int | None = None  # its bits of a word that it shares
    field: Extent | None = None  # in an unpacked struct
    block_size: int = 0  # of the struct that it points to, if that is unpacked
    is_milliseconds: bool = False  # the word holds a time itself, not a pointer to one
    fills: Field | None = None  # the word is an unsigned int for this field, not a pointer


@dataclass(eq=False)
class Binding:
    operation: Operation
    abi: Abi
    syscall: str
    route: tuple[Select | Fetch, ...]
    slots: tuple[Slot, ...]
    word_count: int
    more_words: tuple[int, int] | None  # a word that points to more, and how many those are
    result: Scalar  # the native type of the result
    result_word: int | None  # a pointer that receives the result
    result_field: tuple[Argument, Field] | None  # the output whose field is returned instead
    rounds: bool  # with the nanoseconds in the field after that
    node: Node

    def on(self, abi: Abi, route: tuple[Select | Fetch, ...]) -> "Binding":
        other = object.__new__(Binding)  # dataclasses.replace takes five times as long
        vars(other).update(vars(self), abi=abi, route=route)
        return other
