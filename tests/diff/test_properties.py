"""The reasoning about guards, against trying every call that the guards can tell apart."""

import itertools
import random
from dataclasses import replace

import pytest

from isocall.diff.compare import compare
from isocall.diff.sides import SPECS_ALONE, load_sides
from isocall.model import conditions
from isocall.model.conditions import can_match
from isocall.model.guards import DESCRIPTOR_CLASSES, Clause
from isocall.model.operations import Run, Tier
from isocall.project import Project

FD, PATH, FLAGS = range(3)  # of openat
FLAG_NAMES = ("O_CREAT", "O_TRUNC", "O_APPEND")
MODES = ("O_RDONLY", "O_WRONLY", "O_RDWR")
DESCRIPTORS = [
    {"private"},
    *(
        {*number, kind}
        for number in ([0], [1], [7], [-1, "negative"], [-9, "negative"])
        for kind in ("file", "pipe", "socket")  # no guard names the last
    ),
]
PATHS = [{0}, {"private"}, {"empty"}, set()]
FLAG_SETS = [
    {mode, *flags}
    for mode in (*MODES, "both bits")
    for count in range(5)
    for flags in itertools.combinations((*FLAG_NAMES, "another flag"), count)
]
CALLS = list(itertools.product(DESCRIPTORS, PATHS, FLAG_SETS))
# From the weakest to the strongest.
TREATMENTS = [
    (Run.LOCAL, Tier.NONE),
    *((Run.LEADER, tier) for tier in Tier),
    (Run.REFUSE, Tier.HIGH),
]


def holds(clause, value):
    """From the manual's table of conditions. A value is the set of terms that are true of it."""
    terms = set(clause.terms)
    return {
        "is": bool(terms & value),
        "not": not terms & value,
        "any": bool(terms & value),
        "none": not terms & value,
        "all": terms <= value,
        "only": value - {"O_RDONLY"} <= terms,
    }[clause.operator]


def deciders(rules):
    """For each call, the index of the first rule that matches."""
    columns = DESCRIPTORS, PATHS, FLAG_SETS
    decided = {}
    for index, rule in enumerate(rules):
        allowed = [
            [
                row
                for row, value in enumerate(column)
                if all(holds(clause, value) for clause in rule.guard if clause.argument == argument)
            ]
            for argument, column in enumerate(columns)
        ]
        decided = dict.fromkeys(itertools.product(*allowed), index) | decided
    assert len(decided) == len(CALLS)
    return decided


class Rules:
    def __init__(self, seed, operation):
        self.random = random.Random(seed)
        self.base = operation.rules[-1]
        self.flags = operation.arguments["flags"].constants

    def clause(self):
        argument, operators, terms = self.random.choice(
            [
                (FD, ["is", "not"], [0, 1, -1, "negative", "private", "file", "pipe"]),
                (PATH, ["is", "not"], [0, "private", "empty"]),
                (FLAGS, ["is", "not"], MODES),
                *[(FLAGS, ["any", "all", "none", "only"], FLAG_NAMES)] * 2,
            ]
        )
        chosen = tuple(self.random.sample(terms, self.random.randint(1, 3)))
        constants = self.flags if argument == FLAGS else None
        return Clause(argument, self.random.choice(operators), chosen, constants)

    def rule(self, clauses):
        run, tier = self.random.choice(TREATMENTS)
        return self.base._replace(
            guard=tuple(self.clause() for _ in range(clauses)), run=run, tier=tier
        )

    def some(self):
        cases = [self.rule(self.random.randint(1, 3)) for _ in range(self.random.randint(1, 5))]
        return (*cases, self.rule(0))

    def changed(self, rules):
        *cases, last = rules
        index = self.random.randrange(len(cases))
        case = cases.pop(index)
        match self.random.randrange(5):
            case 0:
                cases.insert(self.random.randint(0, len(cases)), case)
            case 1:
                cases.insert(index, case._replace(guard=(*case.guard, self.clause())))
            case 2:
                cases.insert(index, case._replace(guard=(*case.guard[1:], self.clause())))
            case 3:
                cases.insert(index, self.rule(0)._replace(guard=case.guard))
        return (*cases, last)


@pytest.fixture(scope="module")
def sides(excerpt):
    """With openat alone, in one form."""
    loaded = load_sides(str(excerpt), Project(excerpt), [])
    for side in loaded.old, loaded.new:
        binding = next(each for each in side.model.bindings if each.syscall == "openat")
        side.model = replace(side.model, bindings=[binding])
        side.policies = {SPECS_ALONE: side.policies[SPECS_ALONE]}
    return loaded


@pytest.mark.slow
def test_verdicts_agree_with_trying_every_call(sides):
    assert set(DESCRIPTOR_CLASSES) > {"file", "pipe", "socket"}
    operations = [side.model.bindings[0].operation for side in (sides.old, sides.new)]
    source, outcomes = Rules(1, operations[0]), set()
    for _ in range(250):
        before = source.some()
        after = source.changed(before)
        for side, operation, rules in zip(sides, operations, (before, after), strict=False):
            side.policies[SPECS_ALONE][operation] = rules
        first, second = deciders(before), deciders(after)
        ranks = [[TREATMENTS.index((r.run, r.tier)) for r in rules] for rules in (before, after)]
        steps = {ranks[1][second[call]] - ranks[0][first[call]] for call in first}
        expected = frozenset("weaker" if step < 0 else "stronger" for step in steps - {0})
        assert {change.verdict.value for change in compare(sides)} == expected, (before, after)
        outcomes.add(expected)
    assert len(outcomes) == 4


def test_dead_cases_agree_with_trying_every_call(sides):
    source, outcomes = Rules(2, sides.old.model.bindings[0].operation), set()
    for _ in range(250):
        rules = source.some()
        reached = set(deciders(rules).values())
        for index in range(len(rules)):
            assert can_match(rules, index, sides.old.values) == (index in reached), (rules, index)
            outcomes.add(index in reached)
    assert outcomes == {True, False}


def test_search_that_gives_up_proves_nothing(sides, monkeypatch):
    base = sides.old.model.bindings[0].operation.rules[-1]
    guard = Clause(FD, "is", (41, 42), None), Clause(FD, "not", (41, 42), None)
    assert not can_match([base._replace(guard=guard)], 0, {})
    monkeypatch.setattr(conditions, "MAX_STEPS", 1)
    monkeypatch.setattr(conditions, "can_hold", conditions.can_hold.__wrapped__)
    assert can_match([base._replace(guard=guard)], 0, {})
