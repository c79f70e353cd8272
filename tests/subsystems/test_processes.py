"""Calls on processes that fail closed, and which other processes a variant can reach."""

import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from processes import children, ending
from run.support import DONE, builds, either_leader, outcome, running
from toolchain import root

SOURCE = Path(__file__).with_name("processes") / "limits.c"
REFUSED = "is refused by the policy"
OFF_LIMITS = "reaches into a monitor or a variant"


def _variants(abis):
    return [f"--root=i386={root('i386')}", *builds(SOURCE, abis, libc="glibc")]


def _logged(stderr):
    """Each line's call and reason."""
    pattern = re.compile(r"isocall: ([\w.]+)\(.*\) (.*), so it fails with E\w+")
    lines = stderr.decode().splitlines()
    return [found.groups() if (found := pattern.fullmatch(line)) else line for line in lines]


def _is_follower(pid):
    return not Path(f"/proc/{pid}/fd/0").is_symlink()


@either_leader
@pytest.mark.parametrize(
    ("scenario", "calls"),
    [
        (
            "groups",
            "kill pidfd_send_signal setpriority.PRIO_PGRP setpriority.PRIO_USER"
            " ioprio_set.IOPRIO_WHO_PGRP ioprio_set.IOPRIO_WHO_USER",
        ),
        (
            "side_doors",
            "personality prctl.PR_SET_DUMPABLE prctl.PR_SET_PTRACER prctl.PR_SET_SECCOMP"
            " prctl.PR_SET_SYSCALL_USER_DISPATCH prctl.PR_SET_MM prctl.PR_GET_AUXV"
            " arch_prctl.ARCH_MAP_VDSO_64",
        ),
        ("priority_inheritance", "futex.FUTEX_LOCK_PI"),
    ],
)
def test_a_call_fails_closed_with_one_log_line(isocall, abis, scenario, calls):
    result = isocall("run", *_variants(abis), "--", scenario)
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    assert _logged(result.stderr) == [(call, REFUSED) for call in calls.split()]


@either_leader
@pytest.mark.parametrize("target", ["monitor", "follower"])
def test_the_run_itself_cannot_be_reached_by_pid(isocall, abis, target):
    with running(isocall, *_variants(abis), "--", "off_limits", stderr=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"ready\n"
        (follower,) = (pid for pid in children(run.pid) if _is_follower(pid))
        stdout, stderr = run.communicate(b"%d\n" % (run.pid if target == "monitor" else follower))
    assert (run.returncode, stdout) == DONE[:2], stderr.decode()
    reasons = dict(_logged(stderr))
    assert [reasons.pop(call) for call in ("get_robust_list", "move_pages")] == [REFUSED] * 2
    assert list(reasons.values()) == [OFF_LIMITS] * 11


@either_leader
def test_another_process_can_be_reached(isocall, abis):
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
        running(isocall, *_variants(abis), "--", "stranger") as run,
    ):
        assert run.communicate(b"%d\n" % other.pid)[0] == b"ready\ndone\n"
        end = os.waitid(os.P_PID, other.pid, os.WEXITED | os.WNOWAIT)
        assert (end.si_code, end.si_status) == (os.CLD_KILLED, signal.SIGTERM)
        assert resource.prlimit(other.pid, resource.RLIMIT_NOFILE) == (33, 44)
        assert os.getpriority(os.PRIO_PROCESS, other.pid) == 19


@either_leader
def test_every_variant_changes_its_own_priority(isocall, abis):
    with running(isocall, *_variants(abis), "--", "detached") as run:
        assert run.stdout.readline() == b"ready\n"
        assert [os.getpriority(os.PRIO_PROCESS, pid) for pid in children(run.pid)] == [19, 19]


@either_leader
def test_a_variant_that_has_detached_itself_dies_with_the_monitor(isocall, abis):
    with running(isocall, *_variants(abis), "--", "detached") as run:
        assert run.stdout.readline() == b"ready\n"
        variants = children(run.pid)
        assert len(variants) == len(abis)
        with ending(variants):
            run.kill()


def test_the_oldest_calls_of_a_32_bit_abi(isocall):
    result = isocall("run", *_variants(["i386"] * 2), "--", "oldest_signals")
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    assert _logged(result.stderr) == [("sigsuspend", REFUSED)]
