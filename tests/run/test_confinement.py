"""Private files stay private, facts are shared, and side doors are shut."""

import time
from pathlib import Path

import pytest

from .support import DONE, builds, either_leader, outcome, running

LIBRARY = "usr/lib/libisocall-test.so"
WORD_SIZES = {"x86_64": "8", "i386": "4"}


def make_roots():
    """The flags for two roots, each with its own content in one library."""
    for abi, content in WORD_SIZES.items():
        Path(abi, LIBRARY).parent.mkdir(parents=True)
        Path(abi, LIBRARY).write_text(content)
    time.sleep(0.02)  # a file from the clock tick in which a run starts counts as changed
    return [f"--root={abi}={abi}" for abi in WORD_SIZES]


@pytest.fixture
def roots():
    return make_roots()


@either_leader
@pytest.mark.parametrize("scenario", ["own_copy", "numbers"])
def test_each_variant_opens_its_own_library(isocall, roots, abis, scenario):
    assert outcome(isocall("run", *roots, *builds("confined.c", abis), "--", scenario)) == DONE


@either_leader
@pytest.mark.parametrize("scenario", ["write_private", "send_private"])
def test_a_private_file_is_neither_written_nor_sent(isocall, roots, abis, scenario):
    result = isocall("run", *roots, *builds("confined.c", abis), "--", scenario)
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    assert b"would share a private file, so it fails with EBADF" in result.stderr
    assert {abi: Path(abi, LIBRARY).read_text() for abi in WORD_SIZES} == WORD_SIZES


@either_leader
def test_a_library_that_changed_during_the_run_is_not_private(isocall, roots, abis):
    with running(isocall, *roots, *builds("confined.c", abis), "--", "changed_library") as run:
        assert run.stdout.readline() == b"ready\n"
        for abi in abis:
            Path(abi, LIBRARY).write_text("planted")
        assert run.communicate()[0] == b"done\n"
        assert run.returncode == 0


@either_leader
def test_the_vdso_is_hidden(isocall, abis):
    assert outcome(isocall("run", *builds("confined.c", abis), "--", "vdso")) == DONE


@either_leader
def test_all_see_one_clock_one_pid_and_the_same_random_bytes(isocall, abis):
    before = int(time.time())
    result = isocall("run", *builds("confined.c", abis), "--", "shared_facts")
    assert (result.returncode, result.stderr) == (0, b"")
    assert before <= int(result.stdout.split()[0]) <= time.time()


@either_leader
@pytest.mark.parametrize(
    ("scenario", "logged"),
    [
        ("own_memory", b"reaches into a monitor or a variant, so it fails with EACCES"),
        ("monitor_status", b"reaches into a monitor or a variant, so it fails with EACCES"),
        ("shared_mapping", b"isocall: mmap("),
    ],
)
def test_a_side_door_is_refused_and_logged(isocall, abis, scenario, logged):
    result = isocall("run", *builds("confined.c", abis), "--", scenario)
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    assert logged in result.stderr


@either_leader
def test_an_unassigned_number_fails_with_one_log_line(isocall, abis):
    result = isocall("run", *builds("confined.c", abis), "--", "unassigned")
    line = f"isocall: syscall 1000 on {abis[0]} has no spec, so it fails with ENOSYS\n"
    assert outcome(result) == (0, b"done\n", line.encode())
