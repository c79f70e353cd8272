"""Runs whose variants are on different machines: each in a guest of its ISA, or on the host.

    with Machines(shared=[folder]) as machines:
        with machines.lineup({"aarch64": [program], "x86_64": [program]}) as lineup:
            result = lineup.run("argument", cwd=folder)

Every monitor is the executable of `isocall build` for its variant's ABI, and runs under the user id
of the tests, as calls that change credentials must have the same effect on every machine.
"""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from guests.agent import TIMEOUT
from guests.machine import HOST, MACHINE_OF, Guest
from toolchain import HOST_ABIS, key, standalone

LOOPBACK = "127.0.0.1"
# An emulated machine on a busy host must not look like a lost peer, or a variant that lags.
_TIMEOUT, _LAG = f"--timeout={TIMEOUT}", f"--lag={TIMEOUT}"
_ENVIRONMENT = {"PATH": "/usr/bin:/bin"}
_PROTOCOLS = {"tcp": "tcp", "enet": "udp"}


@dataclass(frozen=True)
class Monitor:
    abi: str
    guest: Guest | None

    def start(self, *words: object, cwd: Path | str = "/") -> Any:
        """With three pipes, in a session of its own."""
        command = [str(word) for word in (standalone(self.abi), *words)]
        if self.guest:
            return self.guest.start(*command, env=_ENVIRONMENT, cwd=cwd, user=os.getuid())
        pipes: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, env=_ENVIRONMENT, cwd=cwd, start_new_session=True, **pipes)

    @property
    def own_address(self) -> str:
        """What to listen on."""
        return "0.0.0.0" if self.guest else LOOPBACK

    @property
    def host_address(self) -> str:
        """How it reaches the host's loopback."""
        return HOST if self.guest else LOOPBACK

    def host_port(self, port: int, protocol: str = "tcp") -> int:
        """Where one of its ports shows on the host's loopback."""
        return self.guest.forward(port, protocol) if self.guest else port


@dataclass(frozen=True)
class Lineup:
    leader: Monitor
    words: Sequence[object]

    @contextmanager
    def running(
        self, *arguments: object, cwd: Path | str = "/", flags: Sequence[object] = ()
    ) -> Iterator[Any]:
        with self.leader.start("run", *flags, *self.words, "--", *arguments, cwd=cwd) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(
        self, *arguments: object, input: bytes = b"", **options: Any
    ) -> subprocess.CompletedProcess[bytes]:
        with self.running(*arguments, **options) as process:
            stdout, stderr = process.communicate(input, TIMEOUT)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


class Machines:
    """Boots each guest when it is first needed."""

    def __init__(self, shared: Iterable[Path] = (), boot: Iterable[str] = ()) -> None:
        self._shared, self._boot = list(shared), list(boot)
        self._guests: dict[str, Guest] = {}

    def guest(self, abi: str) -> Guest:
        machine = MACHINE_OF[abi]
        if machine not in self._guests:
            self._guests[machine] = Guest(machine, shared=self._shared, boot=self._boot)
        return self._guests[machine]

    def monitor(self, abi: str) -> Monitor:
        return Monitor(abi, None if abi in HOST_ABIS else self.guest(abi))

    @contextmanager
    def lineup(
        self, variants: Mapping[str, Sequence[object]], *flags: object, transport: str = "tcp"
    ) -> Iterator[Lineup]:
        """The words of each ABI's monitor, which end with its program. The first leads."""
        (abi, own_words), *followers = variants.items()
        leader = self.monitor(abi)
        common = [f"--key={key()}", _TIMEOUT, *flags]
        with ExitStack() as stack:
            ports = [
                stack.enter_context(_serving(self.monitor(abi), transport, *common, *words))
                for abi, words in followers
            ]
            urls = [f"{transport}://{leader.host_address}:{port}" for port in ports]
            yield Lineup(leader, [_LAG, *common, *own_words, *urls])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for guest in self._guests.values():
            guest.close()


@contextmanager
def _serving(monitor: Monitor, transport: str, *words: object) -> Iterator[int]:
    """Yields the port on the host."""
    with monitor.start("serve", f"--listen={transport}://{monitor.own_address}:0", *words) as serve:
        try:
            log = b""
            while not (listening := re.search(rb"listening on \S+:(\d+)", log)):
                line = serve.stderr.readline()
                assert line, log.decode()
                log += line
            yield monitor.host_port(int(listening[1]), _PROTOCOLS[transport])
        except BaseException:
            serve.kill()
            print(f"the {monitor.abi} follower:\n{serve.communicate()[1].decode()[-3000:]}")
            raise
        finally:
            serve.terminate()
