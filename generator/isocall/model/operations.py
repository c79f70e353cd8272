"""Operations, the unit of matching: a call, or one command of a multiplexing call."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from isocall.model.arguments import Argument
from isocall.model.benign import Benign, BenignKind, data_argument, resolve_benign
from isocall.model.guards import Guard, resolve_guard
from isocall.model.roles import resolve_arguments
from isocall.model.scalars import DESCRIPTOR_KINDS, Kind, Scalar
from isocall.model.structs import Struct
from isocall.model.types import Types
from isocall.source.node import Node

LOOKING_EFFECTS = frozenset({"reads-clock", "inspects"})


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
    SIGNAL = 1
    SIGNAL_VALUE = 2
    CLONE = 3
    EXEC = 4
    WAIT = 5
    MAPPING = 6
    ATTACHMENT = 7


class Proxy(IntEnum):
    """A kind of call that a monitor can make in the leader's place."""

    NONE = 0
    TRANSFER = 1
    CLOCK = 2
    EVENTS = 3


class Rule(NamedTuple):
    """How an operation is treated when its guard holds."""

    guard: Guard
    tier: Tier
    run: Run
    effects: tuple[str, ...]
    hook: Hook
    errno: str
    why: str
    node: Node
    benign: tuple[Benign, ...] = ()
    in_process: bool = False  # the same in all rules of an operation
    proxy: Proxy = Proxy.NONE  # as is this
    ended_proxy: Proxy = Proxy.NONE

    def declares(self, kind: BenignKind) -> bool:
        return any(each.kind == kind for each in self.benign)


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
        return next((a for a in self.arguments.values() if a.kind == Kind.CAPACITY), None)

    @property
    def data(self) -> Argument | None:
        return data_argument(self.arguments)

    def only_looks(self, rule: Rule) -> bool:
        """Whether a variant could make the call for itself, with no effect and nothing shared."""
        shared = {*DESCRIPTOR_KINDS, Kind.PATH, Kind.PID}
        return LOOKING_EFFECTS.issuperset(rule.effects) and not any(
            argument.kind in shared for argument in self.arguments.values()
        )

    @property
    def is_replicable(self) -> bool:
        """The leader's addresses mean nothing to a follower."""
        outputs = [argument.struct for argument in self.arguments.values() if argument.is_output]
        return bool(self.returns.store) and all(s.is_replicable for s in outputs if s)

    @property
    def needs_screening(self) -> bool:
        """Whether what its pointers lead to can make the monitor refuse it."""
        return any(
            (argument.block and argument.block.length)
            or (argument.is_input and argument.struct and _is_screened(argument.struct))
            for argument in self.arguments.values()
        )


def _is_screened(struct: Struct) -> bool:
    return bool(struct.variants) or struct.holds(Kind.FD, Kind.NEW_FD, Kind.PID)


def selector_names(call: Node) -> list[str]:
    """The arguments that select a command."""
    selectors = [name for name, node in call.entries("args") if node.value == "command"]
    if bool(selectors) != ("commands" in call):
        where = selectors[-1] if selectors else call.key("commands")
        raise where.error("bad-command", "'commands' goes with an argument of type 'command'")
    return [name.text for name in selectors]


def resolve_operation(
    name: Node, call: Node, command: tuple[Node, Node] | None, types: Types
) -> Operation:
    """A command adds its arguments and cases to its call's, and overrides the rest."""
    layers = [call, command[1]] if command else [call]
    selectors = selector_names(call)
    entries = [entry for layer in layers for entry in layer.entries("args")]
    arguments = resolve_arguments([e for e in entries if e[0].text not in selectors], types)

    key = command[0] if command else name
    base = Rule((), Tier.HIGH, Run.REFUSE, (), Hook.NONE, "", "", key)
    base = base._replace(in_process="in-process" in call and call["in-process"].value is True)
    for layer in layers:
        base = _override(base, layer, types)
    cases = [
        _override(base, case, types)._replace(
            guard=resolve_guard(case["when"], arguments, types.canonical),
            node=case,
            benign=resolve_benign(case, name.text, arguments),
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
    run = Run[node["run"].text.upper()] if "run" in node else rule.run
    hook = Hook[node["hook"].text.upper().replace("-", "_")] if "hook" in node else rule.hook
    errno = types.errno(node["errno"]) if "errno" in node else rule.errno
    if "errno" in node and run != Run.REFUSE:
        raise node.key("errno").error("bad-refusal", "'errno' goes only with 'run: refuse'")
    return rule._replace(
        tier=Tier[node["tier"].text.upper()] if "tier" in node else rule.tier,
        run=run,
        effects=tuple(effect.text for effect in node.elements("effects")) or rule.effects,
        hook=Hook.NONE if run in (Run.LOCAL, Run.REFUSE) else hook,
        errno=errno if run == Run.REFUSE else "",
        why=node.text_of("why", rule.why),
        proxy=Proxy[node.text_of("proxy", rule.proxy.name).upper()],
        ended_proxy=Proxy[node.text_of("ends-proxy", rule.ended_proxy.name).upper()],
    )
