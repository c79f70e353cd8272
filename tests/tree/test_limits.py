"""What a tree cannot do under the monitor, and what the monitor does beyond a native run."""

import json
import re
import shutil
from pathlib import Path

import pytest

from processes import descendants
from run.support import DONE, builds, either_leader, outcome, running
from toolchain import HOST_ABIS, compile_program, root

from .support import PROGRAMS, shell_root, variants


@pytest.mark.slow
@either_leader
@pytest.mark.parametrize(
    ("scenario", "reason"),
    [
        ("map_writable", "is refused by the policy"),
        ("map_writable_later", "could become writable"),
        ("map_forbidden", "a follower cannot map"),
        ("execute_in_a_thread", "another thread than the first"),
        ("kill_own_group", "reaches into a monitor"),
    ],
)
def test_a_call_fails_in_all_variants(isocall, abis, scenario, reason):
    result = isocall("run", *variants("unusual", abis), "--", scenario, start_new_session=True)
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    (line,) = result.stderr.decode().splitlines()
    assert reason in line


@either_leader
def test_each_variant_executes_the_build_in_its_own_root(isocall, abis):
    words = ["execute", "/usr/bin/env", "sh", "-c", "echo ready; read line"]
    with running(isocall, *variants("unusual", abis), "--", *words) as run:
        assert run.stdout.readline() == b"ready\n"
        maps = [Path(f"/proc/{pid}/maps").read_text() for pid in descendants(run.pid)]
        shells = {Path(re.search(r"/.*/dash$", text, re.M)[0]) for text in maps}
        assert shells == {(shell_root(abi) / "bin/dash").resolve() for abi in abis}


@pytest.mark.slow
@either_leader
def test_a_program_that_one_root_lacks_runs_in_none(isocall, abis):
    roots = [f"--root=x86_64={root('x86_64')}", f"--root=i386={shell_root('i386')}"]
    programs = variants("unusual", abis)[-2:]
    result = isocall("run", *roots, *programs, "--", "execute", "/usr/bin/sqlite3", "-version")
    assert outcome(result)[:2] == (0, b"No such file or directorydone\n")


@pytest.mark.slow
@pytest.mark.parametrize("abi", HOST_ABIS)
def test_a_file_of_one_abi_runs_in_none(isocall, abi):
    shutil.copy(*builds("hello.c", [abi]), "hello")
    result = isocall("run", *variants("unusual"), "--", "execute", "./hello")
    assert outcome(result)[:2] == (0, b"Permission denieddone\n")


@pytest.mark.slow
def test_zombies_do_not_pile_up_in_followers(isocall):
    with running(isocall, *variants("unusual"), "--", "many_children") as run:
        assert run.stdout.readline() == b"ready\n"
        assert len(descendants(run.pid)) < 10  # the last few of 100 may be left


def test_a_child_that_is_killed_at_birth_does_not_give_the_run_its_status(plain_isocall):
    source = PROGRAMS / "killed_at_birth.c"
    library = compile_program(source, "x86_64", "-shared", "-fPIC", libc="glibc")
    words = [*variants("unusual"), "--", "daemon_with_a_child"]
    result = plain_isocall("run", *words, env={"LD_PRELOAD": str(library)})
    assert outcome(result) == (0, b"done\nkilled\n", b"")


def test_a_trace_names_processes_and_threads_once_there_are_several(isocall):
    program = variants("unusual")[-1]
    result = isocall("trace", program, "--", "three_writers")
    first, child, thread, _ = result.stdout.decode().split()
    writers = re.findall(r"^(.*)write\(fd=1", result.stderr.decode(), re.M)
    assert writers == ["", f"[{child}] ", f"[{child}/{thread}] ", f"[{first}] "]

    result = isocall("trace", "--format=json", program, "--", "three_writers")
    first, child, thread = map(int, result.stdout.split()[:3])
    calls = [json.loads(line) for line in result.stderr.splitlines()]
    writers = [(call.get("pid"), call.get("thread")) for call in calls if call["call"] == "write"]
    assert writers == [(None, None), (child, child), (child, thread), (first, first)]
