"""Compares two ordered lists of rules by what they do to each call."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from isocall.diff.changes import Difference, Verdict, quoted
from isocall.diff.matching import Counterparts
from isocall.diff.sides import Side, Sides
from isocall.model.bindings import Binding
from isocall.model.conditions import Conditions, can_hold, conditions_of
from isocall.model.constants import Values
from isocall.model.guards import Clause, Guard
from isocall.model.literals import literal_value
from isocall.model.operations import Hook, Operation, Rule, Run
from isocall.model.wording import condition, keyword
from isocall.source.node import Node

# Between `leader` and `all`, neither is the safer: one skips a call that the other repeats.
_STRICTNESS = {Run.LOCAL: 0, Run.LEADER: 1, Run.ALL: 1, Run.REFUSE: 2}
_OVERLAID = ("tier", "run", "errno", "benign")


class Aspect(NamedTuple):
    verdict: Verdict
    key: str  # of a rule
    message: str


class _Case(NamedTuple):
    rule: Rule
    conditions: Conditions
    earlier: frozenset[Conditions]
    is_overlaid: bool


def compare_rules(pair: Counterparts, policy: str, sides: Sides) -> list[Difference]:
    """Under any policy but the chosen one, only what that policy has a part in."""
    found = list(_differences(pair, policy, sides))
    # What one line does to the call as a whole need not be said again of each case.
    return [each for each in found if not each.detail or each._replace(detail="") not in found]


def _differences(pair: Counterparts, policy: str, sides: Sides) -> Iterator[Difference]:
    subjects = pair.arguments.subjects
    before = _cases(pair.old, sides.old, policy, None)
    after = _cases(pair.new, sides.new, policy, subjects)
    if list(map(_meaning, before)) == list(map(_meaning, after)):
        return
    contexts = {
        conditions_of(_implied(old, sides.old.values), sides.old.values)
        | conditions_of(_implied(new, sides.new.values), sides.new.values, subjects)
        for old, new in pair.bindings
        if pair.moved
    } or {frozenset()}
    is_extra = policy != sides.chosen
    for old, new in product(before, after):
        found = list(_aspects(old.rule, new.rule))
        if is_extra:
            is_overlaid = old.is_overlaid or new.is_overlaid
            found = [aspect for aspect in found if is_overlaid and aspect.key in _OVERLAID]
        if not found or not any(
            can_hold(context | old.conditions | new.conditions, old.earlier | new.earlier)
            for context in contexts
        ):
            continue
        for verdict, key, message in found:
            node, in_base = _blame(old, new, key, before, after, pair, sides)
            yield Difference(verdict, node, message, _scope(old, new, before, after, pair), in_base)


def _aspects(old: Rule, new: Rule) -> Iterator[Aspect]:
    """How the treatment of one call changes if `new` decides instead of `old`."""
    if old.run != new.run:
        is_stricter = _STRICTNESS[new.run] > _STRICTNESS[old.run]
        yield _step("run", keyword(old.run), keyword(new.run), is_stricter)
        if _STRICTNESS[new.run] != _STRICTNESS[old.run]:
            return  # nothing else weighs as much
    if old.tier != new.tier:
        yield _step("tier", keyword(old.tier), keyword(new.tier), new.tier > old.tier)
    if old.hook != new.hook:
        yield _step("hook", keyword(old.hook), keyword(new.hook), old.hook == Hook.NONE)
    elif old.errno != new.errno:
        yield _neutral("errno", old.errno, new.errno)
    if old.in_process != new.in_process and new.run == Run.LEADER:
        before, after = (str(rule.in_process).lower() for rule in (old, new))
        yield _step("in-process", before, after, old.in_process)
    for key, was, now in (
        ("proxy", old.proxy, new.proxy),
        ("ends-proxy", old.ended_proxy, new.ended_proxy),
    ):
        if was != now:  # the same is compared, whoever makes the call
            yield _neutral(key, keyword(was), keyword(now))
    for each in new.benign:
        if each not in old.benign:
            yield Aspect(Verdict.WEAKER, "benign", f"variants may now differ in {each.subject}")
    for each in old.benign:
        if each not in new.benign:
            yield Aspect(
                Verdict.STRONGER, "benign", f"variants may no longer differ in {each.subject}"
            )
    if dropped := set(old.effects) - set(new.effects):
        yield Aspect(Verdict.WEAKER, "effects", f"effects lose {quoted(dropped)}")
    if added := set(new.effects) - set(old.effects):
        yield Aspect(Verdict.STRONGER, "effects", f"effects gain {quoted(added)}")


def _step(key: str, old: str, new: str, is_stronger: bool) -> Aspect:
    verdict = Verdict.STRONGER if is_stronger else Verdict.WEAKER
    return Aspect(verdict, key, f"{key} goes from '{old}' to '{new}'")


def _neutral(key: str, old: object, new: object) -> Aspect:
    return Aspect(Verdict.NEUTRAL, key, f"{key} goes from '{old}' to '{new}'")


def _meaning(case: _Case) -> tuple[object, ...]:
    rule = case.rule
    return (
        case.conditions,
        rule.tier,
        rule.run,
        set(rule.effects),
        rule.hook,
        rule.in_process,
        rule.proxy,
        rule.ended_proxy,
        rule.errno,
        set(rule.benign),
    )


def _cases(
    operation: Operation, side: Side, policy: str, subjects: dict[int, int] | None
) -> list[_Case]:
    rules = side.policy(policy)[operation]
    guards = [conditions_of(rule.guard, side.values, subjects) for rule in rules]
    own = {rule.node for rule in operation.rules}
    return [
        _Case(rule, guards[index], frozenset(guards[:index]), rule.node not in own)
        for index, rule in enumerate(rules)
    ]


def _implied(binding: Binding, values: Values) -> Guard:
    """What is known about every call that comes through this form."""
    clauses = []
    for slot in binding.slots:
        argument = slot.argument
        if not slot.implied or argument.when:
            continue
        if slot.implied == ("",):
            clauses.append(Clause(argument.index, "is", ("empty",), None))
            continue
        value = literal_value(slot.implied, argument.constants, values)
        if argument.constants:
            value &= ~argument.constants.ignored_bits(values)
        clauses.append(Clause(argument.index, "is", (value,), None))
    return tuple(clauses)


def _novel(cases: Iterable[_Case], others: list[_Case]) -> list[_Case]:
    known = {other.conditions for other in others}
    return [case for case in cases if case.conditions not in known]


def _scope(
    old: _Case, new: _Case, before: list[_Case], after: list[_Case], pair: Counterparts
) -> str:
    """The calls that are meant: those of both guards, less what a changed guard takes first."""
    holds: list[str] = []
    fails: list[str] = []
    for case, own, others, operation in (
        (old, before, after, pair.old),
        (new, after, before, pair.new),
    ):
        holds += [condition((clause,), operation.arguments) for clause in case.rule.guard]
        earlier = _novel(own[: own.index(case)], others)
        fails += [
            condition(each.rule.guard, operation.arguments)
            for each in earlier
            if can_hold(each.conditions | old.conditions | new.conditions)
        ]
    parts = [f"when {' and '.join(dict.fromkeys(holds))}"] if holds else []
    return ", ".join([*parts, *(f"unless {guard}" for guard in dict.fromkeys(fails))])


def _blame(
    old: _Case,
    new: _Case,
    key: str,
    before: list[_Case],
    after: list[_Case],
    pair: Counterparts,
    sides: Sides,
) -> tuple[Node, bool]:
    """The line to look at, and whether only the base has it."""
    is_new_guard = bool(_novel([new], before))
    if not is_new_guard and (_novel([old], after) or (old.is_overlaid and not new.is_overlaid)):
        # The old rule has lost these calls. Its reason tells which rule it has become.
        heirs = [case for case in _novel(after, before) if case.rule.why == old.rule.why]
        return (heirs[0].rule.node, False) if heirs else (old.rule.node, True)
    if old.conditions != new.conditions and new.rule.guard:
        return new.rule.node, False
    layers = [*sides.new.definitions.layers(pair.new), new.rule.node]
    return next(
        (layer.key(key) for layer in reversed(layers) if key in layer), pair.new.node
    ), False
