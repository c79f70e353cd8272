"""The model's parts, in words."""

from collections.abc import Iterable
from enum import Enum

from isocall.model.guards import Clause, Guard
from isocall.model.operations import Rule, Run
from isocall.source.node import Node

_OPERATORS = {
    "is": ("is", " or "),
    "not": ("is not", " or "),
    "any": ("has", " or "),
    "all": ("has all of", ", "),
    "none": ("has none of", ", "),
    "only": ("has only", ", "),
}


def source(node: Node) -> str:
    return f"{node.position.file}:{node.position.line}"


def keyword(member: Enum) -> str:
    """As a spec spells it."""
    return member.name.lower().replace("_", "-")


def standing(rule: Rule) -> str:
    """Its tier, which says little if nobody runs the call."""
    if rule.run in (Run.REFUSE, Run.LOCAL):
        return keyword(rule.run)
    return keyword(rule.tier) + "".join(f", but for {each.subject}" for each in rule.benign[-1:])


def condition(guard: Guard, subjects: Iterable[str]) -> str:
    """`subjects` are the names of the arguments or fields, in order."""
    names = list(subjects)
    return " and ".join(dict.fromkeys(_clause(clause, names) for clause in guard))


def _clause(clause: Clause, names: list[str]) -> str:
    verb, separator = _OPERATORS[clause.operator]
    return f"{names[clause.argument]} {verb} {separator.join(map(str, clause.terms)) or '0'}"
