"""What a follower on another machine costs: round trips, bytes and throughput against native.

An x86_64 leader and an i386 follower run on this machine, and a relay adds the delay.
"""

import itertools
import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from remote.relay import Relay
from servers.support import LOOPBACK, free_port
from toolchain import ISOCALL, check_run, debian, host_tool, standalone

SECONDS = 2  # of load, for each figure
DELAYS_MS = (0, 0.5, 10)  # added to a round trip
TRANSPORTS = ("tcp", "enet")
POLICIES = {"default": "asynchronous", "comprehensive": "lock-step"}
PACKAGES = ("coreutils", "lighttpd")

Process = subprocess.Popen[bytes]


@dataclass(frozen=True)
class Load:
    requests: int
    rate: float  # a second


class Workload(Protocol):
    name: str
    program: str

    def arguments(self, is_idle: bool) -> list[str]:
        """An idle run only starts and ends, which shows what is not due to the requests."""

    def drive(self, process: Process, is_idle: bool) -> Load: ...


class WebServer:
    """A request is for a file of 4 KiB, on one of ten connections that are kept alive."""

    name, program = "lighttpd", "usr/sbin/lighttpd"

    def __init__(self, files: Path) -> None:
        (files / "page").write_bytes(os.urandom(4096))
        self._files = files
        self._port = 0

    def arguments(self, is_idle: bool) -> list[str]:
        self._port = free_port()
        configuration = self._files.with_name("lighttpd.conf")
        configuration.write_text(
            f'server.document-root = "{self._files}"\nserver.bind = "{LOOPBACK}"\n'
            f'server.port = {self._port}\nserver.upload-dirs = ("{self._files.parent}")\n'
        )
        return ["-D", "-f", str(configuration)]

    def drive(self, process: Process, is_idle: bool) -> Load:
        while not self._answers():
            if process.poll() is not None:
                raise SystemExit("lighttpd did not start")
            time.sleep(0.01)
        if is_idle:
            return Load(0, 0)
        flags = ["--threads=1", "--connections=10", f"--duration={SECONDS}", "--timeout=60"]
        wrk = host_tool("wrk", ("wrk", "redis-tools"))
        printed = check_run(wrk, *flags, f"http://{LOOPBACK}:{self._port}/page")
        found = re.search(r"(\d+) requests in.*Requests/sec: *([\d.]+)", printed, re.DOTALL)
        if not found or "Non-2xx" in printed or "Socket errors" in printed:
            raise SystemExit(printed)
        return Load(int(found[1]), float(found[2]))

    def _answers(self) -> bool:
        try:
            with socket.create_connection((LOOPBACK, self._port)) as connection:
                connection.sendall(b"GET /page HTTP/1.0\r\n\r\n")
                return connection.makefile("rb").read().startswith(b"HTTP/1.0 200")
        except ConnectionRefusedError:
            return False


class Checksums:
    """A request is to read a file of 256 KiB, and to print its checksum."""

    name, program = "sha256sum", "usr/bin/sha256sum"

    def __init__(self, files: Path) -> None:
        (files / "f").write_bytes(os.urandom(256 * 1024))

    def arguments(self, is_idle: bool) -> list[str]:
        return ["f"] * (1 if is_idle else 5000)

    def drive(self, process: Process, is_idle: bool) -> Load:
        assert process.stdout
        first = process.stdout.readline()
        began, requests = time.monotonic(), 0
        while time.monotonic() - began < SECONDS and process.stdout.readline() == first != b"":
            requests += 1
        return Load(requests, requests / (time.monotonic() - began))


def variant(abi: str, workload: Workload) -> Path:
    return debian(abi, *PACKAGES) / workload.program


@contextmanager
def started(files: Path, *command: object) -> Iterator[Process]:
    words = [str(word) for word in command]
    with (
        files.with_name("messages").open("ab") as messages,
        subprocess.Popen(words, cwd=files, stdout=subprocess.PIPE, stderr=messages) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def served(files: Path, transport: str, *words: object) -> Iterator[str]:
    url = f"{transport}://{LOOPBACK}:{free_port()}"
    command = [str(word) for word in (standalone("x86_64"), "serve", "--listen", url, *words)]
    with subprocess.Popen(command, cwd=files, stderr=subprocess.PIPE) as process:
        try:
            assert process.stderr
            if b"listening" not in (line := process.stderr.readline()):
                raise SystemExit(line.decode())
            yield url
        finally:
            process.kill()


def native(files: Path, workload: Workload) -> float:
    root = debian("x86_64", *PACKAGES)
    libraries = root / "usr/lib/x86_64-linux-gnu"
    loader = [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries]
    with started(files, *loader, root / workload.program, *workload.arguments(False)) as process:
        return workload.drive(process, False).rate


def monitored(
    files: Path, workload: Workload, url: str, flags: list[str], is_idle: bool = False
) -> tuple[Load, dict[str, int]]:
    """Also returns the report's counters for the network."""
    report = files.with_name("report.json")
    command = [standalone("x86_64"), "run", "--report", report, *flags, variant("x86_64", workload)]
    with started(files, *command, url, "--", *workload.arguments(is_idle)) as process:
        load = workload.drive(process, is_idle)
        if not (is_idle and isinstance(workload, Checksums)):
            process.send_signal(signal.SIGTERM)
        process.communicate()
    outcome = json.loads(report.read_text() or "{}")
    if outcome.get("outcome") != "exit":
        raise SystemExit(files.with_name("messages").read_text()[-2000:])
    return load, outcome["network"]


def cells(files: Path, workload: Workload, url: str, flags: list[str], rate: float) -> list[str]:
    """Round trips and bytes a request, and the throughput at each delay against `rate`."""
    _, idle = monitored(files, workload, url, flags, is_idle=True)
    runs = []
    for delay in DELAYS_MS:
        with ExitStack() as stack:
            way = stack.enter_context(Relay(url, delay / 1000)).url if delay else url
            runs.append(monitored(files, workload, way, flags))
    load, counters = runs[0]
    each = {name: (counters[name] - idle[name]) / load.requests for name in counters}
    costs = [f"{each['round_trips']:.1f}", f"{each['sent'] + each['received']:,.0f}"]
    return costs + [f"{load.rate:,.0f}/s, {load.rate / rate:.2%}" for load, _ in runs]


def print_row(*columns: str) -> None:
    print(f"| {' | '.join(columns)} |", flush=True)


def main() -> None:
    heads = ["Program", "Transport", "Reads", "Files", "Round trips", "Bytes"]
    heads += [f"At {delay} ms" for delay in DELAYS_MS]
    print_row(*heads)
    print("|---" * len(heads) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        files, key = Path(scratch, "files"), Path(scratch, "key")
        files.mkdir()
        check_run(ISOCALL, "keygen", key)
        workloads: list[Workload] = [WebServer(files), Checksums(files)]
        for workload in workloads:
            rate = native(files, workload)
            print_row(workload.name, "native", *[""] * 4, f"{rate:,.0f}/s", "", "")
            for transport, policy, local in itertools.product(TRANSPORTS, POLICIES, (False, True)):
                flags = [f"--key={key}", f"--policy={policy}", *[f"--static={files}"] * local]
                with served(files, transport, *flags, variant("i386", workload)) as url:
                    setting = [transport, POLICIES[policy], "local" if local else "sent"]
                    print_row(workload.name, *setting, *cells(files, workload, url, flags, rate))


if __name__ == "__main__":
    main()
