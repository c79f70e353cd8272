"""Completion, in real shells."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

from toolchain import ISOCALL, NO_ADMINISTRATION, debian, host_tool

COMPLETIONS = {
    "gen": "generate",
    "generate --ch": "generate --check",
    "check --format gi": "check --format github",
    "run --policy compreh": "run --policy comprehensive",
    "audit --policy own": "audit --policy own-policy.yaml",
    "sysroot risc": "sysroot riscv64",
    "build --abi aar": "build --abi aarch64",
    "compile-policy --policy compreh": "compile-policy --policy comprehensive",
    "serve --key own": "serve --key own-policy.yaml",
    "keygen own": "keygen own-policy.yaml",
    "diversity own": "diversity own-policy.yaml",
    "explain getcw": "explain getcwd",
    "fmt own": "fmt own-policy.yaml",
}
_FISH = ("fish", *NO_ADMINISTRATION, "-*python*", "-man-db", "-groff-base")
_RECORDER = """
isocall() { if [ "$2" = --list ]; then command isocall "$@"; else echo "$@" > words; exit; fi; }
"""


def environment():
    path = f"{ISOCALL.parent}{os.pathsep}{os.environ['PATH']}"
    return {"PATH": path, "HOME": str(Path.cwd()), "TERM": "vt100"}


def after_tab(command, typed):
    """The words that isocall gets from an interactive shell."""
    Path("words").unlink(missing_ok=True)
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal, "wb") as screen:
        keys.write(f"isocall {typed}\t\n".encode())
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), screen)
        subprocess.run(command, env=environment(), timeout=60, start_new_session=True, **streams)
    return Path("words").read_text().strip()


def bash(typed):
    Path("bashrc").write_text(f'eval "$(isocall completion bash)"{_RECORDER}')
    return after_tab(["bash", "--rcfile", "bashrc", "-i"], typed)


def zsh(typed):
    root = debian("x86_64", "zsh")
    Path(".zshenv").write_text(
        f'module_path=("{root}"/usr/lib/*/zsh/*(/)); fpath=("{root}"/usr/share/zsh/functions/**/)\n'
    )
    Path(".zshrc").write_text(
        f'autoload compinit; compinit -u; eval "$(isocall completion zsh)"{_RECORDER}'
    )
    return after_tab([host_tool("zsh", ("zsh",)), "--no-globalrcs", "-i"], typed)


def fish(typed):
    script = f"""\
set fish_function_path '{debian("x86_64", *_FISH)}/usr/share/fish/functions'
isocall completion fish | source
complete --do-complete 'isocall {typed}'"""
    command = [host_tool("fish", _FISH), "--command", script]
    first = subprocess.check_output(command, env=environment(), text=True).split()[0]
    return " ".join([*typed.split()[:-1], first])


@pytest.mark.parametrize(
    "shell", [bash, *(pytest.param(shell, marks=pytest.mark.slow) for shell in (zsh, fish))]
)
def test_completions(shell):
    Path("own-policy.yaml").touch()
    assert {typed: shell(typed) for typed in COMPLETIONS} == COMPLETIONS


def test_names_come_from_the_project_and_none_can_run_a_command(project):
    for name in ("mine", "$(touch oops)"):
        Path(f"specs/policies/{name}.yaml").touch()
    assert bash("run --policy mi") == "run --policy mine"
    assert not Path("oops").exists()
