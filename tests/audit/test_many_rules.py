"""A policy with many conditions on one call stays small, and means what its rules say."""

import random
from itertools import product
from pathlib import Path

import pytest

from generator.projects import run
from isocall.model.wording import keyword
from isocall.pipeline import load_model
from isocall.policy.overlay import resolve_policy
from isocall.project import Project

from .support import entries, write_policy

pytestmark = pytest.mark.usefixtures("sample")

CALL = "sync_file_range2"


def rule(when, tier):
    return {"calls": [CALL], "when": when, "tier": tier, "why": "A test."}


def cases_under(*rules):
    return [case["when"] for case in entries(write_policy(*rules))[CALL]["cases"]]


def test_conditions_that_exclude_each_other_give_a_case_each():
    rules = [rule({"fd": {"is": fd}}, ("moderate", "none")[fd % 2]) for fd in range(40)]
    assert cases_under(*rules) == [f"fd is {fd}" for fd in range(40)]


def test_conditions_that_overlap_but_do_the_same_give_a_case_each():
    rules = [rule({"flags": {"any": [1 << bit]}}, "moderate") for bit in range(20)]
    assert cases_under(*rules) == [f"flags has {1 << bit}" for bit in range(20)]


def test_a_policy_that_multiplies_the_cases_is_refused():
    tiers = ("moderate", "none")
    rules = [rule({"flags": {"any": [1 << bit]}}, tiers[bit % 2]) for bit in range(12)]
    result = run("check", "--policy", write_policy(*rules))
    assert result.status == 1
    assert f"error[limit]: overlapping conditions split '{CALL}' into over 256" in result.stdout


def test_the_last_rule_that_matches_decides():
    model, choices = load_model(Project(Path())), random.Random(1)
    [operation] = (each for each in model.operations if each.name == CALL)
    tests = {
        "is": lambda value, term: value == term,
        "not": lambda value, term: value != term,
        "any": lambda value, term: value & term != 0,
        "none": lambda value, term: value & term == 0,
    }

    def holds(clause, values):
        patterns, negate = clause.test(model.canonical)
        return any(values[clause.argument] & mask == bits for mask, bits in patterns) != negate

    for _ in range(30):
        parts = ([0, 1], list(tests), [1, 2, 4], ["high", "moderate", "none"])
        drawn = [[choices.choice(part) for part in parts] for _ in range(7)]
        rules = [rule({("fd", "flags")[at]: {test: [n]}}, tier) for at, test, n, tier in drawn]
        resolved = resolve_policy(model, [Path(write_policy(*rules))])[operation]
        for values in product(range(8), repeat=2):
            matching = [tier for at, test, n, tier in drawn if tests[test](values[at], n)]
            decider = next(r for r in resolved if all(holds(c, values) for c in r.guard))
            assert keyword(decider.tier) == ["high", *matching][-1], (rules, values)
