"""Sockets, ioctls and descriptors: what has no spec fails closed, and one odd byte is noticed."""

from pathlib import Path

import pytest

from run.support import DIVERGENCE, DONE, builds, either_leader, outcome, run_with_report
from toolchain import root

SOURCE = Path(__file__).with_name("networking") / "guarded.c"

# The end of each line in the log.
REFUSALS = {
    "set_option": ["ENOPROTOOPT; add it to specs/setsockopt.yaml"],
    "get_option": ["ENOPROTOOPT; add it to specs/getsockopt.yaml"],
    "option_level": ["ENOPROTOOPT; add it to specs/setsockopt.yaml"],
    "request": ["ENOTTY; add it to specs/ioctl.yaml"],
    "command": ["EINVAL; add it to specs/fcntl.yaml"],
    "family": ["EAFNOSUPPORT; add it to specs/socket-addresses.yaml"] * 3,
    "control": ["EINVAL; add it to specs/messages.yaml"],
    "zero_copy": ["ENOBUFS"],
    "lent_pages": ["ENOSYS"],
    "typing": ["EPERM"],
    "terminal_signal": ["EPERM"],
    "group_owner": ["EPERM"] * 3,
}

# The call, the argument and the field that the report names.
DIFFERENCES = {
    "unix_path": ("bind", "address", "sun_path"),
    "abstract_name": ("bind", "address", "sun_path"),
    "ipv4_port": ("bind", "address", "sin_port"),
    "ipv4_address": ("bind", "address", "sin_addr.s_addr"),
    "ipv6_address": ("bind", "address", "sin6_addr"),
    "netlink_groups": ("bind", "address", "nl_groups"),
    "packet_interface": ("bind", "address", "sll_ifindex"),
    "vsock_port": ("bind", "address", "svm_port"),
    "unlabelled_address": ("sendto", "address", None),
    "passed_descriptor": ("sendmsg", "control", "[1]"),
    "credentials": ("sendmsg", "control", "gid"),
    "control_type": ("sendmsg", "control", "cmsg_type"),
    "control_byte": ("sendmsg", "control", None),
    "option_value": ("setsockopt.SOL_SOCKET.SO_SNDBUF", "value", None),
    "filter": ("setsockopt.SOL_SOCKET.SO_ATTACH_FILTER", "instructions", "k"),
    "high_open_flag": ("openat2", "high_flags", None),
}


def command(abis, scenario, odd=None):
    return [f"--root=i386={root('i386')}", *builds(SOURCE, abis, odd, libc="glibc"), "--", scenario]


@either_leader
@pytest.mark.parametrize("scenario", REFUSALS)
def test_it_fails_closed_and_the_log_says_so(isocall, abis, scenario):
    result = isocall("run", *command(abis, scenario))
    log = result.stderr.decode()
    assert outcome(result)[:2] == DONE[:2], log
    endings = [line.partition("so it fails with ")[2] for line in log.splitlines()]
    assert endings == REFUSALS[scenario], log


@either_leader
@pytest.mark.parametrize("scenario", DIFFERENCES)
def test_one_odd_byte_is_a_divergence(isocall, abis, scenario):
    result, report = run_with_report(isocall, *command(abis, scenario, odd=1))
    assert (result.returncode, result.stdout) == (DIVERGENCE, b""), result.stderr.decode()
    found = report["divergence"]
    assert (found["call"], found["argument"], found["field"]) == DIFFERENCES[scenario]
    assert not list(Path().iterdir())


@either_leader
@pytest.mark.parametrize("scenario", ["pass_private", "splice_private", "clone_private"])
def test_a_private_library_is_not_shared(isocall, abis, scenario):
    result = isocall("run", *command(abis, scenario))
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    assert result.stderr.endswith(b"would share a private file, so it fails with EBADF\n")


@either_leader
def test_a_private_library_opens_with_openat2_and_closes_with_a_range(isocall, abis):
    assert outcome(isocall("run", *command(abis, "close_private"))) == DONE
