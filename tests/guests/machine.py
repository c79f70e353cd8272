"""Boots Debian's kernels under QEMU's software emulation, without root.

    with Guest("aarch64", shared=[folder]) as guest:
        result = guest.run(program, "argument", input=b"text", cwd=folder)
        server = guest.start(program, "--listen", "0.0.0.0:7000")
        port = guest.forward(7000)  # on the host's 127.0.0.1

A guest sees the repository and build/ under the host's paths, read-only. It caches those files, so
one that it has read must not change. It sees the `shared` folders uncached, and may write to them.
Its own files are in memory, and its commands are busybox's.
"""

import json
import math
import os
import re
import shlex
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from guests.agent import TIMEOUT, Agent, GuestError, Process
from guests.initramfs import initramfs
from guests.packages import DEFAULT_SERIES, kernel
from toolchain import BUILD, REPOSITORY, debian, host_tool

HOST = "10.0.2.2"  # the host's 127.0.0.1, as a guest reaches it

# The guest that runs each ABI's programs.
MACHINE_OF = {
    "x86_64": "x86_64",
    "i386": "x86_64",
    "aarch64": "aarch64",
    "arm": "aarch64",
    "riscv64": "riscv64",
}


class _Board(NamedTuple):
    options: str
    bus: str
    boot: str


_BOARDS = {
    # The kernel may crash if it patches its own text while a second processor is online.
    "x86_64": _Board("-M q35 -cpu qemu64,+rdrand -accel tcg", "pci", "console=ttyS0"),
    # Without nokaslr, the kernel unmaps itself in user mode, and a call costs ten times as much.
    "aarch64": _Board("-M virt -cpu cortex-a72 -accel tcg", "device", "console=ttyAMA0 nokaslr"),
    "riscv64": _Board("-M virt -accel tcg", "device", "console=ttyS0"),
}
_QEMU = ("qemu-system-arm", "qemu-system-misc", "qemu-system-x86")
_BOOT = ("quiet", "panic=-1", "mitigations=off", "cryptomgr.notests")


class Guest:
    def __init__(
        self,
        abi: str,
        *,
        series: str = DEFAULT_SERIES,
        shared: Iterable[Path] = (),
        cpus: int = 1,
        megabytes: int = 1024,
        boot: Iterable[str] = (),
    ) -> None:
        """`boot` is more words for the kernel's command line."""
        self.kernel = kernel(MACHINE_OF[abi], series)
        self._board = _BOARDS[self.kernel.abi]
        fixed = [REPOSITORY] + [BUILD.resolve()] * BUILD.is_symlink()
        folders = dict.fromkeys(fixed, False) | {path.resolve(): True for path in shared}
        options = ["-smp", str(cpus), "-m", str(megabytes)]
        options += ["-append", " ".join([self._board.boot, *_BOOT, *boot])]
        for index, (folder, writable) in enumerate(folders.items()):
            options += self._sharing(f"f{index}", folder, writable)
        self._launch(options)
        try:
            self._await_agent()
            self._mount(folders)
            self.check("date", "-s", f"@{math.ceil(time.time())}")
        except BaseException:
            self.close()
            raise

    def start(
        self,
        *words: object,
        env: Mapping[str, str] | None = None,
        cwd: Path | str = "/",
        user: int = 0,
    ) -> Process:
        environment = {"PATH": "/bin", **(env or {})}
        return self._agent.start([*map(str, words)], environment, str(cwd), user)

    def run(
        self,
        *words: object,
        input: bytes = b"",
        env: Mapping[str, str] | None = None,
        cwd: Path | str = "/",
        timeout: float = TIMEOUT,
    ) -> subprocess.CompletedProcess[bytes]:
        with self.start(*words, env=env, cwd=cwd) as process:
            stdout, stderr = process.communicate(input, timeout)
            return subprocess.CompletedProcess(process.args, process.wait(), stdout, stderr)

    def check(self, *words: object) -> str:
        """The output of a command that must succeed, such as `modprobe tls`."""
        result = self.run(*words)
        assert result.returncode == 0, f"{result}\n{self.console()}"
        return result.stdout.decode()

    def forward(self, port: int, protocol: str = "tcp") -> int:
        """A port on the host's loopback that leads to this one, at the guest's outer address."""
        row = rf"{protocol.upper()}\[HOST_FORWARD\] +\d+ +127\.0\.0\.1 +(\d+) +\S+ +{port} "
        if not re.search(row, self._ask_qemu("info usernet")):
            self._ask_qemu(f"hostfwd_add {protocol}:127.0.0.1:0-:{port}")
        return int(re.findall(row, self._ask_qemu("info usernet"))[0])

    def console(self) -> str:
        """What the kernel and QEMU have printed. `dmesg` also has the messages below errors."""
        log = self._log.fileno()
        return os.pread(log, os.fstat(log).st_size, 0).decode(errors="replace")

    def close(self) -> None:
        self._qemu.kill()
        self._keeper.join()
        for file in (self._control, self._port, self._log):
            file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _device(self, kind: str, settings: str) -> list[str]:
        return ["-device", f"virtio-{kind}-{self._board.bus},{settings}"]

    def _sharing(self, tag: str, folder: Path, writable: bool) -> list[str]:
        path = str(folder).replace(",", ",,")
        settings = f"local,id={tag},path={path},security_model=none,multidevs=remap"
        settings += "" if writable else ",readonly=on"
        return ["-fsdev", settings, *self._device("9p", f"fsdev={tag},mount_tag={tag}")]

    def _launch(self, options: list[str]) -> None:
        tools = debian("x86_64", *_QEMU)
        self._port, their_port = socket.socketpair()
        control, their_control = socket.socketpair()
        theirs = {"agent": their_port.detach(), "control": their_control.detach()}
        with control:
            self._control = control.makefile("rwb", buffering=0)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._agent = Agent(self._port)

        command = ["setpriv", "--pdeathsig", "KILL"]
        command += [str(host_tool(f"qemu-system-{self.kernel.abi}", _QEMU))]
        command += [*self._board.options.split(), *options]
        command += ["-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio"]
        command += ["-L", f"{tools}/usr/share/qemu", "-L", f"{tools}/usr/share/seabios"]
        command += ["-kernel", str(self.kernel.image), "-initrd", str(initramfs(self.kernel))]
        # `restrict=on` would drop the answers on a forwarded UDP port. See init.sh instead.
        command += ["-netdev", "user,id=net,ipv6=off", *self._device("net", "netdev=net")]
        for name, descriptor in theirs.items():
            command += ["-chardev", f"socket,id={name},fd={descriptor}"]
        command += [*self._device("serial", "max_ports=2"), "-mon", "control,mode=control"]
        command += ["-device", "virtserialport,chardev=agent"]
        environment = {**os.environ, "QEMU_MODULE_DIR": f"{tools}/usr/lib/x86_64-linux-gnu/qemu"}
        started = threading.Event()

        # QEMU dies with the thread that starts it, so that is one that lives as long.
        def keep() -> None:
            try:
                self._qemu = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=self._log,
                    stderr=self._log,
                    pass_fds=list(theirs.values()),
                    env=environment,
                    start_new_session=True,
                )
            finally:
                for descriptor in theirs.values():
                    os.close(descriptor)
                started.set()
            self._agent.listen(lambda: f"the guest has ended:\n{self.console()}")
            self._qemu.wait()

        self._keeper = threading.Thread(target=keep, daemon=True)
        self._keeper.start()
        started.wait()

    def _await_agent(self) -> None:
        try:
            self._agent.ready.result(TIMEOUT)
        except TimeoutError:
            raise GuestError(f"the guest does not boot:\n{self.console()}") from None
        self._tell_qemu("qmp_capabilities")

    def _mount(self, folders: Mapping[Path, bool]) -> None:
        script = []
        for index, (folder, writable) in enumerate(folders.items()):
            mode = "cache=none" if writable else "ro,cache=loose"
            options = f"trans=virtio,version=9p2000.L,msize=512000,{mode}"
            script += [["mkdir", "-p", str(folder)]]
            script += [["mount", "-t", "9p", "-o", options, f"f{index}", str(folder)]]
        self.check("sh", "-c", " && ".join(map(shlex.join, script)))

    def _ask_qemu(self, line: str) -> str:
        return str(self._tell_qemu("human-monitor-command", {"command-line": line}))

    def _tell_qemu(self, name: str, arguments: Mapping[str, str] | None = None) -> object:
        self._control.write(json.dumps({"execute": name, "arguments": arguments or {}}).encode())
        for line in self._control:
            answer = json.loads(line)
            if "error" in answer:
                raise GuestError(f"QEMU refuses {name}: {answer['error']}")
            if "return" in answer:
                return answer["return"]
        raise GuestError(f"the guest has ended:\n{self.console()}")
