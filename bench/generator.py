"""What `check` and `generate` cost, on the specs and on ten times as many.

The larger project has nine renamed copies of every call, on syscall numbers of their own, and of
every type with a dash in its name.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import yaml

ROUNDS = 5
COPIES = 9
NUMBERS_APART = 1000
TYPE_SECTIONS = ("enums", "flags", "structs")
ISOCALL = str(Path(sys.executable).with_name("isocall"))


def renamed(value: Any, types: set[str], suffix: str) -> Any:
    if isinstance(value, list):
        return [renamed(element, types, suffix) for element in value]
    if isinstance(value, dict):
        return {renamed(k, types, suffix): renamed(v, types, suffix) for k, v in value.items()}
    return f"{value}-{suffix}" if value in types else value


def other_syscalls(entries: dict[str, Any], suffix: str) -> dict[str, Any]:
    parts = {key: key.partition(".") for key in entries}
    return {f"{name}_{suffix}{dot}{rest}": entries[key] for key, (name, dot, rest) in parts.items()}


def copy_of(spec: dict[str, Any], types: set[str], suffix: str) -> dict[str, Any]:
    copy = {
        section: renamed({k: v for k, v in spec[section].items() if k in types}, types, suffix)
        for section in TYPE_SECTIONS
        if section in spec
    }
    for section in ("gateways", "calls"):
        copy[section] = other_syscalls(renamed(spec.get(section, {}), types, suffix), suffix)
    for call in copy["calls"].values():
        call["forms"] = other_syscalls(call.get("forms", {}), suffix)
    return copy


def multiply(project: Path) -> None:
    paths = sorted((project / "specs").glob("*.yaml"))
    specs = {path: yaml.load(path.read_text(), yaml.CSafeLoader) for path in paths}
    names = {name for spec in specs.values() for s in TYPE_SECTIONS for name in spec.get(s, {})}
    types = {name for name in names if "-" in name}
    facts = [json.loads(path.read_text()) for path in (project / "abi-db").glob("*.json")]
    syscalls = sorted({name for abi in facts for name in abi["syscalls"]})
    header = ["#include <asm/unistd.h>"]
    for index in range(1, COPIES + 1):
        for path, spec in specs.items():
            text = yaml.dump(
                copy_of(spec, types, f"c{index}"), Dumper=yaml.CSafeDumper, sort_keys=False
            )
            path.with_stem(f"{path.stem}-c{index}").write_text(text)
        for name in syscalls:
            for prefix in ("__NR_", "__ARM_NR_"):
                number = f"({prefix}{name} + {index * NUMBERS_APART})"
                header += [
                    f"#ifdef {prefix}{name}",
                    f"#define __NR_{name}_c{index} {number}",
                    "#endif",
                ]
    (project / "specs/copies.h").write_text("\n".join(header) + "\n")
    (project / "specs/copies.yaml").write_text("headers: [copies.h]\n")


def measure(command: str, project: Path) -> tuple[float, float]:
    """Seconds, and the peak of memory in MiB. `generate` has to write every file."""
    shutil.rmtree(project / "generated", ignore_errors=True)
    start = time.perf_counter()
    process = subprocess.Popen([ISOCALL, command], cwd=project)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(f"isocall {command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        projects = [Path(scratch, name) for name in ("usual", "tenfold")]
        for project in projects:
            subprocess.run([ISOCALL, "init", project], check=True, stdout=subprocess.DEVNULL)
        multiply(projects[1])
        measure("generate", projects[1])  # so that its abi-db/ is current
        for command in ("check", "generate"):
            rounds = [[measure(command, project) for project in projects] for _ in range(ROUNDS)]
            (seconds, memory), (more_seconds, more_memory) = (
                map(statistics.median, zip(*results, strict=True))
                for results in zip(*rounds, strict=True)
            )
            print(
                f"{command:9}{seconds:5.2f} s {memory:4.0f} MiB; at ten times the specs "
                f"{more_seconds / seconds:.1f}x the time, {more_memory / memory:.1f}x the memory"
            )


if __name__ == "__main__":
    main()
