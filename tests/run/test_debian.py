"""Debian's own programs give what they give natively."""

import gzip
import os
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from toolchain import HOST_ABIS, root

from .support import any_lineup, either_leader, outcome, snapshot, without_kernel_caveat

TEXT = b"".join(b"line %d\n" % random.Random(n).getrandbits(40) for n in range(20_000))
PACKED = gzip.compress(TEXT, mtime=0)
SQL = """
    create table t(n integer primary key, s text);
    with recursive c(n) as (select 1 union all select n + 1 from c where n < 500)
        insert into t select n, 'row ' || n from c;
    delete from t where n % 7 = 0;
    select count(*), sum(n), max(s) from t;
"""
COMMANDS = {
    "gzip-file": (["gzip", "text"], b""),
    "gzip-pipe": (["gzip", "-n"], TEXT),
    "gunzip-file": (["gzip", "-d", "packed.gz"], b""),
    "gunzip-pipe": (["gzip", "-d"], PACKED),
    "gunzip-damaged": (["gzip", "-d"], PACKED[:-100]),
    "cat": (["cat", "text", "-", "missing"], b"from the pipe\n"),
    "cp": (["cp", "text", "copy"], b""),
    "cp-tree": (["cp", "-a", "folder", "copy"], b""),
    "sha256sum": (["sha256sum", "text", "-"], PACKED),
    "ls": (["ls", "-l", ".", "folder"], b""),
    "date": (["date", "-d", "@1000000000"], b""),
    "sqlite3": (["sqlite3", "-init", "/dev/null", "rows.db", SQL], b""),
}


def debian_builds(name, abis):
    return [root(abi) / "bin" / name for abi in abis]


def natively(program, arguments, **options):
    """With the root's own loader and libraries, since the machine's may be older."""
    libraries = root("x86_64") / "usr/lib/x86_64-linux-gnu"
    loader = [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries]
    command = [*loader, "--argv0", program, root("x86_64") / "bin" / program.name, *arguments]
    return subprocess.run(command, capture_output=True, **options)


def make_inputs(folder):
    (folder / "folder").mkdir(parents=True)
    (folder / "text").write_bytes(TEXT)
    (folder / "packed.gz").write_bytes(PACKED)
    (folder / "folder/a name").write_text("content")
    (folder / "folder/link").symlink_to("a name")
    for path in folder.rglob("*"):
        os.utime(path, (1e9, 1e9), follow_symlinks=False)
    return folder


def expect_native(isocall, abis, case, *options):
    (name, *arguments), text = COMMANDS[case]
    variants = debian_builds(name, abis)
    folder = make_inputs(Path("work"))
    native = natively(variants[0], arguments, input=text, cwd=folder)
    native_files = snapshot(folder)
    assert native.returncode == (case in ("cat", "gunzip-damaged")), native.stderr
    shutil.rmtree(folder)

    words = ("run", *options, *variants, "--", *arguments)
    result = isocall(*words, input=text, cwd=make_inputs(folder))
    assert (result.returncode, result.stdout) == (native.returncode, native.stdout)
    assert without_kernel_caveat(result.stderr.decode()) == native.stderr.decode()
    assert snapshot(folder) == native_files


@any_lineup
@pytest.mark.parametrize("case", COMMANDS)
def test_output_files_and_status_are_native(isocall, abis, case):
    expect_native(isocall, abis, case)


@pytest.mark.parametrize("follower", HOST_ABIS)
@pytest.mark.parametrize("case", COMMANDS)
def test_they_are_native_when_diversified(plain_isocall, follower, case):
    expect_native(plain_isocall, ("x86_64", follower), case, "--diversify", "--backend=ptrace")


@either_leader
def test_date_tells_the_real_time(isocall, abis):
    before = time.time_ns()
    result = isocall("run", *debian_builds("date", abis), "--", "+%s%N")
    assert before <= int(result.stdout) <= time.time_ns()


@either_leader
def test_sqlite_changes_an_existing_database_once(isocall, abis):
    with closing(sqlite3.connect("rows.db")) as database:
        database.executescript("create table t(n); insert into t values (1);")
        result = isocall(
            "run",
            *debian_builds("sqlite3", abis),
            "--",
            "rows.db",
            input=b"update t set n = n + 1;",
        )
        assert outcome(result) == (0, b"", b"")
        assert database.execute("select n from t").fetchall() == [(2,)]


def test_the_machines_own_programs_need_no_root(isocall):
    result = isocall("run", "/bin/cat", "/bin/cat", input=TEXT)
    assert outcome(result) == (0, TEXT, b"")


def test_the_highest_signal_arrives(isocall):
    result = isocall("run", "/bin/sh", "/bin/sh", "--", "-c", 'trap "echo got" 64; kill -64 $$')
    assert outcome(result) == (0, b"got\n", b"")


def test_the_environment_arrives_unchanged(isocall):
    env = {"LC_ALL": "", "LC_CTYPE": "", "LANG": "C", "ODD VALUE": "a=b\n\u00e9"}
    result = isocall("run", *debian_builds("env", HOST_ABIS), "--", "-0", env=env)
    seen = dict(entry.split("=", 1) for entry in os.fsdecode(result.stdout).split("\0")[:-1])
    assert seen == {**isocall.environment, **env}


def test_arguments_arrive_unchanged(isocall):
    words = ["--", "--report", "", "two words", "\udcff"]
    result = isocall("run", *debian_builds("printf", HOST_ABIS), "--", "[%s]", *words)
    assert outcome(result) == (0, b"[--][--report][][two words][\xff]", b"")


@pytest.mark.slow
def test_200_repeats_raise_no_false_alarm(plain_isocall):
    cases = list(COMMANDS.values())
    first_outcomes = {}
    for repeat in range(200):
        round_number, index = divmod(repeat, len(cases))
        (name, *arguments), text = cases[index]
        variants = debian_builds(name, HOST_ABIS[:: -1 if round_number % 2 else 1])
        folder = make_inputs(Path("work"))
        result = plain_isocall("run", *variants, "--", *arguments, input=text, cwd=folder)
        assert b"isocall:" not in result.stderr, result.stderr.decode()
        seen = (result.returncode, result.stdout, snapshot(folder))
        assert first_outcomes.setdefault(index, seen) == seen
        shutil.rmtree(folder)
