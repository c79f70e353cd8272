"""The planted bugs, under the kernel backend."""

import pytest

from corpus.bugs import BUGS, build
from corpus.matrix import GUEST_POLICIES, check_bug, check_with_aarch64
from guests.cases import roots

from .pair import Pair
from .support import only_on_arm, only_on_x86

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("name", BUGS)]
FOLLOWERS = {"One build": "x86_64", "With i386": "i386"}


@pytest.fixture
def with_random_addresses(machine):
    """They are all that protects two copies of one build."""
    setting = "/proc/sys/kernel/randomize_va_space"
    before = machine.shell(f"cat {setting}; echo 2 > {setting}").strip()
    yield
    machine.shell(f"echo {before} > {setting}")


@only_on_x86
@pytest.mark.parametrize("pairing", FOLLOWERS)
def test_the_published_outcome(request, machine, pairing, name, tmp_path):
    if pairing == "One build":
        request.getfixturevalue("with_random_addresses")
    words = [f"--root={abi}={root}" for abi, root in roots(machine.abis).items()]
    words += [build("x86_64"), build(FOLLOWERS[pairing])]

    def start(scenario, flags):
        return machine.start(*flags, *words, "--", scenario, cwd=tmp_path)

    check_bug(start, name, pairing, GUEST_POLICIES, machine.guest)


@only_on_arm
def test_with_an_aarch64_follower_in_the_kernel(machine, name):
    check_with_aarch64(Pair(machine), name)
