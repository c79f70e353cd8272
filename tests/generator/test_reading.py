"""Files as people and their editors save them, and files that are too much to read."""

import os
import subprocess

import pytest

from toolchain import ISOCALL

from .projects import Finding, check, replace_text, run, snapshot

SPEC = """\
version: 1
gateways:
  socketcall: {doc: Reach a café's socket., in-memory: true, unknown: EINVAL}
calls:
  socket:
    doc: Create a socket.
    args: {family: i32}
    returns: new-fd
    effects: [opens]
    tier: high
    run: leader
    cases: [{when: {family: {is: 16}}, tier: none, run: refuse, errno: EPERM, why: no}]
    forms: {socketcall.SYS_SOCKET: {}}
"""
POLICY = "version: 1\ndoc: Lock-step, même ici.\nrules:\n  - tier: high\n"

SPELLINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order-mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no-final-newline": lambda text: text.rstrip().encode(),
    "document-markers": lambda text: f"---\n{text}...\n---\n".encode(),
    "capital-boolean": lambda text: text.replace("true", "True").encode(),
    "upper-case-boolean": lambda text: text.replace("true", "TRUE").encode(),
    "hexadecimal": lambda text: text.replace("16", "0x10").encode(),
    "octal": lambda text: text.replace("16", "020").encode(),
}


def write(project, name, content):
    path = project / "specs" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.slow
def test_spelling_does_not_change_the_meaning(base):
    write(base, "a.yaml", SPEC)
    assert run("generate").status == 0
    expected = snapshot(base / "generated")
    for name, spell in SPELLINGS.items():
        write(base, "a.yaml", spell(SPEC))
        write(base, "policies/a.yaml", spell(POLICY))
        assert check() == [], name
        assert run("generate").status == 0
        assert snapshot(base / "generated") == expected, name


@pytest.mark.parametrize("name", ["a.yaml", "policies/a.yaml"])
@pytest.mark.parametrize(
    ("content", "line", "rule", "cause"),
    [
        ("version: 1\nrules:\n\t- tier: high\n", 3, "syntax", "a tab indents"),
        ("```yaml\nversion: 1\n```\n", 1, "syntax", "Markdown fence"),
        ("version: 1\ndoc:\xa0Pasted.\nrules: []\n", 2, "syntax", "no-break space"),
        ("version:\xa01\n\nrules: []\n", 1, "syntax", "no-break space"),
        ("version: 1\ndoc\xa0: Pasted.\nrules: []\n", 2, "syntax", "no-break space"),
        ("version: 1\nrules:\n\xa0\xa0tier: high\n", 3, "syntax", "no-break space"),
        ("version: 1\n<<<<<<< HEAD\nrules: []\n", 2, "syntax", "merge conflict"),
        ('rules:\n  "007": []\n', 2, "syntax", "a key must be a name, not '007'"),
        ('rules:\n  "": []\n', 2, "syntax", "a key must be a name, not ''"),
        (POLICY.encode("latin-1"), 2, "encoding", "save the file as UTF-8"),
        (b"version: 1\n\0", 2, "encoding", "control characters"),
    ],
)
def test_slip_is_named(generated, name, content, line, rule, cause):
    write(generated, name, content)
    (finding,) = check()
    assert finding[:3] == (f"specs/{name}", line, rule)
    assert cause in finding.message


def chain(first, link, length):
    """A list in which each entry is built from aliases of the one before."""
    links = [f"- &a{i + 1} [{', '.join([f'*a{i}'] * link)}]\n" for i in range(length)]
    return f"- &a0 {first}\n" + "".join(links)


TOO_MUCH = {
    "size": ("#" * (8 << 20) + "\n", "the file is larger than 8 MiB"),
    "depth": ("[" * 34 + "]" * 34, "values are nested more than 32 deep"),
    "depth-by-alias": (chain("x", 1, 1000), "values are nested more than 32 deep"),
    "values-by-alias": (chain("x", 10, 9), "the file expands to over 1000000 values"),
    "text-by-alias": (chain("x" * 100_000, 10, 3), "the file expands to over 8388608 characters"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_limit(base, case):
    content, message = TOO_MUCH[case]
    write(base, "a.yaml", content)
    assert [finding[2:] for finding in check()] == [("limit", message)]


def test_endless_nesting(base):
    write(base, "a.yaml", "[" * 1_000_000)
    (finding,) = check()
    assert "nest" in finding.message  # in the words of whichever notices first, libyaml or isocall


def test_file_at_the_size_limit_is_read(generated):
    write(generated, "a.yaml", "#" * (8 << 20))
    assert check() == []


def test_unreadable_files(base):
    (base / "specs/dangling.yaml").symlink_to("nowhere")
    (base / "specs/folder.yaml").mkdir()
    cause = "cannot read the file: "
    assert check() == [
        Finding("specs/dangling.yaml", 1, "unreadable", cause + "No such file or directory"),
        Finding("specs/folder.yaml", 1, "unreadable", cause + "Is a directory"),
    ]


def test_which_files_are_specs(base):
    for name in ("._base.yaml", ".#base.yaml", "base.yaml~", ".old/a.yaml", "more/a.yml"):
        write(base, name, "colour: red\n")
    assert [finding.file for finding in check()] == ["specs/more/a.yml"]


def test_every_policy_file_is_checked(generated):
    for name in ("a.yaml", "a.yml"):
        write(generated, f"policies/{name}", "doc: No rules.\n")
    assert [found.file for found in check()] == ["specs/policies/a.yaml", "specs/policies/a.yml"]


@pytest.mark.parametrize("key", ["0", "7", "9" * 30, "a/b", "~1", "$ref"])
def test_error_is_found_below_any_key(base, key):
    write(base, "a.yaml", f'services:\n  "{key}":\n    []\n')
    assert [finding[1:3] for finding in check()] == [(2, "bad-name"), (3, "bad-value")]


def test_finding_has_its_column(base):
    write(base, "a.yaml", "enums: {a: {names: [SIGKILL, wrong]}}\n")
    assert run("check").stdout.startswith("specs/a.yaml:1:30: error[bad-name]: 'wrong' is not")


def test_finding_prints_on_a_terminal_without_its_letters(base):
    write(base, "a.yaml", "größe: 1\n")
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    result = subprocess.run([ISOCALL, "check"], env=environment, capture_output=True, text=True)
    assert result.returncode == 1 and r"| gr\xf6\xdfe: 1" in result.stderr
    assert r"unknown key 'gr\xf6\xdfe'" in result.stdout


def test_specs_of_another_kind(tmp_path):
    (tmp_path / "specs").mkdir()
    message = "isocall: specs defines no ABI, so it does not hold isocall specs\n"
    assert run("check") == (1, "", message)


def test_engine_needs_its_sets(base):
    replace_text(base / "specs/base.yaml", "  signal:", "  signals:")
    assert [f[2:] for f in check()] == [("missing-key", "the engine needs 'signal' under 'enums'")]


def test_header_that_does_not_compile(base):
    write(base, "base.h", "\n#error unfinished\n")
    message = "the headers do not compile for this ABI: base.h:2: unfinished"
    assert [finding[2:] for finding in check()] == [("headers", message)]


@pytest.mark.parametrize("words", [[], ["chek"], ["check", "x.yaml"], ["generate", "--out"]])
def test_wrong_usage(words):
    result = subprocess.run([ISOCALL, *words], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.endswith("--help'\n") and result.stderr.count("\n") == 1
