"""Programs that print what the kernel told them print the same under a monitor.

Each file in programs/ covers one subsystem, and runs in an empty folder.
"""

import subprocess
from pathlib import Path

import pytest

from toolchain import HOST_ABIS, compile_program, root

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.c"))


def _empty(name):
    Path(name).mkdir()
    return name


@pytest.mark.slow
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_the_output_is_the_native_one(isocall, source):
    builds = {abi: compile_program(source, abi, libc="glibc") for abi in HOST_ABIS}
    native = subprocess.run(
        [builds["x86_64"]], cwd=_empty("native"), input=b"", capture_output=True, timeout=60
    )
    assert (native.returncode, native.stderr) == (0, b"")
    assert native.stdout
    for order in (HOST_ABIS, HOST_ABIS[::-1]):
        variants = [builds[abi] for abi in order]
        result = isocall("run", "--root", f"i386={root('i386')}", *variants, cwd=_empty(order[0]))
        assert (result.stderr.decode(), result.returncode) == ("", 0), f"{order[0]} leads"
        assert result.stdout.decode() == native.stdout.decode(), f"{order[0]} leads"
