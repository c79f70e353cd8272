"""The honest and the diverging test programs, with variants of other ISAs on other machines.

The lineups share out the cases, and the one of three ISAs also takes all of honest.c and every
divergence. With ALL_CASES=1, as under `make test-cross`, each takes them all.
"""

from contextlib import ExitStack
from functools import lru_cache

import pytest

from conftest import ALL_CASES

from .cases import DIVERGING, HONEST, PROCESSORS, build, check_diverging, check_honest, roots

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("guests")]

# A dash parts monitors, and a plus variants under one monitor.
THREE_ISAS = "x86_64-arm-riscv64"
LINEUPS = [
    "x86_64-aarch64",
    "x86_64-arm",
    "x86_64-riscv64",
    "aarch64-x86_64",
    "arm-x86_64",
    "riscv64-x86_64",
    THREE_ISAS,
    "aarch64+arm",
]
# System V memory cannot be shared between machines.
ACROSS_MACHINES = [case for case in HONEST if case != ("files", "a_read_only_segment")]
BASICS = [case for case in HONEST if case[0] == "honest"]
LONGEST = ("exec", "many_arguments")  # the case after it does the same on a small stack
STRIDE = 1 if ALL_CASES else len(LINEUPS)
PROGRAMS = ("/bin/sh", "/usr/bin/env", "/bin/echo")  # that scenarios execute without naming them


def spread(name, cases, of_three, always=()):
    def share(turn, lineup):
        more = of_three if lineup == THREE_ISAS else ()
        shared = dict.fromkeys((*more, *cases[turn % STRIDE :: STRIDE], *always))
        return [case for case in shared if STRIDE == 1 or case != LONGEST]

    return [
        pytest.param(lineup, case, id=f"{lineup}-{name(case)}")
        for turn, lineup in enumerate(LINEUPS)
        for case in share(turn, lineup)
    ]


def variants(name, program, has_odd):
    """The last variant is the odd one."""
    groups = [group.split("+") for group in name.split("-")]
    all_roots, words = roots([abi for abis in groups for abi in abis]), {}
    for abis in groups:
        allowed = [f"--allow-exec={path}" for path in PROGRAMS] if words else []
        flags = [f"--root={abi}={all_roots[abi]}" for abi in abis]
        builds = [build(program, abi, has_odd and abi == groups[-1][-1]) for abi in abis]
        words[abis[0]] = [*allowed, *flags, *builds]
    return words


@pytest.fixture(scope="module")
def lineup_of(machines):
    """Keeps the followers' servers of the latest lineup for the next case."""
    with ExitStack() as stack:

        @lru_cache(maxsize=1)
        def lineup_of(name, program, has_odd=False):
            stack.close()
            return stack.enter_context(machines.lineup(variants(name, program, has_odd)))

        yield lineup_of


@pytest.mark.parametrize(("name", "case"), spread("-".join, ACROSS_MACHINES, BASICS, PROCESSORS))
def test_an_honest_program_behaves_as_natively(lineup_of, name, case, tmp_path):
    program, scenario = case
    lineup = lineup_of(name, program)
    # A shared folder lacks what some scenarios need, such as files without a name.
    if guest := lineup.leader.guest:
        guest.check("mkdir", "-m", "777", tmp_path := f"/tmp/{tmp_path.name}")
    check_honest(lineup.run, program, scenario, tmp_path)


@pytest.mark.parametrize(
    ("name", "case"), spread(lambda case: "-".join(case.arguments), DIVERGING, DIVERGING)
)
def test_a_divergence_is_stopped_before_its_effect(lineup_of, name, case, tmp_path):
    check_diverging(lineup_of(name, case.program, has_odd=True).run, case, tmp_path)
