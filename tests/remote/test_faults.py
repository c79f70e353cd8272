"""Faults between two hosts, which are network namespaces."""

import json
import os
import random
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from processes import children, descendants, ending, status_field
from run.support import DIVERGENCE, LOST, builds, outcome, run_with_report, running
from toolchain import HOST_ABIS, key, root

from .namespaces import two_hosts
from .streams import until
from .support import PATIENT, TRANSPORTS, Follower, either_transport, serving
from .watching import complaint

pytestmark = pytest.mark.slow

IMPATIENT = "--timeout=2"
SILENT = "it has been silent for longer than --timeout"
MIB = 1 << 20


@pytest.fixture
def hosts():
    """The leader's and the follower's."""
    with two_hosts() as both:
        yield both


@contextmanager
def apart(isocall, hosts, transport, variants, timeout=PATIENT):
    """Yields a server on the second host, and the words of a run with it."""
    where = {"host": hosts[1].address, "through": hosts[1].through}
    with serving(isocall, timeout, variants[1], transport=transport, **where) as server:
        yield server, [f"--key={key()}", timeout, variants[0], server.url]


@dataclass
class Run:
    """One that has been told nothing yet, and will make a folder once it is."""

    leader: subprocess.Popen
    server: Follower
    folder: Path

    def __post_init__(self):
        assert self.leader.stdout.readline() == b"ready\n"
        (self.follower,) = children(self.server.process.pid)
        self.variants = descendants(self.leader.pid) + descendants(self.follower)
        assert len(self.variants) == 4

    def go_on(self):
        self.leader.stdin.close()

    def expect_loss(self):
        """Returns the reason."""
        message = self.leader.stderr.read().decode()
        assert self.leader.wait() == LOST, message
        assert message.startswith(f"isocall: lost the follower at {self.server.url}: ")
        report = json.loads((self.folder / "report.json").read_text())
        assert (report["outcome"], report["lost"]["variant"]) == ("lost", 1)
        assert not (self.folder / "made").exists()
        return report["lost"]["reason"]


@pytest.fixture
def runs(isocall, hosts):
    """One over each transport, so that their timeouts pass together. No variant may be left."""
    with ExitStack() as stack:
        started = []
        for transport in TRANSPORTS:
            variants, folder = builds("remote.c"), Path(transport)
            server, words = stack.enter_context(
                apart(isocall, hosts, transport, variants, IMPATIENT)
            )
            folder.mkdir()
            options = {"cwd": folder, "stderr": subprocess.PIPE, "through": hosts[0].through}
            leader = running(isocall, "--report=report.json", *words, "--", "guarded", **options)
            started.append(Run(stack.enter_context(leader), server, folder))
        yield started


def all_ending(runs):
    return ending([pid for run in runs for pid in (run.follower, *run.variants)])


def stall(pid):
    os.kill(pid, signal.SIGSTOP)
    until(lambda: "(stopped)" in Path(f"/proc/{pid}/status").read_text())


def test_without_a_fault_the_call_runs(runs):
    for run in runs:
        run.go_on()
        until((run.folder / "made").exists)


@pytest.mark.parametrize("victim", ["the run's monitor", "serve"])
def test_a_killed_follower(runs, victim):
    with all_ending(runs):
        for run in runs:
            with ending([run.follower]):
                os.kill(
                    run.server.process.pid if victim == "serve" else run.follower, signal.SIGKILL
                )
            run.go_on()
        for run in runs:
            run.expect_loss()


def test_a_killed_leader(runs):
    with all_ending(runs):
        for run in runs:
            run.leader.kill()
    for run in runs:
        assert complaint(run.server).startswith("isocall: lost the leader at ")
        assert run.server.process.poll() is None


@pytest.mark.parametrize("deaf", [(0, 1), (0,)], ids=["both ways", "towards the leader"])
def test_a_cut_link(runs, hosts, deaf):
    with all_ending(runs):
        for index in deaf:
            hosts[index].drop()
        for run in runs:
            run.go_on()
        assert [run.expect_loss() for run in runs] == [SILENT] * len(runs)
    for run in runs:
        assert complaint(run.server).startswith("isocall: lost the leader at ")


def test_a_stalled_follower(runs):
    with all_ending(runs):
        for run in runs:
            stall(run.follower)
            run.go_on()
        assert [run.expect_loss() for run in runs] == [SILENT] * len(runs)
        for run in runs:
            os.kill(run.follower, signal.SIGCONT)


def test_a_stalled_leader(runs):
    with all_ending(runs):
        with ending([run.follower for run in runs]):
            for run in runs:
                stall(run.leader.pid)
        for run in runs:
            assert SILENT in complaint(run.server)
            run.go_on()
            run.leader.send_signal(signal.SIGCONT)
        for run in runs:
            run.expect_loss()


@either_transport
def test_losing_one_packet_in_twenty_changes_nothing(isocall, hosts, transport):
    text = random.Random(0).randbytes(MIB // 4).hex().encode()
    native = subprocess.run(["gzip", "-nc"], input=text, capture_output=True)
    for host in hosts:
        host.tool("ip", "link", "set", "cable", "gso_max_segs", 1)  # or bursts count as one
        host.drop("numgen inc mod 20 == 19")
    gzips = [root(abi) / "bin/gzip" for abi in HOST_ABIS]
    with apart(isocall, hosts, transport, gzips) as (_, words):
        result = isocall("run", *words, "--", "-nc", input=text, through=hosts[0].through)
    assert outcome(result) == outcome(native)
    assert all(host.dropped() > 0 for host in hosts)


@either_transport
def test_the_leader_waits_for_a_follower_that_falls_behind(isocall, hosts, transport, zeros):
    with apart(isocall, hosts, transport, builds("remote.c", odd=1)) as (_, words):
        options = {"stdin": zeros, "through": hosts[0].through}
        result, report = run_with_report(isocall, "--lag=1", *words, "--", "stuck", **options)
    assert (result.returncode, report["outcome"]) == (DIVERGENCE, "divergence")
    assert 0 < zeros.tell() < MIB


@either_transport
def test_a_slow_follower_costs_no_memory(plain_isocall, hosts, transport, zeros):
    options = {"stdin": zeros, "through": hosts[0].through}
    with (
        apart(plain_isocall, hosts, transport, builds("remote.c", odd=1)) as (server, words),
        running(plain_isocall, *words, "--", "slow", **options) as run,
    ):
        assert run.stdout.readline() == b"read\n"
        for monitor in (run.pid, *children(server.process.pid)):
            assert status_field(monitor, "VmHWM") * 1024 < 32 * MIB
    assert zeros.tell() == Path(zeros.name).stat().st_size


def test_only_serve_listens_and_only_where_it_is_told(runs, hosts):
    assert hosts[0].tool("ss", "--listening", "--tcp", "--udp", "--no-header") == ""
    lines = hosts[1].tool("ss", "--listening", "--tcp", "--udp", "--no-header", "--numeric")
    addresses = sorted(line.split()[4] for line in lines.splitlines())
    assert addresses == sorted(run.server.url.partition("://")[2] for run in runs)
