"""Lineups whose aarch64 variant is in a guest's kernel, and the x86_64 one under ptrace here."""

from guests.lineups import Machines, Monitor
from toolchain import standalone


class KernelMonitor(Monitor):
    def start(self, command, *words, cwd="/"):
        environment = {"PATH": "/usr/bin:/bin", "TMPDIR": "/tmp"}
        words = (standalone(self.abi), command, "--backend=kernel", *words)
        return self.guest.start(*words, env=environment, cwd=cwd)


class Pair(Machines):
    def __init__(self, machine):
        super().__init__()
        self._machine = machine

    def monitor(self, abi):
        return KernelMonitor(abi, self._machine.guest) if abi == "aarch64" else Monitor(abi, None)
