"""Runs examples/greeter.c as x86_64 and i386: on a good input, then on one that exploits it."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import ziglang

SOURCE = Path(__file__).with_name("greeter.c")
ISOCALL = Path(sys.executable).with_name("isocall")
HEADERS = Path(ziglang.__file__).parent / "lib" / "libc" / "include"
TARGETS = {"x86_64": "x86_64-linux-none", "i386": "x86-linux-none"}
EXIT_DIVERGENCE = 120

GOOD = b"Ada\n"
BAD = b"Eve".ljust(16, b"\0") + b"\1"  # sets is_admin where x86_64 keeps it


def build(abi: str, folder: Path) -> str:
    name = f"greeter-{abi}"
    command = [sys.executable, "-m", "ziglang", "cc", "-target", TARGETS[abi], "-O1"]
    command += ["-ffreestanding", "-nostdlib", "-static", "-Wall", "-Wextra", "-Werror"]
    command += [f"-isystem{HEADERS / part}" for part in ("x86-linux-any", "any-linux-any")]
    subprocess.run([*command, str(SOURCE), "-o", str(folder / name)], check=True)
    return f"./{name}"


def show(title: str, command: list[str], text: bytes, expected: int, folder: Path) -> None:
    print(f"\n== {title}\n$ {shlex.join(command)}    # input: {text!r}", flush=True)
    program = ISOCALL if command[0] == "isocall" else None
    status = subprocess.run(command, executable=program, input=text, cwd=folder).returncode
    print(f"[exit status {status}]")
    if status != expected:
        sys.exit(f"demo: expected exit status {expected}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        variants = [build(abi, folder) for abi in TARGETS]
        together = ["isocall", "run", *variants]
        show("Both builds in lock-step, on a good input", together, GOOD, 0, folder)
        show("The x86_64 build alone, on a bad input: it leaks", variants[:1], BAD, 0, folder)
        show("Both builds, on the same bad input: stopped", together, BAD, EXIT_DIVERGENCE, folder)


if __name__ == "__main__":
    main()
