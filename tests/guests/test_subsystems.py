"""Programs that print what the kernel told them print the same with a follower of another ISA."""

import os
import subprocess

import pytest

import cross
from run.support import outcome
from subsystems.test_subsystems import PROGRAMS
from toolchain import compile_program

from .agent import TIMEOUT
from .cases import roots

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("guests")]

FOLLOWERS = ("aarch64", "arm", "riscv64") if os.environ.get("ALL_CASES") else ("aarch64",)
# These make syscalls by number that only x86 has.
X86_ONLY = ("descriptors", "directories", "files", "signals", "threads", "watching")
# It pins itself to the host's last processor, and a guest has only one.
NEEDS_EQUAL_MACHINES = ("scheduling",)
PORTABLE = [source for source in PROGRAMS if source.stem not in X86_ONLY + NEEDS_EQUAL_MACHINES]


@pytest.mark.parametrize("source", PORTABLE, ids=lambda source: source.stem)
@pytest.mark.parametrize("follower", FOLLOWERS)
def test_the_output_is_the_native_one(machines, follower, source, tmp_path):
    builds = {
        "x86_64": compile_program(source, "x86_64", libc="glibc"),
        follower: compile_program(
            source, follower, libc="glibc", compiler=cross.compiler(follower)
        ),
    }
    folders = [tmp_path / name for name in ("native", "monitored")]
    for folder in folders:
        folder.mkdir()
    native = subprocess.run(
        [builds["x86_64"]], cwd=folders[0], input=b"", capture_output=True, timeout=TIMEOUT
    )
    variants = {abi: [f"--root={abi}={root}", builds[abi]] for abi, root in roots(builds).items()}
    with machines.lineup(variants) as lineup:
        result = lineup.run(cwd=folders[1])
    assert outcome(result) == (0, native.stdout, b""), result.stderr.decode()
