"""An aarch64 variant in the kernel of a guest, with an x86_64 one under ptrace on the host."""

import gzip
import json
import os
import signal

import pytest

from conftest import ALL_CASES
from guests.cases import DIVERGING, check_diverging, check_honest
from guests.test_debian import programs
from guests.test_programs import ACROSS_MACHINES, variants
from processes import children
from remote.meddler import meddled_run
from remote.support import Follower
from remote.test_faulty_peers import FROM_EITHER, instead_of
from run.support import DIVERGENCE, DONE, LOST, outcome
from run.test_debian import TEXT

from .memory import no_leak
from .pair import Pair
from .support import only_on_arm

pytestmark = [pytest.mark.slow, only_on_arm]
either_leader = pytest.mark.parametrize("name", ["aarch64-x86_64", "x86_64-aarch64"])
STRIDE = 1 if ALL_CASES else 40


@either_leader
def test_gzip_with_a_static_file(machine, name, tmp_path):
    (tmp_path / "www").mkdir()
    (tmp_path / "www/text").write_bytes(TEXT)
    flags = [f"--report={tmp_path}/report.json"]
    gzips = programs(name.split("-"), "bin/gzip")
    with Pair(machine).lineup(gzips, f"--static={tmp_path}/www") as lineup:
        result = lineup.run("-c", tmp_path / "www/text", "-", input=TEXT, flags=flags)
    assert (result.returncode, result.stderr) == (0, b"")
    assert gzip.decompress(result.stdout) == TEXT * 2
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["bytes"] == {"replicated": len(TEXT), "static": len(TEXT)}
    assert report["network"]["sent"] > len(TEXT)


def test_a_follower_in_the_kernel_executes_the_program_that_its_own_call_names(machine):
    with Pair(machine).lineup(programs(["x86_64", "aarch64"], "usr/bin/env")) as lineup:
        assert outcome(lineup.run("/bin/echo", "done")) == DONE


@either_leader
@pytest.mark.parametrize("case", ACROSS_MACHINES[::-STRIDE], ids="-".join)
def test_an_honest_program_behaves_as_natively(machine, name, case, tmp_path):
    with Pair(machine).lineup(variants(name, case[0], has_odd=False)) as lineup:
        check_honest(lineup.run, *case, machine.folder() if lineup.leader.guest else tmp_path)


@either_leader
@pytest.mark.parametrize("case", DIVERGING[::STRIDE], ids=lambda case: "-".join(case.arguments))
def test_a_divergence_is_stopped_before_its_effect(machine, name, case, tmp_path):
    with Pair(machine).lineup(variants(name, case.program, has_odd=True)) as lineup:
        check_diverging(lineup.run, case, tmp_path)


@pytest.mark.parametrize(
    ("number", "reason"),
    [(signal.SIGKILL, b"closed the connection"), (signal.SIGSTOP, b"silent for longer")],
    ids=["killed", "silent"],
)
def test_a_leader_in_the_kernel_ends_when_its_follower_is_lost(machine, number, reason):
    words = variants("aarch64-x86_64", "honest", has_odd=False)
    before = set(children(os.getpid()))
    with (
        no_leak(machine),
        Pair(machine).lineup(words, "--timeout=15") as lineup,
        lineup.running("wait") as run,
    ):
        assert run.stdout.readline() == b"ready\n"
        (serve,) = set(children(os.getpid())) - before
        (follower,) = children(serve)
        os.kill(follower, number)
        assert run.wait() == LOST
        assert reason in run.stderr.read()


def test_a_follower_in_the_kernel_survives_a_leaders_wrong_packets(machine, isocall):
    with Pair(machine).lineup(variants("x86_64-aarch64", "honest", has_odd=False)) as lineup:
        *_, root, leader, url = lineup.words

        def run(edit):
            return meddled_run(isocall, Follower(None, url), edit, [root, leader], "bad_pointers")

        for index, (kind, change, _) in enumerate(FROM_EITHER):
            result = run(instead_of(kind, change))
            assert result.returncode in (LOST, DIVERGENCE) and not result.stdout, index
        assert outcome(run(lambda packet: packet)) == DONE
