"""Measures native runs, the interception floors and each setup of the monitor, in turns.

A whole run writes docs/overhead.md and its plot. A part of one only prints its tables.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from conftest import Isocall, pytest_configure
from toolchain import REPOSITORY

from . import calls, plot, programs, report, services
from .samples import Samples
from .setups import Session, monitored_setups

WORKLOADS: dict[str, Callable[[Session], None]] = {
    "calls": calls.measure,
    "gzip": programs.measure_gzip,
    "compute": programs.measure_compute,
    **{name: partial(services.measure, name) for name in services.NAMES},
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.overhead", description=__doc__)
    parser.add_argument(
        "--workload", action="append", choices=WORKLOADS, help="only this one; may be repeated"
    )
    parser.add_argument(
        "--setup",
        action="append",
        metavar="PATTERN",
        help="only these, such as 'ptrace' or '*code-execution'; may be repeated",
    )
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    return parser.parse_args()


def others_seconds() -> float:
    """The processor time that all other processes have had."""
    user, nice, system, _, _, *interrupts = map(int, Path("/proc/stat").read_text().split()[1:9])
    busy = (user + nice + system + sum(interrupts)) / os.sysconf("SC_CLK_TCK")
    return busy - sum(os.times()[:4])


def main() -> None:
    arguments = parse_arguments()
    known = monitored_setups()
    setups = [s for s in known if any(fnmatch(s.name, p) for p in arguments.setup or ["*"])]
    if not setups:
        sys.exit(f"no such setup; there are: {'; '.join(setup.name for setup in known)}")
    pytest_configure()
    isocall, samples = Isocall(), Samples()
    for backend in {setup.backend for setup in setups}:
        Isocall(backend=backend)  # builds what it needs
    start, others_before = time.monotonic(), others_seconds()
    for name in arguments.workload or WORKLOADS:
        print(f"measuring {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o755)  # for servers that drop their privileges
            WORKLOADS[name](Session(isocall, setups, arguments.rounds, Path(folder), samples))
    load = max(others_seconds() - others_before, 0) / (time.monotonic() - start)
    print(report.tables(samples), f"Other processes kept {load:.1f} cores busy.", sep="\n\n")
    if not arguments.workload and not arguments.setup:
        (REPOSITORY / "docs/overhead.md").write_text(report.page(samples, arguments.rounds, load))
        (REPOSITORY / "docs/overhead.svg").write_text(plot.draw(samples))


main()
