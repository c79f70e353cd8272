"""Stands between a leader and a `serve` on loopback, to delay what passes or to record it."""

import select
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Self
from urllib.parse import urlsplit

_LOOPBACK = "127.0.0.1"
_BUFFER = 4 << 20  # bytes; or a burst of datagrams would overflow the relay


class Relay:
    """Leaders connect to `url`. `delay` is the seconds that it adds to a round trip."""

    def __init__(self, target: str, delay: float = 0, records: bool = False) -> None:
        parts = urlsplit(target)
        self.traffic: list[tuple[bool, bytes]] = []  # each with whether the leader sent it
        self._target = (_LOOPBACK, parts.port)
        self._delay = delay
        self._records = records
        self._kind = socket.SOCK_STREAM if parts.scheme == "tcp" else socket.SOCK_DGRAM
        self._listener = self._prepared(socket.socket(type=self._kind))
        self._listener.bind((_LOOPBACK, 0))
        if self._kind == socket.SOCK_STREAM:
            self._listener.listen()
        self.url = f"{parts.scheme}://{_LOOPBACK}:{self._listener.getsockname()[1]}"
        self._sockets = [self._listener]
        self._reading = {self._listener}
        # A socket towards the follower, and the leader's connection or address; and the reverse.
        self._leader_of: dict[socket.socket, socket.socket | tuple[str, int]] = {}
        self._follower_of: dict[socket.socket | tuple[str, int], socket.socket] = {}
        self._queue: deque[tuple[float, socket.socket | tuple[str, int], bytes]] = deque()
        self._is_open = True
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_open = False
        self._thread.join()
        for each in self._sockets:
            each.close()

    def _prepared(self, end: socket.socket) -> socket.socket:
        if self._kind == socket.SOCK_STREAM:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        else:
            end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER)
        return end

    def _run(self) -> None:
        while self._is_open:
            wait = max(0, self._queue[0][0] - time.monotonic()) if self._queue else 0.05
            # Of Python's ways to wait for sockets, only this one is finer than a millisecond.
            for source in select.select(self._reading, [], [], wait)[0]:
                self._receive(source)
            while self._queue and self._queue[0][0] <= time.monotonic():
                with suppress(OSError):  # that end has gone
                    self._deliver(*self._queue.popleft()[1:])

    def _pair(self, leader: socket.socket | tuple[str, int]) -> None:
        follower = self._prepared(socket.socket(type=self._kind))
        follower.connect_ex(self._target)
        self._leader_of[follower], self._follower_of[leader] = leader, follower
        ends = [end for end in (leader, follower) if isinstance(end, socket.socket)]
        self._sockets += ends
        self._reading.update(ends)

    def _receive(self, source: socket.socket) -> None:
        if source is self._listener and self._kind == socket.SOCK_STREAM:
            self._pair(self._prepared(source.accept()[0]))
            return
        try:
            data, address = source.recvfrom(1 << 16)
        except OSError:
            data, address = b"", None
        if not data and self._kind == socket.SOCK_DGRAM:
            return
        if not data:
            self._reading.remove(source)
        if source is self._listener and address not in self._follower_of:
            self._pair(address)
        from_leader = source not in self._leader_of
        sender = address if source is self._listener else source
        to = self._follower_of[sender] if from_leader else self._leader_of[source]
        if self._records:
            self.traffic.append((from_leader, data))
        self._queue.append((time.monotonic() + self._delay / 2, to, data))

    def _deliver(self, to: socket.socket | tuple[str, int], data: bytes) -> None:
        if isinstance(to, tuple):
            self._listener.sendto(data, to)
        elif data:
            to.sendall(data)
        else:
            to.shutdown(socket.SHUT_WR)
