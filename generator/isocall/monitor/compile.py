"""Compiles the ptrace monitor."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from isocall import log
from isocall.errors import IsocallError
from isocall.project import BACKENDS

_FLAGS = ["-std=c11", "-O2", "-D_GNU_SOURCE", "-fstack-protector-strong", "-fPIE"]


def compile_monitor(generated: Path, target: Path) -> None:
    if platform.machine() != "x86_64":
        raise IsocallError(f"the ptrace backend runs on x86-64, not on {platform.machine()}")
    folders = [BACKENDS / name for name in ("core", "fibers", "transport", "monitor", "ptrace")]
    sources = [path for folder in [generated, *folders] for path in sorted(folder.rglob("*.c"))]
    compiler = _compiler()
    command = [*compiler, *_FLAGS, *shlex.split(os.environ.get("CFLAGS", ""))]
    includes = [f"-iquote{folder}" for folder in [generated, *folders]]

    log.tell("progress", f"building the monitor with {shlex.join(compiler)}, once")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = [f"{scratch}/{index}.o" for index in range(len(sources))]
        commands = [
            [*command, *includes, "-c", str(source), "-o", output]
            for source, output in zip(sources, objects, strict=True)
        ]
        for done, _ in enumerate(pool.map(_run, commands), start=1):
            log.show_status(f"compiled {done} of {len(sources)} files")
        _run([*command, "-pie", *objects, "-o", str(target)])
    log.tell("progress", f"built the monitor from {len(sources)} files")


def _compiler() -> list[str]:
    if chosen := os.environ.get("CC"):
        return shlex.split(chosen)
    if shutil.which("cc") and Path("/usr/include/stdio.h").exists():
        return ["cc"]
    return [sys.executable, "-m", "ziglang", "cc"]


def _run(command: list[str]) -> None:
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if result.returncode != 0:
        output = (result.stderr or result.stdout).strip()
        raise IsocallError(f"cannot build the monitor: {shlex.join(command)}\n{output}")
