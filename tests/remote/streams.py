"""The monitor's own transports and TLS, for mock peers. Python 3.11 has neither ENet nor PSK."""

import ctypes
import select
import socket
import struct
import time
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_int, c_size_t, c_ssize_t, c_void_p
from functools import cache
from urllib.parse import urlsplit

from isocall.cache import content_key
from servers.support import HANG_SECONDS, LOOPBACK
from toolchain import REPOSITORY, built_once, check_run, gcc, key, library_path_flags

_SLICE = 0.01  # seconds; ENet must be called that often, to send again what was lost


class _Wait(ctypes.Structure):
    _fields_ = (("descriptor", c_int), ("events", c_int), ("ms", c_int))


class _Stream(ctypes.Structure):
    _fields_ = (
        ("send", CFUNCTYPE(c_ssize_t, c_void_p, c_char_p, c_size_t)),
        ("receive", CFUNCTYPE(c_ssize_t, c_void_p, c_void_p, c_size_t)),
        ("wait", CFUNCTYPE(_Wait, c_void_p, c_bool)),
        ("tend", CFUNCTYPE(None, c_void_p)),
        ("close", CFUNCTYPE(None, c_void_p, c_bool)),
    )


class _Transport(ctypes.Structure):
    _fields_ = (
        ("scheme", c_char_p),
        ("family", c_int),
        ("type", c_int),
        ("connect", CFUNCTYPE(c_void_p, c_char_p)),
        ("listen", CFUNCTYPE(c_int, c_char_p)),
        ("accept", CFUNCTYPE(c_void_p, POINTER(c_int), c_void_p)),
    )


@cache
def _library():
    folders = [REPOSITORY / "backends" / name for name in ("transport", "core")]
    sources = [folders[0] / f"{name}.c" for name in ("tcp", "enet", "tls")]
    command = [gcc(), "-shared", "-fPIC", "-D_GNU_SOURCE", f"-iquote{folders[1]}", *sources]
    command += [*library_path_flags(), "-lssl", "-lcrypto", "-lenet"]
    path = built_once(
        "remote/streams", content_key(*folders), lambda to: check_run(*command, "-o", to)
    )
    library = ctypes.CDLL(path)
    library.tls_wrap.argtypes, library.tls_wrap.restype = (c_void_p, c_bool), c_void_p
    assert library.tls_start(bytes.fromhex(key().read_text().partition(":")[2])) == 0
    return library


def _transport(scheme):
    return _Transport.in_dll(_library(), f"{scheme}_transport")


def _address(port):
    inet = struct.pack("=H", socket.AF_INET) + struct.pack(
        "!H4s8x", port, socket.inet_aton(LOOPBACK)
    )
    return struct.pack("128sI4x", inet, len(inet))


def until(condition, waited_for=()):
    """Returns the first true result. It tries again as soon as one of these is readable."""
    deadline = time.monotonic() + HANG_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it hangs"
        select.select(waited_for, [], [], _SLICE)
    return result


class Stream:
    """Its transfers raise ConnectionError once it has failed."""

    def __init__(self, pointer):
        assert pointer
        self._pointer = pointer
        self._output = b""

    @classmethod
    def to(cls, url):
        parts = urlsplit(url)
        assert parts.hostname == LOOPBACK
        return cls(_transport(parts.scheme).connect(_address(parts.port)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _call(self, name, *arguments):
        result = getattr(_Stream.from_address(self._pointer), name)(self._pointer, *arguments)
        if result == -1:
            raise ConnectionError
        return result

    def fileno(self):
        return self._call("wait", False).descriptor

    def start_tls(self, is_client):
        self._pointer = _library().tls_wrap(self._pointer, is_client)

    def offer(self, data=b""):
        """Sends what it can without waiting, and keeps the rest. Returns whether all has gone."""
        self._output += data
        while self._output and (moved := self._call("send", self._output, len(self._output))):
            self._output = self._output[moved:]
        return not self._output

    def take(self, size=1 << 16):
        """What has arrived, without waiting."""
        buffer = ctypes.create_string_buffer(size)
        moved = self._call("receive", buffer, size)
        return buffer.raw[:moved]

    def send(self, data):
        self.offer(data)
        until(self.offer, [self])

    def receive(self, size):
        data = b""
        while len(data) < size:
            data += until(lambda: self.take(size - len(data)), [self])  # noqa: B023
        return data

    def close(self):
        if self._pointer:
            self._call("close", True)
        self._pointer = None


class Listener:
    def __init__(self, scheme):
        self._transport = _transport(scheme)
        self._socket = c_int(self._transport.listen(_address(0)))
        with socket.fromfd(self.fileno(), socket.AF_INET, self._transport.type) as copy:
            self.url = f"{scheme}://{LOOPBACK}:{copy.getsockname()[1]}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        socket.close(self.fileno())

    def fileno(self):
        return self._socket.value

    def accept(self):
        sender = ctypes.create_string_buffer(len(_address(0)))
        return Stream(until(lambda: self._transport.accept(self._socket, sender), [self]))
