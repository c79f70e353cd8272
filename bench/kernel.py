"""The kernel backend against the ptrace backend, in one emulated guest, and its cost to others."""

import argparse
import re
import signal
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import Popen
from typing import cast

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from cross import compiler
from guests.machine import Guest
from guests.test_debian import PipedServer
from module.building import module
from module.support import ABIS
from servers import web
from servers.support import HANG_SECONDS, LOOPBACK
from toolchain import check_run, compile_program, debian, host_tool, standalone

HERE = Path(__file__).resolve().parent
BACKENDS = ("ptrace", "kernel")
CALLS = {"write": "write, in lock-step", "read": "read, asynchronous"}
CONNECTIONS, LOAD_SECONDS = 10, 2
ATTEMPTS = 8  # a hook costs less than the host's noise, so the fastest of these counts

# Microseconds in each round, by what was measured and then by how it ran.
Samples = defaultdict[str, defaultdict[str, list[float]]]


def new_samples() -> Samples:
    return defaultdict(lambda: defaultdict(list))


def build(source: str, abi: str) -> Path:
    flags = ("-O2", "-static")
    return compile_program(HERE / source, abi, *flags, libc="glibc", compiler=compiler(abi))


def monitor(guest: Guest, backend: str) -> list[object]:
    return [standalone(guest.kernel.abi), "run", f"--backend={backend}"]


def timings(guest: Guest, *command: object) -> dict[str, float]:
    lines = (line.rpartition(" ") for line in guest.check(*command).splitlines())
    return {name: int(picoseconds) / 1e6 for name, _, picoseconds in lines}


def measure_unmarked(guest: Guest, rounds: int) -> Samples:
    samples, program = new_samples(), build("unmarked.c", guest.kernel.abi)
    changes = {"loaded": ("insmod", module(guest.kernel)), "unloaded": ("rmmod", "isocall")}
    for _ in range(rounds):
        for state, change in changes.items():
            guest.check(*change)
            runs = [timings(guest, program) for _ in range(ATTEMPTS)]
            for name in runs[0]:
                samples[name][state].append(min(run[name] for run in runs))
    return samples


def measure_calls(guest: Guest, rounds: int, samples: Samples) -> None:
    programs = [build("overhead/calls.c", abi) for abi in ABIS[guest.kernel.abi]]
    commands: dict[str, list[object]] = {"native": [programs[0]]}
    commands |= {backend: [*monitor(guest, backend), *programs, "--"] for backend in BACKENDS}
    for _ in range(rounds):
        for setup, command in commands.items():
            costs = timings(guest, *command, "/tmp/data")
            for call, name in CALLS.items():
                samples[name][setup].append(costs[call])


@contextmanager
def lighttpd(guest: Guest, setup: str, port: int, folder: Path) -> Iterator[PipedServer]:
    roots = [debian(abi, "lighttpd") for abi in ABIS[guest.kernel.abi]]
    programs = [root / "usr/sbin/lighttpd" for root in roots]
    command = [*monitor(guest, setup), *programs, "--"]
    if setup == "native":
        loader = next(roots[0].glob("lib/*-gnu/ld-linux*"))
        libraries = ":".join(map(str, roots[0].glob("**/lib/*-gnu")))
        command = [loader, "--library-path", libraries, programs[0]]
    settings = folder / f"{setup}.conf"
    settings.write_text(
        f'server.document-root = "/tmp/www"\nserver.port = {port}\nserver.max-fds = 1024\n'
    )
    with guest.start(*command, "-Df", settings) as process:
        server = PipedServer(cast("Popen[bytes]", process), folder, guest.forward(port))
        server.wait_until(server.answers)
        yield server
        process.send_signal(signal.SIGINT)
        if process.wait() != 0:
            sys.exit(f"lighttpd, {setup}:\n{server.output()}")


def time_request(server: PipedServer) -> float:
    load = ["--threads=1", f"--connections={CONNECTIONS}", f"--duration={LOAD_SECONDS}"]
    load += [f"--timeout={HANG_SECONDS}"]
    url = f"http://{LOOPBACK}:{server.port}/{web.SMALL}"
    printed = check_run(host_tool("wrk", ("wrk", "redis-tools")), *load, url)
    rate = re.search(r"Requests/sec: *([\d.]+)", printed)
    if not rate or not float(rate[1]) or "Non-2xx" in printed or "Socket errors" in printed:
        sys.exit(f"requests have failed:\n{printed}{server.output()}")
    return 1e6 / float(rate[1])


def measure_lighttpd(guest: Guest, rounds: int, folder: Path, samples: Samples) -> None:
    with ExitStack() as stack:
        servers = {
            setup: stack.enter_context(lighttpd(guest, setup, port, folder))
            for port, setup in enumerate(("native", *BACKENDS), 8080)
        }
        for server in servers.values():
            time_request(server)  # the emulator has yet to translate its code
        for _ in range(rounds):
            for setup, server in servers.items():
                samples["lighttpd, a request"][setup].append(time_request(server))


def print_table(samples: Samples, over: str, under: str) -> None:
    """Medians. A ratio is taken within its round."""
    setups = list(next(iter(samples.values())))
    print("| |", " | ".join(setups), f"| {over} / {under} |")
    print("|---" * (len(setups) + 2) + "|")
    for name, costs in samples.items():
        cells = [f"{statistics.median(costs[setup]):.2f} µs" for setup in setups]
        ratios = [a / b for a, b in zip(costs[over], costs[under], strict=True)]
        ratio = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print("|", " | ".join([name, *cells, ratio]), "|")
    print(flush=True)


def compare_backends(guest: Guest, rounds: int, folder: Path) -> None:
    print(f"Processors: {guest.check('nproc')}")
    samples = new_samples()
    measure_calls(guest, rounds, samples)
    measure_lighttpd(guest, rounds, folder, samples)
    print_table(samples, *BACKENDS)


def measure(abi: str, rounds: int, folder: Path) -> None:
    # Under this emulator, loading the module on x86 is safe only with one processor online.
    with Guest(abi, shared=[folder], cpus=2, boot=["maxcpus=1"]) as guest:
        print(f"{' with '.join(ABIS[abi])}, Linux {guest.kernel.release}, under emulation\n")
        print_table(measure_unmarked(guest, rounds), "loaded", "unloaded")
        guest.check("insmod", module(guest.kernel))
        guest.check("dd", "if=/dev/zero", "of=/tmp/data", "bs=1M", "count=1")
        guest.check("cp", "-r", folder / "www", "/tmp")
        compare_backends(guest, rounds, folder)
        guest.check("sh", "-c", "echo 1 > /sys/devices/system/cpu/cpu1/online")
        compare_backends(guest, rounds, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guest", action="append", choices=ABIS, help="default: both")
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    arguments = parser.parse_args()
    for abi in arguments.guest or ABIS:
        with tempfile.TemporaryDirectory() as name:
            web.make_site(Path(name), web.SMALL)
            measure(abi, arguments.rounds, Path(name))


if __name__ == "__main__":
    main()
