"""The programs of this folder, and the processes of a run."""

import os
import re
import select
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

from run.support import builds
from run.test_monitor import children_of
from toolchain import HOST_ABIS, debian

PROGRAMS = Path(__file__).with_name("programs")


def shell_root(abi):
    return debian(abi, "coreutils", "dash")


def variants(program, abis=HOST_ABIS, libc="musl", odd=None):
    """The words that give a run its roots and its builds of a program."""
    roots = [f"--root={abi}={shell_root(abi)}" for abi in HOST_ABIS]
    return [*roots, *builds(PROGRAMS / f"{program}.c", abis, odd, libc)]


def scenarios(program):
    """Without those that start with an underscore, which others execute."""
    return re.findall(r"^SCENARIO\(([a-z]\w*)\)", (PROGRAMS / f"{program}.c").read_text(), re.M)


def descendants(pid):
    return [found for child in children_of(pid) for found in (child, *descendants(child))]


@contextmanager
def all_ending(pids):
    """Waits for these processes after the block, until `running` calls it a hang."""
    pidfds = []
    for pid in pids:
        with suppress(ProcessLookupError):
            pidfds.append(os.pidfd_open(pid))
    try:
        yield
        for pidfd in pidfds:
            select.select([pidfd], [], [])
    finally:
        for pidfd in pidfds:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(pidfd, signal.SIGKILL)
            os.close(pidfd)
