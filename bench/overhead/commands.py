"""Building the benchmark's own programs, and running commands."""

import shlex
import subprocess
import sys
from pathlib import Path

from conftest import TIMEOUT
from toolchain import HOST_ABIS, compile_program

from .setups import Session


def build(source: str, abi: str) -> Path:
    return compile_program(Path(__file__).with_name(source), abi, "-O2", libc="glibc")


def builds(source: str) -> dict[str, Path]:
    return {abi: build(source, abi) for abi in HOST_ABIS}


def output_of(session: Session, command: list[object], keeps_output: bool = True) -> str:
    """Ends the benchmark if the command fails, or if the monitor has anything to say."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE if keeps_output else subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        cwd=session.folder,
        env=session.isocall.environment,
        timeout=TIMEOUT,
    )
    if result.returncode != 0 or "isocall:" in result.stderr:
        sys.exit(f"{shlex.join(words)}\nexit status {result.returncode}\n{result.stderr}")
    return result.stdout or ""
