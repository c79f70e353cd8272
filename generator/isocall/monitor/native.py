"""Builds the monitor for this machine, with the machine's own compiler and libraries."""

import os
import platform
import shlex
import shutil
import tempfile
from pathlib import Path

from isocall import log
from isocall.errors import IsocallError
from isocall.monitor.allocator import allocator_objects
from isocall.monitor.compiler import FLAGS, monitor_objects, run_tool
from isocall.project import Project
from isocall.zig import ZIG

# The processors that the ptrace backend knows, as uname(2) names them.
ABI_OF_MACHINE = {
    "x86_64": "x86_64",
    "i686": "i386",
    "aarch64": "aarch64",
    "armv7l": "arm",
    "armv8l": "arm",
    "riscv64": "riscv64",
}
_NETWORK_LIBRARIES = ["-lssl", "-lcrypto", "-lenet"]
_NETWORK_PROBE = """\
#include <enet/enet.h>
#include <openssl/ssl.h>
_Static_assert(OPENSSL_VERSION_MAJOR >= 3, "too old");
int main(void) { return enet_initialize() || !TLS_method(); }
"""


def host_abi() -> str:
    if platform.machine() not in ABI_OF_MACHINE:
        raise IsocallError(f"the ptrace backend does not run on {platform.machine()}")
    return ABI_OF_MACHINE[platform.machine()]


def build_native(project: Project, network: bool, target: Path) -> None:
    abi = host_abi()
    compiler = _compiler()
    command = [*compiler, *FLAGS, *_words("CFLAGS")]
    libraries = [*_words("LDFLAGS"), *(_NETWORK_LIBRARIES if network else [])]
    if network and not _can_build(command, _NETWORK_PROBE, libraries):
        from isocall.monitor.standalone import build_standalone

        log.tell("progress", f"{shlex.join(compiler)} finds no OpenSSL 3 or no ENet")
        shutil.copy(build_standalone(project, abi), target)
        return

    log.tell("progress", f"building the monitor with {shlex.join(compiler)}, once")
    objects = monitor_objects(command, project.generated, network)
    objects += allocator_objects(project, abi, command)
    run_tool([*command, "-pie", *objects, *libraries, "-o", target])
    log.tell("progress", f"built the monitor from {len(objects)} files")


def _words(variable: str) -> list[str]:
    return shlex.split(os.environ.get(variable, ""))


def _compiler() -> list[str]:
    if chosen := _words("CC"):
        return chosen
    if shutil.which("cc") and Path("/usr/include/stdio.h").exists():
        return ["cc"]
    # Debug information, which it adds unasked, would take a third of the time.
    return [str(ZIG), "cc", "-g0"]


def _can_build(command: list[str], program: str, libraries: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "probe.c")
        source.write_text(program)
        try:
            run_tool([*command, "-pie", source, *libraries, "-o", source.with_suffix("")])
        except IsocallError:
            return False
    return True
