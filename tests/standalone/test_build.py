"""`isocall build` makes an executable that needs nothing beside it."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from remote.support import PATIENT, either_transport, serving
from run.support import DIVERGENCE, DONE, builds, only_message, outcome
from toolchain import HOST_ABIS, REPOSITORY, key, standalone

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("standalone")]


def alone(abi, *words, input=b""):
    command = [standalone(abi), *words]
    return subprocess.run(command, env={}, input=input, capture_output=True, timeout=120)


def calls(*words):
    result = alone("x86_64", "run", "--report=report.json", *words, *builds("hello.c"))
    assert outcome(result) == (0, b"hello\n", b"")
    return json.loads(Path("report.json").read_text())["calls"]


@pytest.mark.parametrize(("abi", "variants"), [("x86_64", HOST_ABIS), ("i386", ("i386", "i386"))])
def test_it_runs_and_stops_variants(abi, variants):
    assert outcome(alone(abi, "run", *builds("honest.c", variants), "--", "guard_pages")) == DONE
    different = [builds("hello.c", variants)[0], builds("honest.c", variants)[1]]
    assert alone(abi, "run", *different, "--", "guard_pages").returncode == DIVERGENCE
    assert b'="hello\\n"' in alone(abi, "trace", different[0]).stderr


@either_transport
def test_it_leads_a_follower_that_python_has_started(isocall, transport):
    leader, follower = builds("hello.c", ("i386", "x86_64"))
    with serving(isocall, "--policy=comprehensive", follower, transport=transport) as server:
        url = server.url.replace("127.0.0.1", "localhost")
        result = alone(
            "i386", "run", "--policy=comprehensive", f"--key={key()}", PATIENT, leader, url
        )
    assert outcome(result) == (0, b"hello\n", b"")


def test_it_stands_in_where_the_compiler_finds_no_libraries(isocall):
    leader, follower = builds("hello.c")
    with serving(isocall, follower, env={"LDFLAGS": "-lisocall-no-such"}) as server:
        monitor = Path(f"/proc/{server.process.pid}/cmdline").read_text().partition("\0")[0]
        assert Path(monitor).read_bytes() == standalone("x86_64").read_bytes()
        assert isocall("run", f"--key={key()}", PATIENT, leader, server.url).stdout == b"hello\n"


def test_it_loads_no_library_and_lies_at_a_random_address():
    def mappings():
        script = "echo; read line"
        command = [
            standalone("x86_64"),
            "trace",
            "--output=/dev/null",
            "/bin/sh",
            "--",
            "-c",
            script,
        ]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
            run.stdout.readline()
            lines = Path(f"/proc/{run.pid}/maps").read_text().splitlines()
        return [line for line in lines if " /" in line and "/memfd:" not in line]

    first, second = mappings(), mappings()
    assert {line[line.index(" /") + 1 :] for line in first} == {str(standalone("x86_64").resolve())}
    assert first[0] != second[0]


def test_every_shipped_policy_is_built_in(isocall):
    executable = standalone("x86_64").read_bytes()
    for policy in (REPOSITORY / "specs/policies").glob("*.yaml"):
        assert isocall("compile-policy", "--policy", policy.stem, "--out=table").returncode == 0
        assert Path("table").read_bytes() in executable
        assert calls("--policy", policy.stem) == calls("--policy=table")
    assert calls() == calls("--policy=default") != calls("--policy=comprehensive")


def test_a_table_may_come_through_a_pipe(isocall):
    table = isocall("compile-policy", "--out=/dev/stdout").stdout
    result = alone("x86_64", "run", "--policy=/dev/stdin", *builds("hello.c"), input=table)
    assert outcome(result) == (0, b"hello\n", b"")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run --policy=comprehensive --policy=nginx", "takes one --policy"),
        ("run --policy=/dev/zero", "File too large"),
        ("run --policy=.", "Is a directory"),
        ("run --output=file", "--output does not go with run"),
        ("serve --report=file", "--report does not go with serve"),
        ("trace --diversify", "--diversify does not go with trace"),
        ("run --restart-limit=3", "go only with --restart"),
        ("run -xy", "the option '-x' is unknown"),
        ("run --re", "the option '--re' is unknown"),
    ],
)
def test_no_option_is_silently_dropped(line, cause):
    assert cause in only_message(alone("x86_64", *line.split(), *builds("hello.c")), 125)
    assert not Path("file").exists()


@pytest.mark.parametrize("command", ["run", "serve", "trace"])
def test_its_help_has_every_option_of_the_python_command(isocall, command):
    def options(result):
        assert result.returncode == 0
        return set(re.findall(rb"--[a-z][a-z-]+", result.stdout))

    own = options(alone("x86_64", command, "--help"))
    assert options(isocall(command, "--help")) <= own < options(alone("x86_64", "--help"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--abi=vax"], "there is no ABI 'vax'"),
        (["--abi=s390x"], "the ptrace backend does not run on s390x; choose from: x86_64, "),
        (["--suite=../x"], "'../x' is not the name of a Debian suite"),
    ],
)
def test_a_bad_request_names_its_cause_and_leaves_nothing(isocall, words, cause):
    assert cause in only_message(isocall("build", "--out=out", *words), 2)
    assert not Path("out").exists()
