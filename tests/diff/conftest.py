import shutil

import pytest

from .projects import write_excerpt


@pytest.fixture(scope="session")
def excerpt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("excerpt")
    write_excerpt(folder)
    return folder


@pytest.fixture
def old(excerpt, tmp_path):
    return shutil.copytree(excerpt, tmp_path / "old")


@pytest.fixture
def new(excerpt, tmp_path):
    return shutil.copytree(excerpt, tmp_path / "new")
