"""A mock peer that has the key. It stands between a real leader and a real `serve`, and may change
any packet, so each of them sees a peer that is faulty in just that way. See docs/protocol.md."""

import select
import struct
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from enum import IntEnum
from urllib.parse import urlsplit

from processes import children
from servers.support import HANG_SECONDS
from toolchain import key

from .streams import Listener, Stream, until
from .support import PATIENT

PREAMBLE = b"ISOCALL\0" + struct.pack("<I", 1)
CONTROL, DATA = LANES = range(2)
_HEADER_SIZE = 8


class Kind(IntEnum):
    HEARTBEAT, OPEN, DATA, CREDIT, CLOSE, ABORT, FAREWELL = range(7)
    JOIN, HELLO, ARGUMENT, VARIABLE, FOLDER, FILE, LAUNCH, WELCOME, START, REFUSAL, WAIT = range(
        16, 27
    )


def header(kind, size, number=0):
    return struct.pack("<II", kind | size << 8, number)


@dataclass(frozen=True)
class Packet:
    from_leader: bool
    lane: int
    kind: int
    number: int
    payload: bytes

    def __bytes__(self):
        return header(self.kind, len(self.payload), self.number) + self.payload


@dataclass(frozen=True)
class Last:
    """From an edit: these bytes pass, and all streams are closed once `serve` has both lanes.

    Before that, it would take each lane for a stranger, and log a line for each."""

    data: bytes


class _Direction:
    def __init__(self, from_leader, lane, source, target):
        self.labels = from_leader, lane
        self.source, self.target = source, target
        self._input = b""
        self.is_cut = False

    def packets(self):
        while not self.is_cut:
            size = int.from_bytes(self._input[1:4], "little") + _HEADER_SIZE
            if len(self._input) >= size:
                whole, self._input = self._input[:size], self._input[size:]
                number = int.from_bytes(whole[4:_HEADER_SIZE], "little")
                yield Packet(*self.labels, whole[0], number, whole[_HEADER_SIZE:])
            elif data := self.source.take():
                self._input += data
            else:
                return


def _join_lane(stack, listener, url, lane):
    leader, follower = stack.enter_context(listener.accept()), stack.enter_context(Stream.to(url))
    assert leader.receive(len(PREAMBLE)) == PREAMBLE
    follower.send(PREAMBLE)
    leader.send(follower.receive(len(PREAMBLE)))
    leader.start_tls(is_client=False)
    follower.start_tls(is_client=True)
    return [_Direction(True, lane, leader, follower), _Direction(False, lane, follower, leader)]


def _pass_on(directions, edit):
    """Returns whether all streams are still open."""
    is_open = True
    for direction in directions:
        try:
            for packet in direction.packets():
                edited = edit(packet)
                if isinstance(edited, Last):
                    direction.target.send(edited.data)
                    direction.is_cut = True
                    return is_open
                direction.target.offer(bytes(edited))
            direction.target.offer()
        except ConnectionError:
            is_open = False
    return is_open


def _runs(server):
    return set(children(server.process.pid)) if server.process else set()


def _meddle(listener, server, edit):
    url, earlier_runs = server.url, _runs(server)
    with ExitStack() as stack:
        directions = []

        def must_stop():
            if len(directions) < 2 * len(LANES) and select.select([listener], [], [], 0)[0]:
                directions.extend(_join_lane(stack, listener, url, len(directions) // 2))
                waited_for[:] = [each.source for each in directions]
            if not _pass_on(directions, edit):
                return True
            return any(each.is_cut for each in directions) and _runs(server) - earlier_runs

        waited_for = [listener]
        until(must_stop, waited_for)


def meddled_run(isocall, server, edit, variants, *arguments, flags=(), **options):
    """`variants` precede the server's. `edit` returns what passes in the place of a packet."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with Listener(urlsplit(server.url).scheme) as listener:
        words = [f"--key={key()}", PATIENT, *flags, *variants, listener.url, "--", *arguments]
        with isocall.start("run", *words, **{**pipes, **options}) as run:
            try:
                _meddle(listener, server, edit)
                stdout, stderr = run.communicate(timeout=HANG_SECONDS)
            finally:
                run.kill()
    return subprocess.CompletedProcess(run.args, run.returncode, stdout, stderr)
