"""Processes, signals, threads and files behave under the monitor as they do without it."""

import subprocess
from pathlib import Path

import pytest

from conftest import ALL_CASES, TIMEOUT
from run.support import outcome
from toolchain import HOST_ABIS

from .support import scenarios, variants

LIBCS = ("musl", "glibc")
CASES = [
    (program, scenario)
    for program in ("processes", "exec", "signals", "threads", "files")
    for scenario in scenarios(program)
]


@pytest.mark.slow
@pytest.mark.parametrize("libc", LIBCS)
@pytest.mark.parametrize(("program", "scenario"), CASES)
def test_a_scenario(isocall, program, scenario, libc):
    def in_new_folder(name):
        Path(name).mkdir()
        return {"cwd": name, "start_new_session": True}

    command = [variants(program, ["x86_64"], libc)[-1], scenario]
    native = subprocess.run(
        command, capture_output=True, timeout=TIMEOUT, **in_new_folder("native")
    )
    assert (native.returncode, native.stderr) == (0, b"")
    # Each scenario meets each libc and each leader, and with ALL_CASES each pair of them.
    orders = [HOST_ABIS, HOST_ABIS[::-1]]
    turn = (CASES.index((program, scenario)) + LIBCS.index(libc)) % 2
    for abis in orders if ALL_CASES else [orders[turn]]:
        words = [*variants(program, abis, libc), "--", scenario]
        result = isocall("run", *words, **in_new_folder(abis[0]))
        assert outcome(result) == outcome(native), f"{abis[0]} leads\n{result.stderr.decode()}"
