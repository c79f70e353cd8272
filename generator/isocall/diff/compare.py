"""From two sides to the list of changes.

1. Pair the operations by the syscalls that reach them, and their arguments (matching.py).
2. Compare each pair's rules under every policy, then its arguments and its forms.
3. Compare what belongs to no call: ABIs, constants and private files.
4. Merge equal differences, so that a shared type or anchor shows once with all its calls.
"""

from collections.abc import Iterable, Iterator

from isocall.diff.abis import compare_abis
from isocall.diff.arguments import compare_arguments
from isocall.diff.changes import Change, Difference, Location, Verdict, neutral, weaker
from isocall.diff.forms import compare_forms, unmatched_forms
from isocall.diff.matching import Counterparts, counterparts, entries
from isocall.diff.private_files import compare_private_files
from isocall.diff.rules import compare_rules
from isocall.diff.sides import Sides
from isocall.model.operations import Run

Finding = tuple[Difference, str, str]  # with its call and its policy


def compare(sides: Sides) -> list[Change]:
    changes: dict[tuple[object, ...], Change] = {}
    for difference, call, policy in _findings(sides):
        verdict, node, message, detail, in_base, abi = difference
        file = (sides.old if in_base else sides.new).file_of(node)
        key = verdict, Location(in_base, file, node.position.line), message, detail, policy
        change = changes.setdefault(key, Change(*key))
        change.calls.add(call)
        change.abis.add(abi)
    every_abi = {abi.name for abi in sides.new.model.abis}
    for change in changes.values():
        change.calls.discard("")
        if "" in change.abis or change.abis >= every_abi:
            change.abis.clear()
    return sorted(changes.values(), key=lambda change: change.order)


def _findings(sides: Sides) -> Iterator[Finding]:
    old, new = entries(sides.old.model), entries(sides.new.model)
    others = sorted((sides.old.policies.keys() | sides.new.policies.keys()) - {sides.chosen})
    pairs = list(counterparts(old, new))
    for pair in pairs:
        found = compare_rules(pair, sides.chosen, sides)
        said = {(difference.message, difference.detail) for difference in found}
        # No policy can allow a call whose spec says nothing but that it is refused.
        if pair.new.arguments or any(rule.run != Run.REFUSE for rule in pair.new.rules):
            found += [*compare_arguments(pair, sides), *compare_forms(pair, sides)]
        found += _identity(pair, found, pairs)
        yield from _labelled(found, pair, sides.chosen)
        for policy in others:
            own = compare_rules(pair, policy, sides)
            news = (each for each in own if (each.message, each.detail) not in said)
            yield from _labelled(news, pair, policy)

    for policy in (sides.chosen, *others):
        for one, other in (old, new), (new, old):
            for binding, difference in unmatched_forms(one, other, policy, sides, old=one is old):
                yield difference, binding.operation.name, policy
    for difference in (*compare_abis(sides), *compare_private_files(sides)):
        yield difference, "", sides.chosen


def _identity(
    pair: Counterparts, found: list[Difference], pairs: list[Counterparts]
) -> list[Difference]:
    """Syscalls match if they are forms of one call, so it matters which call that is."""
    if pair.moved:
        node = pair.bindings[0][1].node
        is_merged = any(other.new is pair.new and other.old is not pair.old for other in pairs)
        if is_merged and all(difference.verdict == Verdict.NEUTRAL for difference in found):
            return [weaker(node, "it now matches syscalls that it was told apart from")]
        return [] if found else [neutral(node, "it is told apart from the other forms")]
    if pair.old.name != pair.new.name:
        return [neutral(pair.new.node, f"the call was named '{pair.old.name}'")]
    return []


def _labelled(
    differences: Iterable[Difference], pair: Counterparts, policy: str
) -> Iterator[Finding]:
    for difference in differences:
        if pair.moved:
            message = f"'{pair.moved}' moves here from '{pair.old.name}': {difference.message}"
            node = pair.bindings[0][1].node
            difference = difference._replace(node=node, in_base=False, message=message)
        yield difference, pair.new.name, policy
