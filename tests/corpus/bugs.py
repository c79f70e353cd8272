"""The bugs of planted.c, each with a good input, and a bad one that fits the x86_64 leader."""

import struct
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

import cross
from toolchain import compile_program


class Bug(NamedTuple):
    scenario: str
    good: bytes
    bad: Callable[[dict], bytes]  # from the leader's addresses
    leak: Callable[[dict], bytes] | None = None  # else its effect is the folder `marker`


BUGS = {
    "Stack overflow": Bug("stack_overflow", b"Ada", lambda at: bytes(24) + at["mark"]),
    "Heap overflow": Bug("heap_overflow", b"Ada", lambda _: bytes(32) + b"admin\0"),
    "Over-read": Bug("over_read", b"\6", lambda _: bytes([42]), lambda _: b"the secret"),
    "Use after free": Bug("use_after_free", b"Ada", lambda _: b"admin"),
    "Pointer leak": Bug("pointer_leak", b"\7", lambda _: bytes([24]), lambda at: at["greet"]),
    "Absolute overwrite": Bug("pointer_overwrite", b"Ada", lambda at: bytes(16) + at["mark"]),
    "Partial overwrite": Bug("pointer_overwrite", b"Ada", lambda at: bytes(16) + at["mark"][:1]),
    "Write at an offset": Bug("write_at_offset", b"\x20", lambda _: bytes([16])),
}


@cache
def build(abi):
    flags = ("-O0", "-fno-stack-protector")
    return compile_program("planted.c", abi, *flags, libc="glibc", compiler=cross.compiler(abi))


@cache
def _offsets():
    with build("x86_64").open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        return {each.name: each["st_value"] for each in symbols if each.name in ("greet", "mark")}


def _addresses(pid, guest):
    path = Path(f"/proc/{pid}/maps")
    lines = (guest.check("cat", path) if guest else path.read_text()).splitlines()
    first = next(line for line in lines if line.endswith(build("x86_64").name))
    base = int(first.partition("-")[0], 16)
    return {name: struct.pack("<Q", base + offset) for name, offset in _offsets().items()}


def play(bug, process, is_bad, guest=None):
    """The exit status of a process in the working folder, and whether the bug had its effect."""
    addresses = _addresses(int(process.stdout.readline()), guest)
    output, _ = process.communicate(bug.bad(addresses) if is_bad else bug.good, timeout=120)
    if bug.leak:
        return process.returncode, bug.leak(addresses) in output
    if is_marked := Path("marker").exists():
        Path("marker").rmdir()
    return process.returncode, is_marked
