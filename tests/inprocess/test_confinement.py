"""What a variant can and cannot do once its agent is worthless."""

from pathlib import Path

import pytest

from run.support import DIVERGENCE, DONE, either_leader, outcome, run_with_report, snapshot

from .support import variants

pytestmark = pytest.mark.slow

OUTSIDE = [
    *("execveat", "mprotect", "openat", "socket", "dup", "unlinkat", "fchmodat2", "ftruncate"),
    *("setsid", "setgroups", "clone3"),
]
ARENAS_AT = 0x2200000  # the leader's is the first


def assert_stopped(inprocess, abis, odd, instruction, call):
    Path("data").write_text("untouched")
    before = snapshot()
    words = ["--policy=comprehensive", *variants("corrupted", abis, odd=odd)]
    result, report = run_with_report(inprocess, *words, "--", "calling", instruction, call)
    assert (result.returncode, result.stdout, snapshot()) == (DIVERGENCE, b"", before)
    assert report["divergence"]["calls"][odd].startswith(f"{call}(")


@either_leader
def test_the_leaders_gate_admits_io_unchecked(inprocess, abis):
    """This is what the backend gives up, and it shows that the other tests find the gate."""
    words = [*variants("corrupted", abis, odd=0), "--", "calling", "gate", "write"]
    assert outcome(inprocess("run", *words)) == (0, b"unchecked\ndone\n", b"")


@either_leader
@pytest.mark.parametrize("call", OUTSIDE)
def test_any_other_call_at_the_gate_goes_to_the_monitor(plain_inprocess, abis, call):
    assert_stopped(plain_inprocess, abis, 0, "gate", call)


@either_leader
def test_the_agents_other_instruction_admits_no_io(inprocess, abis):
    words = [*variants("corrupted", abis, odd=0), "--", "calling", "own", "write"]
    result = inprocess("run", *words)
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")


@either_leader
def test_a_follower_has_no_gate(inprocess, abis):
    words = [*variants("corrupted", abis, odd=1), "--", "calling", "gate", "write"]
    result = inprocess("run", *words)
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")


@either_leader
def test_a_twins_arena_cannot_be_made_writable(inprocess, abis):
    words = [*variants("corrupted", abis, odd=0), "--", "writing_to_a_twins_arena"]
    assert outcome(inprocess("run", *words)) == DONE


@either_leader
@pytest.mark.parametrize("byte", [0, 1, 0x7F, 0xFF])
def test_nothing_in_the_leaders_arena_gets_a_call_past_the_monitor(inprocess, abis, byte):
    words = ["--lag=2", *variants("corrupted", abis, odd=0), "--", "scribbling", ARENAS_AT, byte]
    result = inprocess("run", *words)
    assert (result.returncode, snapshot()) == (DIVERGENCE, {}), result.stderr.decode()
