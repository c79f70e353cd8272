import shutil

import pytest

from toolchain import REPOSITORY

from .support import commit_all


@pytest.fixture(scope="session")
def source_repository(tmp_path_factory):
    """The working tree as a repository, so that what is not yet committed is tested too."""
    folder = tmp_path_factory.mktemp("source") / "isocall"
    left_out = shutil.ignore_patterns(".git", ".venv", "build", "__pycache__", ".*_cache")
    shutil.copytree(REPOSITORY, folder, ignore=left_out)
    commit_all(folder)
    return folder
