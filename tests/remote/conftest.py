from pathlib import Path

import pytest

from run.support import builds

from .support import serving
from .watching import expect_it_still_serves


@pytest.fixture
def server(isocall, transport):
    """One that must outlast whatever the test does to it."""
    with serving(isocall, builds("hello.c")[1], transport=transport) as started:
        yield started
        expect_it_still_serves(isocall, started)


@pytest.fixture
def zeros():
    """A large file, whose offset shows how far the leader has read."""
    with Path("zeros").open("w+b", buffering=0) as file:
        file.truncate(96 << 20)
        yield file
