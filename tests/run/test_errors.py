"""A run that cannot start says why in one line, with the right exit status."""

import platform
import shutil
from pathlib import Path

import pytest

from toolchain import compile_program, root

from .support import CANNOT_EXECUTE, CANNOT_START, NOT_FOUND, builds, only_message, snapshot

E_MACHINE = 18  # offset in an ELF header
EM_S390, EM_AARCH64 = 22, 183


def for_machine(elf, machine):
    return elf[:E_MACHINE] + machine.to_bytes(2, "little") + elf[E_MACHINE + 2 :]


BAD_FILES = {
    "script": (lambda _: b"#!/bin/sh\necho hello\n", "is a script"),
    "text": (lambda _: b"hello\n", "is not an ELF executable"),
    "empty": (lambda _: b"", "is not an ELF executable"),
    "short-header": (lambda elf: elf[:20], "is a truncated or damaged ELF file"),
    "no-segments": (lambda elf: elf[:70], "is a truncated or damaged ELF file"),
    "foreign": (lambda elf: for_machine(elf, EM_AARCH64), "is built for aarch64, which this"),
    "unknown": (lambda elf: for_machine(elf, EM_S390), "is built for an ABI that the specs do not"),
}
BAD_FLAGS = {
    "--frobnicate": "--frobnicate",
    "--backend=magic": "magic",
    "--lag=soon": "--lag takes a number of seconds, not 'soon'",
    "--lag=-1": "--lag takes a number of seconds, not '-1'",
    "--lag=nan": "--lag takes a number of seconds, not 'nan'",
    "--root=i386": "--root takes ABI=DIR",
    "--root=vax=.": "there is no ABI 'vax'",
    "--root=i386=missing": "missing: No such file or directory",
    "--report=missing/report.json": "cannot write missing/report.json",
    "--policy=missing": "the policy 'missing' is no file, nor one of: ",
}
BAD_POLICIES = {
    "syntax": ("rules: [\n", "error["),
    "tier": ("rules:\n  - tier: extreme\n", "high, moderate, none"),
    "call": ("rules:\n  - {calls: [wrote], tier: high}\n", "there is no call 'wrote'"),
    "no-why": ("rules:\n  - {calls: [write], tier: none}\n", "say 'why'"),
    "code": ("rules:\n  - {calls: [mprotect], tier: none, why: Speed.}\n", "executes code"),
}


@pytest.fixture
def hello():
    """Variants whose output would show that a run had started."""
    return builds("hello.c")


@pytest.mark.parametrize("position", range(2))
def test_a_missing_program(isocall, hello, position):
    hello[position] = "missing"
    assert "missing: No such file" in only_message(isocall("run", *hello), NOT_FOUND)


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_file_that_is_no_program_for_this_machine(isocall, hello, kind):
    make, cause = BAD_FILES[kind]
    Path("bad").write_bytes(make(hello[0].read_bytes()))
    Path("bad").chmod(0o755)
    assert f"bad {cause}" in only_message(isocall("run", hello[0], "bad"), CANNOT_EXECUTE)


def test_a_folder(isocall, hello):
    assert "is not a regular file" in only_message(isocall("run", hello[0], "."), CANNOT_EXECUTE)


def test_a_program_without_permission_to_execute(isocall, hello):
    shutil.copyfile(hello[1], "plain")
    message = only_message(isocall("run", hello[0], "plain"), CANNOT_EXECUTE)
    assert "plain is not executable" in message


def test_a_missing_loader(isocall, hello):
    program = compile_program("hello.c", "i386", "-Wl,-I/lib/ld-missing.so", libc="glibc")
    message = only_message(isocall("run", hello[0], program), CANNOT_EXECUTE)
    assert "needs the loader /lib/ld-missing.so" in message
    assert "isocall sysroot i386" in message


def test_a_root_without_the_loader(isocall, hello):
    result = isocall("run", "--root=i386=.", hello[0], root("i386") / "bin/cat")
    assert "needs the loader /lib/ld-linux.so.2 in the root" in only_message(result, CANNOT_EXECUTE)


def test_read_implies_exec(isocall, hello):
    """The kernel sets it for an i386 program that does not say whether its stack holds code."""
    gnu_stack = (0x6474E551).to_bytes(4, "little")
    Path("old").write_bytes(hello[1].read_bytes().replace(gnu_stack, bytes(4), 1))
    Path("old").chmod(0o755)
    message = only_message(isocall("run", hello[0], "old"), CANNOT_EXECUTE)
    assert "old would run with READ_IMPLIES_EXEC" in message


def test_ptrace_being_forbidden(isocall, hello):
    wrapper = compile_program("without_ptrace.c", platform.machine(), "-static", libc="glibc")
    message = only_message(isocall("run", *hello, through=[wrapper]), CANNOT_START)
    assert "ptrace is not permitted here" in message


@pytest.mark.parametrize("flag", BAD_FLAGS)
def test_a_bad_flag(isocall, hello, flag):
    assert BAD_FLAGS[flag] in only_message(isocall("run", flag, *hello), CANNOT_START)


@pytest.mark.parametrize(("count", "cause"), [(0, "at least"), (1, "at least"), (99, "at most")])
def test_too_few_or_too_many_variants(isocall, hello, count, cause):
    assert cause in only_message(isocall("run", *hello[:1] * count), CANNOT_START)


@pytest.mark.parametrize("kind", BAD_POLICIES)
def test_a_bad_policy(isocall, hello, kind):
    text, cause = BAD_POLICIES[kind]
    Path("mine.yaml").write_text(text)
    message = only_message(isocall("run", "--policy=mine.yaml", *hello), CANNOT_START)
    assert message.startswith("mine.yaml:2:")
    assert cause in message


def test_a_broken_spec(isocall, hello, project):
    generated = snapshot(project / "generated")
    Path("specs/mine.yaml").write_text("version: 1\ncals: {}\n")
    for command, status in [(["run", *hello], CANNOT_START), (["generate"], 1)]:
        result = isocall(*command)
        message, *excerpt = (result.stdout + result.stderr).decode().splitlines()
        assert result.returncode == status
        assert message.startswith("specs/mine.yaml:2:1: error[")
        assert "cals" in message
        shown = ["2 | cals: {}", "| ^~~~"] if command == ["generate"] else []
        assert [line.strip() for line in excerpt] == shown
    assert snapshot(project / "generated") == generated


def test_generated_code_that_was_edited(isocall, hello, project):
    with (project / "generated/isocall.h").open("a") as header:
        header.write("// an edit\n")
    generated = snapshot(project / "generated")
    message = only_message(isocall("run", *hello), CANNOT_START)
    assert "generated does not match the specs; run 'isocall generate'" in message
    assert snapshot(project / "generated") == generated


def test_a_cache_that_cannot_be_written(isocall, hello):
    Path("file").touch()
    result = isocall("run", *hello, env={"ISOCALL_CACHE": "file/cache"})
    assert "set ISOCALL_CACHE to another folder" in only_message(result, CANNOT_START)


def test_a_missing_compiler(isocall, hello):
    result = isocall("run", *hello, env={"CC": "missing-cc"})
    assert (result.returncode, result.stdout) == (CANNOT_START, b"")
    assert result.stderr.endswith(b"isocall: missing-cc: No such file or directory\n")
