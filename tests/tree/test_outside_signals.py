"""Signals to `isocall run`, to its group, and from its terminal reach the program once."""

import fcntl
import os
import pty
import signal
import subprocess
import sys
import termios
from contextlib import contextmanager

import pytest

from run.support import either_leader, running

from .support import variants

pytestmark = pytest.mark.slow
NUMBERS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGWINCH)
# As a shell does: runs a job in the foreground, and brings it back there whenever it stops.
SHELL = """
import os, signal, subprocess, sys
def take_terminal():
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.tcsetpgrp(0, os.getpid())
    signal.signal(signal.SIGTTOU, signal.SIG_DFL)
job = subprocess.Popen(sys.argv[1:], process_group=0, preexec_fn=take_terminal)
while os.WIFSTOPPED(status := os.waitpid(job.pid, os.WUNTRACED)[1]):
    print("stopped", flush=True)
    os.killpg(job.pid, signal.SIGCONT)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@either_leader
@pytest.mark.parametrize(
    ("send", "words"),
    [(os.kill, []), (os.killpg, []), (os.kill, ["daemon"])],
    ids=["monitor", "group", "daemon"],
)
def test_each_signal_arrives_once_with_its_sender(isocall, abis, send, words):
    command = [*variants("unusual", abis), "--", "listen", *words]
    with running(isocall, *command, start_new_session=True) as run:
        assert run.stdout.readline() == b"ready\n"
        for number in NUMBERS * 3:
            send(run.pid, number)
            assert run.stdout.readline() == b"%d from %d\n" % (number, os.getpid())
        run.stdin.close()
        assert (run.stdout.read(), run.wait()) == (b"done\n", 0)


@contextmanager
def on_terminal(isocall, *words):
    """Yields the run once it is ready, and a function that types."""
    keyboard, terminal = pty.openpty()
    options = {
        "through": [sys.executable, "-c", SHELL],
        "stdin": terminal,
        "stderr": subprocess.STDOUT,
        "start_new_session": True,
        "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    }
    try:
        with running(isocall, *words, **options) as run:
            assert run.stdout.readline() == b"ready\n"
            yield run, lambda keys: os.write(keyboard, keys)
    finally:
        os.close(terminal)
        os.close(keyboard)


@either_leader
def test_control_c_and_control_z(isocall, abis):
    with on_terminal(isocall, *variants("unusual", abis), "--", "listen") as (run, press):
        for _ in range(3):
            for keys, answer in [(b"\3", b"2 from 0\n"), (b"\x1a", b"stopped\n"), (b"a\n", b"a\n")]:
                press(keys)
                assert run.stdout.readline() == answer
        press(b"\4")
        assert (run.stdout.read(), run.wait()) == (b"done\n", 0)


@either_leader
def test_control_c_ends_a_pipeline(isocall, abis):
    command = ["execute", "/bin/sh", "-c", "cat | { echo ready; cat; }"]
    with on_terminal(isocall, *variants("unusual", abis), "--", *command) as (run, press):
        press(b"\x1a")
        assert run.stdout.readline() == b"stopped\n"
        press(b"\3")
        assert (run.stdout.read(), run.wait()) == (b"", 128 + signal.SIGINT)
