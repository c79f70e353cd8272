"""`make demo-cross`."""

import os
import subprocess
import sys

import pytest

from toolchain import REPOSITORY


@pytest.mark.slow
@pytest.mark.xdist_group("guests")
def test_the_demo_shows_an_exploit_that_works_on_one_isa_alone():
    demo = subprocess.run(
        [sys.executable, REPOSITORY / "examples/demo_cross.py"],
        env={**os.environ, "PYTHONPATH": str(REPOSITORY / "tests")},
        capture_output=True,
        text=True,
    )
    assert demo.returncode == 0, demo.stdout + demo.stderr
    start, good, alone, together = demo.stdout.split("\n== ")
    assert "aarch64" in start
    assert "\nHello, Ada\n" in good
    assert "\nThe secret is 4711\n" in alone
    assert "\nisocall: divergence" in together
    assert "\nThe secret" not in together
