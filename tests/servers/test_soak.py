"""Each server under a mixed load for SOAK_SECONDS. `make soak` runs this for ten minutes."""

import os
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from processes import descendants, status_field
from run.support import either_leader

from . import redis, web
from .support import GRACEFUL_STOP

SECONDS = float(os.environ.get("SOAK_SECONDS", "1"))
PAUSE = float(os.environ.get("SOAK_PAUSE", "0"))  # between rounds, to spare a shared machine
# Buffers are touched only as far as they have been needed, so the first rounds do not count.
WARM_UP_ROUNDS, LEAST_ROUNDS = 2, 4
SLACK_KIB = 512

pytestmark = pytest.mark.slow


class Usage(NamedTuple):
    memory_kib: int
    descriptors: int
    processes: int


def usage(pid):
    descriptors = len(list(Path(f"/proc/{pid}/fd").iterdir()))
    return Usage(status_field(pid, "RssAnon"), descriptors, len(descendants(pid)))


def holds_no_more(pid, limit):
    """A busy monitor has files open for a moment, and workers on their way out. A leak stays."""
    now = usage(pid)
    return now.descriptors <= limit.descriptors and now.processes <= limit.processes


@contextmanager
def web_rounds(isocall, name, abis, folder):
    def one_round():
        if name == "nginx":
            web.reload_nginx(server)
        web.vanish(server)
        web.ask_for_missing_files(server, 20)
        return sum(web.wrk(server, web.SMALL, 200, 50, keep_alive) for keep_alive in (True, False))

    web.make_site(folder, web.SMALL, web.LARGE)
    with web.web_server(isocall, name, abis, folder) as server:
        yield server, one_round


@contextmanager
def redis_rounds(isocall, _name, abis, folder):
    def one_round():
        requests = 100
        tests = "set,get,incr,lpush,lpop,sadd,hset,zadd,lrange_100,mset"
        done = redis.benchmark(server, "-n", requests, "-c", 10, "-r", 1000, "-d", 200, "-t", tests)
        assert redis.ask(server, "FLUSHALL") == b"+OK"
        return requests * len(done)

    with redis.redis_server(isocall, abis, folder, *redis.IN_MEMORY) as server:
        server.wait_until(server.is_listening)
        yield server, one_round


@either_leader
@pytest.mark.parametrize("name", ["lighttpd", "nginx", "redis"])
def test_no_alarm_no_error_and_no_growth(plain_isocall, name, abis, folder):
    rounds = redis_rounds if name == "redis" else web_rounds
    samples, requests = [], 0
    with rounds(plain_isocall, name, abis, folder) as (server, one_round):
        for _ in range(WARM_UP_ROUNDS):
            one_round()
        end = time.monotonic() + SECONDS
        while len(samples) < LEAST_ROUNDS or time.monotonic() < end:
            requests += one_round()
            samples.append(usage(server.monitor.pid))
            time.sleep(PAUSE)

        third = max(len(samples) // 3, 2)
        early = Usage(*map(max, zip(*samples[:third], strict=True)))
        print(f"{name}, {abis[0]} leading: {len(samples)} rounds, {requests} requests")
        print(f"  highest in the first third: {early}\n  after the last round:       {samples[-1]}")
        server.wait_until(lambda: holds_no_more(server.monitor.pid, early))
        server.stop(GRACEFUL_STOP[name])

    late_kib = min(sample.memory_kib for sample in samples[-third:])
    print(f"  lowest in the last third:   {late_kib} KiB")
    assert late_kib <= early.memory_kib + SLACK_KIB
