"""`isocall diversity`, on builds whose differences are known."""

import json
import os
from pathlib import Path
from random import Random

import pytest

from generator.projects import run
from isocall.diversity.builds import read_build
from isocall.errors import IsocallError
from toolchain import compile_program


def build(abi, *flags):
    return compile_program("layouts.c", abi, *flags, libc="glibc")


def report(*builds):
    result = run("diversity", "--format=json", *builds)
    assert (result.status, result.stderr) == (0, "")
    return json.loads(result.stdout)


def test_two_abis():
    assert run("diversity", build("x86_64", "-g"), build("i386", "-g")).stdout == (
        "ABI                x86_64  /  i386\n"
        "Instruction set    the same: x86\n"
        "Pointer size       8  /  4\n"
        "Byte order         the same: little\n"
        "Arguments in       rdi, rsi, rdx, rcx, r8, r9  /  the stack\n"
        "Return address in  the same: the stack\n"
        "\n"
        "The executables' addresses do not overlap.\n"
        "Stacks, heaps and libraries do not overlap.\n"
        "\n"
        "2 of 4 structs differ in layout, and 4 of 11 fields in their offset.\n"
        "Structs that do not differ:\n"
        "  point\n"
        "  swapped\n"
        "Fields of the others that do not differ:\n"
        "  session: name\n"
        "  untagged: owner\n"
    )


@pytest.mark.parametrize(
    "flags",
    [
        *("-gdwarf-2 -gstrict-dwarf", "-gdwarf-4", "-gdwarf-5 -gz"),
        *("-gdwarf-4 -fdebug-types-section", "-gdwarf-5 -fdebug-types-section"),
    ],
)
def test_bit_fields_in_each_form_of_dwarf(flags):
    found = report(build("x86_64", "-g"), build("x86_64", "-DODD=1", *flags.split()))
    assert found["structs"] == {
        "count": 4,
        "different": 1,
        "field_count": 11,
        "different_fields": 2,
        "unpaired": 1,
        "alike": ["point", "session", "untagged"],
        "partly_alike": [{"name": "swapped", "fields": ["first"]}],
    }


@pytest.mark.parametrize(
    ("first", "second", "images", "rest"),
    [
        ("x86_64", "x86_64", "possible", "possible"),
        ("x86_64 -no-pie", "x86_64 -no-pie", "always", "possible"),
        ("x86_64 -no-pie", "x86_64", "never", "possible"),
        ("x86_64 -no-pie", "i386 -no-pie", "never", "possible"),
        ("i386 -no-pie", "x86_64", "never", "never"),
    ],
)
def test_addresses(first, second, images, rest):
    found = report(build(*first.split()), build(*second.split()))
    assert found["overlap"] == {"images": images, "rest": rest}


@pytest.mark.parametrize("flags", ["-g0", "-g1"])
def test_a_build_without_types_is_named(flags):
    bare = build("i386", flags)
    result = run("diversity", build("x86_64", "-g"), bare)
    assert result.stdout.endswith(f"not compared: no DWARF types in {bare}. Build with -g.\n")


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda path: None, ": No such file or directory"),
        (os.mkfifo, " is not a regular file"),
        (lambda path: path.write_text("#!/bin/sh\n"), " is not an ELF file"),
        (lambda path: path.write_text("\x7fELF"), " is a truncated or damaged ELF file"),
    ],
)
def test_what_is_no_executable(make, problem):
    make(Path("odd"))
    assert run("diversity", build("x86_64"), "odd") == (1, "", f"isocall: odd{problem}\n")


@pytest.mark.slow
def test_damage_gives_no_traceback(model):
    random = Random(0)
    original, path, problems = build("x86_64", "-g").read_bytes(), Path("odd"), set()
    for _ in range(200):
        data = bytearray(original)
        for _ in range(8):
            data[random.choice([random.randrange(64), -random.randrange(5000)])] ^= 0xFF
        path.write_bytes(data)
        try:
            read_build(path, model.abis)
        except IsocallError as error:
            problems.add(str(error).removeprefix("odd is "))
    assert problems >= {"not an executable", "a truncated or damaged ELF file"}
