"""Replaces this process by the monitor. With a warm cache it loads no YAML, clang or Jinja2."""

import os
import signal
from argparse import Namespace
from pathlib import Path
from typing import NoReturn

from isocall.cache import cached, content_key
from isocall.monitor.sources import AGENT, AGENT_ABIS, ALLOCATOR, CORE, FOLDERS, LAYOUT
from isocall.monitor.tables import Tables
from isocall.project import SOURCE, Project


def start_monitor(
    options: Namespace, programs: list[str], flags: list[str], *, network: bool = False
) -> NoReturn:
    """`flags` are the options that the monitor takes as they are."""
    project = Project.for_running()
    tables = Tables(project)
    table = tables.named(options.policy)
    monitor = _monitor(project, tables.generated_key, network)

    words = [str(monitor), options.command, f"--table={table}"]
    for flag in [*flags, "root"]:
        words += _spell(flag, vars(options)[flag.replace("-", "_")])
    if vars(options).get("backend") == "inprocess":
        for abi in AGENT_ABIS:
            words.append(f"--agent={abi}={_agent(project, tables.generated_key, abi)}")
    words += programs
    if options.arguments:
        words += ["--", *options.arguments]
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(monitor, words, _original_environment())


def _spell(flag: str, value: list[str] | str | bool | None) -> list[str]:
    if value is None or isinstance(value, bool):
        return [f"--{flag}"] if value else []
    return [f"--{flag}={each}" for each in ([value] if isinstance(value, str) else value)]


def _monitor(project: Project, generated: str, network: bool) -> Path:
    def build(target: Path) -> None:
        from isocall.monitor.native import build_native

        build_native(project, network, target)

    toolchain = [os.environ.get(name, "") for name in ("CC", "CFLAGS", "LDFLAGS")]
    key = content_key(SOURCE / "monitor", ALLOCATOR, *FOLDERS, generated, *toolchain)
    return cached(f"network-monitor-{key}" if network else f"monitor-{key}", build)


def _agent(project: Project, generated: str, abi: str) -> Path:
    def build(target: Path) -> None:
        from isocall.monitor.agent import build_agent

        build_agent(project, abi, target)

    layout = (LAYOUT / "layout.h").read_bytes()
    key = content_key(SOURCE / "monitor", AGENT, CORE, layout, generated)
    return cached(f"agent-{abi}-{key}", build)


def _original_environment() -> dict[bytes, bytes]:
    """Python adds LC_CTYPE to its own environment in the C locale, and the program must not."""
    block = Path("/proc/self/environ").read_bytes()
    entries = (entry.partition(b"=") for entry in block.split(b"\0"))
    return {name: value for name, equals, value in entries if name and equals}
