"""The planted bugs, with an aarch64 follower."""

import pytest

from corpus.bugs import BUGS
from corpus.matrix import check_with_aarch64

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("guests")]


@pytest.mark.parametrize("name", BUGS)
def test_the_published_outcome(machines, name):
    check_with_aarch64(machines, name)
