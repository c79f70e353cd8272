"""What the other tests rely on in a guest."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from processes import children, ending
from run.support import outcome

from .agent import TIMEOUT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("guests")]


def test_a_command_has_its_streams_and_its_status(machines):
    guest, data = machines.guest("aarch64"), os.urandom(1 << 20)
    script = 'cat; echo "$MARK$1$PWD" >&2; exit 3'
    result = guest.run("sh", "-c", script, "sh", "", input=data, env={"MARK": "a b"}, cwd="/tmp")
    assert outcome(result) == (3, data, b"a b/tmp\n")
    with guest.start("sleep", TIMEOUT) as sleeper:
        sleeper.terminate()
        assert sleeper.wait() == -signal.SIGTERM


def test_qemu_dies_with_its_test():
    script = "from guests.machine import *; guest = Guest('aarch64'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[1], **pipes
    ) as test:
        assert test.stdout.readline() == b"\n"
        (qemu,) = children(test.pid)
        with ending([qemu]):
            os.kill(qemu, signal.SIGSTOP)  # so that it cannot end for want of its sockets
            test.kill()
