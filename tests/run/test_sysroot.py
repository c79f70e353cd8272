"""`isocall sysroot` makes roots that work wherever they lie."""

import shutil
import stat
from pathlib import Path

import pytest

from toolchain import HOST_ABIS, root

from .support import only_message, outcome


@pytest.mark.slow
def test_a_new_root_has_the_dependencies_and_can_be_moved(isocall):
    result = isocall("sysroot", "i386", "new root", "gzip")
    assert (result.returncode, result.stdout) == (0, b""), result.stderr.decode()
    assert b"packages into new root" in result.stderr
    shutil.move("new root", "moved")
    result = isocall("run", "moved/bin/gzip", root("x86_64") / "bin/gzip", "--", "missing")
    assert outcome(result) == (1, b"", b"gzip: missing: No such file or directory\n")


@pytest.mark.parametrize("abi", HOST_ABIS)
def test_no_link_leads_out_and_no_file_is_set_id(abi):
    top = root(abi).resolve()
    paths = list((top / "usr").rglob("*"))
    links = [path for path in paths if path.is_symlink()]
    assert links
    assert [link for link in links if not link.resolve().is_relative_to(top)] == []
    assert [path for path in paths if path.lstat().st_mode & (stat.S_ISUID | stat.S_ISGID)] == []
    assert (top / "bin").samefile(top / "usr/bin")


@pytest.mark.parametrize(
    ("abi", "package", "status", "cause"),
    [
        ("vax", "gzip", 2, "there is no ABI 'vax'; choose from: "),
        ("i386", "a;b", 2, "'a;b' is not the name of a Debian package"),
        pytest.param("i386", "isocall-no-such", 1, "isocall-no-such", marks=pytest.mark.slow),
    ],
)
def test_a_bad_request_names_its_cause_and_leaves_nothing(isocall, abi, package, status, cause):
    result = isocall("sysroot", abi, "root", package)
    result.stderr = result.stderr.removeprefix(b"isocall: fetching i386 packages\n")
    assert cause in only_message(result, status)
    assert not Path("root").exists()


def test_a_machine_without_apt(isocall, tmp_path):
    result = isocall("sysroot", "i386", "root", "gzip", env={"PATH": str(tmp_path)})
    assert "sysroot needs apt-get" in only_message(result, 1)
