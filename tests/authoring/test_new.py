"""isocall new"""

import re
from pathlib import Path

import pytest
import yaml

from generator.projects import check, replace_text, run
from isocall.drafting.draft import draft
from isocall.drafting.prototype import parse_prototype
from isocall.facts.database import load_facts
from isocall.formatting.files import format_text
from isocall.project import Project
from isocall.source.specs import load_specs
from toolchain import REPOSITORY

WRITE = "{fd: fd, buf: {in: bytes, length: count}, count: size}"
ARGUMENTS = {
    "ssize_t write(int fd, const void *buf, size_t count)": WRITE,
    "ssize_t write(int fd, const void buf[.count], size_t count);": WRITE,
    "ssize_t write(size_t count;\n  int fd, const void buf[count], size_t count);": WRITE,
    "#include <unistd.h>\r\nssize_t\xa0write(int fd, const void *buf, size_t count); //": WRITE,
    "[[deprecated]] ssize_t write(int fd, const void buf[restrict .count], size_t count)": WRITE,
    "ssize_t syscall(SYS_write, int fd, const void *_Nullable restrict buf, size_t count)": WRITE,
    "syscall(__NR_write, int fd, const void *buf, size_t count)": WRITE,
    "asmlinkage long sys_write(unsigned int fd, const char __user *buf, size_t count);": WRITE,
    "SYSCALL_DEFINE3(write, unsigned int, fd, const char __user *, buf, size_t, count) {": WRITE,
    "extern ssize_t write (int __fd, const void *__buf, size_t __count) __wur;": WRITE,
    "ssize_t readlink(const char *pathname, char *buf, size_t bufsiz)": (
        "{pathname: path, buf: {out: bytes, length: result}, bufsiz: {capacity: buf}}"
    ),
    "long sys_sethostname(char __user *name, int len)": (
        "{name: {TODO: bytes, length: len}, len: i32}"
    ),
    "int fchownat(int dirfd, const char *path, uid_t owner, gid_t group, int flags)": (
        "{dirfd: fd, path: path, owner: uid, group: uid, flags: TODO}"
    ),
    "long sys_fallocate(int fd, int mode, loff_t offset, __kernel_loff_t len)": (
        "{fd: fd, mode: TODO, offset: offset, len: offset}"
    ),
    "long sys_mkdir(const char __user *, umode_t)": "{arg1: TODO, arg2: mode}",
    "int kill(pid_t pid, int sig)": "{pid: pid, sig: signal}",
    "int mlock(const void addr[.len], size_t len)": "{addr: TODO, len: size}",
    "int mincore(void *addr, size_t length, unsigned char vec[(.length + 4095) / 4096])": (
        "{addr: TODO, length: size, vec: {TODO: bytes, length: TODO}}"
    ),
    "int nanosleep(const struct timespec *duration, struct timespec *_Nullable rem)": (
        "{duration: {in: timespec}, rem: {TODO: timespec}}"
    ),
    "int bind(int sockfd, const struct sockaddr *addr, socklen_t addrlen)": (
        "{sockfd: fd, addr: {in: socket-address, size: addrlen}, addrlen: u32}"
    ),
    "ssize_t readv(int fd, const struct iovec *iov, int iovcnt)": (
        "{fd: fd, iov: {TODO: iovec, length: iovcnt}, iovcnt: i32}"
    ),
    "int setgroups(size_t size, const gid_t list[.size])": (
        "{size: size, list: {in: uid, length: size}}"
    ),
    "int execve(const char *path, char *const _Nullable argv[], const struct novel *on)": (
        "{path: path, argv: TODO, on_arg: {in: TODO}}"
    ),
    "int clone(typeof(int (void *)) *fn, int (*other)(void *), novel_t result, ... /* x */)": (
        "{fn: TODO, other: TODO, result_arg: TODO, arg4: TODO}"
    ),
    "[[noreturn]] void syscall(SYS_sync);": "null",
    "int getsockopt(int fd, void value[restrict *.length], socklen_t *restrict length)": (
        "{fd: fd, value: {TODO: bytes, length: TODO}, length: {TODO: u32}}"
    ),
    "pid_t getpid(void)": "null",
}


@pytest.fixture(scope="module")
def drafted():
    specs = load_specs(Project(REPOSITORY))
    facts = load_facts(Project(REPOSITORY), specs)
    syscalls = {abi: found.syscalls for abi, found in facts.items()}
    return lambda prototype: draft(parse_prototype(prototype), specs, syscalls, "schema.json")


@pytest.mark.parametrize("prototype", ARGUMENTS)
def test_arguments(drafted, prototype):
    text = drafted(prototype)
    (call,) = yaml.safe_load(text)["calls"].values()
    assert call.get("args") == yaml.safe_load(ARGUMENTS[prototype])
    assert format_text("draft", text) == text


def test_numbers_and_32_bit_forms(drafted):
    text = drafted("int ftruncate(int fd, off_t length)")
    assert "x86_64 77, i386 93, aarch64 46, arm 93, riscv64 46" in text
    assert "i386 194, arm 194. Not on x86_64, aarch64, riscv64" in text
    forms = yaml.safe_load(text)["calls"]["ftruncate"]["forms"]
    assert forms == {"ftruncate": {"as": {"length": "TODO"}}, "ftruncate64": "TODO"}


def test_check_fails_on_each_mark_until_it_is_decided(generated):
    result = run("new", "ssize_t write(int fd, const void *buf, size_t count)")
    assert (result.status, result.stderr) == (0, "")
    path = Path("specs/mine.yaml")
    path.write_text(result.stdout)
    decisions = {"doc: ": "Write.", "effects: [": "sends", "tier: ": "high", "run: ": "leader"}
    for key, value in decisions.items():
        marked = [n for n, line in enumerate(path.read_text().splitlines(), 1) if "TODO" in line]
        assert [finding[1:3] for finding in check()] == [(n, "undecided") for n in marked]
        replace_text(path, f"{key}TODO", key + value)
    assert check() == []


def test_output_finds_the_schema_and_replaces_nothing(generated):
    Path("specs/more").mkdir()
    assert run("new", "void sync(void)", "--output", "specs/more/a.yaml") == (0, "", "")
    text = Path("specs/more/a.yaml").read_text()
    assert text.startswith("# yaml-language-server: $schema=../schema.json\n")
    assert run("new", "int fsync(int fd)").status == 0  # beside a draft that is still undecided
    result = run("new", "int fsync(int fd)", "--output", "specs/more/a.yaml")
    assert result.status == 2 and "exists already" in result.stderr
    assert Path("specs/more/a.yaml").read_text() == text


def test_syscall_with_a_spec_is_drafted_with_a_note(generated):
    result = run("new", "int open(const char *path, int flags)")
    assert result.status == 0 and "  open:" in result.stdout
    note = r"isocall: 'open' already has a spec at specs/base.yaml:\d+:7, as a form of 'openat'\n"
    assert re.fullmatch(note, result.stderr)


@pytest.mark.parametrize(
    ("prototype", "message"),
    [
        ("int fsinc(int fd)", "no ABI has a syscall 'fsinc'; did you mean 'fsync'?"),
        ("int fsync(int fd", "parentheses"),
        ("int fsync(int fd,)", "this is no C prototype"),
        ("int fsync(int é)", "this is no C prototype"),
        ("int fsync(" + "(" * 1500 + ")" * 1501, "this is no C prototype"),
        ("int fsync(int fd, int fd)", "two parameters named 'fd'"),
        ("int dup(int fd); int fsync(int fd);", "one prototype at a time"),
        ("int fsync;", "declares no function"),
        ("fsync", "like 'int fsync(int fd)'"),
        ("", "declares no function"),
        ("x" * 5000, "at most 4000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_prototype(generated, prototype, message):
    result = run("new", prototype)
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr and result.stderr.count("\n") == 1
