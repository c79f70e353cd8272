"""--diversify on the other ISAs."""

import pytest

from conftest import ALL_CASES
from diversify.support import caveats

from .cases import build, roots

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("guests")]
CAVEATS = {
    "aarch64": [],
    "arm": [
        "the 32-bit variants share one address space, so each has only 2032 MiB",
        "the kernel does not let its [vectors] page move",
    ],
    "riscv64": [],
}


@pytest.mark.parametrize("abi", CAVEATS if ALL_CASES else ["aarch64"])
def test_a_program_moves_and_its_follower_has_the_allocator(machines, abi):
    words = ["--diversify", f"--root={abi}={roots([abi])[abi]}", *[build("diversified", abi)] * 2]
    with machines.lineup({abi: words}) as lineup:
        honest, telling = lineup.run("hold_after_exec"), lineup.run("reuse")
    assert (honest.returncode, honest.stdout) == (0, b"ready\ndone\ndone\n"), honest.stderr.decode()
    assert b'"not reused\\n"' in telling.stderr
    assert caveats(honest) == CAVEATS[abi]
