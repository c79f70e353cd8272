"""Each rule of the servers' overlays is needed, and hides nothing else."""

import socket
import time
from contextlib import nullcontext, suppress

import pytest
import yaml

from run.support import DIVERGENCE, DONE, builds, either_leader, outcome
from toolchain import HOST_ABIS, REPOSITORY

from . import redis, web
from .redis import APPEND_ONLY, IN_MEMORY, ask
from .support import HANG_SECONDS, started, variants


def load(name):
    return yaml.safe_load((REPOSITORY / f"specs/policies/{name}.yaml").read_text())


@pytest.mark.slow
def test_nginx_needs_its_overlay(isocall, folder):
    port = web.configure("nginx", folder)
    words = (
        *variants("usr/sbin/nginx", HOST_ABIS),
        "--",
        "-e",
        "stderr",
        "-c",
        folder / "server.conf",
    )
    with started(isocall, folder, port, *words) as server:
        assert server.report()["outcome"] == "divergence"
        assert "sendmsg" in server.output()


def free_memory(server):
    ask(server, "SET", "value", bytes(3 << 20))
    ask(server, "DEL", "value")


def ask_for_a_long_reply(server):
    ask(server, "RPUSH", "items", *range(20_000))
    ask(server, "LRANGE", "items", 0, -1)


# For each rule in turn: where the log goes, what a client does, and a part of the report.
NEEDS = {
    "coarse-clock": (None, None, "CLOCK_MONOTONIC_COARSE"),
    "background-thread": (None, free_memory, "fell too far behind"),
    "stream": (None, ask_for_a_long_reply, "pwritev2"),
    "log-file": ("file", None, "bits=32"),
    "log-socket": ("socket", None, "bits=32"),
    "child-report-sent": (None, redis.rewrite_append_only_file, "count=28"),
    "child-report-received": (None, redis.rewrite_append_only_file, "read"),
}


@pytest.mark.slow
@pytest.mark.parametrize("index", range(len(load("redis")["rules"])), ids=NEEDS)
def test_redis_needs_each_rule(isocall, folder, index):
    name, (log, provoke, evidence) = list(NEEDS.items())[index]
    policy, path = load("redis"), folder / "policy.yaml"
    del policy["rules"][index]
    path.write_text(yaml.safe_dump(policy))
    settings = APPEND_ONLY if provoke is redis.rewrite_append_only_file else IN_MEMORY
    lag = 1 if name == "background-thread" else HANG_SECONDS
    with (
        redis.log_destination(log, folder) if log else nullcontext(((), {})) as (more, options),
        redis.redis_server(
            isocall, HOST_ABIS, folder, *settings, *more, policy=path, lag=lag, **options
        ) as server,
    ):
        deadline = time.monotonic() + HANG_SECONDS
        while provoke and server.monitor.poll() is None and time.monotonic() < deadline:
            with suppress(ConnectionError, AssertionError):
                provoke(server)
            time.sleep(0.05)
        assert server.report()["outcome"] == "divergence"
        assert evidence in server.output()


def run_overlaid(isocall, policy, abis, *arguments, **options):
    programs = builds("overlaid.c", abis, odd=1)
    return isocall("run", "--policy", policy, *programs, "--", *arguments, **options)


@either_leader
def test_a_message_may_differ_in_layout_and_padding(isocall, abis):
    assert outcome(run_overlaid(isocall, "nginx", abis, "message", "none")) == DONE


@pytest.mark.slow
@either_leader
@pytest.mark.parametrize("field", ["command", "pid", "slot", "descriptor"])
def test_a_message_may_not_differ_in_a_field(isocall, abis, field):
    result = run_overlaid(isocall, "nginx", abis, "message", field)
    assert result.returncode == DIVERGENCE
    assert b"sendmsg: the variants passed different data" in result.stderr


LINE = "7#7: *99 open() failed (2)\n"


@pytest.mark.slow
@either_leader
@pytest.mark.parametrize("number", ["98", "100", "9"])
def test_a_log_line_may_differ_in_the_connections_number(isocall, abis, number):
    arguments = ("log", LINE, LINE.replace("99", number))
    assert outcome(run_overlaid(isocall, "nginx", abis, *arguments)) == (
        0,
        b"done\n",
        LINE.encode(),
    )
    assert run_overlaid(isocall, "default", abis, *arguments).returncode == DIVERGENCE


def test_that_log_may_go_to_a_socket_but_a_client_gets_no_leeway(isocall):
    lines = (LINE, LINE.replace("99", "98"))
    ours, theirs = socket.socketpair()
    with ours, theirs:
        result = run_overlaid(isocall, "nginx", HOST_ABIS, "log", *lines, stderr=theirs)
        assert (result.returncode, ours.recv(100)) == (0, LINE.encode())
    assert run_overlaid(isocall, "nginx", HOST_ABIS, "send", *lines).returncode == DIVERGENCE


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [("(2)", "(3)"), ("7#", "8#"), ("99", ""), ("99", "9x"), ("99", "9" * 21), ("\n", "\n!")],
)
def test_a_log_line_may_not_differ_elsewhere(isocall, change):
    result = run_overlaid(isocall, "nginx", HOST_ABIS, "log", LINE, LINE.replace(*change))
    assert result.returncode == DIVERGENCE
    assert result.stderr.startswith(b"isocall: divergence")


REPLY = "a reply in several pieces"


@either_leader
def test_a_reply_may_be_split_differently(isocall, abis):
    assert outcome(run_overlaid(isocall, "redis", abis, "reply", REPLY, REPLY)) == DONE


@pytest.mark.slow
@either_leader
@pytest.mark.parametrize(
    "texts",
    [
        *((REPLY, f"{REPLY[:at]}!{REPLY[at + 1 :]}") for at in (0, 8, len(REPLY) - 1)),
        (REPLY, f"{REPLY}!"),
        ("bits=64", "bits=32"),
    ],
    ids=lambda texts: texts[1],
)
def test_a_reply_may_not_differ_in_a_byte(isocall, abis, texts):
    result = run_overlaid(isocall, "redis", abis, "reply", *texts)
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    assert b"write" in result.stderr
