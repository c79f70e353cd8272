"""The programs of this folder."""

from pathlib import Path

from run.support import builds
from toolchain import HOST_ABIS
from tree.support import shell_root

PROGRAMS = Path(__file__).with_name("programs")


def variants(program, abis=HOST_ABIS, libc="glibc", odd=None):
    """The words that give a run its roots and its builds of a program."""
    roots = [f"--root={abi}={shell_root(abi)}" for abi in HOST_ABIS]
    return [*roots, *builds(PROGRAMS / f"{program}.c", abis, odd, libc)]
