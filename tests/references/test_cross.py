"""Each ABI's compiler and runner are the ones that its description promises."""

import pytest

from cross import compiler, runner
from toolchain import ABIS, WARNINGS, check_run

_PROGRAM = r"""
#include <elf.h>
#include <link.h>
#include <stdio.h>

extern const ElfW(Ehdr) __ehdr_start;

int main(void)
{
    const int one = 1;
    printf("%zu %s %d", sizeof(long), *(const char *)&one ? "little" : "big",
           __ehdr_start.e_machine);
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ABIS)
def test_a_static_program_runs_as_the_abi(name, model, tmp_path):
    (abi,) = (abi for abi in model.abis if abi.name == name)
    source, program = tmp_path / "probe.c", tmp_path / "probe"
    source.write_text(_PROGRAM)
    check_run(compiler(name), *WARNINGS, "-static", source, "-o", program)
    order = "big" if abi.facts.big_endian else "little"
    machine = abi.facts.constants[abi.elf_machine]
    assert check_run(*runner(name), program) == f"{abi.word} {order} {machine}"
