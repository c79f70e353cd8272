"""Whatever the specs' own headers define against glibc, where it has the same thing."""

import re

import pytest

from isocall.facts.database import Facts, Query
from isocall.facts.extract import extract_facts
from references.assertions import verify
from references.exceptions import excuse
from toolchain import REPOSITORY

_SPECS = REPOSITORY / "specs"
_LIBC_HEADERS = """
    dirent.h errno.h fcntl.h mqueue.h net/if.h netinet/in.h netinet/tcp.h netinet/udp.h poll.h
    sched.h signal.h sys/epoll.h sys/eventfd.h sys/file.h sys/inotify.h sys/ioctl.h sys/mman.h
    sys/mount.h sys/msg.h sys/personality.h sys/quota.h sys/resource.h sys/sem.h sys/shm.h
    sys/signalfd.h sys/socket.h sys/stat.h sys/statvfs.h sys/swap.h sys/time.h sys/timerfd.h
    sys/timex.h sys/uio.h sys/un.h sys/wait.h time.h unistd.h utime.h
"""
_LIBC_TAGS = {
    "linux_dirent64": "dirent64",
    "user_msghdr": "msghdr",
    "sched_priority": "sched_param",
}


def _supplement(abi, description):
    """All that the headers define, as clang sees it: abi-db/ has only what the specs use."""
    own = {path.relative_to(_SPECS).as_posix(): path.read_text() for path in _SPECS.rglob("*.h")}
    text = "\n".join(own.values())
    query = Query(
        target=description["target"].text,
        include=description["include"].text,
        syscall_prefixes=["__NR_"],
        headers=abi.facts.headers,
        own_headers=own,
        constants=re.findall(r"^#define (\w+) +\S", text, re.MULTILINE),
        structs=re.findall(r"^struct (\w+) \{", text, re.MULTILINE),
    )
    return Facts(extract_facts(query, description))


@pytest.mark.slow
def test_the_supplement_agrees_with_libc(model):
    refuted = []
    for abi, (_, description) in zip(model.abis, model.specs.entries("abis"), strict=True):
        facts = _supplement(abi, description)
        structs = {_LIBC_TAGS.get(tag, tag): struct for tag, struct in facts.structs.items()}
        headers, flags = _LIBC_HEADERS.split(), ["-D_GNU_SOURCE"]
        verdict = verify(abi.name, headers, flags, facts.constants, structs)
        print(verdict.report(abi.name))
        assert {"AF_INET6", "SOCK_CLOEXEC", "dirent64.d_name"} <= set(verdict.confirmed)
        refuted += verdict.refuted
    excuse("supplement", refuted)
