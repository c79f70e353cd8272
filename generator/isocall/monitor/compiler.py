"""Compiles C files into the cache, where every monitor that needs an object finds it."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from isocall import log
from isocall.cache import cached, content_key
from isocall.errors import IsocallError
from isocall.monitor.sources import FOLDERS, common_sources, transport_sources

FLAGS = ["-std=c11", "-O2", "-D_GNU_SOURCE", "-fstack-protector-strong", "-fPIE"]
# So that a 32-bit monitor sees files as a 64-bit one does.
FLAGS += ["-D_FILE_OFFSET_BITS=64", "-D_TIME_BITS=64"]

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*"([^"]+)"')


def monitor_objects(command: list[str], generated: Path, network: bool) -> list[Path]:
    """`command` is a compiler with its flags."""
    objects = compiled(command, sorted(generated.rglob("*.c")), [generated])
    sources = [*common_sources(), *transport_sources(network)]
    return objects + compiled(command, sources, [generated, *FOLDERS])


def compiled(command: list[str], sources: list[Path], folders: list[Path]) -> list[Path]:
    """The objects of the sources. The headers that they include lie in the folders."""
    includes = [f"-iquote{folder}" for folder in folders]

    def compile_one(source: Path) -> Path:
        key = content_key(*command, *_texts(source, folders))
        words = [*command, *includes, "-c", str(source)]
        return cached(f"objects/{source.stem}-{key}.o", lambda to: run_tool([*words, "-o", to]))

    objects = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for path in pool.map(compile_one, sources):
            objects.append(path)
            log.show_status(f"compiled {len(objects)} of {len(sources)} files")
    return objects


def _texts(source: Path, folders: list[Path]) -> list[bytes]:
    """Of the source, and of each header that it may include with quotes, whatever #if says."""
    texts: dict[Path, bytes] = {}
    pending = [source]
    while pending:
        if (path := pending.pop().resolve()) not in texts:
            texts[path] = path.read_bytes()
            for name in _INCLUDE.findall(texts[path]):
                candidates = (folder / os.fsdecode(name) for folder in (path.parent, *folders))
                pending += islice(filter(Path.is_file, candidates), 1)
    return list(texts.values())


def run_tool(command: Sequence[str | Path]) -> None:
    words = [str(word) for word in command]
    result = subprocess.run(
        words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if result.returncode != 0:
        output = (result.stderr or result.stdout).strip()
        raise IsocallError(f"cannot build the monitor: {shlex.join(words)}\n{output}")
