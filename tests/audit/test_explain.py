"""isocall explain, and the lines that it points to."""

import re
import shutil

import pytest

from generator.projects import run

from .support import SHOWN, line_at, output, write_policy

pytestmark = pytest.mark.usefixtures("sample")


def points(*words):
    """Each line, with the text at the position that it gives."""
    lines = output("explain", *words).splitlines()
    found = (re.fullmatch(r" *(.*?)(?:  +(\S+:\d+)(?:, \S+)?)?", line) for line in lines)
    return {match[1]: line_at(match[2]) if match[2] else "" for match in found}


@pytest.mark.parametrize(
    ("name", "abi", "point", "line"),
    [
        ("open", "x86_64", "open is syscall 2", '"open": 2,'),
        ("open", "i386", "open is syscall 5", '"open": 5,'),
        ("open", "i386", "a form of openat", "open: {implies"),
        ("open", "i386", "folder: implied as AT_FDCWD", "open: {implies"),
        ("open", "i386", "flags: word 1", "args: {folder: fd"),
        ("open", "i386", "not compared: O_LARGEFILE in flags", "ignored: {O_LARGEFILE"),
        ("lseek", "arm", "offset: word 1, as long", "lseek: {as:"),
        ("_llseek", "arm", "offset: word 2 (low half) and word 1 (high half)", "args: [fd, off"),
        ("_llseek", "arm", "result: offset, stored through word 3", "args: [fd, off"),
        ("arm_sync_file_range", "arm", "a form of sync_file_range2", "sync_file_range2:"),
        ("epoll_ctl", "x86_64", "data: field data of event, 8 bytes at 4", "data: {type"),
        ("epoll_ctl", "arm", "data: field data of event, 8 bytes at 8", "data: {type"),
        ("fcntl", "i386", "word 1 selects a command", "commands:"),
        ("fcntl", "i386", "any other value fails with EINVAL", "unknown: EINVAL"),
        ("fcntl64", "i386", "fcntl.F_SETLK: high, leader", "tier: high"),
        ("fcntl.F_SETLK", "i386", "points to struct flock of 16 bytes", "native: flock"),
        ("fcntl64.F_SETLK64", "i386", "points to struct flock64 of 24 bytes", "flock64: {}"),
        ("fcntl64.F_SETLK64", "i386", "word 1 is F_SETLK64 (0xd)", "F_SETLK64:"),
        ("fcntl.F_SETOWN", "arm", "errno: EPERM", "errno: EPERM"),
        ("socketcall", "i386", "word 0 is SYS_LISTEN (4): listen", "socketcall.SYS_LISTEN"),
        ("socketcall", "i386", "shutdown: high, refuse with EACCES", "tier: high"),
        ("socketcall.SYS_LISTEN", "i386", "word 1 points to the words that follow", "in-memory"),
        ("socketcall.SYS_LISTEN", "i386", "backlog: word 1", "backlog: {"),
        ("wait4", "arm", "hook: wait", "hook: wait"),
    ],
)
def test_each_point_names_the_line_that_decided_it(name, abi, point, line):
    assert points(name, "--abi", abi)[point].startswith(line)


def test_rules_come_in_order_with_the_policy_applied():
    policy = write_policy({"calls": ["read"], "descriptors": ["socket"], "tier": "high"})
    text = output("explain", "read", "--policy", policy)
    assert re.findall(r"(rule \d.*?)(?:  .*)?\n +tier: (\w+) +(\S+):.*\n +run: (\w+)", text) == [
        ("rule 1, when fd is private", "none", "specs/sample.yaml", "local"),
        ("rule 2, when fd is socket", "high", "mine.yaml", "leader"),
        ("rule 3, otherwise", "moderate", "specs/sample.yaml", "leader"),
    ]


def test_an_abi_that_lacks_the_syscall_says_so():
    assert output("explain", "open", "--abi=aarch64").splitlines() == [
        "aarch64",
        "  aarch64 has no open",
        "  other forms of the same call: openat",
    ]
    assert {"x86_64 has no socketcall", "socketcall is syscall 102"} <= points("socketcall").keys()


def test_a_syscall_without_a_spec_says_so():
    assert list(points("write", "--abi=x86_64")) == [
        "x86_64",
        "write is syscall 1",
        "it has no spec, so it never runs: every variant gets ENOSYS",
    ]


def test_a_number_needs_no_stored_facts(sample):
    shutil.rmtree(sample / "abi-db")
    assert points("open", "--abi=x86_64")["open is syscall 2"] == ""


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["opnat"], "did you mean 'openat'?"),
        (["fcntl.F_SETLOCK"], "did you mean 'fcntl.F_SETLK'?"),
        (["\x1b[2J"], "there is no syscall, call or command '\\x1b[2J'"),
        (["read", "--abi=amd64"], "there is no ABI 'amd64'; expected one of: x86_64, i386"),
    ],
)
def test_a_wrong_name_is_wrong_usage(words, message):
    result = run("explain", *words)
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr


def test_text_stays_text(hostile):
    text = output("explain", "listen", "--policy", hostile)
    assert text.count(SHOWN) == 3
    assert "\x1b" not in text
