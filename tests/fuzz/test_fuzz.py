"""Each target with its seeds, with the inputs of found/, and with a few seeded mutations."""

import os
import struct
import subprocess
from random import Random

import pytest

from conftest import TIMEOUT

from . import specs
from .building import blind
from .seeds import FOUND, SEEDS, environment, joined
from .steps import twins

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("fuzz")]  # the seeds are made once

# How many mutations, and what they must reach.
RUNS = {
    "handlers": (10_000, {"a delivery", "a bad pointer", "a malformed item", "a whole chunk"}),
    "frames": (5_000, {"an even end", "a divergence", "a rejected frame", "a hint"}),
    "packets": (3_000, {"data", "credit", "a testimony", "a lost peer"}),
    "files": (
        2_000,
        {"a dynamic executable", "an allocator", "a build", "a table", "a damaged table"},
    ),
}
SPEC_MUTATIONS = 200


def milestones(target, inputs, rounds, folder):
    """After a fault, the input is in the file `crash` of the folder."""
    result = subprocess.run(
        [blind(target), str(rounds)],
        input=joined(inputs),
        env={**os.environ, **environment(), "FUZZ_FOLDER": str(folder)},
        capture_output=True,
        timeout=TIMEOUT,
    )
    assert result.returncode == 0, f"{folder}/crash\n{result.stderr.decode(errors='replace')}"
    return set(result.stdout.decode().splitlines())


@pytest.mark.parametrize("target", SEEDS)
def test_seeds_and_their_mutations(target, tmp_path):
    rounds, expected = RUNS[target]
    assert milestones(target, SEEDS[target](), rounds, tmp_path) >= expected


@pytest.mark.parametrize("path", sorted(FOUND.glob("*/*")), ids=lambda path: path.name)
def test_an_input_that_once_showed_a_fault(path, tmp_path):
    target = path.parent.name
    if target in SEEDS:
        milestones(target, [path.read_bytes()], 0, tmp_path)
    else:
        with specs.target(tmp_path) as outcome:
            outcome(path.read_bytes())


def test_a_set_of_bits_in_odd_pieces_is_malformed(tmp_path):
    """Its last word would otherwise be written past the follower's set."""
    step = twins("select", [64, 0x10000], {0x10000: b"\1" * 16}, 1)
    start = step.abis + step.data + bytes(2)
    again, not_last, resized = 1, 2, 32
    pieces = struct.pack("<BHBH", again | not_last | resized, 1, resized, 7)
    assert "a delivery" in milestones("handlers", [start], 0, tmp_path)
    assert "a delivery" not in milestones("handlers", [start + pieces], 0, tmp_path)


def test_specs_and_policies_with_damaged_bytes(tmp_path):
    random, seeds = Random(0), specs.seeds()
    with specs.target(tmp_path) as outcome:
        seen = {(seed[0], outcome(seed)) for seed in seeds}
        assert seen == {(kind, end) for kind in (0, 1) for end in ("accepted", "refused")}
        for seed in random.choices(seeds, k=SPEC_MUTATIONS):
            at = random.randrange(1, len(seed))
            piece = random.choice([random.randbytes(1), random.choice(seeds)[1:][:20]])
            outcome(seed[:at] + piece + seed[at + random.randrange(4) :])
