"""Runs examples/doorman.c as x86_64 here and as aarch64 in an emulated machine, in lock-step.

It borrows the tests' compilers and guests, so it needs PYTHONPATH=tests.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from cross import compiler, tool
from guests.lineups import Machines
from toolchain import WARNINGS, check_run

SOURCE = Path(__file__).with_name("doorman.c")
ABIS = ("x86_64", "aarch64")
EXIT_DIVERGENCE = 120
GOOD = b"Ada\n"


def build(abi: str, folder: Path) -> Path:
    program = folder / f"doorman-{abi}"
    check_run(compiler(abi), "-static", "-O1", *WARNINGS, SOURCE, "-o", program)
    return program


def exploit(program: Path) -> bytes:
    """A name, and then the address that this build has for the administrator's function."""
    symbols = check_run(tool("x86_64", "nm"), program)
    (address,) = re.findall(r"^(\w+) t admit_administrator$", symbols, re.MULTILINE)
    return b"Eve".ljust(16, b"\0") + int(address, 16).to_bytes(8, "little")


def show(title: str, text: bytes, result: subprocess.CompletedProcess[bytes], status: int) -> None:
    print(f"\n== {title}\ninput: {text!r}")
    print(f"{(result.stdout + result.stderr).decode()}[exit status {result.returncode}]")
    if result.returncode != status:
        sys.exit(f"demo: expected exit status {status}")


def main() -> None:
    print("The first time, this fetches compilers, QEMU and a kernel, and builds two monitors.")
    with tempfile.TemporaryDirectory() as scratch, Machines(shared=[Path(scratch)]) as machines:
        programs = {abi: [build(abi, Path(scratch))] for abi in ABIS}
        (leader,) = programs["x86_64"]
        bad = exploit(leader)
        print("The follower's machine:", machines.guest("aarch64").check("uname", "-srm"), end="")
        with machines.lineup(programs) as lineup:
            print("The leader's command: isocall run", *lineup.words)
            show("Both builds in lock-step, on a good input", GOOD, lineup.run(input=GOOD), 0)
            alone = subprocess.run([leader], input=bad, capture_output=True)
            show("The x86_64 build alone, on a bad input: it leaks", bad, alone, 0)
            together = lineup.run(input=bad)
            show("Both builds, on the same bad input: stopped", bad, together, EXIT_DIVERGENCE)


if __name__ == "__main__":
    main()
