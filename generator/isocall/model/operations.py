"""Operations, the unit of matching: a call, or one command of a multiplexing call."""

from dataclasses import dataclass, replace
from enum import IntEnum

from isocall.model.arguments import Argument, resolve_arguments
from isocall.model.guards import Guard, resolve_guard
from isocall.model.literals import resolve_term
from isocall.model.scalars import Scalar
from isocall.model.types import Types
from isocall.source.node import Node


class Tier(IntEnum):
    NONE = 0
    MODERATE = 1
    HIGH = 2


class Run(IntEnum):
    LEADER = 0
    ALL = 1
    LOCAL = 2
    REFUSE = 3


class Hook(IntEnum):
    NONE = 0
    EXIT = 1
    SIGNAL = 2


@dataclass(frozen=True)
class Rule:
    """How an operation is treated when its guard holds."""

    guard: Guard
    tier: Tier
    run: Run
    effects: tuple[str, ...]
    hook: Hook
    errno: str
    why: str
    node: Node


@dataclass(frozen=True, eq=False)
class Operation:
    call: str
    command: str
    doc: str
    arguments: dict[str, Argument]
    returns: Scalar
    rules: tuple[Rule, ...]  # the first that matches decides; the last has no guard
    node: Node

    @property
    def name(self) -> str:
        return f"{self.call}.{self.command}" if self.command else self.call

    @property
    def capacity(self) -> Argument | None:
        return next((argument for argument in self.arguments.values() if argument.bounds), None)


def selector_name(call: Node) -> str | None:
    """The argument that selects a command, if the call has commands."""
    selectors = [name for name, node in call.entries("args") if node.value == "command"]
    if len(selectors) != ("commands" in call):
        where = selectors[-1] if selectors else call.key("commands")
        raise where.error("bad-command", "'commands' goes with one argument of type 'command'")
    return selectors[0].text if selectors else None


def resolve_errno(node: Node, types: Types) -> str:
    return str(resolve_term(node, types.sets.get("errno"), types.canonical))


def resolve_operation(
    name: Node, call: Node, command: tuple[Node, Node] | None, types: Types
) -> Operation:
    """A command adds its arguments and cases to its call's, and overrides the rest."""
    layers = [call, command[1]] if command else [call]
    selector = selector_name(call)
    entries = [entry for layer in layers for entry in layer.entries("args")]
    arguments = resolve_arguments([entry for entry in entries if entry[0].text != selector], types)

    key = command[0] if command else name
    base = Rule((), Tier.HIGH, Run.REFUSE, (), Hook.NONE, "", "", key)
    for layer in layers:
        base = _override(base, layer, types)
    cases = [
        replace(
            _override(base, case, types),
            guard=resolve_guard(case["when"], arguments, types.canonical),
            node=case,
        )
        for layer in layers
        for case in layer.elements("cases")
    ]
    return Operation(
        call=name.text,
        command=command[0].text if command else "",
        doc=layers[-1]["doc"].text,
        arguments=arguments,
        returns=types.scalar(layers[-1].get("returns") or call["returns"]),
        rules=(*cases, base),
        node=key,
    )


def _override(rule: Rule, node: Node, types: Types) -> Rule:
    run = Run[node.text_of("run", rule.run.name).upper()]
    errno = resolve_errno(node["errno"], types) if "errno" in node else rule.errno
    if "errno" in node and run != Run.REFUSE:
        raise node.key("errno").error("bad-refusal", "'errno' goes only with 'run: refuse'")
    return replace(
        rule,
        tier=Tier[node.text_of("tier", rule.tier.name).upper()],
        run=run,
        effects=tuple(effect.text for effect in node.elements("effects")) or rule.effects,
        hook=Hook[node.text_of("hook", rule.hook.name).upper()],
        errno=errno if run == Run.REFUSE else "",
        why=node.text_of("why", rule.why),
    )
