import shutil
from importlib.metadata import distribution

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


@pytest.fixture(scope="session")
def with_zig(tmp_path_factory):
    """Variables with which pip finds ziglang installed: unpacking it takes longer than the rest."""
    folder, zig = tmp_path_factory.mktemp("zig"), distribution("ziglang")
    for name in ("ziglang", f"ziglang-{zig.version}.dist-info"):
        (folder / name).symlink_to(zig.locate_file(name))
    return {"PYTHONPATH": str(folder), "PIP_COMPILE": "false"}
