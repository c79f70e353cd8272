"""Side doors and dead numbers fail closed: an errno for every variant, and one line in the log."""

import errno
import json
from pathlib import Path

import pytest

from run.support import DIVERGENCE, DONE, builds, either_leader, outcome
from toolchain import HOST_ABIS, REPOSITORY

SOURCE = Path(__file__).with_name("boundaries") / "refused.c"
NUMBERS = {
    abi: json.loads((REPOSITORY / f"abi-db/{abi}.json").read_text())["syscalls"]
    for abi in HOST_ABIS
}
_REFUSED = {
    "EPERM": """
        bpf ioperm iopl kexec_load pidfd_getfd process_madvise process_vm_readv process_vm_writev
        ptrace userfaultfd
    """,
    "EACCES": "perf_event_open",
    "ENOSYS": """
        io_uring_setup io_uring_enter io_uring_register io_setup io_destroy io_submit io_cancel
        io_pgetevents modify_ldt vm86 vm86old uselib readdir _sysctl afs_syscall bdflush break
        create_module epoll_ctl_old epoll_wait_old ftime get_kernel_syms getpmsg gtty idle lock
        lookup_dcookie mpx nfsservctl prof profil putpmsg query_module security stty tuxcall ulimit
        vserver
    """,
}
ERRORS = {name: error for error, names in _REFUSED.items() for name in names.split()}


@pytest.mark.parametrize(
    "abis", [HOST_ABIS, HOST_ABIS[::-1], *((abi, abi) for abi in HOST_ABIS)], ids="-".join
)
def test_each_refused_syscall_is_logged_once(isocall, abis):
    names = [name for name in ERRORS if all(name in NUMBERS[abi] for abi in abis)]
    numbers = [":".join(str(NUMBERS[abi].get(name)) for abi in HOST_ABIS) for name in names]
    result = isocall("run", *builds(SOURCE, abis), "--", "numbers", *numbers)
    lines = result.stderr.decode().splitlines()
    assert result.returncode == 0, lines
    errors = [str(getattr(errno, ERRORS[name])) for name in names]
    assert result.stdout.decode().split() == [*errors, "done"]
    for name, line in zip(names, lines, strict=True):
        assert f" {name}(" in line
        assert line.endswith(f"is refused by the policy, so it fails with {ERRORS[name]}")


@either_leader
@pytest.mark.parametrize(
    ("scenario", "call", "reason"),
    [
        ("strict_mode", "seccomp.SECCOMP_SET_MODE_STRICT", "is refused"),
        ("filter", "seccomp.SECCOMP_SET_MODE_FILTER", "is refused"),
        ("fanotify_descriptors", "fanotify_init", "is refused"),
        ("keyring_to_parent", "keyctl.KEYCTL_SESSION_TO_PARENT", "is refused"),
        ("file_system_name", "sysfs.SYSFS_NAME", "is refused"),
        ("all_semaphores", "semctl.SETALL", "is refused"),
        ("writable_segment", "shmat", "is refused"),
        ("queue_thread", "mq_notify", "is refused"),
        ("larger_mount_request", "listmount", "is refused"),
        ("unknown_key_command", "keyctl", "add it to specs/keys.yaml"),
        ("unknown_queue_command", "msgctl", "add it to specs/ipc-queues.yaml"),
    ],
)
def test_a_case_that_cannot_be_monitored_fails_closed(isocall, abis, scenario, call, reason):
    result = isocall("run", *builds(SOURCE, abis), "--", scenario)
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    (line,) = result.stderr.decode().splitlines()
    assert call in line
    assert reason in line


def test_a_module_s_parameters_are_compared_to_their_end(isocall):
    assert outcome(isocall("run", *builds(SOURCE), "--", "long_parameters")) == DONE
    result = isocall("run", *builds(SOURCE, odd=1), "--", "long_parameters")
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    assert b"finit_module" in result.stderr
