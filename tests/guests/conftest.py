import tempfile
from pathlib import Path

import pytest

from .cases import FIXED_ADDRESSES
from .lineups import Machines


@pytest.fixture(scope="session")
def public_folder():
    """Guests share it, and unlike tmp_path, processes without privileges can reach it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture(scope="session")
def machines(tmp_path_factory, public_folder):
    """Tests that use it belong to the xdist group "guests", so that each guest boots once."""
    with Machines(
        shared=[tmp_path_factory.getbasetemp(), public_folder], boot=FIXED_ADDRESSES
    ) as machines:
        yield machines
