"""A divergence anywhere in a tree stops all of it."""

import json
import subprocess
from pathlib import Path

import pytest

from processes import descendants, ending
from run.support import DIVERGENCE, DONE, either_leader, outcome, run_with_report, running

from .support import variants

pytestmark = pytest.mark.slow
PROCESSES = 4  # of each variant, once its tree has grown


@either_leader
@pytest.mark.parametrize(
    ("place", "way", "odd"),
    [
        ("first", "write", 1),
        ("child", "write", 1),
        ("thread", "write", 1),
        *(
            (place, way, odd)
            for place in ("child", "thread")
            for way in ("crash", "exit")
            for odd in (0, 1)
        ),
    ],
)
def test_no_process_is_left(isocall, abis, place, way, odd):
    words = ["--report=report.json", *variants("unusual", abis, odd=odd), "--", "diverge"]
    with running(isocall, *words, place, way, stderr=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"ready\n"
        pids = descendants(run.pid)
        assert len(pids) >= PROCESSES * len(abis)
        with ending(pids):
            stdout, stderr = run.communicate()
    assert (run.returncode, stdout) == (DIVERGENCE, b""), stderr.decode()
    divergence = json.loads(Path("report.json").read_text())["divergence"]
    assert (divergence["pid"] in pids) == (place != "child")
    assert divergence["race"] == (b"a race is the likely" in stderr) == (place == "thread")
    assert "--lag" not in str(divergence["calls"])


def test_no_process_outlives_a_killed_monitor(isocall):
    with running(isocall, *variants("unusual"), "--", "diverge") as run:
        assert run.stdout.readline() == b"ready\n"
        pids = descendants(run.pid)
        assert len(pids) >= PROCESSES * 2
        with ending(pids):
            run.kill()


@either_leader
@pytest.mark.parametrize("place", ["child", "thread"])
def test_a_high_call_waits_for_an_earlier_check_elsewhere(isocall, abis, place):
    words = [*variants("unusual", abis, odd=1), "--", "overtake", place]
    result, report = run_with_report(isocall, *words)
    assert (result.returncode, report["divergence"]["call"]) == (DIVERGENCE, "lseek")
    assert not Path("made").exists()


def test_the_leaders_temporary_name_wins(isocall):
    words = [*variants("unusual", odd=1), "--", "create", "file.Ab3xYz", "file.q8RstU"]
    assert outcome(isocall("run", *words)) == DONE
    assert [path.name for path in Path().iterdir()] == ["file.Ab3xYz"]


@pytest.mark.parametrize("other", ["file.Ab3xYy", "fila.q8RstU", "file.q8R/tU", "file.q8RstUU"])
def test_other_names_diverge(isocall, other):
    result = isocall("run", *variants("unusual", odd=1), "--", "create", "file.Ab3xYz", other)
    assert (result.returncode, list(Path().iterdir())) == (DIVERGENCE, [])
