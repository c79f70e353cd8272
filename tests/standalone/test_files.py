"""`isocall keygen` and `isocall compile-policy`."""

import re
import shutil
import stat
from pathlib import Path

import pytest

from run.support import only_message, outcome, snapshot
from toolchain import REPOSITORY


def test_a_key_is_one_private_random_line(isocall):
    for name in ("first", "second"):
        assert outcome(isocall("keygen", name, umask=0)) == (0, b"", b"")
        assert re.fullmatch(r"isocall-key-1:[0-9a-f]{64}\n", Path(name).read_text())
        assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600
    assert Path("first").read_text() != Path("second").read_text()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("key", "key exists, and keygen overwrites nothing"),
        ("link", "link exists, and keygen overwrites nothing"),
        ("missing/key", "missing/key: No such file or directory"),
    ],
)
def test_keygen_leaves_what_is_there(isocall, name, cause):
    Path("key").write_text("old")
    Path("link").symlink_to("nowhere")
    before = snapshot()
    assert cause in only_message(isocall("keygen", name), 1)
    assert snapshot() == before


def table(isocall, *policies, **options):
    words = [f"--policy={policy}" for policy in policies]
    result = isocall("compile-policy", *words, "--out", "table", **options)
    assert outcome(result) == (0, b"", b"")
    return Path("table").read_bytes()


@pytest.mark.slow
def test_a_table_is_the_same_wherever_it_is_compiled(isocall, tmp_path):
    """The handshake compares digests of tables."""
    here = table(isocall, "comprehensive", "nginx")
    for folder in ("specs", "abi-db", "generated"):
        shutil.copytree(REPOSITORY / folder, folder)
    Path("specs/policies/nginx.yaml").rename("renamed.yaml")
    other = {"ISOCALL_CACHE": str(tmp_path / "cache"), "PYTHONHASHSEED": "1", "LC_ALL": "C"}
    assert table(isocall, "comprehensive", "renamed.yaml", env=other) == here


def test_no_policy_means_the_default_one(isocall):
    assert table(isocall) == table(isocall, "default") != table(isocall, "comprehensive")


def test_a_table_replaces_a_file_without_disturbing_its_readers(isocall):
    Path("table").write_text("old")
    with Path("table").open() as reader:
        assert table(isocall).startswith(b"ISOPOLCY")
        assert reader.read() == "old"
    assert [path.name for path in Path().iterdir()] == ["table"]


def test_a_table_can_go_to_a_pipe(isocall):
    assert outcome(isocall("compile-policy", "--out", "/dev/stdout")) == (0, table(isocall), b"")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--policy=nonesuch", "--out=table"], 2, "the policy 'nonesuch' is no file"),
        (["--out=missing/table"], 1, "missing/table: No such file or directory"),
        (["--out=."], 1, "Is a directory"),
        ([], 2, "required: --out"),
    ],
)
def test_a_failed_compilation_leaves_the_old_table(isocall, words, status, cause):
    Path("table").write_text("old")
    before = snapshot()
    assert cause in only_message(isocall("compile-policy", *words), status)
    assert snapshot() == before
