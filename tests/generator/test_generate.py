"""What `isocall generate` writes, and what it leaves alone."""

import json
import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from toolchain import ISOCALL, REPOSITORY

from .projects import SPECS, replace_text, run, snapshot

FINE = (0, "", "")


def drift():
    result = run("generate", "--check")
    assert result.status == (1 if result.stdout else 0) and not result.stderr
    return [
        re.sub(r":1:1: error\[drift\](: \w+): .*", r"\1", x) for x in result.stdout.splitlines()
    ]


def add_a_constant(project):
    """A change that reaches both abi-db/ and generated/."""
    replace_text(project / "specs/base.yaml", "SIGKILL,", "SIGKILL, SIGWINCH,")


@pytest.mark.slow
def test_repository_has_no_findings_and_no_drift():
    assert run("check", cwd=REPOSITORY) == FINE
    assert run("generate", "--check", cwd=REPOSITORY) == FINE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "environment"),
    [
        ("a", {"PYTHONHASHSEED": "1", "LC_ALL": "C", "PYTHONUTF8": "0", "TZ": "Asia/Tokyo"}),
        ("b/ü and */specs", {"PYTHONHASHSEED": "2", "LC_ALL": "C.UTF-8"}),
    ],
)
def test_specs_alone_give_the_committed_files_anywhere(tmp_path, folder, environment):
    root = tmp_path / folder
    shutil.copytree(SPECS, root / "specs")
    subprocess.run([ISOCALL, "generate"], cwd=root, env={**os.environ, **environment}, check=True)
    for name in ("abi-db", "generated"):
        assert snapshot(root / name) == snapshot(REPOSITORY / name)


def test_check_reports_each_kind_of_drift_and_writes_nothing(generated):
    replace_text(generated / "generated/shadow.h", "first", "frist")
    (generated / "generated/abi/arm.c").unlink()
    (generated / "abi-db/arm.json").rename(generated / "abi-db/mips.json")
    shutil.copy(generated / "generated/digest.c", generated / "generated/handlers/old.c")
    before = snapshot(generated)
    assert drift() == [
        "abi-db/arm.json: missing",
        "abi-db/mips.json: stale",
        "generated/abi/arm.c: missing",
        "generated/handlers/old.c: stale",
        "generated/shadow.h: changed",
    ]
    assert snapshot(generated) == before
    assert run("generate") == FINE
    assert drift() == []


def test_only_changed_files_are_touched(generated):
    files = sorted(generated.glob("generated/**/*.[ch]"))
    replace_text(generated / "specs/base.yaml", "Open a file.", "Open it.")
    for path in files:
        os.utime(path, (0, 0))
    assert run("generate") == FINE
    assert [path.name for path in files if path.stat().st_mtime] == ["digest.c", "base.c"]


def test_files_of_the_user_survive(generated):
    names = ["generated/handlers/mine.c", "generated/.notes/todo", "abi-db/mine.json"]
    for name in names:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("{}")
    Path("generated/dangling").symlink_to("nowhere")
    Path("generated").chmod(0o750)
    add_a_constant(generated)
    assert run("generate") == FINE
    assert [Path(name).read_text() for name in names] == ["{}"] * 3
    assert Path("generated/dangling").readlink() == Path("nowhere")
    assert Path("generated").stat().st_mode & 0o777 == 0o750
    assert drift() == sorted(f"{name}: stale" for name in [*names, "generated/dangling"])


def test_out_gets_the_same_files(generated):
    expected = snapshot(generated / "generated")
    shutil.rmtree(generated / "generated")
    assert run("generate", "--out", "new/c code") == FINE
    assert snapshot(generated / "new/c code") == expected
    assert Path("new/c code").stat().st_mode == Path("new").stat().st_mode
    assert not Path("generated").exists()
    assert run("generate", "--check", "--out", "new/c code") == FINE


def test_out_may_be_a_link(generated):
    Path("real").mkdir()
    Path("link").symlink_to("real")
    assert run("generate", "--out", "link") == FINE
    assert Path("link").is_symlink()
    assert snapshot(Path("real")) == snapshot(Path("generated"))


@pytest.mark.slow
def test_out_may_be_the_working_folder():
    """Without specs/ here, the installed ones are used."""
    Path("old.c").write_bytes((REPOSITORY / "generated/digest.c").read_bytes())
    subprocess.run([ISOCALL, "generate", "--out", "."], check=True)
    assert snapshot(Path()) == snapshot(REPOSITORY / "generated")


@pytest.mark.parametrize("out", [".", "specs", "abi-db/c", "generated/digest.c", "mine"])
def test_out_that_would_do_harm_is_refused(generated, out):
    Path("mine").mkdir()
    Path("mine/constants.h").write_text("#define MINE 1\n")
    before = snapshot(generated)
    result = run("generate", "--out", out)
    assert result.status == 2 and result.stderr.startswith(f"isocall: --out {out} ")
    assert snapshot(generated) == before


def test_broken_spec_changes_nothing(generated):
    add_a_constant(generated)
    replace_text(generated / "specs/base.yaml", "returns: new-fd", "returns: newfd")
    before = snapshot(generated)
    result = run("generate")
    assert result.status == 1
    assert result.stdout.endswith("there is no type 'newfd'; did you mean 'new-fd'?\n")
    assert snapshot(generated) == before


def test_folder_in_the_way_changes_nothing(generated):
    add_a_constant(generated)
    Path("generated/digest.c").unlink()
    Path("generated/digest.c").mkdir()
    before = snapshot(generated)
    assert run("generate") == (1, "", "isocall: cannot write generated/digest.c: Is a directory\n")
    assert snapshot(generated) == before


def test_write_that_fails_halfway_changes_nothing(generated):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    replace_text(generated / "specs/base.yaml", "Open a file.", "Open it.")
    before = snapshot(generated)
    result = subprocess.run(
        [ISOCALL, "generate"],
        preexec_fn=limit_file_size,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert result.stderr == "isocall: cannot write generated/handlers/base.c: File too large\n"
    assert snapshot(generated) == before


def test_facts_follow_the_specs_and_their_headers(generated):
    def constants():
        assert run("generate") == FINE
        return json.loads(Path("abi-db/arm.json").read_text())["constants"]

    assert "MOVES" not in constants()
    replace_text(generated / "specs/base.yaml", "SIGKILL,", "SIGKILL, MOVES,")
    assert constants()["MOVES"] == 2
    replace_text(generated / "specs/base.h", "MOVES 2", "MOVES 3")
    assert constants()["MOVES"] == 3


DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "binary": lambda data: b"\xff\xfe\xfd" + data,
    "list": lambda data: b"[]",
    "edited": lambda data: data.replace(b'"openat": 295', b'"openat": 296'),
    "key-renamed": lambda data: data.replace(b'"structs"', b'"records"'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_facts_are_extracted_again(generated, damage):
    path = generated / "abi-db/i386.json"
    intact = snapshot(generated)
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert snapshot(generated) != intact
    assert run("generate") == FINE
    assert snapshot(generated) == intact


@pytest.mark.parametrize("words", [["check"], ["generate"], ["generate", "--check"]])
def test_facts_of_a_later_version_are_refused(generated, words):
    replace_text(generated / "abi-db/x86_64.json", '"version": 1', '"version": 2')
    before = snapshot(generated)
    message = "isocall: abi-db/x86_64.json has format version 2; this isocall reads 1\n"
    assert run(*words) == (1, "", message)
    assert snapshot(generated) == before
