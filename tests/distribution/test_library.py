"""The generated code serves as a library for another monitor."""

import shutil

import pytest

from objects import plain_objects
from toolchain import REPOSITORY, WARNINGS, check_run, gcc


@pytest.mark.slow
def test_the_example_builds_from_generated_alone(tmp_path):
    generated = shutil.copytree(REPOSITORY / "generated", tmp_path / "generated")
    example = shutil.copy(REPOSITORY / "examples/library/translate.c", tmp_path)
    program = tmp_path / "translate"
    sources = [example, *plain_objects("x86_64", generated)]
    check_run(gcc(), "-std=c11", *WARNINGS, "-iquote", generated, *sources, "-o", program)
    assert check_run(program).splitlines() == [
        "stat on x86_64 is statx",
        "stat64 on arm is statx",
        "equivalent: 1",
        "the follower sees mode 100644 and size 5000000000",
        "with another path: 0",
    ]
