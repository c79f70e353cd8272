"""Debian's redis-server under its overlay: what works, and what docs/servers.md says does not."""

import random
import socket
from contextlib import suppress

import pytest

from run.support import DIVERGENCE, either_leader
from toolchain import HOST_ABIS

from . import redis
from .redis import APPEND_ONLY, IN_MEMORY, MAXMEMORY, ask, redis_server

pytestmark = pytest.mark.slow


@either_leader
def test_the_whole_default_benchmark_passes(plain_isocall, abis, folder):
    with redis_server(plain_isocall, abis, folder, *IN_MEMORY) as server:
        server.wait_until(server.is_listening)
        done = redis.benchmark(server, "-n", 150, "-c", 50)
        assert (len(done), done[0], done[-1]) == (20, "PING_INLINE", "MSET (10 keys)")
        assert int(ask(server, "GET", "counter:__rand_int__")) == 150
        server.stop()


@either_leader
def test_large_replies_reach_a_slow_reader_while_others_are_served(isocall, abis, folder):
    value = random.Random(0).randbytes(8 << 20)
    items = [b"%d" % number for number in range(20_000)]
    with redis_server(isocall, abis, folder, *IN_MEMORY) as server:
        server.wait_until(server.is_listening)
        assert ask(server, "SET", "value", value) == b"+OK"
        assert ask(server, "RPUSH", "items", *items) == len(items)
        with server.connect() as slow, slow.makefile("rb") as stream:
            slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
            slow.sendall(redis.encode("GET", "value") + redis.encode("LRANGE", "items", 0, -1))
            assert stream.peek(1)
            assert ask(server, "LRANGE", "items", 0, -1) == items
            assert [redis.read_reply(stream), redis.read_reply(stream)] == [value, items]
        with server.connect() as vanishing:
            vanishing.sendall(redis.encode("GET", "value"))
        assert ask(server, "PING") == b"+PONG"
        server.stop()


@either_leader
@pytest.mark.parametrize("kind", ["file", "terminal", "pipe", "socket"])
def test_the_log_and_the_logo_may_go_anywhere(isocall, abis, folder, kind):
    with (
        redis.log_destination(kind, folder) as (arguments, options),
        redis_server(isocall, abis, folder, *IN_MEMORY, *arguments, **options) as server,
    ):
        server.wait_until(server.is_listening)
        assert ask(server, "PING") == b"+PONG"
        server.stop()


@either_leader
def test_the_append_only_file_survives_a_rewrite_and_a_restart(isocall, abis, folder):
    for run, leading in enumerate([abis, abis[::-1]]):
        with redis_server(
            isocall, leading, folder, *APPEND_ONLY, "--appendfsync", "always"
        ) as server:
            server.wait_until(server.is_listening)
            server.wait_until(lambda: ask(server, "PING") == b"+PONG")
            assert ask(server, "INCR", "count") == 2 * run + 1
            redis.rewrite_append_only_file(server)
            assert ask(server, "INCR", "count") == 2 * run + 2
            server.stop()
    assert list(folder.glob("appendonlydir/*.3.base.aof"))


def test_the_sections_of_info_that_tell_no_sizes(isocall, folder):
    with redis_server(isocall, HOST_ABIS, folder, *IN_MEMORY) as server:
        server.wait_until(server.is_listening)
        for section in ("keyspace", "persistence", "replication", "cpu", "commandstats"):
            assert ask(server, "INFO", section).lower().startswith(f"# {section}".encode())
        server.stop()


@pytest.mark.parametrize(
    ("arguments", "commands", "evidence"),
    [
        pytest.param(("--save", ""), [], "made different calls", id="no-maxmemory"),
        pytest.param(MAXMEMORY, [["SHUTDOWN"]], "redis-bits", id="save-points"),
        pytest.param((*IN_MEMORY, "--appendonly", "yes"), [], "redis-bits", id="rdb-preamble"),
        pytest.param(IN_MEMORY, [["BGSAVE"]], "redis-bits", id="bgsave"),
        pytest.param(IN_MEMORY, [["INFO"]], "# Server", id="info"),
        pytest.param(
            IN_MEMORY,
            [["SADD", "set", *"abcdefghijklmnop"], ["SRANDMEMBER", "set", -20]],
            "passed different data",
            id="random-choice",
        ),
    ],
)
def test_what_really_differs_diverges(isocall, folder, arguments, commands, evidence):
    with redis_server(isocall, HOST_ABIS, folder, *arguments) as server:
        for command in commands:
            server.wait_until(server.is_listening)
            with suppress(ConnectionError):
                ask(server, *command)
        server.report()
        assert (server.monitor.returncode, evidence in server.output()) == (DIVERGENCE, True)
