"""A guest's own files: busybox, the kernel's modules and the agent."""

import stat
from collections.abc import Iterator
from pathlib import Path

from cross import compiler
from guests.packages import Kernel, busybox
from toolchain import WARNINGS, built_once, check_run

_HERE = Path(__file__).parent
_FOLDERS = ("bin", "dev", "etc", "lib", "lib/modules", "proc", "sys", "tmp")
_DRIVERS = ("virtio_mmio", "virtio_pci", "virtio_console", "virtio_net", "9pnet_virtio", "9p")
_FOLDER, _FILE, _LINK = stat.S_IFDIR | 0o755, stat.S_IFREG | 0o755, stat.S_IFLNK | 0o777


def initramfs(kernel: Kernel) -> Path:
    init, agent = (_HERE / "init.sh").read_bytes(), _agent(kernel.abi)

    def members() -> Iterator[tuple[str, int, bytes]]:
        modules = f"lib/modules/{kernel.release}"
        # The rest are part of the kernel itself.
        drivers = [name for name in _DRIVERS if (kernel.modules / f"{name}.ko").exists()]
        yield from ((name, _FOLDER, b"") for name in (*_FOLDERS, modules))
        yield "sbin", _LINK, b"bin"
        yield "init", _FILE, init
        yield "bin/agent", _FILE, agent.read_bytes()
        yield "bin/busybox", _FILE, busybox(kernel.abi).read_bytes()
        yield "etc/modules", _FILE, "\n".join(drivers).encode()
        for file in sorted(kernel.modules.iterdir()):
            yield f"{modules}/{file.name}", _FILE, file.read_bytes()
        yield "TRAILER!!!", 0, b""

    def build(path: Path) -> None:
        path.write_bytes(b"".join(_cpio_member(*member) for member in members()))

    key = (kernel, init, agent, _FOLDERS, _DRIVERS)
    return built_once(f"guests/initramfs-{kernel.release}", key, build)


def _agent(abi: str) -> Path:
    source = _HERE / "agent.c"
    command = [compiler(abi), "-static", "-O1", "-D_GNU_SOURCE", *WARNINGS]
    key = (command, source.read_bytes())
    return built_once(f"guests/agent-{abi}", key, lambda to: check_run(*command, source, "-o", to))


def _cpio_member(name: str, mode: int, content: bytes) -> bytes:
    """In the "newc" format, which Python's library cannot write."""
    fields = (0, mode, 0, 0, 1, 0, len(content), 0, 0, 0, 0, len(name) + 1, 0)
    header = "070701" + "".join(f"{field:08x}" for field in fields) + name + "\0"
    return b"".join(part + bytes(-len(part) % 4) for part in (header.encode(), content))
