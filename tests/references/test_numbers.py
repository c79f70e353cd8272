"""Syscall numbers against the system-calls package, which takes them from the kernel's tree."""

import json

import pytest
import system_calls

from references.exceptions import excuse
from toolchain import ABIS, REPOSITORY

_PACKAGE_NAMES = {"aarch64": "arm64"}


def _numbers(abi):
    """Ours and theirs."""
    ours = json.loads((REPOSITORY / "abi-db" / f"{abi}.json").read_text())["syscalls"]
    return ours, system_calls.syscalls().load_arch_table(_PACKAGE_NAMES.get(abi, abi))


@pytest.mark.parametrize("abi", ABIS)
def test_every_syscall_has_the_kernels_number(abi):
    ours, theirs = _numbers(abi)
    assert len(theirs) > 300
    assert {name: ours.get(name) for name in theirs} == theirs


def test_other_numbers_are_known_to_be_dead():
    others = {
        name: f"{abi} has a syscall that the system-calls package does not know"
        for abi in ABIS
        for ours, theirs in [_numbers(abi)]
        for name in ours.keys() - theirs.keys()
    }
    excuse("numbers", others.items())
