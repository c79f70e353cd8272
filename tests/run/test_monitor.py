"""The monitor as a process: its life, its memory and its cache."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from processes import children, ending, status_field
from toolchain import REPOSITORY, root

from .support import DIVERGENCE, builds, outcome, running

MIB = 1 << 20
THREE = ("x86_64", "i386", "x86_64")


@pytest.mark.parametrize("scenario", ["wait", "busy"])
@pytest.mark.parametrize(
    ("number", "status"),
    [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGTERM, 128 + signal.SIGTERM)],
    ids=["killed", "forwarded"],
)
def test_no_variant_outlives_the_monitor(isocall, scenario, number, status):
    with running(isocall, *builds("honest.c", THREE), "--", scenario) as run:
        assert run.stdout.readline() == b"ready\n"
        variants = children(run.pid)
        assert len(variants) == len(THREE)
        with ending(variants):
            run.send_signal(number)
            assert run.wait() == status


@pytest.mark.parametrize("victim", range(2))
def test_killing_one_variant_stops_the_run(isocall, victim):
    variants = builds("honest.c")
    with running(isocall, *variants, "--", "wait", stderr=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"ready\n"
        by_program = {Path(f"/proc/{pid}/exe").readlink(): pid for pid in children(run.pid)}
        os.kill(by_program[variants[victim].resolve()], signal.SIGKILL)
        output, report = run.communicate()
        assert (run.returncode, output) == (DIVERGENCE, b"")
        assert b"killed by SIGKILL" in report


def test_variants_cannot_gain_privileges(isocall):
    with running(isocall, *builds("honest.c"), "--", "wait") as run:
        assert run.stdout.readline() == b"ready\n"
        assert [status_field(pid, "NoNewPrivs") for pid in children(run.pid)] == [1, 1]


def peak_after_output(run, byte, size):
    """Read `size` bytes, and return the most memory that the monitor has had so far."""
    for _ in range(size // MIB):
        assert run.stdout.read(MIB) == byte * MIB
    return status_field(run.pid, "VmHWM") * 1024


@pytest.mark.slow
def test_piping_a_gibibyte_takes_little_memory(plain_isocall):
    size = 1024 * MIB
    feed = ["sh", "-c", f"head -c {size} /dev/zero; exec cat"]  # cat holds the pipe open
    cats = [root(abi) / "bin/cat" for abi in ("x86_64", "i386")]
    with (
        subprocess.Popen(feed, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as feeder,
        running(plain_isocall, *cats, stdin=feeder.stdout) as run,
    ):
        assert peak_after_output(run, b"\0", size) < 32 * MIB
        feeder.stdin.close()
        assert (run.stdout.read(), run.wait()) == (b"", 0)


@pytest.mark.slow
def test_one_huge_write_takes_little_memory(plain_isocall):
    size = 256 * MIB
    with running(plain_isocall, *builds("honest.c"), "--", "one_write", size) as run:
        assert peak_after_output(run, b"x", size) < 32 * MIB
        run.stdin.close()
        assert (run.stdout.read(), run.wait()) == (b"done\n", 0)


@pytest.mark.slow
def test_the_demo_builds_the_monitor_once_with_no_compiler_installed(tmp_path):
    env = {**os.environ, "PATH": str(tmp_path), "ISOCALL_CACHE": str(tmp_path / "cache")}
    env = {name: value for name, value in env.items() if name not in ("CC", "CFLAGS")}
    demo = subprocess.run(
        [sys.executable, REPOSITORY / "examples/demo.py"],
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert demo.returncode == 0, demo.stdout
    _, good, alone, together = demo.stdout.split("\n== ")
    assert "building the monitor with" in good
    assert "ziglang/zig cc" in good
    assert "Hello, Ada\nThe secret is safe\n" in good
    assert "Hello, Eve\nThe secret is 4711\n" in alone
    assert "building" not in together
    assert "Hello, Eve\nisocall: divergence" in together


def test_a_folder_with_other_specs_does_not_disturb_a_run(isocall):
    Path("specs").mkdir()
    Path("specs/api.yaml").write_text("openapi: 3.1.0\n")
    assert outcome(isocall("run", *builds("hello.c"))) == (0, b"hello\n", b"")
