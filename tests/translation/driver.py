"""Builds driver.c over generated/ for an ISA, and talks to it.

Each request gets one line, with numbers and data in hexadecimal:

    compare   OPERATION ARGUMENT=VALUE... ITEM... [refused=ERRNO]
    collect   RESULT ITEM...
    deliver   REGISTER REGION...

An item is ARGUMENT:[TYPE:]DATA, then + if more follows or ! at a fault. A status other than
ISO_OK ends the line. `deliver` hands over what the latest `collect` has found.
"""

import struct
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cross import compiler, runner
from objects import GENERATED, plain_objects, sanitized_objects
from toolchain import ABIS, SANITIZERS, WARNINGS, built_once, check_run, gcc

HOST = "sanitized"
ISAS = (HOST, *ABIS)


class Syscall(NamedTuple):
    abi: str
    number: int
    words: list[int]
    memory: dict[int, bytes]  # by address; all else faults
    has_aliases: bool = False  # a cookie is its token inverted, a position its top 31 bits


def compare(call):
    return b"\0" + _call(call)


def collect(call, returned, memory):
    return b"\1" + _call(call) + _numbers(returned) + _memory(memory)


def deliver(call):
    return b"\2" + _call(call)


def _call(call):
    words = [*call.words, *[0] * (6 - len(call.words))]
    head = call.abi.encode().ljust(16, b"\0") + _numbers(call.has_aliases, call.number, *words)
    return head + _memory(call.memory)


def _memory(memory):
    regions = (_numbers(address, len(data)) + data for address, data in memory.items())
    return _numbers(len(memory)) + b"".join(regions)


def _numbers(*numbers):
    return struct.pack(f"<{len(numbers)}Q", *[number % 2**64 for number in numbers])


@cache
def _build(isa):
    source = Path(__file__).with_name("driver.c")
    command = [gcc(), *SANITIZERS] if isa == HOST else [compiler(isa), "-static"]
    command += ["-O1", *WARNINGS, "-iquote", GENERATED, source]
    command += sanitized_objects() if isa == HOST else plain_objects(isa)
    key = [command, source.read_bytes()]
    return built_once(f"translation/{isa}", key, lambda path: check_run(*command, "-o", path))


def ask(isa, requests):
    command = [*(() if isa == HOST else runner(isa)), _build(isa)]
    # The leak check needs ptrace, and the code under test allocates nothing.
    environment = {"ASAN_OPTIONS": "detect_leaks=0"}
    result = subprocess.run(command, input=b"".join(requests), capture_output=True, env=environment)
    assert (result.returncode, result.stderr.decode()) == (0, "")
    answers = result.stdout.decode().splitlines()
    assert len(answers) == len(requests)
    return answers
