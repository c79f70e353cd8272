"""Compiles sets of C files into the cache, where every monitor that needs a set finds it."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from isocall import log
from isocall.cache import cached, content_key
from isocall.errors import IsocallError
from isocall.monitor.sources import FOLDERS, common_sources, transport_sources

FLAGS = ["-std=c11", "-O2", "-D_GNU_SOURCE", "-fstack-protector-strong", "-fPIE"]
# So that a 32-bit monitor sees files as a 64-bit one does.
FLAGS += ["-D_FILE_OFFSET_BITS=64", "-D_TIME_BITS=64"]


def monitor_objects(command: list[str], generated: Path, network: bool) -> list[Path]:
    """`command` is a compiler with its flags."""
    translation = sorted(generated.rglob("*.c"))
    objects = compiled(command, translation, [generated])
    for sources in (common_sources(), transport_sources(network)):
        objects += compiled(command, sources, [generated, *FOLDERS])
    return objects


def compiled(command: list[str], sources: list[Path], folders: list[Path]) -> list[Path]:
    """The objects of the sources, which lie in the folders, as do the headers they include."""
    names = [f"{source.parent.name}-{source.stem}.o" for source in sources]
    includes = [f"-iquote{folder}" for folder in folders]

    def build(target: Path) -> None:
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        commands = [
            [*command, *includes, "-c", source, "-o", target / name]
            for source, name in zip(sources, names, strict=True)
        ]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for done, _ in enumerate(pool.map(run_tool, commands), start=1):
                log.show_status(f"compiled {done} of {len(sources)} files")

    folder = cached(f"objects-{content_key(*command, *names, *folders)}", build)
    return [folder / name for name in names]


def run_tool(command: Sequence[str | Path]) -> None:
    words = [str(word) for word in command]
    result = subprocess.run(
        words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if result.returncode != 0:
        output = (result.stderr or result.stdout).strip()
        raise IsocallError(f"cannot build the monitor: {shlex.join(words)}\n{output}")
