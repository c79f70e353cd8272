"""What --diversify adds to a run of two copies of one program, in CPU time and in memory."""

import os
import statistics
import subprocess
import sys
from pathlib import Path

ROUNDS = 9
ISOCALL = str(Path(sys.executable).with_name("isocall"))
WORKLOADS = {
    "start": ["/bin/true"],
    "50 programs": ["/bin/sh", "-c", "for _ in $(seq 50); do /bin/true; done"],
    "small objects": ["/usr/bin/perl", "-e", "push @all, [$_, 'x' x 40] for 1..300000"],
}


def measure(flags: list[str], program: str, *arguments: str) -> tuple[float, float]:
    """The CPU seconds of all processes, and the peak MiB of the largest."""
    with subprocess.Popen([ISOCALL, "run", *flags, program, program, "--", *arguments]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{program} has failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    measure([], *WORKLOADS["start"])  # builds the monitor
    for name, command in WORKLOADS.items():
        rounds = [
            (measure([], *command), measure(["--diversify"], *command)) for _ in range(ROUNDS)
        ]
        for index, unit in enumerate(("CPU s", "MiB")):
            base = statistics.median(plain[index] for plain, _ in rounds)
            ratio = statistics.median(other[index] / plain[index] for plain, other in rounds)
            print(f"{name:14}{base:8.3f} {unit:6}{ratio:6.2f}x with --diversify")


if __name__ == "__main__":
    main()
