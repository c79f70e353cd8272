"""The programs of this folder."""

import re
from pathlib import Path

from run.support import builds
from toolchain import HOST_ABIS, debian

PROGRAMS = Path(__file__).with_name("programs")


def shell_root(abi):
    return debian(abi, "coreutils", "dash")


def variants(program, abis=HOST_ABIS, libc="musl", odd=None):
    """The words that give a run its roots and its builds of a program."""
    roots = [f"--root={abi}={shell_root(abi)}" for abi in HOST_ABIS]
    return [*roots, *builds(PROGRAMS / f"{program}.c", abis, odd, libc)]


def scenarios(program):
    """Without those that start with an underscore, which others execute."""
    return re.findall(r"^SCENARIO\(([a-z]\w*)\)", (PROGRAMS / f"{program}.c").read_text(), re.M)
