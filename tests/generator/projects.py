"""A small project for the tests to break, and the command line to run on it."""

import io
import re
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from isocall.cli import main
from toolchain import REPOSITORY

HERE = Path(__file__).parent
SPECS = REPOSITORY / "specs"

_FINDING = re.compile(r"(.+?):(\d+):\d+: error\[([a-z-]+)\]: (.+)")
_QUOTE = re.compile(r" +\d* \|")


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Finding(NamedTuple):
    file: str
    line: int
    rule: str
    message: str


def copy_base(folder):
    shutil.copytree(HERE / "base", folder / "specs")
    for path in [SPECS / "abis.yaml", SPECS / "errors.yaml", *SPECS.glob("*.h")]:
        shutil.copy(path, folder / "specs")


def run(*words, cwd="."):
    """In this process, which is quicker, and where a traceback fails the test by itself."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with chdir(cwd), redirect_stdout(stdout), redirect_stderr(stderr):
        status = main([str(word) for word in words])
    return Result(status, stdout.getvalue(), stderr.getvalue())


def check():
    """The findings of `isocall check`, which must have the documented form and status."""
    result = run("check")
    matches = [_FINDING.fullmatch(line) for line in result.stdout.splitlines()]
    assert all(matches), result
    assert all(_QUOTE.match(line) for line in result.stderr.splitlines()), result
    assert result.status == (1 if matches else 0)
    return [Finding(match[1], int(match[2]), match[3], match[4]) for match in matches]


def snapshot(folder):
    """Everything below a folder, hidden files and empty folders included."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def replace_text(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
