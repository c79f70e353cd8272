"""redis-server, and its clients."""

import csv
import os
import socket
from contextlib import contextmanager

from toolchain import check_run, host_tool

from .support import LOOPBACK, free_port, started, variants

MAXMEMORY = ("--maxmemory", "1gb")
IN_MEMORY = (*MAXMEMORY, "--save", "")
APPEND_ONLY = (*IN_MEMORY, "--appendonly", "yes", "--aof-use-rdb-preamble", "no")


@contextmanager
def redis_server(isocall, abis, folder, *arguments, policy="redis", lag=60, **options):
    """Without waiting for it to listen."""
    port = free_port()
    words = ("--policy", policy, "--lag", lag, *variants("usr/bin/redis-server", abis), "--")
    address = ("--bind", LOOPBACK, "--port", port)
    with started(isocall, folder, port, *words, *address, *arguments, **options) as server:
        yield server


def benchmark(server, *options):
    """Returns the names of the tests that ran. An error reply fails redis-benchmark itself."""
    tool = host_tool("redis-benchmark", ("wrk", "redis-tools"))
    address = ("-h", LOOPBACK, "-p", server.port)
    printed = check_run("timeout", 600, tool, *address, "--csv", *options)
    return [row["test"] for row in csv.DictReader(printed.splitlines())]


def encode(*words):
    parts = [word if isinstance(word, bytes) else str(word).encode() for word in words]
    return b"*%d\r\n" % len(parts) + b"".join(b"$%d\r\n%s\r\n" % (len(p), p) for p in parts)


def read_reply(stream):
    line = stream.readline()
    kind, rest = line[:1], line[1:-2]
    if kind == b"*":
        return [read_reply(stream) for _ in range(int(rest))]
    if kind == b"$":
        return None if int(rest) < 0 else stream.read(int(rest) + 2)[:-2]
    return int(rest) if kind == b":" else line[:-2]


def ask(server, *words):
    with server.connect() as connection, connection.makefile("rb") as stream:
        connection.sendall(encode(*words))
        return read_reply(stream)


def rewrite_append_only_file(server):
    assert ask(server, "BGREWRITEAOF").startswith(b"+")
    server.wait_until(lambda: b"aof_rewrite_in_progress:0" in ask(server, "INFO", "persistence"))


@contextmanager
def log_destination(kind, folder):
    """Yields the arguments and the Popen options that send the log there."""
    if kind == "file":
        yield ("--logfile", folder / "log"), {}
        return
    if kind == "socket":
        ends = [end.detach() for end in socket.socketpair()]
    else:
        ends = os.openpty() if kind == "terminal" else os.pipe()
    try:
        yield ("--always-show-logo", "yes"), {"stdout": ends[1]}
    finally:
        for end in ends:
            os.close(end)
