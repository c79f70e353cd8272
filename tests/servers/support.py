"""Debian's servers under the monitor, each on a loopback port of its own."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from run.support import without_kernel_caveat
from toolchain import NO_ADMINISTRATION, debian

LOOPBACK = "127.0.0.1"
HANG_SECONDS = 120  # only so that a hang fails instead of blocking
GRACEFUL_STOP = {"lighttpd": signal.SIGINT, "nginx": signal.SIGQUIT, "redis": signal.SIGTERM}
_PACKAGES = (
    *("lighttpd", "lighttpd-mod-deflate", "nginx", "libnginx-mod-stream", "redis-server"),
    *("bash", "bzip2", "coreutils", "curl", "dash", "diffutils", "file", "findutils", "git"),
    *("jq", "make", "mawk", "perl-base", "python3-minimal", "tar", "xz-utils"),
    *NO_ADMINISTRATION,
)
# Without capabilities, and not as root, whoever runs the tests.
AS_ORDINARY_USER = ("unshare", "--map-user=1000", "--map-group=1000") if os.getuid() == 0 else ()


def root(abi):
    return debian(abi, *_PACKAGES)


def variants(path, abis):
    return [root(abi) / path for abi in abis]


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Server:
    monitor: subprocess.Popen
    folder: Path
    port: int

    def output(self):
        return (self.folder / "output").read_text(errors="replace")

    def connect(self):
        return socket.create_connection((LOOPBACK, self.port), HANG_SECONDS)

    def is_listening(self):
        try:
            self.connect().close()
        except ConnectionRefusedError:
            return False
        return True

    def wait_until(self, condition):
        deadline = time.monotonic() + HANG_SECONDS
        while not condition():
            assert self.monitor.poll() is None and time.monotonic() < deadline, self.output()
            time.sleep(0.02)

    def report(self):
        """Waits for the run to end."""
        self.monitor.wait(HANG_SECONDS)
        return json.loads((self.folder / "report.json").read_text())

    def expect_clean_end(self):
        assert (self.report()["outcome"], self.monitor.returncode) == ("exit", 0), self.output()
        assert "isocall:" not in without_kernel_caveat(self.output())

    def stop(self, number=signal.SIGTERM):
        self.monitor.send_signal(number)
        self.expect_clean_end()


@contextmanager
def started(isocall, folder, port, *words, **options):
    with (folder / "output").open("wb") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        command = ("run", "--report", folder / "report.json", *words)
        monitor = isocall.start(*command, cwd=folder, **{**streams, **options})
    server = Server(monitor, folder, port)
    try:
        yield server
    except BaseException:
        with suppress(subprocess.TimeoutExpired):
            monitor.wait(3)  # clients notice a divergence before it is reported
        print(server.output()[-5000:])
        raise
    finally:
        monitor.kill()
        monitor.wait()
