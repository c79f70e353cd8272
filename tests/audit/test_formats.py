"""The table, CSV and Markdown, each read back as its readers would."""

import csv
import io
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from generator.projects import replace_text
from toolchain import ISOCALL

from .support import HOSTILE, SHOWN, entries, output

ACTIVE = re.compile("[\x1b\x9b\u202e]")


def csv_rows(*words):
    return list(csv.DictReader(io.StringIO(output("audit", "--format=csv", *words))))


def markdown_rows(*words):
    """The inline tokens of each cell."""
    rows = []
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for token in parser.parse(output("audit", "--format=markdown", *words)):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and token.level > 1:
            rows[-1].append(token.children)
    return rows


def plain(cell):
    return "".join("\n" if token.content == "<br>" else token.content for token in cell)


def test_csv_has_a_row_for_each_call_command_and_case(sample):
    rows = {(row["name"], row["when"]): row for row in csv_rows()}
    assert {key: (row["tier"], row["run"]) for key, row in rows.items()} == {
        (name, rule["when"]): (rule["tier"], rule["run"])
        for name, entry in entries().items()
        for rule in (entry, *entry["cases"])
    }
    assert rows["listen", ""]["i386"] == "listen socketcall.SYS_LISTEN"
    assert rows["listen", ""]["uncompared"] == "backlog: It is only a hint."


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t=", "\r\n ="])
def test_no_csv_cell_is_a_formula(sample, start):
    replace_text(sample / "specs/sample.yaml", "Connections stay open.", json.dumps(f"{start}A1"))
    [row] = [row for row in csv_rows() if row["name"] == "shutdown"]
    assert row["why"] == f"'{start.strip()}A1"


def test_csv_keeps_text(hostile):
    [row] = [row for row in csv_rows("--policy", hostile) if row["name"] == "listen"]
    assert row["doc"] == row["why"] == f"'{SHOWN}"


def test_json_keeps_text_exactly(hostile):
    assert entries(hostile)["listen"]["doc"] == HOSTILE
    assert not ACTIVE.search(output("audit", "--format=json"))


def test_markdown_keeps_text(hostile):
    rows = {plain(row[0]): row for row in markdown_rows("--policy", hostile)}
    assert list(map(plain, rows["listen"])) == [
        *("listen", "moderate", "leader", "sends"),
        f"weakened: high to moderate at <b>.yaml:2: {SHOWN}\n"
        "replicates: result\n"
        f"not compared: backlog: {SHOWN}\n"
        "forms: listen on every ABI; socketcall.SYS_LISTEN on i386, s390x",
    ]
    markup = {(t.type, t.content) for t in rows["listen"][-1] if t.type != "text"}
    assert markup == {("em_open", ""), ("em_close", ""), ("html_inline", "<br>")}
    assert plain(rows["read when fd is private"][2]) == "local"


@pytest.mark.parametrize("width", [50, 80, 200])
def test_the_table_fits_and_loses_nothing(sample, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    table = output("audit")
    assert max(map(len, table.splitlines())) == width
    assert not re.search("[\x1b…]| $", table, re.MULTILINE)
    assert re.search(r"^shutdown +high +refuse +sends\n +fails with EACCES", table, re.MULTILINE)
    assert "forms:listenoneveryABI;socketcall.SYS_LISTENoni386,s390x" in "".join(table.split())


def test_the_table_keeps_text(hostile, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    table = output("audit", "--policy", hostile)
    assert table.count(SHOWN) == 3
    assert not ACTIVE.search(table)


def test_colours_go_to_a_terminal_but_not_to_a_file(sample, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[31mrefuse" in output("audit")
    output("audit", "--output=audit.txt")
    assert "\x1b" not in Path("audit.txt").read_text()


def test_the_table_suits_an_ascii_terminal(sample):
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    table = subprocess.check_output([ISOCALL, "audit"], env=environment)
    assert b"shutdown" in table
    assert b"\\u" not in table
