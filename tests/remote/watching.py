"""What a test can see of a `serve`."""

import threading

from run.support import builds, outcome
from servers.support import HANG_SECONDS
from toolchain import key

from .support import PATIENT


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
