"""A policy: the specs' own rules, with overlays that move their tiers."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from isocall.diagnostics import Collector, suggest
from isocall.model.checks import EXECUTES_CODE
from isocall.model.guards import resolve_guard
from isocall.model.model import Model
from isocall.model.operations import Operation, Rule, Run, Tier
from isocall.source.node import Node
from isocall.source.schema import load_file

Policy = dict[Operation, tuple[Rule, ...]]


def resolve_policy(model: Model, overlays: list[Path]) -> Policy:
    """Later overlays, and later rules in each, win. Raises Findings."""
    policy = {operation: operation.rules for operation in model.operations}
    collector = Collector()
    for path in overlays:
        overlay = load_file(path, "policy", collector)
        for change in overlay.elements("rules") if overlay else []:
            with collector.catching():
                for operation in _selected(change, model):
                    policy[operation] = tuple(_apply(change, operation, policy[operation], model))
    collector.raise_if_any()
    return policy


def _selected(change: Node, model: Model) -> list[Operation]:
    known = {name for operation in model.operations for name in (operation.call, operation.name)}
    for name in change.elements("calls"):
        if name.text not in known:
            forms = {binding.syscall: binding.operation.call for binding in model.bindings}
            hint = suggest(name.text, known)
            if name.text in forms:
                hint = f"; it is a form of '{forms[name.text]}'"
            raise name.error("unknown-call", f"there is no call '{name.text}'{hint}")
    names = {name.text for name in change.elements("calls")}
    return [op for op in model.operations if not names or names & {op.call, op.name}]


def _apply(
    change: Node, operation: Operation, rules: tuple[Rule, ...], model: Model
) -> Iterator[Rule]:
    tier = Tier[change["tier"].text.upper()]
    guard = resolve_guard(change.get("when"), operation.arguments, model.canonical)
    effects = {effect.text for effect in change.elements("effects")}
    for rule in rules:
        if rule.run == Run.LOCAL or (effects and effects.isdisjoint(rule.effects)):
            yield rule
        elif tier < Tier.HIGH and EXECUTES_CODE in rule.effects:
            if "calls" in change or EXECUTES_CODE in effects:
                message = f"no policy can lower '{operation.name}' where it executes code"
                raise change["tier"].error("code-execution", message)
            yield rule
        else:
            if tier < rule.tier and "why" not in change:
                raise change["tier"].error("missing-why", "this lowers a tier, so say 'why'")
            why = change.text_of("why", rule.why)
            yield replace(rule, guard=rule.guard + guard, tier=tier, why=why, node=change)
            if guard:
                yield rule
