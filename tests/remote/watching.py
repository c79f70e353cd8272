"""What a test can see of a `serve` and of a run: logs and processes."""

import os
import select
import threading
from contextlib import contextmanager

from run.support import builds, outcome
from servers.support import HANG_SECONDS, children

from .support import PATIENT, key


def complaint(server):
    """The next line of its log that tells of a fault; nothing if it stays silent."""
    timer = threading.Timer(HANG_SECONDS, server.process.kill)
    timer.start()
    try:
        while (line := server.line()).startswith(("isocall: following ", " ")):
            continue
    finally:
        timer.cancel()
    return line


def expect_it_still_serves(isocall, server):
    """It must serve hello.c."""
    result = isocall("run", f"--key={key()}", PATIENT, builds("hello.c")[0], server.url)
    assert outcome(result) == (0, b"hello\n", b"")


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


@contextmanager
def ending(pids):
    """On leaving, waits until all these processes have ended."""
    handles = [os.pidfd_open(pid) for pid in pids]
    try:
        yield
        for pid, handle in zip(pids, handles, strict=True):
            assert select.select([handle], [], [], HANG_SECONDS)[0], f"{pid} is left"
    finally:
        for handle in handles:
            os.close(handle)
