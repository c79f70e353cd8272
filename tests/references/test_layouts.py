"""abi-db/, which clang extracted, against gcc and Debian's older kernel headers."""

import pytest

from isocall.facts.database import Extent, NativeStruct
from references.assertions import verify
from references.exceptions import excuse
from toolchain import REPOSITORY

pytestmark = pytest.mark.slow


def test_constants_and_layouts_agree_with_gcc(model):
    refuted = []
    for abi in model.abis:
        facts, flags = abi.facts, [f"-I{REPOSITORY / 'specs'}"]
        verdict = verify(abi.name, facts.headers, flags, facts.constants, facts.structs)
        print(verdict.report(abi.name))
        assert len(verdict.confirmed) > 5 * len(verdict.lacking)
        refuted += verdict.refuted
    excuse("layouts", refuted)


def test_wrong_facts_are_refuted_and_unknown_ones_listed():
    base, length = Extent(0, 4), Extent(4, 4)
    verdict = verify(
        "arm",
        ["linux/fcntl.h", "linux/uio.h", "linux/time_types.h"],
        [],
        {"O_CREAT": 0o100, "O_DIRECTORY": 0o200000, "O_NEVER": 1},
        {
            "iovec": NativeStruct(12, {"iov_base": base, "iov_len": length, "added": Extent(8, 4)}),
            "__kernel_timespec": NativeStruct(8, {"tv_sec": base, "tv_nsec": Extent(4, 8)}),
        },
    )
    assert verdict.confirmed == ["O_CREAT", "iovec.iov_base", "iovec.iov_len"]
    assert verdict.lacking == ["O_NEVER", "iovec.added"]
    assert [name for name, _ in verdict.refuted] == [
        "O_DIRECTORY",
        "__kernel_timespec.tv_nsec",
        "__kernel_timespec.tv_sec",
        "struct __kernel_timespec",
    ]


def test_a_bit_field_does_not_excuse_a_wrong_size():
    struct = NativeStruct(20, {"limit": Extent(8, 4), "seg_32bit": Extent(12, 1)})
    verdict = verify("i386", ["asm/ldt.h"], [], {}, {"user_desc": struct})
    assert (verdict.confirmed, verdict.lacking) == (["user_desc.limit"], [])
    assert [name for name, _ in verdict.refuted] == ["struct user_desc"]
