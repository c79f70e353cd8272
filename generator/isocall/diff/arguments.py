"""Compares what two operations make of their arguments, whatever the ABI."""

from collections.abc import Iterator
from math import inf

from isocall.diff.changes import Difference, by_amount, neutral, stronger, weaker
from isocall.diff.matching import Counterparts, place
from isocall.diff.sides import Side, Sides
from isocall.diff.structs import compare_pointees
from isocall.diff.values import compare_presence, compare_scalars, is_plain
from isocall.model.arguments import Argument, Buffer
from isocall.model.literals import term_value
from isocall.model.references import is_constant
from isocall.model.scalars import Kind
from isocall.model.structs import Struct

_ROLES = {
    Kind.ADDRESS: "an address",
    Kind.CAPACITY: "a capacity",
    Kind.ROOM: "a capacity behind a pointer",
    Kind.MEASURE: "the size of a struct",
    Kind.PACKING: "the size of an unpacked struct",
    Kind.PATH: "a path",
    Kind.STRING: "a string",
    Kind.INPUT: "an input",
    Kind.OUTPUT: "an output",
    Kind.INPUT_OUTPUT: "an input and output",
}
_UNPACKED = "an unpacked struct"
_VALUE = "a value"

# The changes of role that are sure to compare more. Any other may compare less.
_READ = (Kind.PATH, Kind.STRING, Kind.INPUT, Kind.INPUT_OUTPUT)
_GAINS = {
    Kind.ADDRESS: (*_READ, Kind.OUTPUT),
    Kind.OUTPUT: (Kind.INPUT, Kind.INPUT_OUTPUT),
    Kind.INPUT: (Kind.INPUT_OUTPUT,),
    Kind.STRING: (Kind.PATH,),
}


def compare_arguments(pair: Counterparts, sides: Sides) -> Iterator[Difference]:
    arguments, tested = pair.arguments, tested_arguments(pair, sides)
    for old in arguments.dropped:
        if _is_given(old, pair):
            verdict = neutral if old.ignored and not old.is_output else weaker
            yield verdict(pair.new.node, f"'{old.name}' is no longer an argument")
    for new in arguments.added:
        if _is_given(new, pair):
            yield (stronger if new.is_compared else neutral)(new.node, f"'{new.name}' is new")
    for old, new in arguments.pairs:
        subject = f"'{new.name}'"
        yield from compare_presence(old, new, arguments.subjects, new.node, subject, sides)
        if _role(old) == _role(new):
            yield from _compare_alike(old, new, arguments.renamed, sides, new in tested)
            continue
        verdict = stronger if _gains(old, new) and new not in tested else weaker
        yield verdict(new.node, f"{subject} goes from {_role(old)} to {_role(new)}")
        if verdict is stronger and old.buffer and new.buffer and old.is_input:
            yield from _compare_buffers(old, new, arguments.renamed, sides)

    node = sides.new.definitions.returns(pair.new)
    yield from compare_scalars(pair.old.returns, pair.new.returns, node, "the result", sides)


def tested_arguments(pair: Counterparts, sides: Sides) -> set[Argument]:
    """Those of the new operation on whose value a rule or another argument depends."""
    arguments = list(pair.new.arguments.values())
    guards = [rule.guard for policy in sides.new.policies.values() for rule in policy[pair.new]]
    guards += [argument.when for argument in arguments]
    return {arguments[clause.argument] for guard in guards for clause in guard}


def _is_given(argument: Argument, pair: Counterparts) -> bool:
    """Whether a caller supplies it, in any of the forms at hand."""
    return any(
        place(binding.slots[argument.index], binding)
        for bindings in pair.bindings
        for binding in bindings
        if argument in binding.operation.arguments.values()
    )


def _role(argument: Argument) -> str:
    return _UNPACKED if argument.block else _ROLES.get(argument.kind, _VALUE)


def _gains(old: Argument, new: Argument) -> bool:
    if old.block:
        return False
    if old.kind == Kind.ADDRESS and (new.block or _role(new) == _VALUE):
        return new.kind != Kind.COOKIE
    if old.kind in (Kind.CAPACITY, Kind.MEASURE) and old.scalar and new.scalar:
        return _role(new) == _VALUE and new.scalar.size == old.scalar.size and is_plain(new.scalar)
    if _role(old) == _VALUE and old.scalar:
        return is_plain(old.scalar) and new.kind in _READ
    return new.kind in _GAINS.get(old.kind, ())


def _compare_alike(
    old: Argument, new: Argument, renamed: dict[str, str], sides: Sides, decides: bool
) -> Iterator[Difference]:
    node, subject = new.node, f"'{new.name}'"
    yield from by_amount(old.exact, new.exact, node, subject)
    if old.scalar and new.scalar:
        yield from compare_scalars(old.scalar, new.scalar, node, subject, sides, decides=decides)
    if old.buffer and new.buffer:
        yield from _compare_buffers(old, new, renamed, sides)
    before, after = _settings(old, renamed), _settings(new, {})
    for key in before:
        if before[key] != after[key]:
            yield weaker(node, f"the '{key}' of {subject} changes")


def _settings(argument: Argument, renamed: dict[str, str]) -> dict[str, object]:
    """What no order can be put on, by its key in a spec."""

    def now(name: str) -> str:
        return renamed.get(name, name)

    block, buffer = argument.block, argument.buffer
    return {
        "after": argument.after,
        "capacity": now(argument.bounds),
        "key": [now(name) for name in argument.key],
        "inline": bool(argument.member and argument.member.is_inline),
        "filled": buffer and now(buffer.filled),
        "provided": buffer and now(buffer.provided),
        "all-or-nothing": buffer and buffer.is_all_or_nothing,
        "size": block and now(block.size),
        "length": block and now(block.length),
        "optional": block and block.is_optional,
    }


def _compare_buffers(
    old: Argument, new: Argument, renamed: dict[str, str], sides: Sides
) -> Iterator[Difference]:
    before, after, node, subject = old.buffer, new.buffer, new.node, f"'{new.name}'"
    assert before and after
    first, second = before.element, after.element
    if isinstance(first, Struct) and isinstance(second, Struct):
        yield from compare_pointees(first, second, node, subject, sides)
    elif first != second:
        names = [each if isinstance(each, str) else each.name for each in (first, second)]
        verdict = stronger if names == ["text", "bytes"] else weaker
        yield verdict(node, f"{subject} goes from '{names[0]}' to '{names[1]}'")

    was, now = _bounds(before, sides.old), _bounds(after, sides.new)
    extent = renamed.get(str(before.extent), before.extent)
    is_fixed = before.measure in was.keys() & now.keys()
    if not is_fixed and (before.measure, extent) != (after.measure, after.extent):
        measures = [f"'{each.measure}: {each.extent}'" for each in (after, before)]
        yield weaker(node, f"{subject} is measured by {' instead of '.join(measures)}")
    for key in was.keys() & now.keys():
        detail = f"{key}: {was[key]} becomes {now[key]}".replace(str(inf), "unlimited")
        sign = -1 if key in ("per", "less") else 1
        if new.is_input:
            yield from by_amount(sign * was[key], sign * now[key], node, subject, detail)
        elif was[key] != now[key]:  # more may overrun a follower's buffer
            yield weaker(node, f"another amount of {subject} is replicated", detail)


def _bounds(buffer: Buffer, side: Side) -> dict[str, float]:
    """The numbers that decide how much of it counts, by their key in a spec."""
    most = inf if buffer.most is None else term_value(buffer.most, None, side.values)
    bounds = {"most": most, "per": buffer.per, "less": buffer.less}
    if isinstance(buffer.extent, int) or is_constant(buffer.extent):
        bounds[buffer.measure] = term_value(buffer.extent, None, side.values)
    return bounds
