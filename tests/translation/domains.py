"""The values that a place in a call can take, apart from how any ABI spells them.

A domain turns noise into a value with `draw`, and lists a value's neighbours with `others`.
A value is an unsigned 64-bit number, bytes, or for a set a tuple of names and numbers.
"""

from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from random import Random

from isocall.model.abis import Abi
from isocall.model.literals import term_value
from isocall.model.scalars import Scalar

ONES = 2**64 - 1
OVERFLOW_ID = 65534


def ones(bits):
    return (1 << bits) - 1


def signed(value, bits=64):
    return (value & ones(bits - 1)) - (value & 1 << bits - 1)


def number(value, constants, values):
    """`values` are the canonical constants, or one ABI's."""
    if isinstance(value, int):
        return value
    return reduce(or_, (term_value(term, constants, values) for term in value), 0)


@cache
def native_number(value, constants, abi):
    """None if the ABI lacks one of the names."""
    values = abi.facts.constants
    if any(isinstance(term, str) and term not in values for term in value):
        return None
    return number(value, constants, values)


class Choice:
    """Of the call's shape, such as a length or whether a pointer is null."""

    def __init__(self, *options):
        self._options = list(dict.fromkeys(options))

    def draw(self, _noise):
        return self._options[0]

    def others(self, value):
        return [option for option in self._options if option != value]


@dataclass(frozen=True)
class Data:
    """Bytes without a zero, so that they serve as text too."""

    length: int
    extras: tuple[bytes, ...] = ()

    def draw(self, noise):
        return Random(noise).randbytes(self.length).replace(b"\0", b"\1")

    def others(self, value):
        places = range(len(value)) if len(value) <= 16 else (0, len(value) // 2, len(value) - 1)
        changed = [value[:i] + bytes([value[i] % 255 + 1]) + value[i + 1 :] for i in places]
        return [*changed, *self.extras]


@dataclass(frozen=True, eq=False)
class Integer:
    scalar: Scalar
    bits: int  # that the kernel looks at
    is_signed: bool
    scale: int = 1
    mask: int = ONES
    hints: tuple[int, ...] = ()  # what conditions test it against

    def meaning(self, raw):
        most = ones(self.bits)
        raw &= most & self.mask
        if raw == most and self.scalar.name in ("uid", "limit"):
            return ones(8 * self.scalar.size)
        return (signed(raw, self.bits) if self.is_signed else raw) * self.scale & ONES

    def raw(self, value):
        value = signed(value) if self.is_signed else value
        return abs(value) // self.scale * (-1 if value < 0 else 1)

    def narrowed(self, value):
        """By the rules for values that do not fit."""
        raw, most = self.raw(value), ones(self.bits)
        if raw <= most:
            return raw
        return {"uid": OVERFLOW_ID, "limit": most, "ticks": raw & most}.get(self.scalar.name, raw)

    @property
    def _usable(self):
        return min(self.bits, 64 - (self.scale - 1).bit_length())

    def draw(self, noise):
        return self.meaning(noise & ones(self._usable))

    def others(self, value):
        top = (ones(self._usable) & self.mask).bit_length() - 1
        flipped = [
            self.meaning(self.raw(value) ^ bit) for bit in (self.mask & -self.mask, 1 << top)
        ]
        return {*flipped, *self.edges(), *self.hints} - {value}

    def edges(self):
        return [self.meaning(ONES)] if self.scalar.name in ("uid", "limit") else []


@dataclass(frozen=True)
class Names:
    integer: Integer
    abi: Abi
    abis: tuple[Abi, ...]
    hints: tuple[str, ...]
    with_ignored: bool

    @property
    def _set(self):
        return self.integer.scalar.constants

    def _holds(self, term):
        value = term_value(term, self._set, self.abi.facts.constants)
        return self.integer.meaning(value) == value

    def _spellings(self, name):
        return {abi.facts.constants.get(name) for abi in self.abis}

    @cached_property
    def _names(self):
        names = [name for name in self._set.names if name in self.abi.facts.constants]
        names = [name for name in names if self.with_ignored or name not in self._set.ignored]
        return [name for name in names if self._holds(name)]

    @cached_property
    def _common_names(self):
        return [name for name in self._names if None not in self._spellings(name)]

    def draw(self, noise):
        random, fields, names = Random(noise), self._set.field_masks, self._common_names.copy()
        random.shuffle(names)
        if not self._set.is_flags:
            return tuple(names[:1])
        one_of_each_field = {fields[name]: name for name in names if name in fields}
        plain = [name for name in names if name not in fields]
        return (*one_of_each_field.values(), *plain[::2])

    def edges(self):
        """Each name that the ABIs spell differently."""
        spelled = ((name, self._spellings(name)) for name in self._names)
        return [
            (name,)
            for name, spellings in spelled
            if len(spellings) > 1 and not (self.with_ignored and None in spellings)
        ]

    def _nameless(self):
        names = (*self._set.names, *self._set.field_masks.values())
        known = {
            self._set.value(name, abi.facts.constants)
            for abi in self.abis
            for name in names
            if name in abi.facts.constants
        }
        taken = reduce(or_, known) if self._set.is_flags else 0
        free = (1 << bit for bit in reversed(range(self.integer.bits)))
        return [bit for bit in free if bit not in known and not bit & taken and self._holds(bit)]

    def others(self, value):
        values = self.abi.facts.constants
        kept = value if self._set.is_flags else ()
        candidates = [(), *self.edges(), *((hint,) for hint in self.hints if hint in values)]
        candidates += [(*kept, bit) for bit in self._nameless()[:1]]
        candidates += [(name,) for name in self._names[:2]]
        own = number(value, self._set, values)
        return [other for other in candidates if number(other, self._set, values) != own]
