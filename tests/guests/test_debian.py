"""Debian's own programs as x86_64 on the host, with aarch64 in a guest."""

import gzip
import shutil
from contextlib import contextmanager

import pytest

import servers.support
import toolchain
from run.support import outcome, snapshot
from run.test_debian import COMMANDS, TEXT, make_inputs, natively
from servers import web
from servers.support import GRACEFUL_STOP, LOOPBACK, Server

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("guests")]

ABIS = ("x86_64", "aarch64")
PACKAGES = ("coreutils", "gzip", "lighttpd", "nginx", "sqlite3", *toolchain.NO_ADMINISTRATION)
either_leader = pytest.mark.parametrize("abis", [ABIS, ABIS[::-1]], ids="-".join)


def programs(abis, path):
    def root(abi):
        if abi != "x86_64":
            return toolchain.debian(abi, *PACKAGES)
        return servers.support.root(abi) if "sbin" in path else toolchain.root(abi)

    return {abi: [root(abi) / path] for abi in abis}


@either_leader
@pytest.mark.parametrize("case", COMMANDS)
def test_output_files_and_status_are_native(machines, abis, case, tmp_path):
    (name, *arguments), text = COMMANDS[case]
    variants = programs(abis, f"bin/{name}")
    folder = make_inputs(tmp_path / "work")
    native = natively(variants[abis[0]][0], arguments, input=text, cwd=folder, env={})
    native_files = snapshot(folder)
    shutil.rmtree(folder)

    with machines.lineup(variants) as lineup:
        result = lineup.run(*arguments, input=text, cwd=make_inputs(folder))
    assert outcome(result) == outcome(native), result.stderr.decode()
    assert snapshot(folder) == native_files


@either_leader
def test_gzip_over_enet(machines, abis):
    with machines.lineup(programs(abis, "bin/gzip"), transport="enet") as lineup:
        result = lineup.run(input=TEXT)
    assert (result.returncode, result.stderr) == (0, b"")
    assert gzip.decompress(result.stdout) == TEXT


class PipedServer(Server):
    def output(self):
        """Ends it, unless it has ended."""
        self.monitor.kill()
        return self.monitor.stderr.read().decode()

    def answers(self):
        """A guest's port takes connections even while nothing listens behind it."""
        try:
            return web.get(self, web.SMALL)
        except ConnectionError:
            return False


@contextmanager
def web_server(machines, name, abis, folder):
    port, configuration = web.configure(name, folder, descriptors=1024), folder / "server.conf"
    flags = ["--policy=nginx"] if name == "nginx" else []
    arguments = ["-e", "stderr", "-c"] if name == "nginx" else ["-D", "-f"]
    with machines.lineup(programs(abis, f"usr/sbin/{name}"), *flags) as lineup:
        text = configuration.read_text()
        configuration.write_text(text.replace(LOOPBACK, lineup.leader.own_address))
        report = [f"--report={folder}/report.json"]
        with lineup.running(*arguments, configuration, flags=report) as monitor:
            server = PipedServer(monitor, folder, lineup.leader.host_port(port))
            try:
                server.wait_until(server.answers)
                yield server
            except BaseException:
                print(server.output())
                raise


@pytest.mark.parametrize(
    ("name", "abis"),
    [("lighttpd", ABIS), ("lighttpd", ABIS[::-1]), ("nginx", ABIS)],
    ids=["lighttpd-host-leads", "lighttpd-guest-leads", "nginx-host-leads"],
)
def test_a_web_server_serves_and_stops(machines, name, abis, public_folder):
    folder = public_folder / f"{name}-{abis[0]}"
    folder.mkdir(mode=0o755)
    web.make_site(folder, web.SMALL, web.LARGE)
    with web_server(machines, name, abis, folder) as server:
        for keep_alive in (True, False):
            web.wrk(server, web.SMALL, 50, connections=1, keep_alive=keep_alive)
        assert web.get(server, web.LARGE) == web.content(web.LARGE)
        web.hold_connections(server, 10)
        if name == "nginx":
            web.reload_nginx(server)
            web.ask_for_missing_files(server, 10)
        server.stop(GRACEFUL_STOP[name])
