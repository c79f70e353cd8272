"""The suite that every backend passes, and a short soak. The ABIs take turns to lead."""

from itertools import cycle

import pytest

from guests import cases
from servers import test_soak
from servers.conftest import folder  # noqa: F401 (a fixture)
from toolchain import HOST_ABIS

pytestmark = pytest.mark.slow


def in_turns(each, name):
    orders = cycle([HOST_ABIS, HOST_ABIS[::-1]])
    return [
        pytest.param(case, abis, id=f"{name(case)}-{abis[0]}")
        for case, abis in zip(each, orders, strict=False)
    ]


def runner(isocall, program, abis, odd=None):
    roots = [f"--root={abi}={root}" for abi, root in cases.roots(abis).items()]
    builds = [cases.build(program, abi, index == odd) for index, abi in enumerate(abis)]

    def run(*arguments, cwd, flags=()):
        words = [*flags, *roots, *builds, "--", *arguments]
        return isocall("run", *words, cwd=cwd, start_new_session=True)

    return run


@pytest.mark.parametrize(("case", "abis"), in_turns(cases.HONEST, "-".join))
def test_an_honest_program_behaves_as_natively(inprocess, case, abis, tmp_path):
    cases.check_honest(runner(inprocess, case[0], abis), *case, tmp_path)


@pytest.mark.parametrize(
    ("case", "abis"), in_turns(cases.DIVERGING, lambda case: "-".join(case.arguments))
)
def test_a_divergence_is_stopped_before_its_effect(inprocess, case, abis, tmp_path):
    cases.check_diverging(runner(inprocess, case.program, abis, odd=1), case, tmp_path)


@pytest.mark.parametrize(("name", "abis"), in_turns(["lighttpd", "nginx", "redis"], str))
def test_a_soak(plain_inprocess, name, abis, folder):  # noqa: F811
    test_soak.test_no_alarm_no_error_and_no_growth(plain_inprocess, name, abis, folder)
