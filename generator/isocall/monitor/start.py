"""Replaces this process by the monitor. With a warm cache it loads no YAML, clang or Jinja2."""

import os
import signal
from argparse import Namespace
from pathlib import Path
from typing import NoReturn

from isocall.cache import cached, content_key
from isocall.project import BACKENDS, SOURCE, TEMPLATES, Project


def start_monitor(options: Namespace, programs: list[str], flags: list[str]) -> NoReturn:
    """`flags` are the options that the monitor takes as they are."""
    project = Project.for_running()
    generated = content_key(project.generated)
    table = _table(project, generated, [project.find_policy(name) for name in options.policy])
    monitor = _monitor(project, generated)

    words = [str(monitor), options.command, f"--table={table}"]
    for flag in [*flags, "root"]:
        words += _spell(flag, vars(options)[flag.replace("-", "_")])
    words += [*programs, "--", *options.arguments]
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(monitor, words, _original_environment())


def _spell(flag: str, value: list[str] | str | bool | None) -> list[str]:
    if value is None or isinstance(value, bool):
        return [f"--{flag}"] if value else []
    return [f"--{flag}={each}" for each in ([value] if isinstance(value, str) else value)]


def _table(project: Project, generated: str, overlays: list[Path]) -> Path:
    def build(target: Path) -> None:
        from isocall.monitor.table import compile_table

        target.write_bytes(compile_table(project, overlays))

    contents = [overlay.read_bytes() for overlay in overlays]
    key = content_key(SOURCE, TEMPLATES, project.specs, project.abi_db, generated, *contents)
    return cached(f"policy-{key}", build)


def _monitor(project: Project, generated: str) -> Path:
    def build(target: Path) -> None:
        from isocall.monitor.compile import compile_monitor

        compile_monitor(project.generated, target)

    toolchain = [os.environ.get(name, "") for name in ("CC", "CFLAGS")]
    key = content_key(SOURCE / "monitor", BACKENDS, generated, *toolchain)
    return cached(f"monitor-{key}", build)


def _original_environment() -> dict[bytes, bytes]:
    """Python adds LC_CTYPE to its own environment in the C locale, and the program must not."""
    block = Path("/proc/self/environ").read_bytes()
    entries = (entry.partition(b"=") for entry in block.split(b"\0"))
    return {name: value for name, equals, value in entries if name and equals}
