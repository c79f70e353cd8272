"""--static across machines: a follower uses its own copy of a file only if that is equal."""

import json
import os
import random
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from run.support import builds, run_with_report, running
from toolchain import key

from .support import PATIENT, either_transport, serving

SIZE = 100_000
PAGE = random.Random(1).randbytes(SIZE)
READ = 6000  # bytes, by the scenario


@pytest.fixture(autouse=True)
def _page(_in_empty_folder, monkeypatch):
    """In a folder that every user can reach, which pytest's own are not."""
    with tempfile.TemporaryDirectory(dir="/tmp") as public:
        Path(public).chmod(0o755)
        monkeypatch.chdir(public)
        for folder in ("www", "copy"):
            Path(folder).mkdir()
            Path(folder).chmod(0o755)
            Path(folder, "page").write_bytes(PAGE)
            Path(folder, "page").chmod(0o644)
        yield


def with_folder(name):
    return [f"--static={Path(name).absolute()}"]


def read_locally(isocall, *flags_of_servers, transport="tcp"):
    """How many bytes no follower had to be sent."""
    leader, follower = builds("static_files.c")
    with ExitStack() as stack:
        urls = [
            stack.enter_context(serving(isocall, *flags, follower, transport=transport)).url
            for flags in flags_of_servers
        ]
        words = [f"--key={key()}", PATIENT, "--static=www", leader, *urls, "--", "forms"]
        result, report = run_with_report(isocall, *words)
    assert (result.returncode, result.stdout) == (0, PAGE[:7000] + b"done\n"), result.stderr
    assert sum(report["bytes"].values()) == READ
    return report["bytes"]["static"], result.stderr.decode()


@either_transport
def test_an_equal_file_is_found_at_the_leaders_path(isocall, transport):
    assert read_locally(isocall, [], transport=transport) == (READ, "")


def test_serve_can_name_another_folder(isocall):
    Path("copy/page").chmod(0o600)
    assert read_locally(isocall, with_folder("copy")) == (READ, "")


def test_a_leader_learns_nothing_of_a_private_file_that_serve_has_not_named(isocall):
    Path("www/page").chmod(0o640)
    assert read_locally(isocall, [])[0] == 0


def test_nor_of_one_in_a_private_folder(isocall):
    Path("www").chmod(0o700)
    assert read_locally(isocall, [])[0] == 0


DAMAGE = {
    "first byte": lambda path: path.write_bytes(b"x" + PAGE[1:]),
    "a byte that is never read": lambda path: path.write_bytes(PAGE[:-1] + b"x"),
    "longer": lambda path: path.write_bytes(PAGE + b"x"),
    "missing": Path.unlink,
    "a pipe": lambda path: (path.unlink(), os.mkfifo(path)),
    "a link out": lambda path: (path.unlink(), path.symlink_to(Path("www/page").absolute())),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_file_that_differs_is_sent_instead(isocall, damage):
    DAMAGE[damage](Path("copy/page"))
    local, warning = read_locally(isocall, with_folder("copy"))
    assert (local, len(warning.splitlines())) == (0, 1)


def test_followers_need_not_have_the_same_files(isocall):
    Path("copy/page").unlink()
    read_locally(isocall, with_folder("www"), with_folder("copy"))


def test_a_change_to_either_copy_during_the_run_is_harmless(isocall):
    leader, follower = builds("static_files.c")
    new = PAGE[::-1]
    with serving(isocall, *with_folder("copy"), follower) as server:
        words = [f"--key={key()}", PATIENT, "--static=www", "--report=report.json", leader]
        with running(isocall, *words, server.url, "--", "twice") as run:
            assert run.stdout.read(SIZE) == PAGE
            Path("copy/page").write_bytes(bytes(SIZE))
            Path("www/page").write_bytes(new)
            run.stdin.close()
            assert (run.stdout.read(), run.wait()) == (new * 2 + b"done\n", 0)
    counts = json.loads(Path("report.json").read_text())["bytes"]
    assert counts == {"static": SIZE, "replicated": 2 * SIZE}
