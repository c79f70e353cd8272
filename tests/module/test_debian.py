"""Debian's own programs, as a 64-bit and a 32-bit variant."""

import gzip
import signal

import pytest

import servers.support
from guests.test_debian import PipedServer
from run.test_debian import TEXT
from servers import web
from toolchain import root

from .support import X86, on

pytestmark = [pytest.mark.slow, on(X86)]


@pytest.mark.parametrize("order", [1, -1])
def test_gzip(machine, order):
    result = machine.run(*(root(abi) / "bin/gzip" for abi in machine.abis[::order]), input=TEXT)
    assert (result.returncode, result.stderr) == (0, b"")
    assert gzip.decompress(result.stdout) == TEXT


def test_lighttpd(machine, tmp_path):
    folder, port = machine.folder(), 8080
    web.make_site(tmp_path, web.SMALL)
    machine.guest.check("cp", "-r", tmp_path / "www", folder)
    settings = (
        f'server.document-root = "{folder}/www"\nserver.port = {port}\nserver.max-fds = 1024\n'
    )
    (tmp_path / "server.conf").write_text(settings)
    programs = servers.support.variants("usr/sbin/lighttpd", machine.abis)
    words = [f"--report={tmp_path}/report.json", *programs, "--", "-Df", tmp_path / "server.conf"]
    with machine.start(*words) as run:
        server = PipedServer(run, tmp_path, machine.guest.forward(port))
        server.wait_until(server.answers)
        for keep_alive in (True, False):
            web.wrk(server, web.SMALL, 100, connections=1, keep_alive=keep_alive)
        web.hold_connections(server, 10)
        server.stop(signal.SIGINT)
