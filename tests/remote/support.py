"""Servers of followers, each on a loopback port of its own."""

import re
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from servers.support import HANG_SECONDS, LOOPBACK
from toolchain import key

TRANSPORTS = ("tcp", "enet")
# For tests that are not about the timeout: a busy machine must not look like a lost peer.
PATIENT = "--timeout=60"

either_transport = pytest.mark.parametrize("transport", TRANSPORTS)


@dataclass
class Follower:
    process: subprocess.Popen
    url: str

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def line(self):
        """The next of its log."""
        return self.process.stderr.readline().decode()

    def stop(self):
        """Returns the rest of its log."""
        self.process.terminate()
        return self.process.communicate(timeout=HANG_SECONDS)[1].decode()


@contextmanager
def serving(isocall, *words, transport="tcp", host=LOOPBACK, **options):
    """`words` end with the program. The server's working folder is none of the test's."""
    command = ["serve", f"--listen={transport}://{host}:0", f"--key={key()}", PATIENT, *words]
    with (
        tempfile.TemporaryDirectory() as folder,
        isocall.start(*command, stderr=subprocess.PIPE, cwd=folder, **options) as process,
    ):
        try:
            follower, log = Follower(process, ""), ""
            while not (found := re.search(r"listening on ([a-z]+://[\w.:\[\]]+)", log)):
                line = follower.line()
                assert line, log
                log += line
            follower.url = found[1]
            yield follower
            if not process.stderr.closed:
                log = follower.stop()
                assert not re.search("Sanitizer|runtime error", log), log
            assert not any(Path(folder).iterdir())
        finally:
            process.kill()


@contextmanager
def remote(isocall, variants, *flags, transport="tcp"):
    """Yields the words of a run in which all but the first of these variants are served."""
    with ExitStack() as stack:
        urls = [
            stack.enter_context(
                serving(isocall, *flags, Path(variant).absolute(), transport=transport)
            ).url
            for variant in variants[1:]
        ]
        yield [f"--key={key()}", PATIENT, *flags, variants[0], *urls]
