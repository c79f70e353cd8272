"""Two hosts on one cable: network namespaces in a user namespace, so without root."""

import re
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from toolchain import check_run, host_tool

_TOOLS = ("iproute2", "nftables")
_RULES = "add table ip faults; add chain ip faults in { type filter hook input priority 0; }"


@dataclass(frozen=True)
class Host:
    pid: int  # of the process that keeps the namespace
    address: str

    @property
    def through(self):
        """The words that start a command on this host."""
        return ("nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials")

    def tool(self, name, *words):
        return check_run(*self.through, host_tool(name, _TOOLS), *words)

    def drop(self, condition=""):
        """Packets vanish as they arrive, so their sender notices nothing."""
        self.tool("nft", f"{_RULES}; add rule ip faults in {condition} counter drop")

    def dropped(self):
        return sum(map(int, re.findall(r"packets (\d+)", self.tool("nft", "list ruleset"))))


@contextmanager
def two_hosts():
    with ExitStack() as stack:

        def keep(address, *through):
            command = [*through, "sh", "-c", "echo; read end"]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            keeper = stack.enter_context(subprocess.Popen(command, **pipes))
            assert keeper.stdout.readline(), "this machine allows no user namespaces"
            return Host(keeper.pid, address)

        first = keep("192.0.2.1", "unshare", "--map-root-user", "--net")
        second = keep("192.0.2.2", *first.through, "unshare", "--net")
        first.tool("ip", *f"link add cable type veth peer name cable netns {second.pid}".split())
        for host in (first, second):
            host.tool("ip", "address", "add", f"{host.address}/24", "dev", "cable")
            host.tool("ip", "link", "set", "cable", "up")
        yield first, second
