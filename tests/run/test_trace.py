"""`isocall trace` shows canonical calls, which are the same on every ABI."""

import json
import re
import shutil
from pathlib import Path

import pytest

from toolchain import HOST_ABIS, root

from .support import DONE, builds, only_message, outcome


def traces(isocall, programs, *words):
    """One for each program, each from the same empty folder."""
    texts = []
    for program in programs:
        Path("work").mkdir()
        result = isocall("trace", "--output=../trace", program, *words, input=b"text", cwd="work")
        assert (result.returncode, result.stderr) == (0, b"")
        texts.append(Path("trace").read_text())
        shutil.rmtree("work")
    return texts


def test_text_is_readable_and_equal_on_both_abis(isocall):
    first, second = traces(isocall, builds("honest.c"), "--", "guard_pages")
    assert first == second
    assert first.splitlines()[-5:] == [
        'openat(dirfd=AT_FDCWD, path="data", flags=O_RDWR|O_CREAT, mode=0600) = 3',
        'write(fd=3, buf="edge", count=4) = 4',
        "pread64(fd=3, buf=<output>, count=<capacity>, offset=0) = 4",
        'write(fd=1, buf="done\\n", count=5) = 5',
        "exit_group(status=0)",
    ]


def test_json_has_one_object_a_call_and_is_equal_on_both_abis(isocall):
    first, second = traces(isocall, builds("honest.c"), "--format=json", "--", "guard_pages")
    assert first == second
    assert [json.loads(line) for line in first.splitlines()][-2:] == [
        {"call": "write", "args": {"fd": "1", "buf": '"done\\n"', "count": "5"}, "result": "5"},
        {"call": "exit_group", "args": {"status": "0"}, "result": None},
    ]


def test_a_dynamic_program_makes_the_same_calls_on_both_abis(isocall):
    texts = traces(isocall, [root(abi) / "bin/gzip" for abi in HOST_ABIS])
    first, second = (re.findall(r"^[\w.]+", text, re.M) for text in texts)
    assert first == second
    assert {"read", "write"} <= set(first)


def test_the_trace_goes_to_standard_error(isocall):
    result = isocall("trace", builds("honest.c")[1], "--", "files")
    assert outcome(result)[:2] == DONE[:2]
    assert b"lseek(fd=3, offset=4294967298, whence=SEEK_SET) = 4294967298\n" in result.stderr
    assert b'unlinkat(dirfd=AT_FDCWD, path="folder/old", flags=0) = ENOENT\n' in result.stderr


def test_the_exit_status_is_the_programs(isocall):
    assert isocall("trace", builds("honest.c")[0], "--", "status", 7).returncode == 7


@pytest.mark.parametrize(
    ("flag", "cause"), [("--format=xml", "xml"), ("--output=missing/trace", "cannot write")]
)
def test_a_bad_flag(isocall, flag, cause):
    assert cause in only_message(isocall("trace", flag, builds("hello.c")[0]), 125)
