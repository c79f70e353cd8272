"""Packs a policy into the table that backends/core/policy.c reads; see docs/formats.md."""

import struct
from itertools import product

from isocall.errors import IsocallError
from isocall.model.abis import Abi
from isocall.model.arguments import MAX_ARGUMENTS
from isocall.model.checks import EXECUTES_CODE
from isocall.model.constants import Values
from isocall.model.guards import CLASSES, DESCRIPTOR_CLASSES, Guard
from isocall.model.model import Model
from isocall.model.operations import LOOKING_EFFECTS, Hook, Run, Tier
from isocall.policy.overlay import Policy
from isocall.policy.seccomp import Instruction, build_filter, build_gate_filter

MAGIC = b"ISOPOLCY"
FORMAT_VERSION = 1
MAX_FILTER = 4096  # instructions; BPF_MAXINSNS in seccomp(2)

_ENGINE_TIERS = (Tier.MODERATE, Tier.HIGH)
_DESCRIPTOR_CLASSES = {CLASSES[name].value for name in DESCRIPTOR_CLASSES}
_HEADER = struct.Struct("<8sI32s7I")
_RANGE = struct.Struct("<II")
_RULE = struct.Struct("<IIIIHBBBB")
_TEST = struct.Struct("<BBBQQ")
_BENIGN = struct.Struct("<BB126s")
_PATH = struct.Struct("<BBBB124s")
_INSTRUCTION = struct.Struct("<HBBI")


def pack_table(model: Model, policy: Policy, digest: bytes) -> bytes:
    # The first two operations are the engine's own: an unknown call, and another ABI's entry.
    enosys = model.canonical["ENOSYS"]
    operations = [_RANGE.pack(0, 1), _RANGE.pack(1, 1)]
    rules = [
        _RULE.pack(0, 0, 0, 0, enosys, tier, Run.REFUSE, Hook.NONE, False) for tier in _ENGINE_TIERS
    ]
    tests: list[bytes] = []
    benign: list[bytes] = []
    for operation in model.operations:
        operations.append(_RANGE.pack(len(rules), len(policy[operation])))
        for rule in policy[operation]:
            own = _pack_tests(rule.guard, model.canonical)
            errno = model.canonical[rule.errno] if rule.errno else 0
            ranges = len(tests), len(own), len(benign), len(rule.benign)
            # Threads look at clocks while they hold locks, which no order could survive.
            shares_state = not LOOKING_EFFECTS.issuperset(rule.effects)
            traits = shares_state | (EXECUTES_CODE in rule.effects) << 1 | rule.in_process << 2
            traits |= rule.proxy << 3 | rule.ended_proxy << 5
            rules.append(_RULE.pack(*ranges, errno, rule.tier, rule.run, rule.hook, traits))
            benign += [_BENIGN.pack(each.kind, len(each.data), each.data) for each in rule.benign]
            tests += own

    abis = ["", *(abi.name for abi in model.abis)]
    paths = [
        _PATH.pack(p.from_root, p.opens, p.is_program, abis.index(p.with_abi), p.pattern.encode())
        for p in model.private_paths
    ]
    filters: list[bytes] = []
    instructions: list[bytes] = []
    for build, abi in product((build_filter, build_gate_filter), model.abis):
        program = build(model, policy, abi)
        if len(program) > MAX_FILTER:
            raise IsocallError(
                f"the seccomp filter of {abi.name} exceeds {MAX_FILTER} instructions"
            )
        filters.append(_RANGE.pack(len(instructions), len(program)))
        instructions += [_pack_instruction(instruction, abi) for instruction in program]

    sections = [operations, rules, tests, benign, paths, filters, instructions]
    header = _HEADER.pack(MAGIC, FORMAT_VERSION, digest, *map(len, sections))
    return header + b"".join(row for section in sections for row in section)


def _pack_tests(guard: Guard, canonical: Values) -> list[bytes]:
    rows = []
    for clause in guard:
        patterns, negate = clause.test(canonical)
        for index, (mask, value) in enumerate(patterns, start=1):
            is_class = clause.needs_engine and value in _DESCRIPTOR_CLASSES
            subject = clause.argument + MAX_ARGUMENTS * is_class
            rows.append(_TEST.pack(subject, negate, index < len(patterns), mask, value))
    return rows


def _pack_instruction(instruction: Instruction, abi: Abi) -> bytes:
    constants = abi.facts.constants
    code = sum(constants[name] for name in instruction.code)
    operand = instruction.operand
    value = constants[operand] if isinstance(operand, str) else operand
    return _INSTRUCTION.pack(code, instruction.if_true, instruction.if_false, value & 0xFFFFFFFF)
