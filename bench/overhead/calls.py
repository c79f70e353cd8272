"""Single calls in a loop, and what intercepting one costs at the least. In microseconds."""

import random

from .commands import build, builds, output_of
from .setups import NATIVE, Session, alone

FIGURES = ("read", "write", "getcwd", "sched_yield", "clock")
FLOOR = "floor"
PTRACE_FLOOR = "ptrace floor: run + skipped"
_FILE_BYTES = 1 << 20


def _timings(session: Session, command: list[object]) -> dict[str, float]:
    lines = (line.rpartition(" ") for line in output_of(session, command).splitlines())
    return {name: int(picoseconds) / 1e6 for name, _, picoseconds in lines}


def measure(session: Session) -> None:
    data = session.folder / "data"
    data.write_bytes(random.Random(0).randbytes(_FILE_BYTES))
    loops, floors = builds("calls.c"), build("floors.c", "x86_64")
    commands = {NATIVE: alone("x86_64", loops["x86_64"], data)}
    commands |= {setup.name: session.monitored(setup, loops, data) for setup in session.setups}
    for _ in session.rounds():
        least = _timings(session, alone("x86_64", floors))
        least[PTRACE_FLOOR] = least["ptrace, call run"] + least["ptrace, call skipped"]
        for mechanism, cost in least.items():
            session.samples.add(FLOOR, mechanism, cost)
        for setup, command in commands.items():
            for call, cost in _timings(session, command).items():
                session.samples.add(call, setup, cost)
