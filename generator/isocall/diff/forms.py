"""Compares the syscalls that reach a call, and where each keeps its arguments."""

from collections.abc import Iterator

from isocall.diff.arguments import tested_arguments
from isocall.diff.changes import Difference, Verdict, by_amount, neutral, stronger, weaker
from isocall.diff.matching import Counterparts, Entry, form_name, place
from isocall.diff.sides import Side, Sides
from isocall.diff.structs import compare_layouts
from isocall.model.bindings import Binding, Select, Slot
from isocall.model.literals import literal_value
from isocall.model.operations import Run
from isocall.model.scalars import Scalar
from isocall.model.wording import keyword


def unmatched_forms(
    own: dict[Entry, Binding], other: dict[Entry, Binding], policy: str, sides: Sides, *, old: bool
) -> Iterator[tuple[Binding, Difference]]:
    """The forms that only one side has, on the ABIs that both have."""
    side, other_side = (sides.old, sides.new) if old else (sides.new, sides.old)
    abis = {abi.name for abi in other_side.model.abis}
    prefixes = {entry[:length] for entry in other for length in range(2, len(entry))}
    matched = {binding.operation for entry, binding in own.items() if entry in other}
    for entry, binding in own.items():
        if entry in other or entry[0] not in abis:
            continue
        is_whole = binding.operation not in matched
        node = binding.operation.node if is_whole else binding.node
        subject = "the call" if is_whole else f"the form '{form_name(binding)}'"
        runs = _runs(binding, side, policy)
        if entry in prefixes or any(entry[:length] in other for length in range(2, len(entry))):
            if old:
                continue
            found = weaker(node, f"other selectors lead from '{binding.syscall}' to {subject}")
        elif policy != sides.chosen and (not runs or _runs(binding, side, sides.chosen)):
            continue
        elif not runs:
            change = "loses its spec" if old else "gains a spec"
            found = neutral(node, f"{subject} {change}, and is still refused", in_base=old)
        elif old:
            found = stronger(node, f"{subject} loses its spec, and no longer runs", in_base=True)
        else:
            found = weaker(node, f"{subject} had no spec, and now runs", runs)
        yield binding, found if is_whole else found._replace(abi=binding.abi.name)


def _runs(binding: Binding, side: Side, policy: str) -> str:
    """The ways in which it may run, if any."""
    rules = [rule for rule in side.policy(policy)[binding.operation] if rule.run != Run.REFUSE]
    ways = (f"tier: {keyword(rule.tier)}, run: {keyword(rule.run)}" for rule in reversed(rules))
    return "; ".join(dict.fromkeys(ways))


def compare_forms(pair: Counterparts, sides: Sides) -> Iterator[Difference]:
    tested = tested_arguments(pair, sides)
    for old, new in pair.bindings:
        found = list(_compare_routes(old, new, pair, sides))
        for before, after in pair.arguments.pairs:
            slots = old.slots[before.index], new.slots[after.index]
            for difference in _compare_slots(slots, (old, new), sides):
                # What a rule tests decides more than its own comparison.
                is_unsure = after in tested and difference.node is new.node
                found += [difference._replace(verdict=Verdict.WEAKER) if is_unsure else difference]
        yield from (difference._replace(abi=new.abi.name) for difference in found)


def _compare_routes(
    old: Binding, new: Binding, pair: Counterparts, sides: Sides
) -> Iterator[Difference]:
    form = f"'{form_name(new)}'"
    if _route(old) != _route(new):
        yield weaker(new.node, f"{form} takes its command or its arguments from another place")
    elif _unknown(old) != _unknown(new):
        call, _ = sides.new.definitions.calls[pair.new.call]
        yield neutral(call, "an unknown command gets another errno")
    if _result(old, pair.arguments.renamed) != _result(new, {}):
        yield weaker(new.node, f"{form} returns its result in another way")


def _route(binding: Binding) -> object:
    steps = [(s.word, s.mask) if isinstance(s, Select) else s.word for s in binding.route]
    return steps, binding.more_words and binding.more_words[0]


def _unknown(binding: Binding) -> list[str]:
    return [step.unknown for step in binding.route if isinstance(step, Select)]


def _result(binding: Binding, renamed: dict[str, str]) -> object:
    result, output = binding.result, binding.result_field
    native = result is not binding.operation.returns and (result.size, result.signed)
    field = output and (renamed.get(output[0].name, output[0].name), output[1].name)
    return native, binding.result_word, field, binding.rounds


def _compare_slots(
    slots: tuple[Slot, Slot], bindings: tuple[Binding, Binding], sides: Sides
) -> Iterator[Difference]:
    (old, new), (before, after) = slots, bindings
    if old.argument.ignored and new.argument.ignored and not new.argument.is_output:
        return
    places = place(old, before), place(new, after)
    node, subject = after.node, f"'{new.argument.name}' in '{form_name(after)}'"
    if not all(places):
        yield from by_amount(bool(places[0]), bool(places[1]), node, subject)
        if not any(places) and _implied(old, sides.old) != _implied(new, sides.new):
            yield weaker(node, f"{subject} is implied as another value")
        return

    # A value may gain or lose its second word by its width alone.
    is_moved = (
        old.words != new.words
        if len(old.words) == len(new.words)
        else not ({*old.words} < {*new.words} or {*new.words} < {*old.words})
    )
    if is_moved or ((old.field or new.field) and places[0] != places[1]):
        yield weaker(node, f"{subject} is read from another place")
    if (old.scale, old.mask, old.is_milliseconds) != (new.scale, new.mask, new.is_milliseconds):
        yield weaker(node, f"{subject} is read in another unit, or from other bits")
    if (old.fills and old.fills.name) != (new.fills and new.fills.name):
        yield weaker(node, f"{subject} is read into another field")
    if old.field and new.field:
        yield from by_amount(old.field.size, new.field.size, node, subject)
    if old.block_size and new.block_size and old.block_size != new.block_size:
        yield weaker(node, f"{subject} has another size")
    natives = _native(old, before), _native(new, after)
    if natives[0] and natives[1] and (natives[0][2] or natives[1][2]):
        yield from by_amount(natives[0][0], natives[1][0], node, subject)
        if natives[0][:2] == (natives[1][0], not natives[1][1]):
            yield weaker(node, f"{subject} changes its sign")
    if old.layout and new.layout:
        yield from compare_layouts(old.layout, new.layout, (before.abi, after.abi), node)


def _native(slot: Slot, binding: Binding) -> tuple[int, bool, bool] | None:
    """The bytes of an integer, whether it is signed, and whether `as` has a say in that."""
    if slot.layout and not slot.layout.struct.node:
        boxed = slot.layout.struct.fields[0].type
        assert isinstance(boxed, Scalar)
        size = slot.layout.native.size
        return size, boxed.signed, size != boxed.size_on(binding.abi)
    if slot.native and not slot.field:
        is_chosen = slot.native is not slot.argument.scalar
        return slot.native.size_on(binding.abi), slot.native.signed, is_chosen
    return None


def _implied(slot: Slot, side: Side) -> object:
    if slot.implied in ((), ("",)):
        return slot.implied
    return literal_value(slot.implied, slot.argument.constants, side.values)
