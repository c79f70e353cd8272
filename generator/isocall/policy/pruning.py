"""Keeps an operation's rules few, although each condition of an overlay splits every one in two."""

from itertools import pairwise

from isocall.model.conditions import can_hold, conditions_of
from isocall.model.constants import Values
from isocall.model.guards import Clause
from isocall.model.operations import Rule
from isocall.source.node import Node

MAX_RULES = 256  # of one operation; the monitor tries them in turn at each call


def without_dead(rules: tuple[Rule, ...], canonical: Values) -> tuple[Rule, ...]:
    """Drops each whose guard contradicts itself, or only adds to that of an earlier one."""
    kept: dict[frozenset[Clause], Rule] = {}
    for rule in rules:
        clauses = frozenset(rule.guard)
        if not any(map(clauses.issuperset, kept)) and can_hold(
            conditions_of(rule.guard, canonical)
        ):
            kept[clauses] = rule
    return tuple(kept.values())


def without_repeats(rules: tuple[Rule, ...], change: Node) -> tuple[Rule, ...]:
    """Drops each that `change` has split off the next one, if it treats its calls just the same."""

    def repeats(rule: Rule, rest: Rule) -> bool:
        is_split_off = rule.node is change and set(rule.guard) >= set(rest.guard)
        return (
            is_split_off and rule._replace(guard=rest.guard, why=rest.why, node=rest.node) == rest
        )

    return (*(rule for rule, rest in pairwise(rules) if not repeats(rule, rest)), rules[-1])
