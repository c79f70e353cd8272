"""Programs that print what the kernel told them print the same with a follower of another ISA."""

import subprocess

import pytest

import cross
from conftest import ALL_CASES
from run.support import outcome
from subsystems.test_subsystems import PROGRAMS
from toolchain import compile_program

from .agent import TIMEOUT
from .cases import roots

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("guests")]

FOLLOWERS = ("aarch64", "arm", "riscv64") if ALL_CASES else ("aarch64",)
# Programs that cannot do the same there, and why.
LEFT_OUT = {
    **dict.fromkeys(
        ("descriptors", "directories", "files", "signals", "threads", "watching"),
        FOLLOWERS,  # they make syscalls by number that only x86 has
    ),
    "scheduling": FOLLOWERS,  # it pins itself to the host's last processor
    "processes": ("arm",),  # which lacks the old getrlimit
    "system_v": ("arm",),  # where a control command needs IPC_64
    "prctl": ("arm", "riscv64"),  # which lack PR_SET_TSC
    "protection_keys": FOLLOWERS,  # which lack them, while the host's processor may have them
}
CASES = [
    pytest.param(follower, source, id=f"{follower}-{source.stem}")
    for follower in FOLLOWERS
    for source in PROGRAMS
    if follower not in LEFT_OUT.get(source.stem, ())
]


@pytest.mark.parametrize(("follower", "source"), CASES)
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
