"""An abstract call, and the state of its encoding for one form.

An abstract call maps places, such as ("lock", 0, "l_start"), to values. The first form to need a
place draws its value from what that form can hold. Any other form must then spell the same value,
or it cannot express the call. Whatever must not be compared is junk, new in each encoding.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

from isocall.model.literals import term_value
from isocall.model.scalars import Kind

from .domains import ONES, Choice, Integer, Names, native_number, number, ones

_REGION = 1 << 20


class InexpressibleError(Exception):
    pass


@dataclass
class AbstractCall:
    seed: str
    values: dict = field(default_factory=dict)
    dictated: set = field(default_factory=set)  # places that their first form had no choice in

    def changed(self, place, value):
        """What was dictated may depend on that place, so it is left open again."""
        chosen = {at: kept for at, kept in self.values.items() if at not in self.dictated}
        return AbstractCall(self.seed, {**chosen, place: value})

    def noise(self, place):
        return int.from_bytes(blake2b(f"{self.seed}{place}".encode(), digest_size=8).digest())


class Site(NamedTuple):
    """A place whose value the form is free to choose."""

    domain: object
    subjects: set  # the arguments and fields that lie there
    is_output: bool


class Memory(dict):
    """Regions by address, each of its exact size, so that a byte too many faults."""

    def __init__(self, abi, junk):
        self._junk = junk
        self._base = junk.randrange(1, 2 ** (8 * abi.word - 29)) << 28
        self._starts = []

    def allocate(self, data):
        start = self._base + len(self) * _REGION + self._junk.randrange(4096)
        self._starts.append(start)
        self[start] = bytearray(data)
        return start

    def _locate(self, address):
        start = self._starts[(address - self._base) // _REGION]
        return self[start], address - start

    def read(self, address, size):
        region, offset = self._locate(address)
        return region[offset : offset + size]

    def write(self, address, data):
        if data:
            region, offset = self._locate(address)
            region[offset : offset + len(data)] = data

    def snapshot(self):
        return {address: bytes(data) for address, data in self.items()}


class Encoding:
    def __init__(self, model, abi, call, junk):
        self.model, self.abi, self.call, self.junk = model, abi, call, junk
        self.memory = Memory(abi, junk)
        self.sites = {}
        self.is_output = False  # it has got to what the kernel writes
        self.is_exact = True  # this form could have had that outcome itself
        self.is_unfit = False
        self._byte_order = "big" if abi.facts.big_endian else "little"

    def choose(self, place, domain, subject=None):
        place = (self.is_output, *place)
        self.sites.setdefault(place, Site(domain, set(), self.is_output)).subjects.add(subject)
        value = self.call.values.get(place)
        if value is None:
            value = self.call.values[place] = domain.draw(self.call.noise(place))
        return value

    def fix(self, place, value, constants=None):
        """The form has no choice here. Returns the call's value."""
        place = (self.is_output, *place)
        if place not in self.call.values:
            self.call.dictated.add(place)
        given = self.call.values.setdefault(place, value)
        if constants:
            difference = self.canonical(given, constants) ^ self.canonical(value, constants)
            self.require(not difference & ~constants.ignored_bits(self.model.canonical))
        else:
            self.require(given == value)
        return given

    def require(self, is_exact):
        if not is_exact and not self.is_output:
            raise InexpressibleError
        self.is_exact &= is_exact

    def literal(self, terms, constants):
        return terms if constants else self.canonical(terms, None)

    def canonical(self, value, constants):
        return number(value, constants, self.model.canonical)

    def holds(self, guard, value_of):
        """`value_of` gives the value of the argument or field with an index."""
        for clause in guard:
            value = self.canonical(value_of(clause.argument), clause.constants)
            patterns, negate = clause.test(self.model.canonical)
            if any(value & mask == bits for mask, bits in patterns) == negate:
                return False
        return True

    def pack(self, raw, size):
        return (raw & ones(8 * size)).to_bytes(size, self._byte_order)

    def scalar(self, place, subject, integer, size, siblings=()):
        """Returns the value, and the bits of a word or field of `size` bytes that spell it.

        The conditions of `siblings` tell which values are of interest.
        """
        scalar = integer.scalar
        if scalar.kind in (Kind.ADDRESS, Kind.HANDLER):
            somewhere = 1 if scalar.kind == Kind.ADDRESS else 2
            value = self.choose(place, Choice(*range(somewhere, -1, -1)), subject)
            address = self.junk.randrange(2, 2 ** min(integer.bits, 8 * self.abi.word))
            return value, address if value == somewhere else value
        if scalar.name == "leading-int":
            value = self.choose(place, Integer(scalar, 32, True), subject)
            word = self.pack(value, 4) + self.junk.randbytes(size - 4)
            return value, int.from_bytes(word, self._byte_order)
        value = self.choose(place, self._domain(subject, integer, siblings), subject)
        return value, self.spell(value, integer, size)

    def _domain(self, subject, integer, siblings):
        hints = _hints(subject, tuple(siblings))
        if integer.scalar.constants:
            return _names(integer, self.abi, tuple(self.model.abis), hints, self.is_output)
        if not hints:
            return integer
        values = (0, *(term_value(hint, None, self.model.canonical) for hint in hints))
        return replace(integer, hints=values)

    def spell(self, value, integer, size):
        constants = integer.scalar.constants
        if constants and (value := native_number(value, constants, self.abi)) is None:
            raise InexpressibleError
        raw = integer.narrowed(value) if self.is_output else integer.raw(value)
        self.require(integer.meaning(raw) == value)
        if self.is_output:
            lowest = -(1 << 8 * size - 1) if integer.is_signed else 0
            self.is_unfit |= not lowest <= raw < lowest + (1 << 8 * size)
            return raw & ONES
        noise = ~ones(integer.bits) | (_ignored_bits(constants, self.abi) if constants else 0)
        return raw & ones(integer.bits) | self.junk.getrandbits(64) & noise


_names = cache(Names)


@cache
def _hints(subject, siblings):
    clauses = [c for other in siblings for c in other.when if c.argument == subject.index]
    return tuple(term for clause in clauses for term in clause.terms)


@cache
def _ignored_bits(constants, abi):
    return constants.ignored_bits(abi.facts.constants)
