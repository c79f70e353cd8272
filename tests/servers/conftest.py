import resource
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def folder():
    """Unlike tmp_path, workers that have dropped their privileges can reach it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def many_descriptors():
    """For a test that is itself the client of a thousand connections."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
