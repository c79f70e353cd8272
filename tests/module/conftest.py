"""Each test runs on every kernel of KERNELS, unless it is marked `on`. Each boots once."""

import pytest

from guests.cases import FIXED_ADDRESSES

from .support import KERNELS, Machine


def pytest_generate_tests(metafunc):
    if "booted" in metafunc.fixturenames:
        groups = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in KERNELS]
        metafunc.parametrize("booted", groups, indirect=True, scope="session")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    def is_wanted(item):
        mark = item.get_closest_marker("on")
        return not mark or item.callspec.params["booted"] in mark.args

    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def booted(request, tmp_path_factory):
    machine = Machine(request.param, shared=[tmp_path_factory.getbasetemp()], boot=FIXED_ADDRESSES)
    with machine.guest:
        machine.load()
        yield machine


@pytest.fixture
def machine(booted):
    """A test fails if the kernel has warned of anything meanwhile."""
    yield booted
    booted.check_log()
