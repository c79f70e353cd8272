"""An aarch64 variant in the kernel of a guest, with an x86_64 one under ptrace on the host."""

import gzip
import json
import os
import signal

import pytest

from conftest import ALL_CASES
from guests.cases import DIVERGING, HONEST, check_diverging, check_honest
from guests.lineups import Machines, Monitor
from guests.test_debian import programs
from guests.test_programs import variants
from processes import children
from run.support import LOST
from run.test_debian import TEXT
from toolchain import standalone

from .memory import no_leak
from .support import only_on_arm

pytestmark = [pytest.mark.slow, only_on_arm]
either_leader = pytest.mark.parametrize("name", ["aarch64-x86_64", "x86_64-aarch64"])
STRIDE = 1 if ALL_CASES else 40


class KernelMonitor(Monitor):
    def start(self, command, *words, cwd="/"):
        environment = {"PATH": "/usr/bin:/bin", "TMPDIR": "/tmp"}
        words = (standalone(self.abi), command, "--backend=kernel", *words)
        return self.guest.start(*words, env=environment, cwd=cwd)


class Pair(Machines):
    def __init__(self, machine):
        super().__init__()
        self._machine = machine

    def monitor(self, abi):
        return KernelMonitor(abi, self._machine.guest) if abi == "aarch64" else Monitor(abi, None)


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


@either_leader
@pytest.mark.parametrize("case", HONEST[::-STRIDE], ids="-".join)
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
