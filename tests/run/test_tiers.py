"""A policy decides, per run, whether and when a call is compared."""

import json
from pathlib import Path

import pytest

from .support import DIVERGENCE, DONE, builds, either_leader, outcome, run_with_report, snapshot


def policy(tier, **selection):
    """Write a policy file, and return the flag that loads it."""
    path = Path(f"{tier}.yaml")
    rule = {**(selection or {"calls": ["mkdirat", "lseek"]}), "tier": tier, "why": "A test."}
    path.write_text(json.dumps({"version": 1, "rules": [rule]}))
    return f"--policy={path}"


def counts_of_100_seeks(isocall, *flags):
    def counts(seeks):
        result, report = run_with_report(isocall, *flags, *builds("tiers.c"), "--", "seeks", seeks)
        assert outcome(result) == DONE
        return report["calls"]

    without, with_seeks = counts(0), counts(100)
    return {kind: with_seeks[kind] - without[kind] for kind in ("lockstep", "async")}


@pytest.mark.parametrize(
    ("tier", "lockstep", "asynchronous"), [("high", 100, 0), ("moderate", 0, 100), ("none", 0, 0)]
)
def test_the_report_counts_calls_by_tier(isocall, tier, lockstep, asynchronous):
    counts = counts_of_100_seeks(isocall, policy(tier))
    assert counts == {"lockstep": lockstep, "async": asynchronous}


def test_reads_are_asynchronous_by_default(isocall):
    assert counts_of_100_seeks(isocall) == {"lockstep": 0, "async": 100}


def test_comprehensive_runs_everything_in_lock_step(isocall):
    words = ["--policy=comprehensive", *builds("tiers.c"), "--", "seeks", 100]
    result, report = run_with_report(isocall, *words)
    assert outcome(result) == DONE
    assert report["calls"]["async"] == 0
    assert report["calls"]["lockstep"] > 100


def test_the_later_policy_wins(isocall):
    high, moderate = policy("high"), policy("moderate")
    assert counts_of_100_seeks(isocall, high, moderate)["async"] == 100
    assert counts_of_100_seeks(isocall, moderate, high)["lockstep"] == 100


@pytest.mark.parametrize(("tier", "runs"), [("high", False), ("moderate", True), ("none", True)])
def test_only_a_high_call_waits_for_the_followers(isocall, tier, runs):
    variants = builds("tiers.c", odd=1)
    result = isocall("run", policy(tier), "--lag=0.5", *variants, "--", "unaccompanied")
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    assert Path("made").exists() == runs


@either_leader
def test_a_moderate_mismatch_stops_the_next_high_call(isocall, abis):
    words = [policy("moderate"), *builds("tiers.c", abis, odd=1), "--", "different_folders"]
    result, report = run_with_report(isocall, *words)
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    assert (report["divergence"]["call"], report["divergence"]["argument"]) == ("mkdirat", "path")


@either_leader
def test_a_call_of_tier_none_runs_as_the_leader_made_it(isocall, abis):
    variants = builds("tiers.c", abis, odd=1)
    assert outcome(isocall("run", policy("none"), *variants, "--", "different_folders")) == DONE
    assert set(snapshot()) == {"none.yaml", "usual"}


def test_a_rule_with_a_condition_lowers_only_what_it_selects(isocall):
    flag = policy("none", calls=["write"], when={"fd": {"is": 2}})
    words = ["run", flag, *builds("tiers.c", odd=1), "--", "different_outputs"]
    assert outcome(isocall(*words, 2)) == (0, b"done\n", b"a")
    assert outcome(isocall(*words, 1))[:2] == (DIVERGENCE, b"")
