"""A standard output that nobody reads changes neither the status nor the messages."""

import os
import subprocess
from contextlib import contextmanager

import pytest

from toolchain import ISOCALL


@contextmanager
def reader_has_left():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        yield {"stdout": pipe}


@contextmanager
def closed():
    yield {"preexec_fn": lambda: os.close(1)}


@pytest.mark.slow
@pytest.mark.parametrize("output", [reader_has_left, closed])
@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["audit"], 0),
        (["audit", "--format=json"], 0),
        (["completion", "bash"], 0),
        (["diff", "."], 0),
        (["generate", "--check"], 1),
        (["generate", "--check", "--format=json"], 1),
        (["generate", "--check", "--format=github"], 1),
        (["init", "copy"], 0),
        (["new", "int fsync(int fd);"], 0),
    ],
)
def test_output_that_nobody_reads(generated, output, words, status):
    (generated / "generated/digest.c").unlink()
    with output() as options:
        result = subprocess.run([ISOCALL, *words], stderr=subprocess.PIPE, **options)
    assert (result.returncode, result.stderr) == (status, b"")
