"""--log-format json, and the errors in the operator's options."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

import pytest

from run.support import builds, only_message, run_with_report

NAME = 'a "name"\n\\ \u00e9\U0001f600'


def lines_of(result):
    lines = [json.loads(line) for line in result.stderr.decode("ascii").splitlines()]
    for line in lines:
        assert list(line)[:4] == ["time", "level", "event", "message"]
        assert datetime.fromisoformat(line["time"]).tzinfo == UTC
    return lines


def test_a_refusal_and_a_divergence_are_one_object_each(isocall):
    words = ["--log-format", "json", *builds("restarts.c", odd=1), "--", "obey"]
    result, report = run_with_report(isocall, *words, input=b"r")
    refusal, divergence = lines_of(result)
    assert (refusal["level"], refusal["event"]) == ("warning", "refusal")
    assert "syscall 1000" in refusal["message"]
    assert (divergence["level"], divergence["event"]) == ("error", "divergence")
    assert divergence["divergence"] == report["divergence"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--unknown"], 125, "unrecognized arguments"),
        (["--policy=broken.yaml"], 125, "broken.yaml:1:"),
        ([f"--policy={NAME}"], 125, "\u00e9\U0001f600"),
        ([os.fsdecode(b"--policy=\xff")], 125, "\ufffd"),
        (["--lag=soon"], 125, "--lag takes"),
        ([NAME], 127, NAME),
        ([os.fsdecode(b"\xff\xc3")], 127, "\ufffd\ufffd"),
    ],
)
def test_an_error_is_one_object(isocall, words, status, cause):
    Path("broken.yaml").write_text("rules: 1\nother: 2\n")
    result = isocall("run", *words, *builds("restarts.c"), "--log-format=json")
    (line,) = lines_of(result)
    assert (result.returncode, line["level"], line["event"]) == (status, "error", "error")
    assert cause in line["message"]


@pytest.mark.slow
def test_a_build_of_the_monitor_is_logged_too(isocall):
    result = isocall("run", "--log-format=json", *builds("restarts.c"), env={"CC": "false"})
    events = [(line["level"], line["event"]) for line in lines_of(result)]
    assert (result.returncode, events) == (125, [("info", "progress"), ("error", "error")])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--timeout=0", "more than 0 seconds"),
        ("--timeout=nan", "--timeout takes a number of seconds"),
        ("--restart --restart-limit=-1", "--restart-limit takes a whole number"),
        ("--restart --restart-limit=1.5", "--restart-limit takes a whole number"),
        ("--restart --restart-delay=0", "more than 0 seconds"),
        ("--restart-limit=1", "only with --restart"),
        ("--log-format=xml", "invalid choice"),
        ("--static=. " * 65, "at most 64 folders"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_value_is_named(isocall, flags, cause):
    assert cause in only_message(isocall("run", *flags.split(), *builds("restarts.c")), 125)


@pytest.mark.slow
def test_the_timeout_does_not_concern_local_followers(isocall):
    result = isocall("run", "--timeout=0.001", *builds("restarts.c"), "--", "obey", input=b".")
    assert (result.returncode, result.stdout) == (0, b"done\n")
