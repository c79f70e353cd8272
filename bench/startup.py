"""What `isocall run` adds to the start of a program, once the monitor is cached."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 30
PROGRAM = "/bin/true"


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def main() -> None:
    commands = {
        "native": [PROGRAM],
        "python alone": [sys.executable, "-c", ""],
        "isocall run": [str(Path(sys.executable).with_name("isocall")), "run", PROGRAM, PROGRAM],
    }
    seconds(commands["isocall run"])
    rounds = [[seconds(command) for command in commands.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, median in zip(commands, medians, strict=True):
        print(f"{name:14}{median * 1000:7.1f} ms {median / medians[1]:6.2f}x python alone")


if __name__ == "__main__":
    main()
