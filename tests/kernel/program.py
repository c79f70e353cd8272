"""Builds the harness and its scenarios over a project's generated code, and runs it."""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from cross import compiler
from objects import plain_objects
from toolchain import WARNINGS, built_once, check_run

_HARNESS = Path(__file__).parent / "harness"
_SCENARIOS = Path(__file__).parent / "scenarios"
# The machine's own kernel headers may be older than the specs.
_HEADERS = Path(find_spec("ziglang").origin).parent / "lib/libc/include"
_FLAGS = ["-std=gnu2x", "-D_GNU_SOURCE", *WARNINGS, "-iquote", _HARNESS]
_FLAGS += ["-isystem", _HEADERS / "x86-linux-any", "-isystem", _HEADERS / "any-linux-any"]
_TIMEOUT = 120  # only so that a hang fails instead of blocking


def build(abi, root):
    generated = root / "generated"
    command = [compiler(abi), *_FLAGS]

    def part(folder, *includes):
        sources = sorted(folder.rglob("*.c"))
        headers = [path for other in (folder, *includes) for path in sorted(other.glob("*.h"))]
        words = [*command, "-iquote", generated, "-r", *sources]
        return built_once(
            f"kernel/{folder.name}-{abi}",
            [abi, _FLAGS, *(path.read_bytes() for path in [*sources, *headers])],
            lambda path: check_run(*words, "-o", path),
        )

    folders = [(_HARNESS, generated), (_SCENARIOS, _HARNESS)]
    with ThreadPoolExecutor() as pool:
        parts = list(pool.map(lambda arguments: part(*arguments), folders))
    parts += plain_objects(abi, generated)
    return built_once(
        f"kernel/program-{abi}",
        parts,
        lambda path: check_run(*command, "-static", *parts, "-o", path),
    )


def run(program, poison, *options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o1777)  # the harness gives up root
        result = subprocess.run(
            [program, str(poison), *options],
            cwd=folder,
            env={"GLIBC_TUNABLES": "glibc.pthread.rseq=0"},  # a scenario registers its own
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_TIMEOUT,
        )
    assert (result.returncode, result.stderr) == (0, ""), result.stdout[-300:] + result.stderr
    return result.stdout.splitlines()
