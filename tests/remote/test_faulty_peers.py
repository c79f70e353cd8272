"""Peers that have the key, but other specs, another policy, or packets that are wrong."""

import os
import random
import re
import struct
from dataclasses import replace
from pathlib import Path

import pytest

from processes import children, descendants
from run.support import CANNOT_START, DIVERGENCE, LOST, builds, only_message, running
from toolchain import HOST_ABIS, key, root
from tree.support import shell_root

from .meddler import PREAMBLE, Kind, Last, header, meddled_run
from .streams import Stream, until
from .support import PATIENT, either_transport, serving
from .test_strangers import CLOSED, NOISE
from .watching import complaint

FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "8"))
FORBIDDEN = "it sent a packet that the protocol does not allow"
TOO_BIG = "it sent a packet that is too big"
DISAGREE = "the monitors do not agree"


def instead_of(kind, change, from_leader=True):
    """An edit of the first such packet."""
    changed = []

    def edit(packet):
        if changed or (packet.kind, packet.from_leader) != (kind, from_leader):
            return packet
        changed.append(packet)
        return change(packet)

    return edit


def with_payload(change):
    return lambda packet: replace(packet, payload=change(packet.payload))


def patched(offset, data):
    return with_payload(lambda old: old[:offset] + data + old[offset + len(data) :])


def preceded_by(kind, payload=b"", number=0):
    return lambda packet: header(kind, len(payload), number) + payload + bytes(packet)


def cut_short(packet):
    return Last(bytes(packet)[:-1])


def oversized(packet):
    return header(packet.kind, 0xFFFFFF, packet.number) + NOISE


shortened = with_payload(lambda old: old[:-1])
lengthened = with_payload(lambda old: old + b"\0")
scrambled = with_payload(lambda _: NOISE)
FROM_EITHER = [
    (Kind.DATA, cut_short, CLOSED),
    (Kind.DATA, oversized, TOO_BIG),
    (Kind.DATA, scrambled, DISAGREE),
    (Kind.DATA, patched(6, b"\xff\xff"), DISAGREE),  # the size of a frame
    (Kind.DATA, preceded_by(99), FORBIDDEN),
    (Kind.DATA, preceded_by(Kind.ABORT), FORBIDDEN),  # on the wrong lane
    (Kind.DATA, preceded_by(Kind.CREDIT, struct.pack("<I", 1 << 30), number=1), FORBIDDEN),
    (Kind.DATA, preceded_by(Kind.OPEN, bytes(4), number=7), FORBIDDEN),
]
FROM_A_LEADER = [
    (Kind.HELLO, cut_short, CLOSED),
    (Kind.HELLO, oversized, TOO_BIG),
    (Kind.HELLO, shortened, FORBIDDEN),
    (Kind.HELLO, scrambled, FORBIDDEN),
    (Kind.HELLO, patched(64, b"\xff"), FORBIDDEN),  # the count of variants
    (Kind.HELLO, patched(65, b"\0"), FORBIDDEN),  # the follower's index
    (Kind.ARGUMENT, lambda _: b"", FORBIDDEN),
    (Kind.LAUNCH, preceded_by(Kind.FILE, NOISE[:50], number=3), FORBIDDEN),
    (Kind.START, patched(0, b"\xff"), FORBIDDEN),
    (Kind.START, lengthened, FORBIDDEN),
    *FROM_EITHER,
]
FROM_A_FOLLOWER = [
    (Kind.WELCOME, cut_short, CLOSED),
    (Kind.WELCOME, oversized, TOO_BIG),
    (Kind.WELCOME, shortened, FORBIDDEN),
    (Kind.WELCOME, patched(0, b"\xff"), FORBIDDEN),
    (Kind.WELCOME, preceded_by(Kind.REFUSAL, b"a\x1b[2J\nb"), "refuses the run: a?[2J?b"),
    *FROM_EITHER,
]


def hello(isocall, server, edit, *flags):
    return meddled_run(isocall, server, edit, builds("hello.c")[:1], flags=flags)


@either_transport
def test_the_mock_peer_alone_changes_nothing(isocall, server):
    result = hello(isocall, server, lambda packet: packet)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"hello\n", b"")


@either_transport
def test_both_sides_say_whether_the_specs_or_the_policy_differ(isocall, server):
    other_specs = instead_of(Kind.HELLO, patched(0, bytes(32)))
    for result, cause in (
        (hello(isocall, server, other_specs), "the specs differ"),
        (hello(isocall, server, lambda same: same, "--policy=comprehensive"), "the policy differs"),
    ):
        assert f"refuses the run: {cause}" in only_message(result, CANNOT_START)
        assert cause in complaint(server)


@pytest.mark.slow
@either_transport
def test_serve_refuses_a_leaders_wrong_packets(isocall, server):
    for index, (kind, change, cause) in enumerate(FROM_A_LEADER):
        result = hello(isocall, server, instead_of(kind, change))
        assert result.returncode in (CANNOT_START, LOST, DIVERGENCE) and not result.stdout, index
        assert cause in complaint(server), index


@pytest.mark.slow
@either_transport
def test_a_leader_refuses_a_followers_wrong_packets(isocall, server):
    for index, (kind, change, cause) in enumerate(FROM_A_FOLLOWER):
        result = hello(isocall, server, instead_of(kind, change, from_leader=False))
        status = CANNOT_START if kind == Kind.WELCOME else DIVERGENCE if cause == DISAGREE else LOST
        assert (result.returncode, result.stdout) == (status, b""), index
        assert cause in result.stderr.decode().partition("\n")[0], index


@either_transport
def test_a_wrong_first_packet_is_refused(server):
    for first in (header(Kind.JOIN, 16, number=2), header(Kind.JOIN, 17), NOISE[:8]):
        with Stream.to(server.url) as peer:
            peer.send(PREAMBLE)
            peer.receive(len(PREAMBLE))
            peer.start_tls(is_client=True)
            peer.send(first + bytes(16))
            assert FORBIDDEN in complaint(server)


def test_a_leader_that_ignores_the_window_is_lost(isocall):
    def flood(packet):
        return bytes(packet) + bytes(replace(packet, payload=bytes(32768))) * 9

    leader, follower = builds("tiers.c", odd=1)
    with serving(isocall, follower) as server:
        edit = instead_of(Kind.DATA, flood)
        assert meddled_run(isocall, server, edit, [leader], "unaccompanied").returncode == LOST
        assert FORBIDDEN in complaint(server)


def test_a_wrong_frame_may_come_before_the_variants_first_call(isocall):
    leader, follower = builds("tiers.c", odd=1)
    with serving(isocall, follower) as server:
        edit = instead_of(Kind.DATA, scrambled)
        assert (
            meddled_run(isocall, server, edit, [leader], "unaccompanied").returncode == DIVERGENCE
        )
        assert DISAGREE in complaint(server)


def damaging(generator):
    """An edit that changes a few bytes of some payloads. Sanitizers judge the outcome."""

    def edit(packet):
        if packet.kind not in (Kind.DATA, Kind.FAREWELL) or generator.random() > 0.15:
            return packet
        payload = bytearray(packet.payload)
        for _ in range(generator.randint(1, 3) if payload else 0):
            payload[generator.randrange(len(payload))] = generator.choice(
                (0, 1, 0x7F, 0x80, 0xFF, generator.randrange(256))
            )
        return replace(packet, payload=bytes(payload))

    return edit


@pytest.mark.slow
def test_random_damage_never_harms_a_monitor(isocall, shells):
    """FUZZ_ROUNDS makes it longer."""
    workloads = [
        (shells, "-c", "/bin/ls -l . | /bin/cat"),
        *((builds("honest.c"), each) for each in ("files", "blocked_signal", "bad_pointers")),
    ]
    statuses = set()
    for seed in range(FUZZ_ROUNDS):
        (leader, follower), *arguments = workloads[seed % len(workloads)]
        Path(str(seed)).mkdir()
        options = {"flags": ["--lag=0.2"], "cwd": str(seed)}
        with serving(isocall, follower) as server:
            edit = damaging(random.Random(seed))
            result = meddled_run(isocall, server, edit, [leader], *arguments, **options)
            until(lambda: not children(server.process.pid))
        assert not re.search(b"Sanitizer|runtime error", result.stderr), result.stderr.decode()
        statuses.add(result.returncode)
    assert DIVERGENCE in statuses and min(statuses) >= 0


def test_serve_takes_no_loader_variables_and_no_program_from_its_leader(isocall):
    leader, follower = builds("honest.c")
    names = ("LD_LIBRARY_PATH", "LD_X", "GCONV_PATH", "GLIBC_TUNABLES", "KEPT")
    theirs = dict.fromkeys(names, "a") | {"LD_PRELOAD": "", "LD_AUDIT": ""}
    own = {"LD_X": "own", "LD_Y": "own", "SECRET": "own"}
    with (
        serving(isocall, follower, env=own) as server,
        running(isocall, f"--key={key()}", leader, server.url, "--", "wait", env=theirs) as run,
    ):
        assert run.stdout.readline() == b"ready\n"
        _, variant = descendants(server.process.pid)
        assert Path(f"/proc/{variant}/exe").samefile(follower)
        entries = Path(f"/proc/{variant}/environ").read_text().split("\0")
        assert "LD_LIBRARY_PATH is not the same here as for the leader" in complaint(server)
    named = [entry for entry in entries if entry.partition("=")[0] in theirs | own]
    assert sorted(named) == ["KEPT=a", "LD_X=own", "LD_Y=own"]


@pytest.fixture
def shells():
    return [shell_root(abi) / "bin/dash" for abi in HOST_ABIS]


def test_a_loader_variable_that_both_sides_have_keeps_its_place(isocall):
    leader, follower = (root(abi) / "usr/bin/env" for abi in HOST_ABIS)
    shared = {"LD_BIND_NOW": "1"}
    with serving(isocall, follower, env=shared) as server:
        words = [f"--key={key()}", PATIENT, leader, server.url]
        result = isocall("run", *words, env=shared | {"LAST": "a"})
        assert result.returncode == 0, result.stderr.decode()
        assert b"LD_BIND_NOW=1\nLAST=a\n" in result.stdout
        assert "is not the same" not in server.stop()


def test_a_leader_cannot_choose_what_the_follower_executes(isocall, shells):
    in_a_plan = re.compile(rb"(\x04.{19}\0\0/usr/bin/)true", re.DOTALL)
    edit = with_payload(lambda old: in_a_plan.sub(rb"\1echo", old))
    with serving(isocall, shells[1]) as server:
        result = meddled_run(isocall, server, edit, shells[:1], "-c", "exec /usr/bin/true")
        assert (result.returncode, b"Permission denied" in result.stderr) == (126, True)
        assert "/echo, which its own call does not name" in complaint(server)


def test_a_script_runs_only_with_an_interpreter_that_serve_allows(isocall, shells):
    Path("script").write_text("#!/usr/bin/echo\n")
    Path("script").chmod(0o755)
    for flags, status in (([], 126), (["--allow-exec=/bin/echo"], 0)):
        with serving(isocall, *flags, shells[1]) as server:
            words = [f"--key={key()}", PATIENT, shells[0], server.url, "--", "-c", "exec ./script"]
            assert isocall("run", *words).returncode == status
            assert ("--allow-exec permits that" in server.stop()) == (not flags)
