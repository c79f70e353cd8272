"""The example unit is one that systemd accepts, with a command that isocall accepts."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from isocall.cli import build_parser
from toolchain import REPOSITORY, host_tool

UNIT = REPOSITORY / "examples/systemd/isocall-nginx.service"


def verify(text):
    """In a root that has the unit's programs. systemd only warns of most mistakes."""
    for program in re.findall(r"^Exec\w+=/(\S+)", text, re.MULTILINE):
        Path(program).parent.mkdir(parents=True, exist_ok=True)
        Path(program).touch(0o755)
    unit = Path("etc/systemd/system", UNIT.name)
    unit.parent.mkdir(parents=True, exist_ok=True)
    unit.write_text(text)
    unit.with_name("sysinit.target").write_text("[Unit]\n")
    analyze = host_tool("systemd-analyze", ("systemd",))
    command = [analyze, "verify", f"--root={Path.cwd()}", "--man=no", UNIT.name]
    result = subprocess.run(command, capture_output=True, text=True)
    return result.returncode, result.stdout + result.stderr


@pytest.mark.slow
def test_systemd_accepts_the_unit():
    assert verify(UNIT.read_text()) == (0, "")
    assert "mixd" in verify(UNIT.read_text().replace("=mixed", "=mixd"))[1]


def test_isocall_accepts_its_command():
    (command,) = re.findall(r"^ExecStart=(.*)", UNIT.read_text().replace("\\\n", ""), re.MULTILINE)
    _, name, *words = shlex.split(command)
    options = build_parser()[1][name].parse_intermixed_args(words[: words.index("--")])
    assert (len(options.variants), options.restart) == (2, True)
