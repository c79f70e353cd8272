"""What each target of targets/ starts from."""

import struct
from collections import defaultdict
from functools import cache
from random import Random

from isocall.monitor.tables import Tables
from isocall.project import Project
from toolchain import REPOSITORY, built_once, compile_program

from .building import HERE
from .steps import model, steps

FOUND = HERE / "found"  # inputs that have shown a fault, by target

_POLICIES = ("default", "comprehensive", "code-execution", "nginx", "redis")
# The engine does the most for these.
_BUSY = ("read", "write", "pwritev2", "openat", "execveat", "mmap", "clone", "clone3", "exit")
_FATE = bytes(48)  # nothing goes wrong


def joined(inputs):
    return b"".join(struct.pack("<I", len(data)) + data for data in inputs)


@cache
def environment():
    tables = Tables(Project(REPOSITORY))
    paths = [tables.named([policy]) for policy in _POLICIES]

    def build(path):
        path.write_bytes(joined(table.read_bytes() for table in paths))

    return {
        "FUZZ_TABLES": str(built_once("fuzz/tables", paths, build)),
        "ASAN_OPTIONS": "handle_abort=1",
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }


def _handlers():
    return [step.abis + step.data + _FATE for step in steps()]


def _frames():
    """Each step alone, and then in company, under any policy."""
    random = Random(0)

    def scene(*steps):
        policy = random.randrange(len(_POLICIES)) * random.randrange(2)
        head = steps[0].abis + bytes([policy, random.randrange(16), len(steps)])
        return head + b"".join(step.data for step in steps) + _FATE

    by_abis = defaultdict(list)
    for step in steps():
        by_abis[step.abis].append(step)
    busy = [step for step in steps() if step.operation in _BUSY]
    scenes = [scene(step) for step in steps() + busy * 4]
    return scenes + [scene(step, *random.choices(by_abis[step.abis], k=3)) for step in busy]


def _packets():
    control, data = range(2)
    heartbeat, open_link, bytes_, credit, close, abort, farewell = range(7)

    def packet(lane, kind, number, payload=b"", size=0):
        sizes = (size or len(payload), len(payload))
        return struct.pack("<4B2HB", 1, lane, kind, number, *sizes, 0) + payload + b"\5"

    def with_size(happening, whom, size=2**16 - 2):
        return struct.pack("<BBH", happening, whom, size)

    leave, tick = with_size(2, data), with_size(3, 0, 300)
    send, receive, link, unlink = with_size(6, 0), with_size(7, 0), b"\4\1\7", b"\5\1"
    bulk = packet(data, bytes_, 1, size=2**15)
    texts = "write\0buf\0\0other data\0é\0a\0b\0c\0\x1b[0m\0rules:\n\0close(3)\0".encode()
    testimony = struct.pack("<QBQIBBQB", 5, 1, 5, 100, 0, 1, 7, 1) + texts
    stories = [
        [bulk, receive, send, leave] * 3 + [packet(data, credit, 1, struct.pack("<I", 100))],
        [bulk] * 8 + [send] * 5 + [leave, send, leave] * 5,
        [packet(data, open_link, 2, b"\7\0\0\0"), link, packet(data, close, 2), unlink, leave],
        [tick, packet(control, heartbeat, 1), tick, packet(data, heartbeat, 0), tick, tick, tick],
        [packet(control, abort, 9), b"\x08\0", packet(control, farewell, 9, testimony), b"\x09\0"],
        [packet(control, farewell, 0), with_size(2, control)],
    ]
    return [bytes([traits]) + b"".join(story) for story in stories for traits in range(4)]


def _executable(abi, loader):
    """An ELF header with one segment, which names the loader if there is one."""
    order, word = ">" if abi.facts.big_endian else "<", "Q" if abi.word == 8 else "I"
    header, segment = (64, 56) if abi.word == 8 else (52, 32)
    data = struct.pack("4s3B9x", b"\x7fELF", abi.word // 4, 1 + abi.facts.big_endian, 1)
    fields = (
        3,
        abi.facts.constants[abi.elf_machine],
        1,
        0x1000,
        header,
        0,
        0,
        header,
        segment,
        1,
        0,
        0,
        0,
    )
    data += struct.pack(f"{order}2HI3{word}I6H", *fields)
    kind = [3 if loader else 1, *[0] * (abi.word == 8)]
    place = (header + segment, 0, 0, len(loader))
    data += struct.pack(f"{order}{len(kind)}I4{word}", *kind, *place)
    return data.ljust(header + segment, b"\0") + loader


def _files():
    def plan(source, path, *words):
        head, tail = bytes([source, len(words)]) + path, b"".join(word + b"\0" for word in words)
        pieces = [(0, head), (4098, tail)]
        data = b"".join(struct.pack("<HB", at, len(piece)) + piece for at, piece in pieces)
        return struct.pack("<HB", 4098 + len(tail), 0) + data

    programs = [_executable(abi, loader) for abi in model().abis for loader in (b"", b"/own\0")]
    flags = ("-s", "-no-pie", "-Wl,-z,noseparate-code")
    with_malloc = compile_program("own_malloc.c", "x86_64", *flags, libc="glibc")
    plans = [plan(0, b"/named"), plan(0, b"/other"), plan(2, b"", b"sh", b"-e", b"script")]
    return [
        *(b"\0" + program for program in [*programs, with_malloc.read_bytes()]),
        *(b"\1" + program.ljust(256, b"\0") + plan for program in programs[:2] for plan in plans),
        *(bytes([2, policy]) + _FATE for policy in range(len(_POLICIES))),
    ]


SEEDS = {"handlers": _handlers, "frames": _frames, "packets": _packets, "files": _files}
