"""Completion, by pressing Tab in a real bash."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

from generator.projects import run
from toolchain import ISOCALL


def completed(typed):
    """The words that the command gets after a Tab."""
    script = """\
eval "$(isocall completion bash)"
isocall() { if [ "$2" = --list ]; then command isocall "$@"; else echo "$@" > words; exit; fi; }
"""
    Path("bashrc").write_text(script)
    path = f"{ISOCALL.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "HOME": str(Path.cwd()), "TERM": "dumb"}
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal, "wb") as screen:
        keys.write(f"isocall {typed}\t\n".encode())
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), screen)
        command = ["bash", "--rcfile", "bashrc", "-i"]
        subprocess.run(command, env=environment, timeout=60, start_new_session=True, **streams)
    return Path("words").read_text().strip()


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("gen", "generate"),
        ("generate --ch", "generate --check"),
        ("check --format gi", "check --format github"),
        ("run --policy compreh", "run --policy comprehensive"),
        ("audit --policy own", "audit --policy own-policy.yaml"),
        ("sysroot risc", "sysroot riscv64"),
        ("explain getcw", "explain getcwd"),
        ("fmt own", "fmt own-policy.yaml"),
    ],
)
def test_bash(typed, words):
    Path("own-policy.yaml").touch()
    assert completed(typed) == words


def test_names_come_from_the_project_and_none_can_run_a_command(project):
    for name in ("mine", "$(touch oops)"):
        Path(f"specs/policies/{name}.yaml").touch()
    assert completed("run --policy mi") == "run --policy mine"
    assert not Path("oops").exists()


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_commands_and_names(shell):
    script = run("completion", shell).stdout
    assert "generate" in script and "isocall completion --list policies" in script
