"""The host's end of agent.c: commands in a guest, which behave like those of `subprocess`."""

import contextlib
import io
import itertools
import os
import queue
import signal
import socket
import struct
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from enum import IntEnum
from typing import Any, Self

TIMEOUT = 300  # only so that a hang fails instead of blocking

_HEADER = struct.Struct("<IIiI")
_Kind = IntEnum("_Kind", "STDIN STDOUT STDERR START STARTED SIGNAL EXITED READY", start=0)
_Send = Callable[[_Kind, int, bytes], None]


class GuestError(Exception):
    """The guest has ended, or does not answer."""


class _Input(io.RawIOBase):
    def __init__(self, send: _Send) -> None:
        self._send = send

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if data:
            self._send(_Kind.STDIN, 0, bytes(data))
        return len(data)

    def close(self) -> None:
        if not self.closed:
            self._send(_Kind.STDIN, 0, b"")
        super().close()


class _Output(io.RawIOBase):
    """Holds any amount, so that a command never waits for its reader."""

    def __init__(self) -> None:
        self.chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = self._rest or self.chunks.get(timeout=TIMEOUT)
        except queue.Empty:
            raise GuestError(f"no output for {TIMEOUT} s") from None
        if not chunk:
            self.chunks.put(chunk)
        count = min(len(buffer), len(chunk))
        buffer[:count], self._rest = chunk[:count], chunk[count:]
        return count


class Process:
    """Like a `Popen` with three pipes. Leaving its `with` block kills it."""

    def __init__(self, args: list[str], send: _Send) -> None:
        self.args = args
        self._send = send
        self._pid: Future[int] = Future()
        self._status: Future[int] = Future()
        self._outputs = {_Kind.STDOUT: _Output(), _Kind.STDERR: _Output()}
        self.stdin = _Input(send)
        self.stdout, self.stderr = map(io.BufferedReader, self._outputs.values())

    @property
    def pid(self) -> int:
        return self._pid.result(TIMEOUT)

    @property
    def returncode(self) -> int | None:
        return self.poll()

    def poll(self) -> int | None:
        return self._status.result() if self._status.done() else None

    def wait(self, timeout: float = TIMEOUT) -> int:
        try:
            return self._status.result(timeout)
        except TimeoutError:
            raise subprocess.TimeoutExpired(self.args, timeout) from None

    def communicate(self, input: bytes = b"", timeout: float = TIMEOUT) -> tuple[bytes, bytes]:
        self.stdin.write(input)
        self.stdin.close()
        self.wait(timeout)
        return self.stdout.read(), self.stderr.read()

    def send_signal(self, number: int) -> None:
        self._send(_Kind.SIGNAL, number, b"")

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stdin.close()
        if not self._status.done():
            self.kill()
            self.wait()

    def _receive(self, kind: _Kind, value: int, data: bytes) -> None:
        if kind == _Kind.STARTED:
            self._pid.set_result(value)
        elif kind == _Kind.EXITED:
            self._status.set_result(os.waitstatus_to_exitcode(value))
        else:
            self._outputs[kind].chunks.put(data)

    def _lose(self, error: GuestError) -> None:
        for future in (self._pid, self._status):
            if not future.done():
                future.set_exception(error)
        for output in self._outputs.values():
            output.chunks.put(b"")


class Agent:
    def __init__(self, port: socket.socket) -> None:
        self.ready: Future[None] = Future()
        self._port = port
        self._sending = threading.Lock()
        self._ids = itertools.count(1)
        self._processes: dict[int, Process] = {}
        self._loss: GuestError | None = None

    def start(
        self, args: Sequence[str], environment: Mapping[str, str], folder: str, user: int
    ) -> Process:
        number = next(self._ids)

        def send(kind: _Kind, value: int, data: bytes) -> None:
            # `listen` reports a lost guest, to everyone who waits.
            with self._sending, contextlib.suppress(OSError):
                self._port.sendall(_HEADER.pack(kind, number, value, len(data)) + data)

        process = self._processes[number] = Process(list(args), send)
        if self._loss:
            raise self._loss
        variables = [f"{name}={value}" for name, value in environment.items()]
        words = [str(user), folder, *args, *variables]
        send(_Kind.START, len(args), b"".join(os.fsencode(word) + b"\0" for word in words))
        return process

    def listen(self, explain_end: Callable[[], str]) -> None:
        """Returns when the guest has ended."""
        with self._port.makefile("rb") as port, contextlib.suppress(OSError):
            while len(header := port.read(_HEADER.size)) == _HEADER.size:
                kind, number, value, size = _HEADER.unpack(header)
                if kind == _Kind.READY:
                    self.ready.set_result(None)
                else:
                    self._processes[number]._receive(kind, value, port.read(size))
        self._loss = GuestError(explain_end())
        if not self.ready.done():
            self.ready.set_exception(self._loss)
        for process in list(self._processes.values()):
            process._lose(self._loss)
