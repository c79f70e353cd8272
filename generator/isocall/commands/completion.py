"""isocall completion"""

import json
import re
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress

from isocall.project import Project
from isocall.text import write

# The scripts hand these names to a shell, and a project's files may come from anybody.
_HARMLESS = re.compile(r"\w[\w.-]*", re.ASCII)


def main(options: Namespace) -> int:
    if options.list:
        names = _names(options.list, Project.for_running())
        write("".join(f"{name}\n" for name in sorted(names) if _HARMLESS.fullmatch(name)))
    else:
        from isocall.completion import completion_script  # `--list` runs at each press of Tab

        write(f"{completion_script(options.shell)}\n")
    return 0


def _names(kind: str, project: Project) -> Iterable[str]:
    if kind == "policies":
        return project.policy_files()
    facts = list(project.abi_db.glob("*.json"))
    if kind == "abis":
        return (path.stem for path in facts)
    syscalls: set[str] = set()
    for path in facts:
        with suppress(ValueError, KeyError, TypeError):  # damage is for `check` to report
            syscalls.update(json.loads(path.read_bytes())["syscalls"])
    return syscalls
