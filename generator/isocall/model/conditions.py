"""Decides whether guards can hold together, for `check` and `diff` alike.

A guard is a set of bit patterns that must be present or absent. The search narrows down each
subject's values until every demand is met, or none is left to try.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from isocall.model.constants import ALL_BITS, Pattern, Values
from isocall.model.guards import CLASSES, DESCRIPTOR_CLASSES, Guard
from isocall.model.operations import Rule

MAX_STEPS = 200_000  # of one search, so that no guard can stall a check

# A descriptor has a number and a class. Here, the class is kept in the bits above the number.
_CLASS_SHIFT = 64
_VALUE_COUNT = 1 << 2 * _CLASS_SHIFT


class Condition(NamedTuple):
    """Holds if the subject has one of the patterns, or with `negate`, if it has none."""

    subject: int
    patterns: frozenset[Pattern]
    negate: bool


Conditions = frozenset[Condition]  # all of which hold


def conditions_of(
    guard: Guard, values: Values, subjects: Mapping[int, int] | None = None
) -> Conditions:
    """`subjects` renumbers the guard's arguments."""
    conditions = set()
    for clause in guard:
        classes = {_class_pattern(str(term)) for term in clause.terms if term in DESCRIPTOR_CLASSES}
        terms = tuple(term for term in clause.terms if term not in DESCRIPTOR_CLASSES)
        patterns, negate = replace(clause, terms=terms).test(values)
        possible = {pattern for pattern in patterns if not pattern.value & ~pattern.mask}
        subject = clause.argument if subjects is None else subjects[clause.argument]
        conditions.add(Condition(subject, frozenset(possible | classes), negate))
    return frozenset(conditions)


def can_match(rules: Sequence[Rule], index: int, values: Values) -> bool:
    """Whether any call gets to this rule and meets its guard."""
    *earlier, own = (conditions_of(rule.guard, values) for rule in rules[: index + 1])
    return can_hold(own, frozenset(earlier))


@lru_cache(maxsize=4096)
def can_hold(conditions: Conditions, unless: frozenset[Conditions] = frozenset()) -> bool:
    """Whether some call meets `conditions`, but no guard in `unless`.

    Also true if the search gives up, so that no caller relies on a proof that was not found.
    """
    demands = [list(_choices(condition, holds=True)) for condition in conditions]
    demands += [[c for each in guard for c in _choices(each, holds=False)] for guard in unless]
    descriptors = {
        condition.subject
        for condition in conditions.union(*unless)
        if any(pattern.mask > ALL_BITS for pattern in condition.patterns)
    }
    demands += [list(_descriptor_choices(subject)) for subject in descriptors]
    return _search(demands)


class _Range(NamedTuple):
    """The values that have one pattern, and none of some others."""

    present: Pattern = Pattern(0, 0)
    absent: frozenset[Pattern] = frozenset()


_Choice = tuple[int, _Range]  # a subject, and where it must lie
_Demand = list[_Choice]  # one of which must be taken
_ANY = _Range()


def _class_pattern(name: str) -> Pattern:
    return Pattern(ALL_BITS << _CLASS_SHIFT, CLASSES[name].value << _CLASS_SHIFT)


def _choices(condition: Condition, *, holds: bool) -> Iterator[_Choice]:
    if holds == condition.negate:
        yield condition.subject, _Range(absent=condition.patterns)
    else:
        yield from ((condition.subject, _Range(pattern)) for pattern in condition.patterns)


def _descriptor_choices(subject: int) -> Iterator[_Choice]:
    private = Pattern(ALL_BITS, CLASSES["private"].value)
    yield subject, _Range(private, frozenset(map(_class_pattern, DESCRIPTOR_CLASSES)))
    for name in DESCRIPTOR_CLASSES:
        yield subject, _Range(_class_pattern(name), frozenset([private]))


def _search(demands: list[_Demand]) -> bool:
    stack: list[tuple[dict[int, _Range], list[_Demand]]] = [({}, demands)]
    steps = 0
    while stack:
        ranges, demands = stack.pop()
        steps += sum(map(len, demands))
        unmet = [left for demand in demands if (left := _still_open(demand, ranges)) is not None]
        if not unmet or steps > MAX_STEPS:
            return True
        tightest, *others = sorted(unmet, key=len)
        stack += [(ranges | {subject: narrowed}, others) for subject, narrowed in tightest]
    return False


def _still_open(demand: _Demand, ranges: dict[int, _Range]) -> _Demand | None:
    """The choices that remain possible, or None if one has already been taken."""
    remaining = []
    for subject, wanted in demand:
        known = ranges.get(subject, _ANY)
        narrowed = _intersect(known, wanted)
        if narrowed == known:
            return None
        if narrowed:
            remaining.append((subject, narrowed))
    return remaining


def _intersect(first: _Range, second: _Range) -> _Range | None:
    if not _overlap(first.present, second.present):
        return None
    present = Pattern(
        first.present.mask | second.present.mask, first.present.value | second.present.value
    )
    absent = [pattern for pattern in first.absent | second.absent if _overlap(pattern, present)]
    return None if _is_covered(present, absent) else _Range(present, frozenset(absent))


def _overlap(first: Pattern, second: Pattern) -> bool:
    return not (first.value ^ second.value) & first.mask & second.mask


def _is_covered(whole: Pattern, parts: list[Pattern]) -> bool:
    """Whether each value with the pattern `whole` has one of the `parts`, which all overlap it."""
    undecided = sorted((part.mask & ~whole.mask for part in parts), key=int.bit_count)
    # A part that fixes n more bits covers a 2**n-th of the whole.
    if sum(_VALUE_COUNT >> bits.bit_count() for bits in undecided) < _VALUE_COUNT:
        return False
    bit = undecided[0] & -undecided[0]
    halves = (Pattern(whole.mask | bit, whole.value | value) for value in (0, bit))
    return not bit or all(
        _is_covered(half, [part for part in parts if _overlap(part, half)]) for half in halves
    )
