"""What the older syscalls of a 32-bit variant get when a value does not fit them."""

import os
from pathlib import Path

import pytest

from run.support import DONE, builds, outcome
from toolchain import root

SOURCE = Path(__file__).with_name("boundaries") / "narrow.c"


@pytest.fixture(autouse=True)
def _files(_in_empty_folder):
    Path("small").write_text("small")
    Path("large").touch()
    os.truncate("large", 5 << 30)


def _run(isocall, abis, scenario, **options):
    variants = builds(SOURCE, abis, libc="glibc")
    words = ["--root", f"i386={root('i386')}", *variants, "--", scenario]
    return outcome(isocall("run", *words, **options))


@pytest.mark.parametrize(("scenario", "call"), [("size", "statx"), ("offset", "lseek")])
def test_a_result_that_one_follower_cannot_hold_fails_for_all(isocall, scenario, call):
    status, output, log = _run(isocall, ("x86_64", "i386", "x86_64"), scenario)
    assert (status, output) == DONE[:2], log.decode()
    (line,) = log.decode().splitlines()
    assert line.startswith(f"isocall: {call}(")
    assert line.endswith("does not fit a follower, so it fails with EOVERFLOW")


def test_a_large_id_reaches_a_16_bit_form_as_the_overflow_id(isocall):
    as_large_id = ("unshare", "--map-user=100000")
    assert _run(isocall, ("x86_64", "i386"), "owner", through=as_large_id) == DONE


def test_the_first_forms_of_stat_and_uname_reach_a_follower(isocall):
    assert _run(isocall, ("i386", "i386"), "first_forms") == DONE
