"""Programs that run to their end. In seconds, less those of a run with nothing to do."""

import random
import shlex
import time
from pathlib import Path

from toolchain import HOST_ABIS, root

from .commands import builds, output_of
from .setups import NATIVE, Session, Setup, alone

FIGURES = ("gzip", "compute")
SIDE_BY_SIDE = "both builds at once, without a monitor"
_TEXT_WORDS = 1_200_000
_COLLATZ_STARTS = 1_500_000


def _seconds(session: Session, command: list[object]) -> float:
    start = time.perf_counter()
    output_of(session, command, keeps_output=False)
    return time.perf_counter() - start


def _measure(
    session: Session,
    figure: str,
    setups: list[Setup],
    programs: dict[str, Path],
    work: list[object],
    no_work: list[object],
) -> None:
    commands = {f"{NATIVE} {abi}": alone(abi, programs[abi]) for abi in HOST_ABIS}
    both = [f'{shlex.join(map(str, command))} "$@"' for command in commands.values()]
    commands[SIDE_BY_SIDE] = ["sh", "-c", " & ".join(both) + " && wait $!", "sh"]
    commands |= {setup.name: session.monitored(setup, programs) for setup in setups}
    for command in commands.values():
        _seconds(session, [*command, *no_work])  # fills the caches
    for _ in session.rounds():
        for setup, command in commands.items():
            whole, start_up = (_seconds(session, [*command, *words]) for words in (work, no_work))
            session.samples.add(figure, setup, whole - start_up)


def measure_gzip(session: Session) -> None:
    generator = random.Random(0)
    words = [generator.randbytes(generator.randint(1, 5)).hex() for _ in range(5000)]
    (session.folder / "text").write_text(" ".join(generator.choices(words, k=_TEXT_WORDS)))
    (session.folder / "empty").touch()
    programs = {abi: root(abi) / "bin/gzip" for abi in HOST_ABIS}
    _measure(session, "gzip", session.setups, programs, ["-c", "text"], ["-c", "empty"])


def measure_compute(session: Session) -> None:
    plain = [setup for setup in session.setups if not setup.policy and not setup.is_static]
    _measure(session, "compute", plain, builds("compute.c"), [_COLLATZ_STARTS], [0])
