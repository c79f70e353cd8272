"""Servers under load, in microseconds a request; then their monitors' memory, and their idle CPU.

Every setup's server is started once and stays up, so that the rounds can take turns.
"""

import csv
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from processes import children, status_field
from servers import redis, web
from servers.support import GRACEFUL_STOP, LOOPBACK, Server, free_port, root, variants
from toolchain import host_tool

from .commands import output_of
from .setups import NATIVE, Session, Setup, alone

NAMES = ("lighttpd", "nginx", "redis")
MEMORY, IDLE = "{} memory", "{} idle"
CONNECTIONS = 10
_LOAD_SECONDS = 0.5
_IDLE_SECONDS = 3
_WARM_UP_REQUESTS = 2000
_CLIENTS = ("wrk", "redis-tools")


def _command(name: str, setup: Setup | None, folder: Path) -> tuple[list[object], int]:
    """The words after `isocall run`, or without a setup the native command; and the port."""
    abis = setup.abis if setup else ["x86_64"]
    if name == "redis":
        port = free_port()
        words = ["--policy", "redis", *variants("usr/bin/redis-server", abis), "--"]
        words += ["--bind", LOOPBACK, "--port", port, *redis.IN_MEMORY]
    else:
        web.make_site(folder, web.SMALL)
        port, words = web.configure(name, folder), web.command(name, abis, folder)
    if setup:
        return [*setup.options(folder / "www"), *words], port
    modules = ["-m", root("x86_64") / "usr/lib/lighttpd"] * (name == "lighttpd")
    end = words.index("--")
    return alone("x86_64", Path(words[end - 1]), *words[end + 1 :], *modules), port


@contextmanager
def _started(session: Session, name: str, setup: Setup | None, folder: Path) -> Iterator[Server]:
    folder.mkdir(mode=0o755)
    words, port = _command(name, setup, folder)
    with (folder / "output").open("wb") as output:
        process = (
            session.isocall.start("run", *words, cwd=folder, stdout=output, stderr=output)
            if setup
            else subprocess.Popen(list(map(str, words)), cwd=folder, stdout=output, stderr=output)
        )
    server = Server(process, folder, port)
    try:
        server.wait_until(server.is_listening)
        yield server
    finally:
        process.send_signal(GRACEFUL_STOP[name])
        try:
            process.wait(10)
        finally:
            process.kill()
        # --diversify only remarks that redis has a malloc of its own.
        if process.returncode != 0 or re.search(r"isocall:(?!.*its own malloc)", server.output()):
            sys.exit(f"{name}, {setup.name if setup else NATIVE}:\n{server.output()}")


def _time_web_request(session: Session, server: Server) -> float:
    # wrk counts in whole seconds, but also reports when it is interrupted.
    limit = ["timeout", "--preserve-status", "--foreground", "--signal=INT", _LOAD_SECONDS]
    load = ["--threads=1", f"--connections={CONNECTIONS}", "--duration=5"]
    url = f"http://{LOOPBACK}:{server.port}/{web.SMALL}"
    printed = output_of(session, [*limit, host_tool("wrk", _CLIENTS), *load, url])
    rate = re.search(r"Requests/sec: *([\d.]+)", printed)
    if not rate or not float(rate[1]) or "Non-2xx" in printed or "Socket errors" in printed:
        sys.exit(f"requests have failed:\n{printed}{server.output()}")
    return 1e6 / float(rate[1])


def _time_redis_request(session: Session, server: Server, count: int) -> float:
    load = ["-c", CONNECTIONS, "-n", count // 2, "-t", "set,get", "--csv"]
    tool = host_tool("redis-benchmark", _CLIENTS)
    printed = output_of(session, [tool, "-h", LOOPBACK, "-p", server.port, *load])
    setting, getting = (1e6 / float(row["rps"]) for row in csv.DictReader(printed.splitlines()))
    return (setting + getting) / 2


def _tree_cpu_seconds(pid: int) -> float:
    clock = ~pid << 3 | 2  # as clock_getcpuclockid(3) makes it
    return time.clock_gettime(clock) + sum(map(_tree_cpu_seconds, children(pid)))


def _measure_rest(session: Session, name: str, running: dict[str, Server]) -> None:
    time.sleep(0.5)  # for the last connections to close
    before = {setup: _tree_cpu_seconds(server.monitor.pid) for setup, server in running.items()}
    time.sleep(_IDLE_SECONDS)
    for setup, server in running.items():
        used = _tree_cpu_seconds(server.monitor.pid) - before[setup]
        session.samples.add(IDLE.format(name), setup, 100 * used / _IDLE_SECONDS)
        if setup != NATIVE:
            peak = status_field(server.monitor.pid, "VmHWM")
            session.samples.add(MEMORY.format(name), setup, peak / 1024)


def measure(name: str, session: Session) -> None:
    setups: dict[str, Setup | None] = {NATIVE: None}
    setups |= {s.name: s for s in session.setups if name != "redis" or not s.is_static}
    with ExitStack() as stack:
        running = {
            label: stack.enter_context(_started(session, name, setup, session.folder / str(index)))
            for index, (label, setup) in enumerate(setups.items())
        }
        counts = {
            label: int(_LOAD_SECONDS * 1e6 / _time_redis_request(session, each, _WARM_UP_REQUESTS))
            for label, each in running.items()
            if name == "redis"
        }
        for _ in session.rounds():
            for label, server in running.items():
                cost = (
                    _time_redis_request(session, server, counts[label])
                    if name == "redis"
                    else _time_web_request(session, server)
                )
                session.samples.add(name, label, cost)
        _measure_rest(session, name, running)
