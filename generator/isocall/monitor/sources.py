"""The hand-written C that goes into a monitor."""

from pathlib import Path

from isocall.project import BACKENDS

_NAMES = ["core", "fibers", "transport", "monitor", "ptrace", "remote"]
_NAMES += ["inprocess", "kernel/launcher"]
FOLDERS = [BACKENDS / name for name in _NAMES]
CORE, AGENT = BACKENDS / "core", BACKENDS / "agent"
LAYOUT = BACKENDS / "inprocess"  # has what the agent and the monitor share
AGENT_ABIS = ("x86_64", "i386")
ALLOCATOR = BACKENDS / "allocator"  # it runs in followers
# Only these need OpenSSL and ENet. A monitor without a network has the stand-in instead.
_NETWORK = ("transport/tls.c", "transport/hash.c", "transport/enet.c")
_OFFLINE = ("transport/offline.c",)


def common_sources() -> list[Path]:
    special = {BACKENDS / name for name in _NETWORK + _OFFLINE}
    return [path for folder in FOLDERS for path in sorted(set(folder.glob("*.c")) - special)]


def transport_sources(network: bool) -> list[Path]:
    return [BACKENDS / name for name in (_NETWORK if network else _OFFLINE)]
