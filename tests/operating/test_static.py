"""--static: followers take unchanged bytes from a snapshot, and all others from the leader."""

import json
import mmap
import os
import random
import resource
import threading
from pathlib import Path

import pytest

from run.support import any_lineup, builds, only_message, outcome, run_with_report, running
from toolchain import HOST_ABIS, root

SIZE = 100_000
OLD, NEW = (random.Random(seed).randbytes(SIZE) for seed in (1, 2))
PAGE = Path("www/page")


@pytest.fixture(autouse=True)
def _page(_in_empty_folder):
    PAGE.parent.mkdir()
    PAGE.write_bytes(OLD)


def read_forms(isocall, *flags, abis=HOST_ABIS, **options):
    programs = builds("static_files.c", abis)
    result, report = run_with_report(isocall, *flags, *programs, "--", "forms", **options)
    assert (result.returncode, result.stdout) == (0, OLD[:7000] + b"done\n"), result.stderr
    return result.stderr.decode(), report["calls"]["static"], report["bytes"]


@any_lineup
def test_every_form_of_read_is_local_and_descriptors_stay_shared(isocall, abis):
    counts = {"replicated": 0, "static": 6000}
    assert read_forms(isocall, "--static=www", abis=abis) == ("", 6, counts)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--static=other"]])
def test_other_files_are_replicated(isocall, flags):
    Path("other").mkdir()
    Path("other/link").symlink_to("../www")
    assert read_forms(isocall, *flags) == ("", 0, {"replicated": 6000, "static": 0})


@pytest.mark.slow
def test_folders_may_be_several_nested_and_linked_and_hold_anything(isocall):
    Path("other").mkdir()
    Path("other/empty").touch()
    Path("link").symlink_to(".")
    os.mkfifo("www/pipe")
    Path("scratch").mkdir()
    flags = ["--static=other", "--static=link", "--static=other"]
    assert read_forms(isocall, *flags, env={"TMPDIR": "scratch"})[:2] == ("", 6)
    assert list(Path("scratch").iterdir()) == []


def overwrite(path=PAGE):
    before = path.stat()
    with path.open("r+b") as file:
        file.write(NEW)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def replace():
    Path("new").write_bytes(NEW)
    Path("new").replace(PAGE)


def overwrite_through_link():
    os.link(PAGE, "link")
    overwrite(Path("link"))


def change_last_byte():
    PAGE.write_bytes(OLD[:-1] + bytes([OLD[-1] ^ 1]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "replicated"),
    [
        (overwrite, 2 * SIZE),
        (overwrite_through_link, 2 * SIZE),
        (replace, SIZE),
        (change_last_byte, 2 * (SIZE % 32768)),
        (lambda: PAGE.write_bytes(NEW[:10]), 20),
    ],
)
def test_a_file_that_changes_while_it_is_open_is_replicated(isocall, change, replicated):
    words = ["--static=www", "--report=report.json", *builds("static_files.c"), "--", "twice"]
    with running(isocall, *words) as process, PAGE.open("rb") as opened_before:
        assert process.stdout.read(SIZE) == OLD
        change()
        process.stdin.close()
        rest = process.stdout.read()
        assert process.wait() == 0
        assert rest == opened_before.read() + PAGE.read_bytes() + b"done\n"
    static = SIZE + len(rest) - len("done\n") - replicated
    counts = json.loads(Path("report.json").read_text())["bytes"]
    assert counts == {"replicated": replicated, "static": static}


@pytest.mark.slow
def test_changes_through_a_mapping_during_the_reads_raise_no_alarm(isocall):
    is_over = threading.Event()

    def flip(memory):
        while not is_over.is_set():
            memory[:] = NEW
            memory[:] = OLD

    words = ["--static=www", "--report=report.json", *builds("static_files.c"), "--", "often"]
    with (
        PAGE.open("r+b") as file,
        mmap.mmap(file.fileno(), 0) as memory,
        running(isocall, *words) as process,
    ):
        assert process.stdout.read(SIZE) == OLD
        writer = threading.Thread(target=flip, args=[memory])
        writer.start()
        try:
            rest = process.stdout.read()
        finally:
            is_over.set()
            writer.join()
        assert (process.wait(), len(rest)) == (0, 299 * SIZE + len("done\n"))
    assert min(json.loads(Path("report.json").read_text())["bytes"].values()) > 0


@pytest.mark.slow
def test_a_file_past_the_limit_is_left_out(isocall):
    with Path("www/huge").open("wb") as file:
        file.truncate(2**30 + 1)
    message, calls, _ = read_forms(isocall, "--static=www")
    assert "1 of 2 files are left out" in message
    assert calls == 6


@pytest.mark.slow
def test_the_snapshot_keeps_to_the_limit_on_file_sizes(isocall):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (SIZE - 1, SIZE - 1))

    message, calls, _ = read_forms(isocall, "--static=www", preexec_fn=limit)
    assert "the snapshot is full" in message
    assert calls == 0


@pytest.mark.slow
def test_debians_gzip_reads_locally(isocall):
    programs = [root(abi) / "bin/gzip" for abi in HOST_ABIS]
    plain = isocall("run", *programs, "--", "-c", PAGE)
    result, report = run_with_report(isocall, "--static=www", *programs, "--", "-c", PAGE)
    assert outcome(result) == (0, plain.stdout, b"")
    assert report["bytes"]["static"] == SIZE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "scratch", "cause"),
    [
        ("missing", ".", "missing: No such file"),
        ("", ".", "folder : No such file"),
        ("www/page", ".", "www/page: Not a directory"),
        ("www", "missing", "set TMPDIR"),
    ],
)
def test_an_unusable_folder_is_named(isocall, folder, scratch, cause):
    programs = builds("static_files.c")
    result = isocall("run", f"--static={folder}", *programs, env={"TMPDIR": scratch})
    assert cause in only_message(result, 125)
