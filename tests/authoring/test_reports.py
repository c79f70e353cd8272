"""Findings as text, JSON and annotations."""

import json
from pathlib import Path

import pytest

from generator.projects import run
from generator.test_reading import SPELLINGS

WRONG = "# 日本語 עברית\nservices: {dup: 日本語, Dup2: b}\n"
MESSAGE = "'Dup2' is not a lower-case C name, like old_path"


@pytest.mark.parametrize("spelling", ["crlf", "byte-order-mark", "utf-16", "no-final-newline"])
def test_source_line_and_caret(generated, spelling):
    Path("specs/a.yaml").write_bytes(SPELLINGS[spelling](WRONG))
    assert run("check") == (
        1,
        f"specs/a.yaml:2:22: error[bad-name]: {MESSAGE}\n",
        f"     2 | services: {{dup: 日本語, Dup2: b}}\n       | {' ' * 24}^~~~\n",
    )


@pytest.mark.parametrize("command", [["audit"], ["explain", "read"], ["diff", "before"]])
def test_other_commands_quote_the_source_on_standard_error(generated, command):
    assert run("init", "before").status == 0
    Path("specs/a.yaml").write_text(WRONG)
    checked = run("check")
    assert run(*command) == (1, "", checked.stdout + checked.stderr)


def test_byte_order_mark_takes_no_column(generated):
    Path("specs/a.yaml").write_text("colour: red\n", "utf-8-sig")
    result = run("check")
    assert result.stdout.startswith("specs/a.yaml:1:1: ")
    assert result.stderr == "     1 | colour: red\n       | ^~~~~~\n"


def test_slip_in_utf_16_is_named(generated):
    Path("specs/a.yaml").write_text("version: 1\ncalls:\n\tread: {}\n", "utf-16")
    assert run("check").stdout.startswith("specs/a.yaml:3:1: error[syntax]: a tab indents")


def test_quoted_line_is_short_and_harmless(generated):
    Path("specs/a.yaml").write_text(f"version: {'x' * 5000}\x1b[2J{'y' * 5000}\n")
    line, caret = run("check").stderr.splitlines()
    assert len(line) < 250 and line[caret.index("^") :].startswith(r"\x1b[2J")


@pytest.mark.parametrize("command", [["check"], ["generate"], ["generate", "--check"]])
def test_json(generated, command):
    assert json.loads(run(*command, "--format", "json").stdout) == {"findings": []}
    Path("specs/a.yaml").write_text(WRONG)
    result = run(*command, "--format", "json")
    place = {"file": "specs/a.yaml", "line": 2, "column": 22}
    assert (result.status, result.stderr) == (1, "")
    assert json.loads(result.stdout)["findings"] == [
        {**place, "rule": "bad-name", "message": MESSAGE}
    ]


def test_annotation_is_escaped_and_starts_at_the_repository(generated):
    Path(".git").mkdir()
    Path("inner").mkdir()
    for folder in ("specs", "abi-db"):
        Path(folder).rename(f"inner/{folder}")
    Path("inner/specs/a,b:%\n.yaml").write_text('services: {"5%\\n::stop": b}\n')
    assert run("check", "--format", "github", cwd="inner").stdout == (
        "::error file=inner/specs/a%2Cb%3A%25%0A.yaml,line=1,col=12,title=bad-name::"
        "'5%25\\n::stop' is not a lower-case C name, like old_path\n"
    )


def test_drift_as_annotation(generated):
    Path("generated/digest.c").unlink()
    result = run("generate", "--check", "--format", "github")
    assert result.status == 1
    assert result.stdout.startswith("::error file=generated/digest.c,line=1,col=1,title=drift::")


def test_own_policy(generated):
    Path("mine.yml").write_text("rules: [{calls: [openat], tier: high}]\n")
    assert run("check", "--policy", "mine.yml") == (0, "", "")
    Path("mine.yml").write_text("rules: [{calls: [opnat], tier: high}]\n")
    assert run("check", "--policy", "mine.yml").stdout.startswith(
        "mine.yml:1:18: error[unknown-call]"
    )
    assert run("check", "--policy", "absent.yml").status == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("services: {dup: null}", "'dup' has no value"),
        ("services: {null: A reason.}", "a key must be a name; put it in quotes"),
        ("services: {dup: 0755}", "'dup' must be text"),
        ("services: {on: A reason.}", "has no 'on'"),
        ("services:\n  dup: Note: a reason.", "put text with ': ' in quotes"),
    ],
)
def test_trap_is_named(generated, text, message):
    Path("specs/a.yaml").write_text(text)
    assert message in run("check").stdout
