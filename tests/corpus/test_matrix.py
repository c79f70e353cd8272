"""Each planted bug natively, and with variants on this machine. guests/ has the other ISA."""

import subprocess

import pytest

from inprocess.conftest import plain_inprocess  # noqa: F401 (a fixture)
from run.support import running
from toolchain import HOST_ABIS, root

from .bugs import BUGS, build, play
from .matrix import check_bug

each_bug = pytest.mark.parametrize("name", BUGS)
PAIRINGS = {"One build": "x86_64", "--diversify": "x86_64", "With i386": "i386"}
SETUPS = [
    *(("plain_isocall", pairing) for pairing in PAIRINGS),
    *(("plain_inprocess", pairing) for pairing in PAIRINGS if pairing != "--diversify"),
]


@each_bug
@pytest.mark.parametrize("is_bad", [False, True])
def test_natively_only_the_bad_input_has_the_effect(name, is_bad):
    command = [build("x86_64"), BUGS[name].scenario]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert play(BUGS[name], process, is_bad) == (0, is_bad)


@pytest.mark.slow
@each_bug
@pytest.mark.parametrize(("monitor", "pairing"), SETUPS)
def test_under_each_policy(request, monitor, pairing, name):
    words = [f"--root={abi}={root(abi)}" for abi in HOST_ABIS]
    words += [pairing] * pairing.startswith("--") + [build("x86_64"), build(PAIRINGS[pairing])]

    def start(scenario, flags):
        return running(request.getfixturevalue(monitor), *flags, *words, "--", scenario)

    check_bug(start, name, pairing)
