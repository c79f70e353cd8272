"""Keys as people save them, URLs, and the command line of `serve`."""

import json
from pathlib import Path

import pytest

from run.support import CANNOT_START, builds, only_message, outcome
from toolchain import key

from .support import PATIENT, either_transport

over_tcp = pytest.mark.parametrize("transport", ["tcp"])


def run_with_key(isocall, content, url, mode=0o600):
    Path("key").write_bytes(content)
    Path("key").chmod(mode)
    return isocall("run", "--key=key", PATIENT, builds("hello.c")[0], url)


@over_tcp
def test_a_key_survives_an_editor(isocall, server):
    line = key().read_text().strip()
    prefix, _, digits = line.partition(":")
    for content in (
        line.encode(),
        f"\n {prefix}:{digits[:30]}\r\n{digits[30:].upper()} \r\n".encode("utf-8-sig"),
        f"{line}\r\n".encode("utf-16"),
    ):
        assert outcome(run_with_key(isocall, content, server.url)) == (0, b"hello\n", b"")


@over_tcp
def test_a_key_may_come_through_a_pipe_and_an_open_one_gets_a_warning(isocall, server):
    words = ["--key=/dev/stdin", PATIENT, builds("hello.c")[0], server.url]
    assert outcome(isocall("run", *words, input=key().read_bytes())) == (0, b"hello\n", b"")
    result = run_with_key(isocall, key().read_bytes(), server.url, 0o644)
    assert (result.returncode, b"every user may read the key" in result.stderr) == (0, True)


@over_tcp
def test_a_damaged_key_is_named_and_not_shown(isocall, server):
    good = key().read_bytes()
    for content, cause in (
        (b"", "key is not a key"),
        (good.partition(b":")[2], "key is not a key"),
        (good.replace(b"-1:", b"-2:"), "has another format version"),
        (good[:-2], "is truncated or damaged"),
        (good[:-2] + b"g", "is truncated or damaged"),
        (good * 100, "is truncated or damaged"),
    ):
        message = only_message(run_with_key(isocall, content, server.url), CANNOT_START)
        assert cause in message and good[20:30].decode() not in message


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("udp://127.0.0.1:0", "a URL is tcp://HOST:PORT or enet://HOST:PORT"),
        ("TCP://127.0.0.1:0", "a URL is tcp://HOST:PORT or enet://HOST:PORT"),
        ("tcp://127.0.0.1", "must end with a port"),
        ("tcp://127.0.0.1:65536", "must end with a port"),
        ("tcp://127.0.0.1:0/", "must end with a port"),
        ("tcp://:0", "needs a host"),
        ("tcp://::1:0", "in brackets if it is an IPv6 address"),
        ("enet://[::1]:0", "IPv4 address"),
    ],
)
def test_a_bad_url_is_named(isocall, url, cause):
    result = isocall("run", f"--key={key()}", builds("hello.c")[0], url)
    assert cause in only_message(result, CANNOT_START)


URL = "tcp://127.0.0.1:0"


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        (f"run PROGRAM {URL}", 125, "needs --key"),
        (f"run --key=missing PROGRAM {URL}", 125, "cannot read the key missing"),
        (f"run KEY {URL} PROGRAM", 125, "the first variant must be a program on this machine"),
        ("serve KEY PROGRAM", 125, "required: --listen"),
        (f"serve --listen={URL} PROGRAM", 125, "required: --key"),
        (f"serve --listen={URL} KEY PROGRAM -- -v", 125, "arguments come from the leader"),
        ("serve --listen=7000 KEY PROGRAM", 125, "a URL is tcp://HOST:PORT"),
        (f"serve --listen={URL} KEY --timeout=0 PROGRAM", 125, "--timeout takes more than 0"),
        (f"serve --listen={URL} KEY --static=missing PROGRAM", 125, "the folder missing"),
        (f"serve --listen={URL} KEY ./missing", 127, "./missing"),
    ],
)
def test_wrong_usage_is_named(isocall, line, status, cause):
    values = {"PROGRAM": builds("hello.c")[0], "KEY": f"--key={key()}"}
    assert cause in only_message(isocall(*(values.get(w, w) for w in line.split())), status)


@either_transport
def test_a_port_in_use_is_named_in_the_format_of_the_log(isocall, server):
    words = [f"--listen={server.url}", f"--key={key()}", "--log-format=json", builds("hello.c")[1]]
    line = json.loads(only_message(isocall("serve", *words), CANNOT_START))
    assert line["message"] == f"cannot listen on {server.url}: Address already in use"
