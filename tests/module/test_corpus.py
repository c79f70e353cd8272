"""The planted bugs, under the kernel backend."""

import pytest

from conftest import ALL_CASES
from corpus.bugs import BUGS, build
from corpus.matrix import GUEST_POLICIES, check_bug
from guests.cases import roots

from .support import only_on_x86

pytestmark = pytest.mark.slow
FOLLOWERS = {"With i386": "i386"} | ({"One build": "x86_64"} if ALL_CASES else {})


@only_on_x86
@pytest.mark.parametrize("name", BUGS)
@pytest.mark.parametrize("pairing", FOLLOWERS)
def test_the_published_outcome(machine, pairing, name, tmp_path):
    words = [f"--root={abi}={root}" for abi, root in roots(machine.abis).items()]
    words += [build("x86_64"), build(FOLLOWERS[pairing])]

    def start(scenario, flags):
        return machine.start(*flags, *words, "--", scenario, cwd=tmp_path)

    check_bug(start, name, pairing, GUEST_POLICIES, machine.guest)
