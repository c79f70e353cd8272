"""Conditions on a call's arguments, as cases and policies state them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from isocall.diagnostics import suggest
from isocall.model.constants import ALL_BITS, ConstantSet, Pattern, Values
from isocall.model.literals import Term, check_range, resolve_term, term_value
from isocall.model.scalars import DESCRIPTOR_KINDS, Kind, Scalar
from isocall.source.node import Node


class ValueClass(NamedTuple):
    """Canonical values that stand for what the engine has recognised."""

    value: int
    kinds: tuple[Kind, ...]
    mask: int = ALL_BITS


# What a shared descriptor refers to. Exactly one of these holds, and none for a private one.
DESCRIPTOR_CLASSES = ("file", "directory", "pipe", "socket", "device", "other")

CLASSES = {
    "private": ValueClass(1 << 32, (*DESCRIPTOR_KINDS, Kind.PATH)),
    "self": ValueClass(2 << 32, (Kind.PID,)),
    "empty": ValueClass(3 << 32, (Kind.PATH,)),
    "whole": ValueClass(4 << 32, (Kind.MEASURE,)),
    "negative": ValueClass(1 << 63, (Kind.PID, Kind.SIGNED, Kind.FD), mask=1 << 63),
    **{
        name: ValueClass(index << 32, DESCRIPTOR_KINDS)
        for index, name in enumerate(DESCRIPTOR_CLASSES, start=5)
    },
    "probe": ValueClass(11 << 32, (Kind.SIGNAL_MASK,)),
}


class Subject(Protocol):
    """What a guard needs to know about an argument."""

    @property
    def index(self) -> int: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def input_kind(self) -> Kind | None: ...
    @property
    def constants(self) -> ConstantSet | None: ...
    @property
    def scalar(self) -> Scalar | None: ...
    @property
    def is_compared(self) -> bool: ...


class Test(NamedTuple):
    """Holds if one of the patterns is present, or with `negate`, if none is."""

    patterns: list[Pattern]
    negate: bool


@dataclass(frozen=True)
class Clause:
    argument: int
    operator: str
    terms: tuple[Term, ...]
    constants: ConstantSet | None

    @property
    def needs_engine(self) -> bool:
        return any(term in CLASSES for term in self.terms)

    def test(self, values: Values) -> Test:
        """The clause over canonical values, or over one ABI's."""
        terms = [t for t in self.terms if isinstance(t, int) or t in CLASSES or t in values]
        ignored = self.constants.ignored_bits(values) if self.constants else 0
        if self.operator in ("is", "not"):
            patterns = [self._equals(term, ignored, values) for term in terms]
            return Test(patterns, negate=self.operator == "not")
        bits = 0
        for term in terms:
            bits |= self._bits(term, values)
        if self.operator == "only":
            return Test([Pattern(ALL_BITS & ~bits & ~ignored, 0)], negate=False)
        if self.operator == "all":
            return Test([Pattern(bits, bits)] if len(terms) == len(self.terms) else [], False)
        return Test([Pattern(bits, 0)], negate=self.operator == "any")

    def _equals(self, term: Term, ignored: int, values: Values) -> Pattern:
        if term in CLASSES:
            return Pattern(CLASSES[str(term)].mask, CLASSES[str(term)].value)
        if self.constants and term in self.constants.field_masks:
            pattern = self.constants.pattern(str(term), values)
            assert pattern
            return pattern
        return Pattern(ALL_BITS & ~ignored, term_value(term, self.constants, values))

    def _bits(self, term: Term, values: Values) -> int:
        if self.constants and isinstance(term, str) and self.operator != "only":
            pattern = self.constants.pattern(term, values)
            assert pattern
            return pattern.value
        return term_value(term, self.constants, values)


Guard = tuple[Clause, ...]


def resolve_guard(node: Node | None, subjects: Mapping[str, Subject], canonical: Values) -> Guard:
    clauses = []
    for name, conditions in node.pairs() if node else []:
        subject = subjects.get(name.text)
        if subject is None:
            hint = suggest(name.text, subjects)
            raise name.error("unknown-argument", f"there is no argument '{name.text}'{hint}")
        if not subject.is_compared:
            message = f"'{name.text}' is not compared, so variants could disagree on this condition"
            raise name.error("bad-guard", message)
        for operator, operand in conditions.pairs():
            terms = [_term(term, operator.text, subject, canonical) for term in operand.as_list()]
            clauses.append(Clause(subject.index, operator.text, tuple(terms), subject.constants))
    return tuple(clauses)


def resolve_plain_guard(
    node: Node | None, subjects: Mapping[str, Subject], canonical: Values
) -> Guard:
    """A guard that a handler decides, before the engine has seen the call."""
    guard = resolve_guard(node, subjects, canonical)
    if node and any(clause.needs_engine for clause in guard):
        raise node.error("bad-guard", "an argument can depend only on plain values")
    return guard


def _term(node: Node, operator: str, subject: Subject, canonical: Values) -> Term:
    constants = subject.constants
    is_equality = operator in ("is", "not")
    if value_class := CLASSES.get(node.text):
        kind = subject.input_kind if subject.input_kind == Kind.SIGNAL_MASK else subject.kind
        if kind not in value_class.kinds or not is_equality:
            raise node.error("bad-guard", f"'{operator}: {node.text}' does not apply to this type")
        return node.text
    term = resolve_term(node, constants, canonical)
    if subject.scalar:
        check_range(node, subject.scalar)
    if subject.kind in _POINTER_KINDS and (term != 0 or not is_equality):
        raise node.error("bad-guard", "a pointer can be tested only with 'is: 0' or 'not: 0'")
    if constants and term in constants.ignored:
        raise node.error("bad-guard", f"'{term}' is ignored, so no condition can see it")
    if constants and not is_equality and (not constants.is_flags or term in constants.field_masks):
        raise node.error("bad-guard", f"'{term}' is not a flag; test it with 'is' or 'not'")
    return term


_POINTER_KINDS = (Kind.ADDRESS, Kind.PATH, Kind.STRING, Kind.INPUT, Kind.OUTPUT, Kind.INPUT_OUTPUT)
