"""Holds the tables of docs/corpus.md against runs."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path

from conftest import ALL_CASES
from guests.cases import roots
from run.support import DIVERGENCE
from toolchain import REPOSITORY

from .bugs import BUGS, build, play

POLICIES = ("default", "comprehensive", "information-disclosure", "code-execution")
# Runs in a guest are slow.
GUEST_POLICIES = POLICIES if ALL_CASES else ("default",)


@cache
def _cells():
    """By the texts at the head of their row and their column."""
    cells = {}
    for block in (REPOSITORY / "docs/corpus.md").read_text().replace("`", "").split("\n\n"):
        if block.startswith("|"):
            head, _, *rows = (line.strip("| ").split(" | ") for line in block.splitlines())
            for row in rows:
                cells |= {(row[0], title): text for title, text in zip(head, row, strict=True)}
    return cells


def check_bug(start, name, pairing, policies=POLICIES, guest=None):
    """`start(scenario, flags=)` gives a run in the working folder, as a context.

    `guest` is the leader's machine, unless that is this one.
    """
    bug = BUGS[name]

    def outcome(policy, is_bad):
        with start(bug.scenario, flags=[f"--policy={policy}"]) as process:
            return play(bug, process, is_bad, guest)

    assert outcome("default", is_bad=False) == (0, False)
    for policy in policies:
        verdict = _cells()[name, pairing]
        if verdict == "caught":
            verdict = _cells()[policy, "A leak" if bug.leak else "A new folder"]
        allowed = {
            "**missed**": [(0, True)],
            "stopped": [(DIVERGENCE, False)],
            "detected": [(DIVERGENCE, False), (DIVERGENCE, True)],
        }
        assert outcome(policy, is_bad=True) in allowed[verdict], policy


def check_with_aarch64(machines, name):
    """The leader is on this machine. A follower's server has one policy, so each has its own."""
    both = roots(("x86_64", "aarch64"))
    variants = {abi: [f"--root={abi}={root}", build(abi)] for abi, root in both.items()}
    with ExitStack() as stack:
        lineup_with = cache(lambda *flags: stack.enter_context(machines.lineup(variants, *flags)))

        def start(scenario, flags):
            return lineup_with(*flags).running(scenario, cwd=Path.cwd())

        check_bug(start, name, "With aarch64", GUEST_POLICIES)
