"""The seccomp filters that let local or in-process calls through, and hand others to the monitor.

They are only shortcuts: where they cannot see what a rule asks, the monitor decides.
"""

from collections.abc import Callable
from typing import NamedTuple

from isocall.facts.database import FILTER_INPUT
from isocall.model.abis import Abi
from isocall.model.bindings import Binding, Select, Slot
from isocall.model.constants import ALL_BITS, Pattern, Values
from isocall.model.guards import Clause
from isocall.model.literals import literal_value
from isocall.model.model import Model
from isocall.model.operations import Rule, Run
from isocall.model.scalars import Kind
from isocall.model.words import MAX_WORDS
from isocall.policy.overlay import Policy

_HALF = 0xFFFFFFFF
_SIGN = 0x80000000
_LONGEST_JUMP = 0xFF


class Instruction(NamedTuple):
    code: tuple[str, ...]  # constants that are or-ed together
    operand: int | str
    if_true: int = 0
    if_false: int = 0
    note: str = ""


Program = list[Instruction]

ALLOW = Instruction(("BPF_RET", "BPF_K"), "SECCOMP_RET_ALLOW")
TRACE = Instruction(("BPF_RET", "BPF_K"), "SECCOMP_RET_TRACE")


def _load(offset: int, note: str) -> Instruction:
    return Instruction(("BPF_LD", "BPF_W", "BPF_ABS"), offset, note=note)


def _and(mask: int) -> Instruction:
    return Instruction(("BPF_ALU", "BPF_AND", "BPF_K"), mask)


def _equals(value: int | str, if_true: int, if_false: int, note: str = "") -> Instruction:
    return Instruction(("BPF_JMP", "BPF_JEQ", "BPF_K"), value, if_true, if_false, note)


def _if_equal(value: int, body: Program, note: str) -> Program:
    return [_equals(value, 0, len(body), note), *body]


def build_filter(model: Model, policy: Policy, abi: Abi) -> Program:
    def translate(binding: Binding, rules: tuple[Rule, ...]) -> Program:
        is_wanted = any(_needs_no_stop(rule, binding) for rule in rules)
        return _Translator(binding, model.canonical).local(rules) if is_wanted else []

    return _build(model, policy, abi, translate)


def build_gate_filter(model: Model, policy: Policy, abi: Abi) -> Program:
    """For the one instruction with which the in-process monitor runs the leader's calls."""

    def translate(binding: Binding, rules: tuple[Rule, ...]) -> Program:
        is_wanted = rules[-1].in_process and all(isinstance(s, Select) for s in binding.route)
        return _Translator(binding, model.canonical).in_process(rules) if is_wanted else []

    return _build(model, policy, abi, translate)


def _build(
    model: Model,
    policy: Policy,
    abi: Abi,
    translate: Callable[[Binding, tuple[Rule, ...]], Program],
) -> Program:
    fields = abi.facts.structs[FILTER_INPUT].fields
    by_syscall: dict[str, Program] = {}
    for binding in model.bindings:
        if binding.abi is abi and (body := translate(binding, policy[binding.operation])):
            by_syscall.setdefault(binding.syscall, []).extend(body)

    program = [
        _load(fields["arch"].offset, "the entry point"),
        _equals(abi.audit_arch, 1, 0),
        TRACE,
    ]
    program.append(_load(fields["nr"].offset, "the syscall number"))
    for syscall, body in by_syscall.items():
        if ALLOW in body and len(body) < _LONGEST_JUMP:
            ending = [] if body == [ALLOW] else [TRACE]
            program += _if_equal(abi.facts.syscalls[syscall], [*body, *ending], syscall)
    return [*program, TRACE]


def _needs_no_stop(rule: Rule, binding: Binding) -> bool:
    """The monitor must see a local call whose pid or descriptor it keeps track of."""
    operation = binding.operation
    return (
        rule.run == Run.LOCAL
        and all(isinstance(step, Select) for step in binding.route)
        and operation.returns.kind not in (Kind.PID, Kind.NEW_FD)
        and all(argument.kind != Kind.PID for argument in operation.arguments.values())
        and not any(clause.needs_engine for clause in rule.guard)
    )


class _Translator:
    def __init__(self, binding: Binding, canonical: Values) -> None:
        self._binding = binding
        self._abi = binding.abi
        self._canonical = canonical

    def local(self, rules: tuple[Rule, ...]) -> Program:
        last = max(i for i, rule in enumerate(rules) if _needs_no_stop(rule, self._binding))
        return self._selected([step for rule in rules[: last + 1] for step in self._rule(rule)])

    def in_process(self, rules: tuple[Rule, ...]) -> Program:
        """Whatever a rule might refuse goes to the monitor, as does another process's clock."""
        program = [step for rule in rules if rule.run == Run.REFUSE for step in self._rule(rule)]
        for slot in self._binding.slots:
            constants = slot.argument.scalar and slot.argument.scalar.constants
            if constants and constants.name == "clock" and not slot.implied:
                load = _load(self._offset(slot.words[0], 0), slot.argument.name)
                program += [load, _and(_SIGN), *_if_equal(_SIGN, [TRACE], "negative")]
        return self._selected([*program, ALLOW])

    def _selected(self, program: Program) -> Program:
        """Falls off its end if the binding's selectors do not match."""
        for step in reversed(self._binding.route):
            assert isinstance(step, Select)
            load = [_load(self._offset(step.word, 0), f"word {step.word}")]
            load += [_and(step.mask)] if step.mask != _HALF else []
            program = [*load, *_if_equal(step.value, program, step.constant)]
        return program

    def _rule(self, rule: Rule) -> Program:
        visible = [clause for clause in rule.guard if self._is_visible(clause)]
        is_exact = len(visible) == len(rule.guard)
        program = [ALLOW if is_exact and _needs_no_stop(rule, self._binding) else TRACE]
        for clause in reversed(visible):
            program = self._guarded(clause, program)
        return program

    def _is_visible(self, clause: Clause) -> bool:
        slot = self._binding.slots[clause.argument]
        if clause.needs_engine or slot.argument.when or slot.scale != 1 or slot.fills:
            return False
        if slot.implied:
            return slot.argument.scalar is not None
        is_as_declared = slot.native is slot.argument.scalar and not slot.is_milliseconds
        is_converted = slot.native and slot.native.load != "{value}" and slot.native.store
        return (
            is_as_declared
            and len(slot.words) == 1
            and slot.words[0] < MAX_WORDS
            and slot.mask is None
            and not is_converted
            and slot.argument.kind not in (Kind.HANDLER, Kind.ROOM, Kind.MEASURE)
        )

    def _guarded(self, clause: Clause, body: Program) -> Program:
        slot = self._binding.slots[clause.argument]
        if slot.implied:
            value = literal_value(slot.implied, clause.constants, self._canonical)
            test = clause.test(self._canonical)
            is_present = any(value & mask == bits for mask, bits in test.patterns)
            return body if is_present != test.negate else []

        patterns, negate = clause.test(self._abi.facts.constants)
        halves = [
            found for pattern in patterns if (found := self._halves(slot, pattern)) is not None
        ]
        if not halves or [] in halves:  # decided whatever the word holds
            return body if bool(halves) != negate else []
        if_present, if_absent = (len(body), 0) if negate else (0, len(body))
        note = f"{slot.argument.name} {clause.operator} {' '.join(map(str, clause.terms))}"

        # Built backwards, so that each jump knows how much it must skip.
        checks: Program = []
        for index, pattern_halves in reversed(list(enumerate(halves))):
            hit, miss = len(checks) + if_present, 0 if checks else if_absent
            for offset, mask, value in pattern_halves:
                step = [_equals(value, hit, miss)]
                if mask != _HALF:
                    step.insert(0, _and(mask))
                previous = halves[index - 1] if index else []
                is_loaded = len(pattern_halves) == 1 and [h[:2] for h in previous] == [
                    (offset, _HALF)
                ]
                if not is_loaded:
                    step.insert(0, _load(offset, note))
                checks = step + checks
                hit, miss = 0, miss + len(step)
        return [*checks, *body]

    def _halves(self, slot: Slot, pattern: Pattern) -> list[tuple[int, int, int]] | None:
        """The offset, mask and value of each half of the word; None if it can never match."""
        size = slot.native.size_on(self._abi) if slot.native else self._abi.word
        width = (1 << size * 8) - 1
        # A canonical value repeats its sign, or zero, above its width.
        is_negative = slot.native and slot.native.signed and pattern.value >> (size * 8 - 1) & 1
        if (pattern.value ^ (ALL_BITS if is_negative else 0)) & pattern.mask & ~width:
            return None
        return [
            (self._offset(slot.words[0], shift), mask, pattern.value >> shift & mask)
            for shift in (32, 0)
            if (mask := (pattern.mask & width) >> shift & _HALF)
        ]

    def _offset(self, word: int, shift: int) -> int:
        is_second_half = (shift == 32) != self._abi.facts.big_endian
        words = self._abi.facts.structs[FILTER_INPUT].fields["args"]
        return words.offset + 8 * word + 4 * is_second_half
