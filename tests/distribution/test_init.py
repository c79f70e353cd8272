"""isocall init"""

from pathlib import Path

import pytest

from run.support import only_message, snapshot
from toolchain import REPOSITORY


def test_a_new_project_generates_the_shipped_code(isocall):
    assert isocall("init", "deep/my project").returncode == 0
    project = Path("deep/my project")
    assert sorted(path.name for path in project.iterdir()) == ["abi-db", "specs"]
    assert isocall("generate", cwd=project).returncode == 0
    for name in ("specs/io.yaml", "abi-db/arm.json", "generated/digest.c"):
        assert (project / name).read_bytes() == (REPOSITORY / name).read_bytes()


def test_other_files_in_the_folder_stay(isocall):
    Path("notes").write_text("mine")
    assert isocall("init", ".").returncode == 0
    assert Path("notes").read_text() == "mine"


@pytest.mark.parametrize("taken", ["specs", "abi-db"])
def test_nothing_is_replaced(isocall, taken):
    Path(taken).mkdir()
    Path(taken, "mine.yaml").write_text("mine")
    before = snapshot()
    assert f"{taken} exists already" in only_message(isocall("init", "."), 2)
    assert snapshot() == before


def test_a_file_is_no_project(isocall):
    Path("file").touch()
    assert "file is not a folder" in only_message(isocall("init", "file"), 2)
