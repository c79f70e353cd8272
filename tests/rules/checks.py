"""A check for each of the first six rules, for any backend on an x86 machine.

Each takes a `run(*words)` that works in the current folder.
"""

from pathlib import Path

from run.support import DIVERGENCE, DONE, builds, outcome
from run.test_confinement import LIBRARY, WORD_SIZES, make_roots


def _is_stopped(result):
    return (result.returncode, result.stdout) == (DIVERGENCE, b"")


def fails_closed(run):
    line = b"isocall: syscall 1000 on x86_64 has no spec, so it fails with ENOSYS\n"
    assert outcome(run(*builds("confined.c"), "--", "unassigned")) == (*DONE[:2], line)
    result = run(*builds("rules.c"), "--", "unknown_command")
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    assert result.stderr.endswith(b"EINVAL; add it to specs/fcntl.yaml\n")
    assert _is_stopped(run(*builds("divergent.c", ["x86_64"] * 2), "--", "i386_entry"))


def no_policy_lowers_code_execution(run):
    Path("lax.yaml").write_text("rules:\n  - {tier: none, why: It compares all but nothing.}\n")
    words = ["--policy=lax.yaml", *builds("rules.c", odd=0), "--"]
    assert outcome(run(*words, "mark")) == DONE
    Path("marker").rmdir()  # so the policy does let the leader have its way
    for scenario in ("execute", "make_executable"):
        assert run(*words, scenario).returncode == DIVERGENCE
        assert not Path("marker").exists()


def a_local_file_stays_local(run):
    words = [*make_roots(), *builds("confined.c"), "--"]
    for scenario in ("write_private", "send_private"):
        result = run(*words, scenario)
        assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
        assert b"would share a private file" in result.stderr
    assert {abi: Path(abi, LIBRARY).read_text() for abi in WORD_SIZES} == WORD_SIZES


def no_side_doors(run):
    for program, scenario, logged in (
        ("rules.c", "side_doors", b"is refused by the policy"),
        ("rules.c", "writable_later", b"so it fails with"),
        ("confined.c", "own_memory", b"reaches into a monitor or a variant"),
        ("confined.c", "monitor_status", b"reaches into a monitor or a variant"),
        ("confined.c", "shared_mapping", b"so it fails with"),
    ):
        result = run(*builds(program), "--", scenario)
        assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
        assert logged in result.stderr
    assert outcome(run(*builds("confined.c"), "--", "vdso")) == DONE


def what_was_compared_is_what_runs(run):
    assert _is_stopped(run(*builds("divergent.c", odd=0), "--", "last_byte"))


def memory_is_untrusted(run):
    for scenario in ("bad_pointers", "guard_pages"):
        result = run(*builds("honest.c"), "--", scenario)
        assert (result.returncode, result.stderr) == (0, b"")


CHECKS = [
    fails_closed,
    no_policy_lowers_code_execution,
    a_local_file_stays_local,
    no_side_doors,
    what_was_compared_is_what_runs,
    memory_is_untrusted,
]
