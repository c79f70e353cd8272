import pytest

from toolchain import HOST_ABIS, compile_program, root


@pytest.mark.parametrize("libc", ["musl", "glibc"])
def test_output_is_written_once(isocall, libc):
    variants = [compile_program("hello.c", abi, libc=libc) for abi in HOST_ABIS]
    result = isocall("run", "--root", f"i386={root('i386')}", *variants)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"hello\n", b"")
