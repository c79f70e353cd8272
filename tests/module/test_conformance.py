"""The one suite of honest and diverging programs, under both backends, with either ABI leading."""

import itertools

import pytest

from guests.cases import DIVERGING, HONEST, PROCESSORS, check_diverging, check_honest

from .support import ARM, X86, on, only_on_arm

pytestmark = pytest.mark.slow
ORDERS = {"64": 1, "32": -1}  # by the word size of the leader
# Of every so many cases, a kernel takes those at these places.
PERIOD = 16
TURNS = {
    ("kernel", "64"): {X86: (0, 4, 8, 12), ARM: (1, 5, 13)},
    ("kernel", "32"): {X86: (2, 6, 10, 14), ARM: (3, 7)},
    ("ptrace", "64"): {ARM: (9,)},
    ("ptrace", "32"): {X86: (11,)},
}


def spread(name, cases):
    for (index, case), (backend, leader) in itertools.product(enumerate(cases), TURNS):
        turns = TURNS[backend, leader]
        kernels = [kernel for kernel in turns if index % PERIOD in turns[kernel]]
        label = f"{backend}-{leader}-{name(case)}"
        yield pytest.param(case, backend, ORDERS[leader], id=label, marks=on(*kernels))


@pytest.mark.parametrize(("case", "backend", "order"), list(spread("-".join, HONEST)))
def test_an_honest_program_behaves_as_natively(machine, case, backend, order):
    run = machine.runner(machine.variants(case[0], machine.abis[::order]), backend)
    check_honest(run, *case, machine.folder())


@pytest.mark.parametrize(
    ("case", "backend", "order"), list(spread(lambda case: "-".join(case.arguments), DIVERGING))
)
def test_a_divergence_is_stopped_before_its_effect(machine, case, backend, order, tmp_path):
    words = machine.variants(case.program, machine.abis[::order], odd=1)
    check_diverging(machine.runner(words, backend), case, tmp_path)


@only_on_arm
@pytest.mark.parametrize("case", PROCESSORS, ids="-".join)
def test_what_depends_on_the_processor(machine, case):
    check_honest(machine.runner(machine.variants(case[0])), *case, machine.folder())
