"""Overlays that select by descriptor class, and that refuse or allow calls."""

import json
from pathlib import Path

import pytest

from .support import DIVERGENCE, DONE, builds, either_leader, outcome

CLASSES = ("file", "pipe", "socket", "device")


def overlay(*rules):
    Path("own.yaml").write_text(json.dumps({"rules": [{**r, "why": "A test."} for r in rules]}))
    return "--policy=own.yaml"


@pytest.mark.slow
@either_leader
@pytest.mark.parametrize("chosen", CLASSES)
def test_a_class_selects_its_descriptors_alone(isocall, abis, chosen):
    flag = overlay({"effects": ["sends"], "descriptors": [chosen], "tier": "none"})
    words = ["run", flag, *builds("tiers.c", abis, odd=1), "--", "different_writes"]
    statuses = {kind: isocall(*words, kind).returncode for kind in CLASSES}
    assert statuses == {kind: 0 if kind == chosen else DIVERGENCE for kind in CLASSES}


def test_an_inherited_descriptor_has_a_class(isocall):
    flag = overlay({"calls": ["write"], "when": {"fd": {"not": "pipe"}}, "tier": "none"})
    words = ["run", flag, *builds("tiers.c", odd=1), "--", "different_outputs", 1]
    assert isocall(*words).returncode == DIVERGENCE
    with Path("output").open("wb") as file:
        assert isocall(*words, stdout=file).returncode == 0
    assert Path("output").read_bytes() == b"adone\n"


@pytest.mark.parametrize(
    "rules",
    [
        [{"descriptors": ["file"], "tier": "none"}],
        [{"calls": ["sendfile"], "tier": "none"}, {"descriptors": ["pipe"], "tier": "high"}],
    ],
    ids=["weakening needs all", "strengthening needs one"],
)
def test_a_call_with_two_descriptors_gets_the_stronger_tier(isocall, rules):
    words = ["run", overlay(*rules), *builds("tiers.c", odd=1), "--", "different_copies"]
    assert outcome(isocall(*words, 0)) == DONE  # file to file
    assert isocall(*words, 1).returncode == DIVERGENCE  # file to pipe


def test_a_policy_refuses_a_call(isocall):
    flag = overlay({"calls": ["mkdirat"], "run": "refuse", "errno": "EROFS"})
    result = isocall("run", flag, *builds("tiers.c"), "--", "make_folder")
    assert (result.returncode, result.stdout) == (0, b"Read-only file system\ndone\n")
    assert b'path="made", mode=0700) is refused by the policy' in result.stderr
    assert not Path("made").exists()


def test_a_policy_allows_a_refused_call_by_name(isocall):
    words = [*builds("tiers.c"), "--", "probe_everyone"]
    assert isocall("run", *words).stdout == b"refused\ndone\n"
    flag = overlay({"calls": ["kill"], "when": {"signal": {"is": 0}}, "run": "leader"})
    assert outcome(isocall("run", flag, *words)) == (0, b"allowed\ndone\n", b"")


@pytest.mark.parametrize(
    ("usual", "odd", "status"),
    [
        (2_000_000, 2_000_001, 0),
        (2_000_001, 2_000_000, 0),
        (2_000_000, 2_000_002, DIVERGENCE),
        (2_000_000, 1_999_999, DIVERGENCE),
        (2_000, 2_001, DIVERGENCE),
        (0, 1, DIVERGENCE),
    ],
)
def test_sleeps_may_differ_by_rounding_alone(isocall, usual, odd, status):
    words = [*builds("tiers.c", odd=1), "--", "different_sleeps", usual, odd]
    assert isocall("run", *words).returncode == status
