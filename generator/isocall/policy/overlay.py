"""A policy: the specs' own rules, with overlays that move tiers, and refuse or allow calls."""

from collections.abc import Iterator
from pathlib import Path

from isocall.diagnostics import Collector, suggest
from isocall.model.benign import BenignKind, resolve_benign
from isocall.model.checks import EXECUTES_CODE, benign_problem
from isocall.model.conditions import can_match
from isocall.model.guards import Clause, Guard, resolve_guard
from isocall.model.literals import resolve_term
from isocall.model.model import Model
from isocall.model.operations import Hook, Operation, Rule, Run, Tier
from isocall.model.scalars import DESCRIPTOR_KINDS
from isocall.policy.pruning import MAX_RULES, without_dead, without_repeats
from isocall.source.node import Node
from isocall.source.schema import load_file

Policy = dict[Operation, tuple[Rule, ...]]


def resolve_policy(model: Model, overlays: list[Path]) -> Policy:
    """Later overlays, and later rules in each, win. Raises Findings."""
    return resolve_stages(model, overlays)[-1]


def resolve_stages(model: Model, overlays: list[Path]) -> list[Policy]:
    """The specs' own rules, and then the policy after each rule of each overlay."""
    collector = Collector()
    loaded = [load_file(path, "policy", collector) for path in overlays]
    stages = _stages(model, [overlay for overlay in loaded if overlay], collector)
    collector.raise_if_any()
    return stages


def apply_overlays(model: Model, overlays: list[Node], collector: Collector) -> Policy:
    return _stages(model, overlays, collector)[-1]


def _stages(model: Model, overlays: list[Node], collector: Collector) -> list[Policy]:
    stages = [{operation: operation.rules for operation in model.operations}]
    for overlay in overlays:
        for change in overlay.elements("rules"):
            with collector.catching():
                stages.append(stages[-1] | _Change(change, model).applied_to(stages[-1]))
    return stages


class _Change:
    """One rule of an overlay."""

    def __init__(self, node: Node, model: Model) -> None:
        self._node = node
        self._model = model
        self._effects = {effect.text for effect in node.elements("effects")}
        self._classes = tuple(name.text for name in node.elements("descriptors"))
        self._tier = Tier[node["tier"].text.upper()] if "tier" in node else None
        self._run = Run[node["run"].text.upper()] if "run" in node else None
        if self._tier is None and self._run is None and "benign" not in node:
            raise node.error("missing-key", "this entry needs 'tier', 'run' or 'benign'")
        if self._run == Run.LOCAL and ("calls" not in node or self._tier not in (None, Tier.NONE)):
            raise node["run"].error("local-tier", "name the 'calls' to make local, with no 'tier'")
        if "errno" in node and self._run != Run.REFUSE:
            raise node.key("errno").error("bad-refusal", "'errno' goes only with 'run: refuse'")
        if self._run == Run.LEADER and "calls" not in node:
            raise node["run"].error(
                "missing-key", "a refused call is allowed only by name, in 'calls'"
            )
        if self._run is not None and "why" not in node:
            raise node["run"].error("missing-why", "this changes what runs, so say 'why'")

    def applied_to(self, policy: Policy) -> Policy:
        changed = {}
        for operation in self._selected():
            guard = resolve_guard(
                self._node.get("when"), operation.arguments, self._model.canonical
            )
            rules = policy[operation]
            after = tuple(new for rule in rules for new in self._split(rule, operation, guard))
            if len(after) > len(rules):
                changed[operation] = without_dead(after, self._model.canonical)
            elif after != rules:
                changed[operation] = after
        reached = {name for operation in changed for name in (operation.call, operation.name)}
        for name in self._node.elements("calls"):
            if name.text not in reached:
                cause = "it is not refused" if self._run == Run.LEADER else "it is local"
                message = f"this changes nothing about '{name.text}': {cause}"
                raise name.error("no-effect", f"{message}, or lacks these effects or descriptors")
        if "when" in self._node and not any(
            rule.node is self._node and can_match(rules, index, self._model.canonical)
            for rules in changed.values()
            for index, rule in enumerate(rules)
        ):
            message = "no call that this rule could change meets all of these conditions"
            raise self._node["when"].error("case-never-matches", message)
        if "when" not in self._node and not self._classes:
            return changed
        return {operation: self._few(operation, rules) for operation, rules in changed.items()}

    def _few(self, operation: Operation, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
        rules = without_repeats(rules, self._node)
        if len(rules) > MAX_RULES:
            message = f"overlapping conditions split '{operation.name}' into over {MAX_RULES} cases"
            raise self._node.error("limit", f"{message}; join the rules that do the same")
        return rules

    def _selected(self) -> list[Operation]:
        operations = self._model.operations
        if not (names := {name.text for name in self._node.elements("calls")}):
            return operations
        known = {name for operation in operations for name in (operation.call, operation.name)}
        for name in self._node.elements("calls"):
            if name.text not in known:
                forms = {bound.syscall: bound.operation.call for bound in self._model.bindings}
                hint = suggest(name.text, known)
                if name.text in forms:
                    hint = f"; it is a form of '{forms[name.text]}'"
                raise name.error("unknown-call", f"there is no call '{name.text}'{hint}")
        return [op for op in operations if op.call in names or op.name in names]

    def _split(self, rule: Rule, operation: Operation, guard: Guard) -> Iterator[Rule]:
        """The changed rule under each of its conditions, then what is left of the old one."""
        new = self._changed(rule, operation)
        conditions = self._conditions(rule, new, operation) if new else []
        for condition in conditions:
            assert new
            yield new._replace(guard=rule.guard + guard + condition) if guard or condition else new
        if guard or conditions != [()]:
            yield rule

    def _conditions(self, old: Rule, new: Rule, operation: Operation) -> list[Guard]:
        """To weaken a call, all its descriptors must be of the classes; else one is enough."""
        if not self._classes:
            return [()]
        clauses = tuple(
            Clause(argument.index, "is", self._classes, None)
            for argument in operation.arguments.values()
            if argument.kind in DESCRIPTOR_KINDS and argument.is_compared
        )
        if new.tier < old.tier or self._run == Run.LEADER or new.benign != old.benign:
            return [clauses] if clauses else []
        return [(clause,) for clause in clauses]

    def _changed(self, rule: Rule, operation: Operation) -> Rule | None:
        node, tier = self._node, rule.tier if self._tier is None else self._tier
        if rule.run == Run.LOCAL or (self._effects and self._effects.isdisjoint(rule.effects)):
            return None
        if tier < Tier.HIGH and EXECUTES_CODE in rule.effects:
            if "calls" in node or EXECUTES_CODE in self._effects:
                message = f"no policy can lower '{operation.name}' where it executes code"
                raise node["tier"].error("code-execution", message)
            return None
        if tier < rule.tier and "why" not in node:
            raise node["tier"].error("missing-why", "this lowers a tier, so say 'why'")
        if self._run == Run.LEADER:
            return self._allowed(rule, operation) if rule.run == Run.REFUSE else None
        if self._run == Run.LOCAL:
            return self._localized(rule, operation)
        # Why a call is refused matters more than why it has its tier.
        keeps_why = rule.run == Run.REFUSE and self._run is None and tier >= rule.tier
        new = rule._replace(
            tier=tier, why=rule.why if keeps_why else node.text_of("why", rule.why), node=node
        )
        if self._run == Run.REFUSE:
            errno = "EPERM"
            if "errno" in node:
                errno = str(
                    resolve_term(node["errno"], self._model.sets["errno"], self._model.canonical)
                )
            return new._replace(run=Run.REFUSE, hook=Hook.NONE, errno=errno)
        added = resolve_benign(node, operation.name, operation.arguments)
        # Outside lock-step the leader cannot wait to hear how much each variant offers.
        kept = [b for b in rule.benign if tier == Tier.HIGH or b.kind != BenignKind.STREAM]
        new = new._replace(benign=tuple(dict.fromkeys([*kept, *added])))
        if problem := benign_problem(operation, new):
            raise node.error(*problem)
        return new

    def _localized(self, rule: Rule, operation: Operation) -> Rule | None:
        if rule.run == Run.REFUSE:
            return None
        if not operation.only_looks(rule):
            message = f"'{operation.name}' cannot be local: it reaches outside its variant"
            raise self._node["run"].error("local-effect", message)
        why = self._node["why"].text
        return rule._replace(tier=Tier.NONE, run=Run.LOCAL, why=why, node=self._node)

    def _allowed(self, rule: Rule, operation: Operation) -> Rule:
        node = self._node
        if not operation.arguments or not operation.is_replicable:
            message = f"the spec of '{operation.name}' does not say how to compare and replicate it"
            raise node["run"].error("not-replicable", message)
        tier = Tier.HIGH if self._tier is None else self._tier
        return rule._replace(tier=tier, run=Run.LEADER, errno="", why=node["why"].text, node=node)
