import pytest

from conftest import Isocall
from toolchain import SANITIZED_CFLAGS


@pytest.fixture(scope="session")
def inprocess():
    """Every run has the backend. Its outside monitor is under ASan and UBSan."""
    return Isocall(*SANITIZED_CFLAGS, backend="inprocess")


@pytest.fixture(scope="session")
def plain_inprocess():
    return Isocall(backend="inprocess")
