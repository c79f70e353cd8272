"""The processes of a run, as /proc shows them."""

import os
import select
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

from conftest import TIMEOUT


def children(pid):
    """Of all its threads; none if it is gone."""
    found = []
    with suppress(FileNotFoundError, ProcessLookupError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                found += map(int, (thread / "children").read_text().split())
    return found


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


def status_field(pid, name):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))


@contextmanager
def ending(pids):
    """After the block, all these processes must end. Any that does not is killed."""
    handles = {}
    for pid in pids:
        with suppress(ProcessLookupError):
            handles[pid] = os.pidfd_open(pid)
    try:
        yield
        for pid, handle in handles.items():
            assert select.select([handle], [], [], TIMEOUT)[0], f"{pid} is left"
    finally:
        for handle in handles.values():
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(handle, signal.SIGKILL)
            os.close(handle)
