"""`isocall sysroot` makes roots that work wherever they lie."""

import hashlib
import shutil
import stat
import subprocess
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
    assert "Debian's packages need apt-get" in only_message(result, 1)


@pytest.fixture
def mirror(isocall, tmp_path):
    """Calls sysroot with a cache of its own, and a folder of packages as apt's only source."""
    Path("mirror").mkdir()
    Path("sources.list").write_text(f"deb [trusted=yes] copy:{tmp_path}/mirror ./\n")
    Path("apt.conf").write_text(
        f'Dir::Etc::SourceList "{tmp_path}/sources.list";\nDir::Etc::SourceParts "/dev/null";\n'
    )
    env = {"APT_CONFIG": str(tmp_path / "apt.conf"), "ISOCALL_CACHE": str(tmp_path / "cache")}
    return lambda *words: isocall("sysroot", *words, env=env)


def publish(version, **depends_by_name):
    """Replaces the mirror's packages. Each has one file, /usr/NAME, which holds its version."""
    shutil.rmtree("mirror")
    Path("mirror").mkdir()
    index = []
    for name, depends in depends_by_name.items():
        tree, package = Path("trees", name, version), Path("mirror", f"{name}-{version}.deb")
        control = f"Package: {name}\nVersion: 1:{version}\nArchitecture: all\n"
        control += f"Depends: {depends}\n" if depends else ""
        for path, text in (("DEBIAN/control", control), (f"usr/{name}", version)):
            (tree / path).parent.mkdir(mode=0o755, parents=True)
            (tree / path).write_text(text)
        subprocess.run(["dpkg-deb", "--build", tree, package], check=True, capture_output=True)
        content = package.read_bytes()
        index.append(
            f"{control}Filename: ./{package.name}\nSize: {len(content)}\n"
            f"SHA256: {hashlib.sha256(content).hexdigest()}\n"
        )
    Path("mirror/Packages").write_text("\n".join(index))


def versions(folder):
    return {path.name: path.read_text() for path in Path(folder, "usr").iterdir() if path.is_file()}


def test_the_cache_serves_what_it_has_and_follows_the_mirror_for_the_rest(mirror):
    publish("1", tool="base", base="", other="base")
    assert mirror("i386", "first", "tool").returncode == 0
    publish("2", tool="base", base="", other="base")
    assert mirror("--no-dependencies", "i386", "cached", "tool").returncode == 0
    assert mirror("i386", "fresh", "other").returncode == 0
    assert versions("first") == {"tool": "1", "base": "1"}
    assert versions("cached") == {"tool": "1"}
    assert versions("fresh") == {"other": "2", "base": "2"}


def test_a_damaged_package_is_neither_unpacked_nor_kept(mirror):
    publish("1", tool="")
    package = Path("mirror/tool-1.deb")
    package.write_bytes(package.read_bytes()[::-1])
    result = mirror("i386", "root", "tool")
    assert (result.returncode, b"Hash Sum mismatch" in result.stderr) == (1, True), result.stderr
    assert not Path("root").exists()
    assert list(Path("cache").rglob("*.deb")) == []


def test_a_suite_needs_a_debian_mirror(mirror):
    publish("1", tool="")
    result = mirror("--suite", "trixie", "i386", "root", "tool")
    assert result.returncode == 1
    assert b"'trixie' needs a Debian mirror" in result.stderr


@pytest.mark.slow
def test_an_abi_that_debian_12_lacks_needs_no_flag(isocall):
    result = isocall("sysroot", "--no-dependencies", "riscv64", "root", "gzip")
    assert result.returncode == 0, result.stderr.decode()
    em_riscv = 243
    assert Path("root/bin/gzip").read_bytes()[18] == em_riscv
