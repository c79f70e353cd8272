"""Completion scripts, derived from the command line's own parser."""

from typing import Any

import shtab

from isocall.cli import build_parser


def _listed(kind: str, *, or_file: bool = False) -> dict[str, Any]:
    """The names come from the project of the folder in which Tab is pressed."""
    function, names = f"_isocall_{kind}", f"isocall completion --list {kind} 2>/dev/null"
    bash, zsh, fish = (
        (f'; {shtab.FILE["bash"]} "$1"', "; _files", "; __fish_complete_path (commandline -ct)")
        if or_file
        else ("", "", "")
    )
    return {
        "bash": function,
        "zsh": function,
        "fish": f"({function})",
        "preamble": {
            "bash": f'{function}() {{ compgen -W "$({names})" -- "$1"{bash}; }}',
            "zsh": f"{function}() {{ compadd -- $({names}){zsh}; }}",
            "fish": f"function {function}; {names}{fish}; end",
        },
    }


_BY_METAVAR = {
    "ABI": _listed("abis"),
    "P": _listed("policies", or_file=True),
    "SYSCALL": _listed("syscalls"),
    **dict.fromkeys(("BASE", "DIR"), shtab.DIRECTORY),
    **dict.fromkeys(("A", "B", "FILE", "PATH", "PROGRAM", "VARIANT"), shtab.FILE),
}


def completion_script(shell: str) -> str:
    parser, commands = build_parser()
    for command in commands.values():
        for action in command._actions:
            if action.metavar in _BY_METAVAR:
                vars(action)["complete"] = _BY_METAVAR[action.metavar]
    return shtab.complete(parser, shell)
