"""Checks of the resolved model as a whole: a flat list of small passes."""

from collections.abc import Callable, Iterator
from itertools import combinations

from isocall.diagnostics import SpecError
from isocall.model.benign import BenignKind
from isocall.model.bindings import Binding, Fetch, Select
from isocall.model.c_names import check_c_names
from isocall.model.conditions import can_match
from isocall.model.constants import ConstantSet, Pattern, Values
from isocall.model.guards import DESCRIPTOR_CLASSES
from isocall.model.model import Model
from isocall.model.operations import Hook, Operation, Proxy, Rule, Run, Tier
from isocall.model.scalars import DESCRIPTOR_KINDS, Kind

EXECUTES_CODE = "executes-code"
_OUTSIDE_EFFECTS = {
    *("sends", "signals", "changes-files", "changes-process", "changes-credentials"),
    "changes-system",
}

_IN_PROCESS_EFFECTS = {"inspects", "reads", "reads-clock", "sends", "waits"}
_OUTSIDE_FIELDS = (Kind.FD, Kind.NEW_FD, Kind.PID)
_OUTSIDE_KINDS = {
    *(Kind.NEW_FD, Kind.CLOSED_FD, Kind.FD_BOUND),
    *(Kind.PATH, Kind.PID, Kind.POSITION, Kind.COOKIE),
}

# What the hand-written C refers to by name.
_ENGINE_SETS = ("errno", "signal", "clock")
_ENGINE_SERVICES = (
    *("close", "execve", "fcntl", "memfd_create", "mmap", "mremap", "mseal", "openat", "prctl"),
    *("futex", "recvmsg", "rt_sigsuspend", "socketpair", "wait4"),
)
_HOOK_ARGUMENTS = {
    Hook.SIGNAL: ("signal",),
    Hook.SIGNAL_VALUE: ("value",),
    Hook.CLONE: ("flags", "parent_tid", "child_tid"),
    Hook.EXEC: ("dirfd", "path", "arguments", "environment", "flags"),
    Hook.MAPPING: ("fd", "flags", "offset", "length"),
}


def _rules(model: Model) -> Iterator[tuple[Operation, Rule]]:
    return ((operation, rule) for operation in model.operations for rule in operation.rules)


def check_headers(model: Model) -> Iterator[SpecError]:
    found = {header for abi in model.abis for header in abi.facts.headers}
    for header in model.specs.elements("headers"):
        if header.text not in found:
            yield header.error("unknown-header", f"no ABI has the header '{header.text}'")


def check_engine_names(model: Model) -> Iterator[SpecError]:
    anchor = model.specs.entries("abis")[0][0]
    for section, names in (("enums", _ENGINE_SETS), ("services", _ENGINE_SERVICES)):
        declared = {name.text for name, _ in model.specs.entries(section)}
        for name in set(names) - declared:
            yield anchor.error("missing-key", f"the engine needs '{name}' under '{section}'")
    for service in model.services:
        for abi in model.abis:
            if (syscall := abi.syscall_for(service.text)) not in abi.facts.syscalls:
                yield service.error("unknown-syscall", f"{abi.name} has no '{syscall}'")


def check_translations(model: Model) -> Iterator[SpecError]:
    """Moving names must not merge two of them, and must leave room for the unknown ones."""
    for constants in model.sets.values():
        for abi in model.abis:
            if not constants.translations(model.canonical, abi):
                continue
            here = _patterns(constants, model.canonical)
            there = _patterns(constants, abi.facts.constants)
            for first, second in combinations(constants.names, 2):
                if here[first] == here[second] and there[first] != there[second]:
                    message = f"{first} and {second} share a canonical value but differ on"
                    yield constants.node.error("ambiguous-constant", f"{message} {abi.name}")
            if constants.bits >> 32:
                what = "flags" if constants.is_flags else "names"
                message = f"{what} that differ on {abi.name} must have a type of at most 32 bits"
                yield constants.node.error("ambiguous-constant", message)


def _patterns(constants: ConstantSet, values: Values) -> dict[str, Pattern | None]:
    return {name: constants.pattern(name, values) for name in constants.names}


def check_forms_are_claimed_once(model: Model) -> Iterator[SpecError]:
    """Bindings of one syscall must part at a selector, with different values."""
    claims: dict[tuple[object, ...], tuple[object, Binding]] = {}
    for binding in model.bindings:
        facts = binding.abi.facts
        path: tuple[object, ...] = (binding.abi, facts.syscalls[binding.syscall])
        for step in (*binding.route, None):
            fork = _fork(step) if step else binding
            claimed, first = claims.setdefault(path, (fork, binding))
            if claimed != fork:
                message = f"'{first.operation.name}' already claims this form"
                yield binding.node.error(
                    "form-claimed-twice", f"{message}, at {first.node.position}"
                )
                break
            path += (step.value if isinstance(step, Select) else None,)


def _fork(step: Select | Fetch) -> object:
    return (step.word, step.mask) if isinstance(step, Select) else step.word


def check_code_execution(model: Model) -> Iterator[SpecError]:
    for _, rule in _rules(model):
        if EXECUTES_CODE in rule.effects and rule.tier != Tier.HIGH:
            yield rule.node.error("code-execution", "what executes code must have 'tier: high'")
        # Policies go by the effect, so without it they could lower an exec.
        if rule.hook == Hook.EXEC and EXECUTES_CODE not in rule.effects:
            message = f"'hook: exec' executes code: add '{EXECUTES_CODE}' to the effects"
            yield rule.node.error("code-execution", message)


def check_local_calls(model: Model) -> Iterator[SpecError]:
    for operation, rule in _rules(model):
        if rule.run != Run.LOCAL:
            continue
        if rule.tier != Tier.NONE:
            yield rule.node.error("local-tier", "a local call is not compared: say 'tier: none'")
        if outside := sorted(_OUTSIDE_EFFECTS.intersection(rule.effects)):
            message = f"a local call has no effect outside its variant, but this one {outside[0]}"
            yield rule.node.error("local-effect", message)
        if operation.returns.kind == Kind.NEW_FD and not _is_private(operation, rule, Kind.PATH):
            message = "a local call can open only a path that its case requires to be private"
            yield rule.node.error("local-effect", message)


def check_descriptor_classes(model: Model) -> Iterator[SpecError]:
    """A follower learns a descriptor's class from the leader, which a local call never asks."""
    for operation in model.operations:
        is_before_local = False
        for rule in reversed(operation.rules):
            is_before_local = is_before_local or rule.run == Run.LOCAL
            terms = {term for clause in rule.guard for term in clause.terms}
            if is_before_local and not terms.isdisjoint(DESCRIPTOR_CLASSES):
                message = "a descriptor's class can be tested only after the last local case"
                yield rule.node.error("bad-guard", message)


def _is_private(operation: Operation, rule: Rule, kind: Kind) -> bool:
    kinds = [argument.kind for argument in operation.arguments.values()]
    return any(
        kinds[clause.argument] == kind and (clause.operator, clause.terms) == ("is", ("private",))
        for clause in rule.guard
    )


def check_cases_can_match(model: Model) -> Iterator[SpecError]:
    for operation in model.operations:
        for index, case in enumerate(operation.rules[:-1]):
            if can_match(operation.rules, index, model.canonical):
                continue
            message = f"earlier cases of '{operation.call}' take every call that this one would"
            if not can_match([case], 0, model.canonical):
                message = "no call can meet all of these conditions"
            yield case.node["when"].error("case-never-matches", message)


def check_hooks(model: Model) -> Iterator[SpecError]:
    """The engine finds a hook's arguments by their names."""
    for operation, rule in _rules(model):
        for name in _HOOK_ARGUMENTS.get(rule.hook, ()):
            if name not in operation.arguments:
                yield rule.node.error("missing-key", f"this hook needs an argument named '{name}'")


def check_in_process(model: Model) -> Iterator[SpecError]:
    """A corrupted variant can make such a call unchecked, so it must be no more than I/O."""
    for operation, rule in _rules(model):
        if not rule.in_process or rule.run in (Run.LOCAL, Run.REFUSE):
            continue
        if problem := _outside_need(operation, rule):
            message = f"'{operation.name}' needs the outside monitor: {problem}"
            yield rule.node.error("in-process", message)


def _outside_need(operation: Operation, rule: Rule) -> str | None:
    if effects := sorted(set(rule.effects) - _IN_PROCESS_EFFECTS):
        return f"it has the effect '{effects[0]}'"
    if rule.run != Run.LEADER or rule.hook:
        return "it is not run by the leader alone, without a hook"
    if operation.returns.kind in _OUTSIDE_KINDS:
        return "the monitor keeps track of its result"
    for argument in operation.arguments.values():
        struct = argument.struct
        if argument.kind in _OUTSIDE_KINDS or (struct and struct.holds(*_OUTSIDE_FIELDS)):
            return f"the monitor must look at '{argument.name}'"
        if argument.after != "success":
            return f"it changes '{argument.name}' even if a signal interrupts it"
    return None


def check_proxies(model: Model) -> Iterator[SpecError]:
    for operation in model.operations:
        rule = operation.rules[-1]
        if rule.proxy and (lack := _proxy_lack(operation, rule)):
            yield rule.node.error("proxy", f"'proxy: {rule.proxy.name.lower()}' needs {lack}")


def _proxy_lack(operation: Operation, rule: Rule) -> str | None:
    arguments = operation.arguments.values()
    outputs = {each.struct.name for each in arguments if each.is_output and each.struct}
    has_one_descriptor = [each.kind for each in arguments].count(Kind.FD) == 1
    if rule.run != Run.LEADER or rule.hook:
        return "'run: leader', without a hook"
    if rule.proxy == Proxy.TRANSFER and not (has_one_descriptor and operation.data):
        return "one descriptor and a buffer of bytes"
    if rule.proxy == Proxy.EVENTS and not (has_one_descriptor and "epoll-event" in outputs):
        return "one descriptor and an output of epoll-event"
    has_clock = any(each.constants and each.constants.name == "clock" for each in arguments)
    if rule.proxy == Proxy.CLOCK and not (has_clock and "timespec" in outputs):
        return "a clock and an output of timespec"
    return None


def check_benign(model: Model) -> Iterator[SpecError]:
    for operation, rule in _rules(model):
        if problem := benign_problem(operation, rule):
            yield rule.node.error(*problem)


def benign_problem(operation: Operation, rule: Rule) -> tuple[str, str] | None:
    """The name of the rule that it breaks, and a message."""
    if rule.benign and EXECUTES_CODE in rule.effects:
        return "code-execution", f"all of '{operation.name}' is compared where it executes code"
    if rule.declares(BenignKind.BACKGROUND_THREADS) and not operation.only_looks(rule):
        return "local-effect", f"'{operation.name}' cannot be local: it reaches outside its variant"
    if rule.declares(BenignKind.STREAM) and rule.tier != Tier.HIGH:
        return (
            "bad-value",
            f"a stream is matched in lock-step: give '{operation.name}' 'tier: high'",
        )
    return None


def check_reasons(model: Model) -> Iterator[SpecError]:
    for _, rule in _rules(model):
        if rule.run == Run.REFUSE and not rule.errno:
            yield rule.node.error("bad-refusal", "say which 'errno' the refused call fails with")
        if (rule.run == Run.REFUSE or rule.tier == Tier.NONE) and not rule.why:
            yield rule.node.error("missing-why", "say 'why' it is refused or not compared")


def check_replication(model: Model) -> Iterator[SpecError]:
    """The leader's addresses mean nothing to a follower, and a follower has no shared file."""
    for operation, rule in _rules(model):
        if rule.hook in (Hook.CLONE, Hook.EXEC, Hook.MAPPING):  # it decides what each variant runs
            continue
        arguments = operation.arguments.values()
        if rule.run == Run.LEADER and not operation.is_replicable:
            message = "the result holds an address, which cannot be replicated; use 'run: all'"
            yield rule.node.error("not-replicable", message)
        always_used = [argument.kind for argument in arguments if not argument.when]
        if rule.run == Run.ALL and any(
            kind in (*DESCRIPTOR_KINDS, Kind.PATH) and not _is_private(operation, rule, kind)
            for kind in always_used
        ):
            message = "only the leader has shared descriptors and files; use 'run: leader'"
            yield rule.node.error("not-replicable", message)


CHECKS: list[Callable[[Model], Iterator[SpecError]]] = [
    check_headers,
    check_engine_names,
    check_translations,
    check_forms_are_claimed_once,
    check_code_execution,
    check_local_calls,
    check_descriptor_classes,
    check_c_names,
    check_cases_can_match,
    check_hooks,
    check_in_process,
    check_proxies,
    check_benign,
    check_reasons,
    check_replication,
]
