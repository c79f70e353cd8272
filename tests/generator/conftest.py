import shutil

import pytest

from .projects import copy_base, run


@pytest.fixture
def base(tmp_path):
    """The working folder, as a small project that has not been generated yet."""
    copy_base(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def _generated_base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    copy_base(folder)
    assert run("generate", cwd=folder) == (0, "", "")
    return folder


@pytest.fixture
def generated(_generated_base, tmp_path):
    """As `base`, with abi-db/ and generated/."""
    return shutil.copytree(_generated_base, tmp_path, dirs_exist_ok=True)
