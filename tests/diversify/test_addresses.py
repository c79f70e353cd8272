"""No address is valid in two variants, as /proc shows them from outside."""

from itertools import combinations, product
from pathlib import Path

import pytest

from processes import children
from run.support import running

from .support import build, words

LINEUPS = [
    ("x86_64", "x86_64"),
    ("i386", "i386"),
    ("i386", "x86_64", "i386", "x86_64"),
]
WITHOUT_ASLR = ("setarch", "--addr-no-randomize")


def accessible_ranges(pid):
    rows = [line.split() for line in Path(f"/proc/{pid}/maps").read_text().splitlines()]
    kept = [row for row in rows if not row[1].startswith("---") and row[-1] != "[vsyscall]"]
    assert {"[heap]", "[stack]"} <= {row[-1] for row in kept}
    return [[int(end, 16) for end in row[0].split("-")] for row in kept]


def overlaps(isocall, words, scenario, count, **options):
    with running(isocall, *words, "--", scenario, **options) as run:
        assert run.stdout.readline() == b"ready\n"
        pids = children(run.pid)
        if scenario == "hold_after_exec":
            pids = [child for pid in pids for child in children(pid)]
        assert len(pids) == count
        spaces = [accessible_ranges(pid) for pid in pids]
        run.stdin.close()
        assert run.wait() == 0
    pairs = (pair for two in combinations(spaces, 2) for pair in product(*two))
    return [(one, other) for one, other in pairs if one[0] < other[1] and other[0] < one[1]]


@pytest.mark.parametrize("scenario", ["hold", "hold_after_exec"])
@pytest.mark.parametrize("abis", LINEUPS, ids="-".join)
def test_address_spaces_are_disjoint(isocall, abis, scenario):
    assert overlaps(isocall, words(*map(build, abis)), scenario, len(abis)) == []


@pytest.mark.parametrize("diversifies", [True, False])
def test_it_does_not_rest_on_the_kernels_randomisation(plain_isocall, diversifies):
    command = words(*[build("x86_64")] * 2)[not diversifies :]
    found = overlaps(plain_isocall, command, "hold", 2, through=WITHOUT_ASLR)
    assert bool(found) != diversifies


def test_only_the_image_of_a_fixed_executable_is_shared(isocall):
    found = overlaps(isocall, words(*[build("x86_64", "-no-pie")] * 2), "hold", 2)
    assert found and all(0x400000 <= start < end <= 0x500000 for (start, end), _ in found)


def test_an_image_stays_whole_with_the_vdso_between_its_segments(isocall):
    """As aarch64's loader often has it. Without ASLR, that hole is the highest free place."""
    program = build("x86_64", "-static-pie", "-Wl,--section-start=.data=0x140000")
    result = isocall("run", *words(program, program), "--", "hold", through=WITHOUT_ASLR)
    assert (result.returncode, result.stdout) == (0, b"ready\ndone\n"), result.stderr.decode()
