"""Valid calls for every form on every ABI, in the format of harness/scene.c."""

import struct
from collections import defaultdict
from contextlib import suppress
from functools import cache
from random import Random
from typing import NamedTuple

from isocall.pipeline import load_model
from isocall.project import Project
from toolchain import REPOSITORY
from translation.driver import Syscall
from translation.encoding import AbstractCall, Encoding, InexpressibleError
from translation.inputs import Inputs
from translation.outcomes import Outcome, is_replicable

_ATTEMPTS = 20
_PADDING_UNIT = 512
_LONG = 70_000  # more than two chunks


class Step(NamedTuple):
    operation: str
    abis: bytes  # the leader's and the follower's
    data: bytes


@cache
def model():
    return load_model(Project(REPOSITORY))


@cache
def steps():
    """Each form leads once, and is followed by another that can make the same call, or itself."""
    forms = defaultdict(list)
    for binding in model().bindings:
        forms[binding.operation].append(binding)
    random = Random(0)
    long_calls = [
        twins(name, [1, 0x10000, _LONG], {0x10000: bytes(_LONG)}, _LONG)
        for name in ("read", "write")
    ]
    return long_calls + [
        step
        for binding in model().bindings
        if (step := _step(binding, random.choice(forms[binding.operation]), random))
    ]


def _step(leading, following, junk):
    def encode(binding, call):
        with suppress(InexpressibleError):
            return Inputs(Encoding(model(), binding.abi, call, junk), binding)

    for _ in range(_ATTEMPTS):
        call = AbstractCall(str(junk.random()))
        if leader := encode(leading, call):
            break
    else:
        return None
    follower = encode(following, call) if junk.random() < 0.7 else None
    returned, after = 0, leader.syscall.memory
    with suppress(InexpressibleError):
        if is_replicable(leading.operation):
            outcome = Outcome(leader)
            returned, after = outcome.returned, outcome.memory
    data = _request(leader.syscall) + struct.pack("<Q", returned) + _memory(after)
    data += b"\0" + _request(follower.syscall) if follower else b"\1"
    abis = [model().abis.index(each.binding.abi) for each in (leader, follower or leader)]
    return Step(leading.operation.name, bytes(abis), data)


def twins(name, words, memory, returned):
    """One syscall in two x86_64 variants, which leaves their memory as it is."""
    index, abi = next(each for each in enumerate(model().abis) if each[1].name == "x86_64")
    call = Syscall(abi.name, abi.facts.syscalls[name], [*words, *[0] * (6 - len(words))], memory)
    data = _request(call) + struct.pack("<Q", returned) + _memory(memory) + b"\1"
    return Step(name, bytes([index, index]), data)


def _request(call):
    words = [word % 2**64 for word in call.words]
    return struct.pack("<BI6Q", 0, call.number, *words) + _memory(call.memory)


def _memory(memory):
    return bytes([len(memory)]) + b"".join(map(_region, memory, memory.values()))


def _region(address, data):
    padding = (len(data) - len(data.rstrip(b"\0"))) // _PADDING_UNIT
    size = len(data) - padding * _PADDING_UNIT
    return struct.pack("<QBH", address, padding, size) + data[:size]
