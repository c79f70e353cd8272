"""What the harness has seen on one ABI, over runs with different poisons."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from isocall.model.operations import Run

from . import program

POISONS = (0xA5, 0x5A, 0xC3, 0x97)

MEANINGS = {
    "undeclared": "the kernel wrote bytes that the spec does not declare",
    "withheld": "a follower did not get bytes that the kernel wrote",
    "garbled": "a follower got other bytes than the kernel wrote",
    "clobbered": "a follower lost bytes that the kernel left alone",
    "surplus": "a follower got bytes of the leader's that the kernel did not write",
    "unread": "the spec does not read all of the input",
    "garbage": "the spec compares bytes that a caller need not initialise",
    "overrun": "the spec goes beyond a buffer that the kernel was content with",
    "opaque": "the spec does not follow a pointer, though followers may skip the call",
    "undelivered": "the outputs could not be delivered",
    "result": "a follower got another result",
    "efault": "the kernel wants more than the scenario's buffer",
    "unspecified": "the specs lack this case",
}
# Real data that happens to equal the poison looks like these, but not with every poison.
_BY_CHANCE = ("surplus", "garbage")
# These do no harm where every variant makes the call itself.
_ONLY_IF_SKIPPED = ("opaque", "undelivered", "withheld", "surplus")


class Call(NamedTuple):
    place: str
    syscall: str
    operation: str


class Fault(NamedTuple):
    call: Call
    kind: str
    buffer_size: int  # 0 if it is not about one buffer
    offset: int


@dataclass
class Results:
    errors: dict[Call, set[int]]  # 0 for success
    faults: set[Fault]
    omitted: set[str]  # scenarios, for want of namespaces


def observe(model, abi, root, *options):
    harness = program.build(abi, root)
    errors, omitted, runs = defaultdict(set), set(), []
    for poison in POISONS:
        runs.append(set())
        for line in program.run(harness, poison, *options):
            match line.split():
                case ["call", place, syscall, operation, error]:
                    call = Call(place, syscall, operation)
                    errors[call].add(int(error))
                case ["fault", kind, size, offset]:
                    runs[-1].add(Fault(call, kind, int(size), int(offset)))
                case ["omitted", scenario]:
                    omitted.add(scenario)
                case _:
                    raise AssertionError(f"the harness printed {line!r}")
    certain = {fault for fault in set.union(*runs) if fault.kind not in _BY_CHANCE}
    skipped = {op.name for op in model.operations if Run.LEADER in {r.run for r in op.rules}}
    faults = {
        fault
        for fault in certain | set.intersection(*runs)
        if fault.kind not in _ONLY_IF_SKIPPED or fault.call.operation in skipped
    }
    return Results(dict(errors), faults, omitted)


def describe(faults):
    """One line for each call, kind and buffer."""
    offsets = defaultdict(list)
    for fault in sorted(faults):
        offsets[fault.call, fault.kind, fault.buffer_size].append(fault.offset)
    return [
        f"{call.place}: {call.operation} as {call.syscall}: {MEANINGS[kind]}"
        + (f" (bytes {_ranges(found)} of {size})" if size else "")
        for (call, kind, size), found in offsets.items()
    ]


def _ranges(numbers):
    firsts = [number for number in numbers if number - 1 not in numbers]
    lasts = [number for number in numbers if number + 1 not in numbers]
    return ", ".join(f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True))
