"""A follower behind `serve` behaves as a local one does."""

import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from conftest import TIMEOUT
from run.support import DIVERGENCE, DONE, builds, either_leader, outcome, run_with_report, running
from run.test_divergence import data, stopped  # noqa: F401 (a fixture)
from toolchain import HOST_ABIS, key, root
from tree.support import scenarios, shell_root, variants

from .support import PATIENT, either_transport, remote, serving

SEGMENT = "a_read_only_segment"
LINEUPS = pytest.mark.parametrize(
    ("transport", "abis"), [("tcp", HOST_ABIS), ("enet", HOST_ABIS[::-1])], ids=["tcp", "enet"]
)


@either_leader
@either_transport
def test_gzip_gives_its_native_output(isocall, abis, transport):
    text = b"".join(b"%d\n" % number**3 for number in range(100_000))
    gzips = [root(abi) / "bin/gzip" for abi in abis]
    native = subprocess.run(["gzip", "-nc"], input=text, capture_output=True)
    with remote(isocall, gzips, transport=transport) as words:
        assert outcome(isocall("run", *words, "--", "-nc", input=text)) == outcome(native)


@pytest.mark.slow
@LINEUPS
@pytest.mark.parametrize("program", ["processes", "exec", "signals", "threads", "files"])
def test_processes_signals_threads_and_files(isocall, program, transport, abis):
    *roots, leader, follower = variants(program, abis)
    flags = [*roots, *(f"--allow-exec={path}" for path in ("/bin/sh", "/usr/bin/env", "/bin/echo"))]
    with serving(isocall, *flags, follower, transport=transport) as server:
        for scenario in [name for name in scenarios(program) if name != SEGMENT]:
            folders = [Path(name, scenario) for name in ("native", "monitored")]
            for folder in folders:
                folder.mkdir(parents=True)
            options = {"start_new_session": True}
            command = [variants(program, ["x86_64"])[-1], scenario]
            native = subprocess.run(
                command, capture_output=True, timeout=TIMEOUT, cwd=folders[0], **options
            )
            words = [f"--key={key()}", PATIENT, *roots, leader, server.url, "--", scenario]
            result = isocall("run", *words, cwd=folders[1], **options)
            assert outcome(result) == outcome(native), f"{scenario}\n{result.stderr.decode()}"


def test_a_segment_of_the_leaders_machine_cannot_be_attached(isocall):
    *roots, leader, follower = variants("files")
    with remote(isocall, [leader, follower], *roots) as words:
        result = isocall("run", *words, "--", SEGMENT)
    assert result.returncode == 1
    assert b"a remote follower cannot reach, so it fails with EACCES" in result.stderr


@pytest.mark.slow
@LINEUPS
def test_a_divergence_is_reported_as_on_one_machine(isocall, transport, abis):
    programs = builds("divergent.c", abis, odd=1)
    with remote(isocall, programs, transport=transport) as words:
        for scenario in ("byte", "last_byte", "field", "call", "small_buffer", "status", "crash"):
            there, here = (stopped(isocall, each, scenario)[0] for each in (words, programs))
            assert there | {"pid": 0, "thread": 0} == here | {"pid": 0, "thread": 0}


def test_the_followers_log_names_the_divergence(isocall):
    leader, follower = builds("divergent.c", odd=1)
    with serving(isocall, follower) as server:
        stopped(isocall, [f"--key={key()}", PATIENT, leader, server.url], "byte")
        assert server.line().startswith("isocall: following tcp://127.0.0.1:")
        assert "write: the variants passed different data" in server.line()


@pytest.mark.slow
@pytest.mark.parametrize("odd", range(4))
def test_local_and_remote_followers_mix(isocall, odd):
    programs = builds("divergent.c", ("x86_64", "i386", "x86_64", "i386"), odd=odd)
    with (
        serving(isocall, programs[1]) as first,
        serving(isocall, programs[3], transport="enet") as last,
    ):
        words = [f"--key={key()}", PATIENT, programs[0], first.url, programs[2], last.url]
        found, _ = stopped(isocall, words, "byte")
    assert ["4711" in value for value in found["values"]] == [index == odd for index in range(4)]


@either_transport
def test_one_server_follows_several_leaders_at_once(isocall, transport):
    with remote(isocall, builds("honest.c"), transport=transport) as words, ExitStack() as stack:
        runs = [stack.enter_context(running(isocall, *words, "--", "wait")) for _ in range(3)]
        assert [run.stdout.readline() for run in runs] == [b"ready\n"] * 3
        assert [(run.communicate()[0], run.returncode) for run in runs] == [(b"done\n", 0)] * 3


def test_a_restart_recruits_the_follower_again(isocall):
    flags = ["--restart", "--restart-limit=2", "--restart-delay=0.01"]
    with remote(isocall, builds("divergent.c", odd=1)) as words:
        result, report = run_with_report(isocall, *flags, *words, "--", "byte")
    assert (result.returncode, report["restarts"]) == (DIVERGENCE, 2)
    assert result.stderr.count(b"the variants passed different data") == 3


def test_the_follower_inherits_the_leaders_ignored_signals(isocall):
    shells = [shell_root(abi) / "bin/dash" for abi in HOST_ABIS]
    script = "trap 'echo caught' INT; kill -INT $$; echo done"
    with remote(isocall, shells) as words:
        result = isocall(
            "run",
            *words,
            *("--", "-c", script),
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
        )
    assert outcome(result) == DONE
