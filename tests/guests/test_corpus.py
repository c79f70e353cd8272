"""The planted bugs, with an aarch64 follower."""

from contextlib import ExitStack
from functools import cache

import pytest

from corpus.bugs import BUGS, build
from corpus.matrix import GUEST_POLICIES, check_bug

from .cases import roots

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("guests")]


@pytest.fixture(scope="module")
def lineup_with(machines):
    """A follower's server has one policy, so each policy has its own."""
    both = roots(("x86_64", "aarch64"))
    variants = {abi: [f"--root={abi}={root}", build(abi)] for abi, root in both.items()}
    with ExitStack() as stack:
        yield cache(lambda *flags: stack.enter_context(machines.lineup(variants, *flags)))


@pytest.mark.parametrize("name", BUGS)
def test_the_published_outcome(lineup_with, name, tmp_path):
    def start(scenario, flags):
        return lineup_with(*flags).running(scenario, cwd=tmp_path)

    check_bug(start, name, "With aarch64", GUEST_POLICIES)
