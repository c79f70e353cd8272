"""Builds of diversified.c, and runs under --diversify."""

from run.support import without_kernel_caveat
from toolchain import HOST_ABIS, compile_program, root


def build(abi, *flags, libc="glibc"):
    return compile_program("diversified.c", abi, *flags, libc=libc)


def words(*variants):
    return ["--diversify", *(f"--root={abi}={root(abi)}" for abi in HOST_ABIS), *variants]


def caveats(result):
    lines = without_kernel_caveat(result.stderr.decode()).splitlines()
    return [line.removeprefix("isocall: --diversify: ") for line in lines]
