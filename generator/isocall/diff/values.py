"""Compares the types of single values, and the conditions under which a value counts."""

from collections.abc import Iterable, Iterator

from isocall.diff.changes import Difference, neutral, quoted, stronger, weaker
from isocall.diff.matching import Part
from isocall.diff.sides import Side, Sides
from isocall.model.conditions import can_hold, conditions_of
from isocall.model.constants import ConstantSet
from isocall.model.scalars import BUILT_IN, Kind, Scalar
from isocall.source.node import Node

_NUMBERS = (Kind.SIGNED, Kind.UNSIGNED, Kind.HEX, Kind.OCTAL, Kind.SET)
# The engine knows more about these than about a number, and compares no less of them.
_SCREENED = (Kind.FD, Kind.NEW_FD, Kind.CLOSED_FD, Kind.FD_BOUND, Kind.PID, Kind.WAIT_MASK)


def compare_presence(
    old: Part, new: Part, subjects: dict[int, int], node: Node, subject: str, sides: Sides
) -> Iterator[Difference]:
    if new.ignored and not old.ignored:
        yield weaker(node, f"{subject} is no longer compared", new.ignored)
    elif old.ignored and not new.ignored:
        yield stronger(node, f"{subject} is now compared")
    before = conditions_of(old.when, sides.old.values)
    after = conditions_of(new.when, sides.new.values, subjects)
    if before != after and can_hold(before, frozenset([after])):
        yield weaker(node, f"{subject} is left out of some calls in which it counted")
    elif before != after and can_hold(after, frozenset([before])):
        yield stronger(node, f"{subject} counts in more calls")


def compare_scalars(
    old: Scalar, new: Scalar, node: Node, subject: str, sides: Sides, *, decides: bool = False
) -> Iterator[Difference]:
    """A value `decides` if a condition tests it, which another width or sign may get around."""
    if old is new:
        return
    retyped = f"{subject} goes from '{old.name}' to '{new.name}'"
    widths = _widths(old, new, sides)
    if _handling(old) != _handling(new):
        gains = old.kind == Kind.ADDRESS and new.kind in (Kind.HANDLER, *_NUMBERS, *_SCREENED)
        gains |= is_plain(old) and not old.constants and new.kind in _SCREENED and -1 not in widths
        yield (stronger if gains else weaker)(node, retyped)
        return

    if -1 in widths:
        yield weaker(node, f"{retyped}, which is narrower")
    elif 1 in widths and decides:
        yield weaker(node, f"{retyped}, which is wider and may get around a condition")
    elif 1 in widths:
        yield stronger(node, f"{retyped}, which is wider")
    if old.signed != new.signed and -1 not in widths:
        yield weaker(node, f"{retyped}, whose sign changes what a length or a condition means")
    if old.constants and new.constants:
        differences = compare_sets(old.constants, new.constants, sides)
        yield from at_use(differences, old.name, new.name, node, sides)
    elif old.constants:
        yield weaker(node, f"{retyped}, which is not translated between ABIs")
    elif new.constants:
        yield neutral(node, retyped)
        yield from _ignored_flags(None, new.constants, node, subject, sides)


def is_plain(scalar: Scalar) -> bool:
    """A number, of which all is compared and with which the engine does nothing else."""
    return _handling(scalar) == _handling(BUILT_IN["u32"])


def _handling(scalar: Scalar) -> tuple[object, ...]:
    kind = Kind.UNSIGNED if scalar.kind in _NUMBERS else scalar.kind
    return kind, scalar.load, scalar.store, scalar.collect, scalar.widen, scalar.narrow


def _widths(old: Scalar, new: Scalar, sides: Sides) -> set[int]:
    """-1 if it is narrower on some ABI, and 1 if it is wider on some."""
    changes = {new.size_on(abi) - old.size_on(abi) for abi in sides.new.model.abis}
    return {(change > 0) - (change < 0) for change in changes}


def at_use(
    differences: Iterable[Difference], old: str, new: str, use: Node, sides: Sides
) -> Iterator[Difference]:
    """Blames the use of a type, not its definition, if it now names another one."""
    is_renamed = old not in _type_names(sides.new) and new not in _type_names(sides.old)
    for difference in differences:
        if old == new or is_renamed:
            yield difference
        else:
            message = f"with '{new}' in place of '{old}', {difference.message}"
            yield difference._replace(node=use, in_base=False, message=message)


def _type_names(side: Side) -> set[str]:
    return side.model.sets.keys() | side.model.structs.keys()


def compare_sets(old: ConstantSet, new: ConstantSet, sides: Sides) -> Iterator[Difference]:
    """A value without a name is still compared, but as each ABI spells it."""
    subject = f"'{new.name}'"
    yield from _ignored_flags(old, new, None, subject, sides)
    if old.is_flags != new.is_flags:
        yield weaker(new.node, f"{subject} changes between flags and an enum")
    kept = set(old.names) & set(new.names)
    lost = set(old.names) - kept
    regrouped = {name for name in kept if old.field_masks.get(name) != new.field_masks.get(name)}
    translated = {
        row.name
        for abi in (sides.old.model.abis if lost or regrouped else [])
        for row in old.translations(sides.old.values, abi)
    }
    if names := (lost | regrouped) & translated:
        yield weaker(new.node, f"{subject} no longer translates {quoted(names)} as it did")
    if names := lost - translated:
        yield neutral(new.node, f"{subject} no longer names {quoted(names)}")
    if names := set(new.names) - kept - new.ignored.keys():
        yield neutral(new.node, f"{subject} now names {quoted(names)}")


def _ignored_flags(
    old: ConstantSet | None, new: ConstantSet, use: Node | None, subject: str, sides: Sides
) -> Iterator[Difference]:
    was_ignored = old.ignored if old else {}
    for flag in new.ignored.keys() - was_ignored.keys():
        node = use or sides.new.definitions.sets[new.name]["ignored"].key(flag)
        yield weaker(
            node, f"the flag '{flag}' of {subject} is no longer compared", new.ignored[flag]
        )
    for flag in was_ignored.keys() - new.ignored.keys():
        yield stronger(new.node, f"the flag '{flag}' of {subject} is now compared")
