"""An operation's rules under a policy, each traced back through the overlays to its spec."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from pathlib import Path

from isocall.audit import uncompared
from isocall.audit.report import Treatment, Weakening
from isocall.model.conditions import can_match
from isocall.model.definitions import Definitions
from isocall.model.model import Model
from isocall.model.operations import Hook, Operation, Rule, Run
from isocall.model.scalars import Kind
from isocall.model.wording import condition, keyword, source, standing
from isocall.policy.overlay import resolve_stages
from isocall.source.node import Node

KEYS = ("tier", "run", "effects", "hook", "errno", "why")


class Treatments:
    def __init__(self, model: Model, overlays: list[Path], definitions: Definitions) -> None:
        self._stages = resolve_stages(model, overlays)
        self._definitions = definitions
        self._canonical = model.canonical

    def of(self, operation: Operation) -> list[Treatment]:
        """In the order in which they are tried, less the cases that no call can get to."""
        rules = self._stages[-1][operation]
        cases = [case for i, case in enumerate(rules[:-1]) if can_match(rules, i, self._canonical)]
        return [self._treatment(operation, rule) for rule in (*cases, rules[-1])]

    def _treatment(self, operation: Operation, rule: Rule) -> Treatment:
        history = _changes([_decider(stage[operation], rule) for stage in self._stages])
        rule = history[-1]
        sources = _sources(history, self._definitions.layers(operation))
        return Treatment(
            when=condition(rule.guard, operation.arguments),
            tier=keyword(rule.tier),
            run=keyword(rule.run),
            effects=list(rule.effects),
            in_process=rule.in_process and rule.run == Run.LEADER,
            hook=None if rule.hook == Hook.NONE else keyword(rule.hook),
            errno=rule.errno or None,
            why=rule.why,
            replicated=_replicated(operation) if rule.run == Run.LEADER else [],
            uncompared=list(uncompared.in_rule(operation, rule, sources["tier"])),
            weakenings=list(_weakenings(history)),
            sources=sources,
        )


def _decider(rules: tuple[Rule, ...], rule: Rule) -> Rule:
    """The first of `rules` that matches whenever `rule` does."""
    return next(other for other in rules if all(clause in rule.guard for clause in other.guard))


def _changes(history: list[Rule]) -> list[Rule]:
    """An overlay that only repeats a rule has decided nothing, and its reason explains nothing."""
    steps = groupby(
        history, lambda rule: (set(rule.guard), rule.tier, rule.run, rule.errno, rule.benign)
    )
    return list(accumulate((next(alike) for _, alike in steps), _keep_refusal))


def _keep_refusal(before: Rule, after: Rule) -> Rule:
    """Why a call is refused matters more than why its tier has moved since."""
    is_same = before.run == after.run == Run.REFUSE and before.errno == after.errno
    return after._replace(why=before.why) if is_same else after


def _replicated(operation: Operation) -> list[str]:
    result = [] if operation.returns.kind == Kind.NEVER else ["result"]
    arguments = operation.arguments.values()
    return result + [a.name for a in arguments if a.is_output or a.kind == Kind.ROOM]


def _sources(history: list[Rule], layers: list[Node]) -> dict[str, str]:
    spec, final = history[0], history[-1]
    nodes = {key: node.key(key) for node in (*layers, spec.node) for key in KEYS if key in node}
    for before, after in pairwise(history):
        for key in KEYS:
            if getattr(before, key) != getattr(after, key):
                nodes[key] = after.node.key(key) if key in after.node else after.node
    absent = {key for key in ("hook", "errno", "why") if not getattr(final, key)}
    sources = {key: source(node) for key, node in nodes.items() if key not in absent}
    if final.in_process:
        sources["in-process"] = source(layers[0].key("in-process"))
    if final.guard:
        origin = next(rule for rule in history if set(rule.guard) == set(final.guard))
        sources["when"] = source(origin.node)
    return sources


def _weakenings(history: list[Rule]) -> Iterator[Weakening]:
    """Those that no later overlay has taken back."""
    for before, after in pairwise(history):
        if _is_weaker(after, before) and _is_weaker(history[-1], before):
            yield Weakening(standing(before), standing(after), after.why, source(after.node))


def _is_weaker(rule: Rule, other: Rule) -> bool:
    compares_less = rule.tier < other.tier or not set(rule.benign) <= set(other.benign)
    is_turned_local = rule.run == Run.LOCAL != other.run
    return rule.run != Run.REFUSE and (other.run == Run.REFUSE or compares_less or is_turned_local)
