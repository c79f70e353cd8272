"""Peers that do not have the key are told so, learn nothing, and hold up nobody."""

import random
import socket
import ssl
import struct
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from run.support import CANNOT_START, builds, only_message, outcome
from servers.support import HANG_SECONDS, LOOPBACK
from toolchain import HOST_ABIS, check_run, host_tool, key, root

from .meddler import PREAMBLE, Kind, header
from .relay import Relay
from .streams import Listener, Stream
from .support import PATIENT, either_transport, serving
from .watching import complaint, expect_it_still_serves

NOISE = random.Random(0).randbytes(2000)
NO_PROOF = "it did not prove by TLS 1.3 that it has the key"
CLOSED = "it closed the connection"
# What a stranger says in the place of a preamble and TLS, and why it is refused. It then waits,
# unless the cause is that it has left.
OPENINGS = [
    (b"GET / HTTP/1.1\r\n\r\n", "it is not an isocall monitor"),
    (NOISE, "it is not an isocall monitor"),
    (
        PREAMBLE[:8] + struct.pack("<I", 2),
        "it speaks protocol version 2, and this monitor version 1",
    ),
    (PREAMBLE[:5], CLOSED),
    (PREAMBLE + NOISE, NO_PROOF),
    (PREAMBLE + b"\x16\x03\x03\xff\xff" + NOISE, NO_PROOF),  # a record that is too big
    (PREAMBLE + b"\x16\x03\x03\x01\x00" + NOISE[:9], CLOSED),  # one that is cut short
    (PREAMBLE + header(Kind.JOIN, 16) + bytes(16), NO_PROOF),  # a packet outside of TLS
]


def leader_of(isocall, url, timeout=PATIENT, env=None):
    words = ["run", f"--key={key()}", timeout, builds("hello.c")[0], url]
    return isocall.start(*words, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def refusal_by(leader):
    streams = leader.communicate(timeout=HANG_SECONDS)
    return only_message(subprocess.CompletedProcess("", leader.returncode, *streams), CANNOT_START)


@either_transport
def test_serve_refuses_what_is_no_handshake(server):
    for opening, cause in OPENINGS:
        with Stream.to(server.url) as stranger:
            stranger.send(opening)
            if len(opening) >= len(PREAMBLE):
                assert stranger.receive(len(PREAMBLE)) == PREAMBLE
            if cause == CLOSED:
                stranger.close()
            line = complaint(server)
            assert line.startswith("isocall: refused ") and line.endswith(f": {cause}\n"), opening


@either_transport
def test_a_leader_refuses_what_is_no_handshake(isocall, transport):
    for opening, cause in OPENINGS:
        with (
            Listener(transport) as listener,
            leader_of(isocall, listener.url) as leader,
            listener.accept() as stranger,
        ):
            assert stranger.receive(len(PREAMBLE)) == PREAMBLE
            stranger.send(opening)
            if cause == CLOSED:
                stranger.close()
            assert refusal_by(leader).endswith(f"{listener.url}: {cause}\n"), opening


@either_transport
def test_a_leader_gives_up_on_silence_and_on_nobody(isocall, transport):
    with Listener(transport) as silent:
        leader = leader_of(isocall, silent.url, "--timeout=0.2")
        assert "it did not answer within --timeout" in refusal_by(leader)
    with socket.socket(
        type=socket.SOCK_STREAM if transport == "tcp" else socket.SOCK_DGRAM
    ) as shut:
        shut.bind((LOOPBACK, 0))
        if transport == "enet":
            shut.connect(shut.getsockname())  # so that it takes nobody else's datagrams
        leader = leader_of(isocall, f"{transport}://{LOOPBACK}:{shut.getsockname()[1]}")
        assert "Connection refused" in refusal_by(leader)


@either_transport
def test_both_sides_name_a_wrong_key(isocall, server):
    result = isocall("run", f"--key={key('other')}", PATIENT, builds("hello.c")[0], server.url)
    assert only_message(result, CANNOT_START).endswith(": it has another key\n")
    assert complaint(server).endswith(": it has another key\n")


@pytest.mark.parametrize("transport", ["enet"])
def test_stray_datagrams_are_refused(server):
    for datagram in (b"", NOISE[:1], NOISE[:50], NOISE * 30):
        with socket.socket(type=socket.SOCK_DGRAM) as stranger:
            stranger.sendto(datagram, (LOOPBACK, server.port))
            assert "it sent a datagram that opens no ENet connection" in complaint(server)


@pytest.mark.parametrize("transport", ["enet"])
def test_a_late_datagram_of_a_closed_stream_is_no_stranger(server):
    with (
        socket.socket(type=socket.SOCK_DGRAM) as late,
        socket.socket(type=socket.SOCK_DGRAM) as stray,
    ):
        late.sendto(b"\x80\0\0\0\x85\xff\0\1", (LOOPBACK, server.port))  # a ping for peer 0
        stray.sendto(NOISE, (LOOPBACK, server.port))
        assert f":{stray.getsockname()[1]}: " in complaint(server)


@pytest.mark.parametrize("transport", ["tcp"])
def test_tls_without_the_key_does_not_open_serve(server):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with socket.create_connection((LOOPBACK, server.port), HANG_SECONDS) as stranger:
        stranger.sendall(PREAMBLE)
        assert stranger.recv(len(PREAMBLE)) == PREAMBLE
        with pytest.raises(ssl.SSLError):
            context.wrap_socket(stranger)
    assert NO_PROOF in complaint(server)


@pytest.mark.slow
def test_a_certificate_is_no_substitute_for_the_key(isocall):
    """Not even one that the machine trusts."""
    request = "req -config /dev/null -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1"
    pem = check_run(host_tool("openssl", ("openssl",)), *request.split(), "-keyout", "-")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    Path("impostor.pem").write_text(pem)
    context.load_cert_chain("impostor.pem")
    with socket.create_server((LOOPBACK, 0)) as listener:
        listener.settimeout(HANG_SECONDS)
        url = f"tcp://{LOOPBACK}:{listener.getsockname()[1]}"
        leader = leader_of(isocall, url, env={"SSL_CERT_FILE": "impostor.pem"})
        with listener.accept()[0] as impostor:
            impostor.sendall(impostor.recv(len(PREAMBLE)))
            with pytest.raises(ssl.SSLError):
                context.wrap_socket(impostor, server_side=True)
    assert NO_PROOF in refusal_by(leader)


def idle_strangers(stack, server, count):
    """Each has said all that it can without the key."""
    for _ in range(count):
        stranger = stack.enter_context(Stream.to(server.url))
        stranger.send(PREAMBLE)
        assert stranger.receive(len(PREAMBLE)) == PREAMBLE


@either_transport
def test_idle_strangers_hold_up_no_leader(isocall, server):
    with ExitStack() as stack:
        for _ in range(150):
            stack.enter_context(Stream.to(server.url)).offer(PREAMBLE[:1])
        idle_strangers(stack, server, 150)
        expect_it_still_serves(isocall, server)


@either_transport
def test_a_crowd_does_not_push_out_the_newest_visitor(server):
    with ExitStack() as stack:
        idle_strangers(stack, server, 150)
        slow = stack.enter_context(Stream.to(server.url))
        slow.send(PREAMBLE[:1])
        idle_strangers(stack, server, 10)
        slow.send(PREAMBLE[1:])
        assert slow.receive(len(PREAMBLE)) == PREAMBLE


@either_transport
def test_an_idle_stranger_is_sent_away(isocall, transport):
    with (
        serving(isocall, "--timeout=0.3", builds("hello.c")[1], transport=transport) as server,
        Stream.to(server.url) as stranger,
    ):
        with pytest.raises(ConnectionError):
            stranger.receive(1)
        assert "it did not finish the handshake within --timeout" in complaint(server)


@either_transport
def test_the_traffic_holds_no_plain_text(isocall, transport):
    secret = "the secret is 4711"
    cats = [root(abi) / "bin/cat" for abi in HOST_ABIS]
    Path(secret).write_text(secret * 1000)
    with (
        serving(isocall, cats[1], transport=transport) as server,
        Relay(server.url, records=True) as relay,
    ):
        words = [f"--key={key()}", PATIENT, cats[0], relay.url, "--", secret]
        result = isocall("run", *words, env={"SECRET": secret})
    assert outcome(result) == (0, Path(secret).read_bytes(), b"")
    seen = b"".join(data for _, data in relay.traffic)
    assert PREAMBLE in seen and len(seen) > len(result.stdout)
    digits = key().read_text().partition(":")[2].strip()
    for text in (b"secret", b"bin/cat", digits.encode(), bytes.fromhex(digits)):
        assert text not in seen
