"""Variants that differ are stopped before the effect, with a report of where and how."""

import os
from pathlib import Path
from typing import NamedTuple

import pytest

from .support import DIVERGENCE, builds, either_leader, outcome, run_with_report, snapshot


class Finding(NamedTuple):
    call: str
    argument: str | None
    usual: str  # part of the usual build's value
    odd: str
    offset: int | None = None
    field: str | None = None


FINDINGS = {
    "byte": Finding("write", "buf", "is 4712", "is 4711", offset=17),
    "last_byte": Finding("write", "buf", 'aaax"', 'aaay"', offset=(3 << 20) + 99),
    "first_byte_of_a_chunk": Finding(
        "write", "buf", "a" * 16 + "x", "a" * 16 + "y", offset=1 << 20
    ),
    "length": Finding("write", "count", "4", "3"),
    "flag": Finding("openat", "flags", "O_CREAT", "O_EXCL"),
    "unknown_flag": Finding("openat", "flags", "O_CREAT", "0x40000000"),
    "mode": Finding("fchmodat2", "mode", "0600", "0666"),
    "path": Finding("mkdirat", "path", '"usual"', '"odd"', offset=0),
    "string": Finding("symlinkat", "target", '"usual"', '"odd"', offset=0),
    "offset_low": Finding("pwrite64", "offset", str(0x100000002), str(0x100000003)),
    "offset_high": Finding("pwrite64", "offset", str(0x100000002), str(0x200000002)),
    "enumeration": Finding("lseek", "whence", "SEEK_SET", "SEEK_END"),
    "call": Finding("mkdirat", None, "mkdirat(", "unlinkat("),
    "descriptor": Finding("write", "fd", "1", "3"),
    "pid": Finding("kill", "pid", "self", str(0x7FFFFFFF)),
    "iovec": Finding("pwritev2", "iov", "first second", "first secOnd", offset=9),
    "field": Finding("fcntl.F_SETLK", "lock", "7", "8", field="l_len"),
    "element": Finding("utimensat", "times", "4", "5", field="[1].tv_nsec"),
    "null": Finding("utimensat", "times", "<address>", "NULL"),
    "bad_pointer": Finding("write", "buf", '"text"', "bad address", offset=0),
    "small_buffer": Finding("read", "count", "returned 8", "has room for 2"),
    "protection": Finding("mmap", "protection", "PROT_EXEC", "PROT_WRITE"),
    "status": Finding("exit_group", "status", "3", "4"),
}


@pytest.fixture(autouse=True)
def data(_in_empty_folder):
    path = Path("data")
    path.write_text("untouched")
    os.utime(path, (1e9, 1e9))
    return path


def stopped(isocall, variants, scenario, *flags):
    """Run a scenario, see that it is stopped with no effect, and return both reports."""
    before = Path("data").stat(), snapshot()
    result, report = run_with_report(isocall, *flags, *variants, "--", scenario)
    text = result.stderr.decode("ascii")
    assert (result.returncode, result.stdout) == (DIVERGENCE, b""), text
    assert (report["outcome"], report["status"]) == ("divergence", DIVERGENCE)
    after = Path("data").stat()
    assert (after.st_size, after.st_mtime) == (before[0].st_size, before[0].st_mtime)
    assert snapshot() == before[1]
    return report["divergence"], text


@either_leader
@pytest.mark.parametrize("scenario", FINDINGS)
def test_one_difference_is_stopped_and_named(isocall, abis, scenario):
    expected = FINDINGS[scenario]
    found, text = stopped(isocall, builds("divergent.c", abis, odd=1), scenario)
    place = {key: found[key] for key in ("call", "argument", "offset", "field")}
    assert place == {key: getattr(expected, key) for key in place}
    usual, odd = found["values"]
    assert expected.usual in usual
    assert expected.odd in odd
    assert expected.odd not in usual

    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert lines[0].startswith(f"isocall: divergence at call {found['sequence']}, {expected.call}:")
    assert f"variant 0 {abis[0]} {usual}" in lines
    assert f"variant 1 {abis[1]} {odd}" in lines
    assert (f"argument {expected.argument}" in text) == (expected.argument is not None)
    assert (f"at offset {expected.offset}:" in text) == (expected.offset is not None)


@pytest.mark.parametrize("odd", range(3))
def test_any_one_of_three_variants_is_enough(isocall, odd):
    variants = builds("divergent.c", ("x86_64", "i386", "x86_64"), odd=odd)
    found, _ = stopped(isocall, variants, "byte")
    assert ["4711" in value for value in found["values"]] == [index == odd for index in range(3)]


@either_leader
@pytest.mark.parametrize("odd", range(2))
def test_one_variant_crashing_is_a_divergence(isocall, abis, odd):
    found, text = stopped(isocall, builds("divergent.c", abis, odd=odd), "crash")
    assert found["values"][odd] == "killed by SIGSEGV"
    assert found["values"][1 - odd].startswith('write(fd=1, buf="done')
    assert "killed by SIGSEGV" in text


@pytest.mark.parametrize("odd", range(2))
def test_a_variant_that_never_arrives_is_given_up(isocall, odd):
    found, _ = stopped(isocall, builds("divergent.c", odd=odd), "spin", "--lag", "0.5")
    assert "within --lag" in found["values"][odd]


def test_a_slow_reader_is_no_lag(isocall):
    slow_input = ["sh", "-c", 'sleep 3 | "$@"', "sh"]
    result = isocall("run", "--lag", "2", *builds("honest.c"), "--", "wait", through=slow_input)
    assert outcome(result) == (0, b"ready\ndone\n", b"")


@pytest.mark.parametrize("scenario", ["i386_entry", "x32_entry"])
def test_another_abis_entry_point_is_stopped_even_if_all_use_it(isocall, scenario):
    found, _ = stopped(isocall, builds("divergent.c", ("x86_64", "x86_64")), scenario)
    assert found["reason"] == "a variant used another ABI's entry point"


def test_the_report_ends_with_the_latest_calls(isocall):
    found, text = stopped(isocall, builds("divergent.c", odd=1), "history")
    history = found["history"]
    assert len(history) >= 4
    for position, line in enumerate(history, start=21 - len(history)):
        assert line == f"lseek(fd=0, offset={position}, whence=SEEK_SET) = ESPIPE"
    assert "the calls before it:\n" + "".join(f"    {line}\n" for line in history) in text


def test_a_programs_bytes_cannot_reach_the_terminal_or_break_the_json(isocall):
    found, text = stopped(isocall, builds("divergent.c", odd=1), "hostile_text")
    assert text.replace("\n", "").isprintable()
    assert found["values"][0] == r'"\"\\\x1b[2J\xff\n0"'
