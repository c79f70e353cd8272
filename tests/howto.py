"""Runs the commands of a how-to page as its reader would, and checks what the page says they print.

In a ```console block, a line that starts with `$ ` is a command. It goes on after a trailing
backslash, and through a here-document. The lines below it must appear in its output, in order;
`...` stands for any text, and runs of white space count as one space. A command must succeed,
unless its first line ends in a comment such as `# exits with 1`.

Each command has a bash of its own, in the folder where the one before it ended.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from toolchain import ISOCALL, REPOSITORY

TIMEOUT = 300  # only so that a hang fails instead of blocking

_BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_HERE_DOCUMENT = re.compile(r"<<-?\s*['\"]?(\w+)")
_STATUS = re.compile(r"# exits with (\d+)$")


class Step(NamedTuple):
    command: str
    status: int
    output: list[str]


def steps(text: str) -> list[Step]:
    found: list[Step] = []
    for block in _BLOCK.findall(text):
        assert block.startswith("$ "), f"a console block starts with a command:\n{block}"
        lines = iter(block.splitlines())
        for line in lines:
            if not line.startswith("$ "):
                found[-1].output.append(line)
                continue
            command = [line.removeprefix("$ ")]
            while command[-1].endswith("\\"):
                command.append(next(lines))
            if end := _HERE_DOCUMENT.search("\n".join(command)):
                while command[-1] != end[1]:
                    command.append(next(lines))
            status = _STATUS.search(line)
            found.append(Step("\n".join(command), int(status[1]) if status else 0, []))
    return found


def follow(page: str | Path, environment: dict[str, str] | None = None) -> None:
    """Starts in the working folder. For `run`, pass the environment of the `isocall` fixture."""
    environment = {**(environment or os.environ), "COLUMNS": "100"}
    environment["PATH"] = f"{ISOCALL.parent}{os.pathsep}{environment['PATH']}"
    found = steps((REPOSITORY / page).read_text("utf-8"))
    assert found, f"{page} has no commands"
    folder = Path.cwd()
    for step in found:
        folder = _run(step, folder, environment)


def _run(step: Step, folder: Path, environment: dict[str, str]) -> Path:
    with tempfile.NamedTemporaryFile("r") as last_folder:
        script = f"trap 'pwd > {last_folder.name}' EXIT\n{step.command}\n"
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", script],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT,
        )
        transcript = f"$ {step.command}\n{result.stdout}"
        assert result.returncode == step.status, f"status {result.returncode} of\n{transcript}"
        rest = " ".join(result.stdout.split())
        for line in step.output:
            for piece in line.split("..."):
                if wanted := " ".join(piece.split()):
                    _, seen, rest = rest.partition(wanted)
                    assert seen, f"the page shows {line!r}, which is not in\n{transcript}"
        return Path(last_folder.read().removesuffix("\n"))
