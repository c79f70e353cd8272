"""A compiler for each ABI of the specs, and a way to run what it builds.

    check_run(compiler(abi), "-static", source, "-o", program)
    check_run(*runner(abi), program)

Both are Debian's, fetched once into build/. The C library is glibc.
"""

import shlex
from functools import cache
from pathlib import Path

from toolchain import ABIS, GCC_PACKAGES, HOST_ABIS, built_once, gcc, host_tool

# Processors that GNU and QEMU name otherwise than the ABI's `target` does.
_PROCESSORS = {"armv7": "arm"}


@cache
def compiler(abi: str) -> Path:
    """A command that takes gcc's arguments."""
    if abi in HOST_ABIS:
        return _with_flag(gcc(), "-m32" if abi == "i386" else "-m64")
    return tool(abi, "gcc", "--sysroot={root}")


def tool(abi: str, name: str, *flags: str) -> Path:
    """One of the programs that come with the compiler, such as `ld`."""
    if abi in HOST_ABIS:
        return host_tool(name, GCC_PACKAGES, *flags)
    triplet = "-".join(_target(abi))
    packages = (f"gcc-{triplet}", f"libc6-dev-{ABIS[abi]['debian']}-cross")
    return host_tool(f"{triplet}-{name}", packages, *flags)


@cache
def runner(abi: str) -> tuple[Path, ...]:
    """The words to put before a static program's path: none if the machine can run it."""
    if abi in HOST_ABIS:
        return ()
    processor, _ = _target(abi)
    return (host_tool(f"qemu-{processor}", ("qemu-user",)),)


def _target(abi: str) -> tuple[str, str]:
    processor, _, system = ABIS[abi]["target"].partition("-")
    return _PROCESSORS.get(processor, processor), system


def _with_flag(tool: Path, flag: str) -> Path:
    script = f'#!/bin/sh\nexec {shlex.join([str(tool), flag])} "$@"\n'

    def build(path: Path) -> None:
        path.write_text(script)
        path.chmod(0o755)

    return built_once(f"tools/gcc{flag}", script, build)
