"""The report's hint is a policy under which the run passes, or says that there is none."""

import os
import textwrap
from pathlib import Path

import pytest
import yaml

from run.support import DIVERGENCE, builds, run_with_report

pytestmark = pytest.mark.slow

STDOUT = {"calls": ["write"], "when": {"fd": {"is": [1]}}}
STREAM = {"tier": "high", "benign": {"stream": True}}
AWKWARD = "\"\\\t'#: {[\x1b\x7f\x85\u2028\U0001f600"


def run(isocall, words, *flags):
    return run_with_report(isocall, *flags, *builds("hints.c", odd=1), "--", *words)


def hint_for(isocall, words):
    result, report = run(isocall, words)
    hint = report["divergence"]["hint"]
    assert result.returncode == DIVERGENCE
    shown = f"  {hint['text']}\n" + textwrap.indent(hint["policy"] or "", "    ")
    assert result.stderr.decode("ascii").endswith(shown)
    return hint, shown.partition("\n")[2]


def texts(*pairs):
    return {"benign": {"texts": [list(pair) for pair in pairs]}}


CASES = {  # a scenario, and the narrowest rule for it
    "texts": (
        ["print", "pid 17 bits=64\n", "pid 17 bits=32\n"],
        STDOUT | texts((" bits=64", " bits=32")),
    ),
    "socket": (
        [
            "print_to_socket",
            AWKWARD,
            AWKWARD.replace('"', "\n").replace("\U0001f600", "\U0001f601"),
        ],
        {"calls": ["write"], "descriptors": ["socket"]}
        | texts(('"\\', "\n\\"), ("\U0001f600", "\U0001f601")),
    ),
    "vector": (["split_vector"], {"calls": ["pwritev2"], "when": STDOUT["when"]} | STREAM),
    "name": (
        ["create", "./job-k3Fq81zw.txt", "./job-Zp04aaQw.txt"],
        {
            "calls": ["openat"],
            "when": {"flags": {"all": ["O_CREAT", "O_TRUNC"]}},
            "benign": {"temporary-names": ["job-XXXXXXXX"]},
        },
    ),
    "value": (
        ["mode"],
        {
            "calls": ["mkdirat"],
            "when": {"mode": {"is": [0o755, 0o750]}},
            "benign": {"arguments": ["mode"]},
        },
    ),
    "negative": (
        ["seek"],
        {
            "calls": ["lseek"],
            "when": {
                "fd": {"is": [1]},
                "offset": {"is": [2**40, -1]},
                "whence": {"is": ["SEEK_END"]},
            },
            "benign": {"arguments": ["offset"]},
        },
    ),
    "struct": (
        ["pause"],
        {
            "calls": ["clock_nanosleep"],
            "when": {"clock": {"is": ["CLOCK_MONOTONIC"]}},
            "benign": {"arguments": ["duration"]},
        },
    ),
    "stream": (["split"], STDOUT | STREAM),
    "repeated": (["print", "a=1\n" * 9, "a=2\n" * 9], STDOUT | texts(("a=1", "a=2"))),
    "long": (["print", "a" * 40, "b" * 40], STDOUT | texts(("a" * 36, "b" * 36))),
    "binary": (["print", os.fsdecode(b"\xff"), "a"], STDOUT | {"benign": {"arguments": ["buf"]}}),
}


@pytest.mark.parametrize(("words", "rule"), CASES.values(), ids=CASES)
def test_the_run_passes_once_the_hint_is_pasted_into_a_policy(isocall, words, rule):
    hint, shown = hint_for(isocall, words)
    assert yaml.safe_load(hint["policy"])["rules"] == [
        rule | {"why": "FILL IN why this difference is harmless"}
    ]
    Path("hint.yaml").write_text(shown)
    result, report = run(isocall, words, "--policy=hint.yaml")
    assert (result.returncode, result.stderr, report["outcome"]) == (0, b"", "exit")


def test_the_rule_allows_no_other_difference(isocall):
    Path("hint.yaml").write_text(hint_for(isocall, CASES["texts"][0])[1])
    for other in (["print", " bits=64", " bits=16"], ["print_to_socket", " bits=64", " bits=32"]):
        assert run(isocall, other, "--policy=hint.yaml")[0].returncode == DIVERGENCE


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["other_call"], "pass to one call"),
        (["crash"], "pass to one call"),
        (["execute"], "can execute code"),
        (["status"], "on behalf of the others"),
        (["print", "x" * 40_000 + "9\n", "x" * 40_000 + "10\n"], "differs in length"),
    ],
)
def test_the_hint_says_when_no_rule_can_help(isocall, words, cause):
    hint, _ = hint_for(isocall, words)
    assert hint["policy"] is None
    assert hint["text"].startswith("No rule can")
    assert cause in hint["text"]
