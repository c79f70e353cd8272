"""isocall fmt"""

import random
import re
from pathlib import Path

import pytest
import yaml

from generator.projects import SPECS, run, snapshot
from generator.test_reading import TOO_MUCH
from isocall.formatting import files
from isocall.formatting.files import format_text

UNTIDY = """\
#  About the file.\x20

---
version:    1   # the only one
calls: {sync: {doc: 'Flush "it".', effects: [ sends ]}}



flags:
      # Über die Flags: 日本語
      first: &first { names: [ A,B ],
           type: u32, }
      second:
          <<:  *first
          names: [A, # why A
                  B]
          mode: 0755
          # more to come
      third:
          cases:
          -   when: {a: {is: on}}
              why: >-   # folded
                     Two # lines
                     of text.

          - &case
             why: A reason.
# The end.
"""
TIDY = """\
#  About the file.
---
version: 1  # the only one
calls:
  sync:
    doc: 'Flush "it".'
    effects: [sends]

flags:
  # Über die Flags: 日本語
  first: &first {names: [A, B], type: u32}
  second:
    <<: *first
    names:
      - A  # why A
      - B
    mode: 0755
    # more to come
  third:
    cases:
      - when: {a: {is: on}}
        why: >-  # folded
          Two # lines
          of text.

      - &case
        why: A reason.
# The end.
"""
FINE = (0, "", "")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_file_is_formatted_as_it_was_saved(mark, encoding, newline):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode(encoding)

    path = Path("a.yml")
    path.write_bytes(saved(UNTIDY))
    result = run("fmt", "--check", path)
    assert result.status == 1 and result.stdout.startswith("a.yml:1:19: error[format]: ")
    assert path.read_bytes() == saved(UNTIDY)
    assert run("fmt", path) == FINE
    assert path.read_bytes() == saved(TIDY)
    assert run("fmt", "--check", path) == FINE


def test_long_values_are_wrapped():
    names, sentence = ", ".join(f"NAME_{n:02}" for n in range(12)), "word " * 22
    text = f"a: {{names: [{names}], why: {sentence}}}"
    assert format_text("a", text).splitlines() == [
        "a:",
        f"  names: [{names[:89]}",
        "          NAME_10, NAME_11]",
        "  why: >-",
        f"    {sentence[:94]}",
        "    word word word",
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("", "# only this", "---\n", "{}", "[]", "text", "a:", "a: {b}", "a: [[1], {}]", "- - a"),
        "%YAML 1.1\n--- # here\na: 1\n... # there\n---\n",
        "&all\na: &none\nb: *none\nc: &word\n  # between\n  word\n*word : 1",
        "a: one\n  two\n\n  three\nb: 'it''s\n  long'\nc: [\"x\\\n y\"]",
        "a: |+\n  kept\n\nb: |2\n    indented\nc: >\n  one\n\n   two\nd: |\n  no newline",
        "a: [ # empty\n  ]\nb: {c: 1 # one\n  , d: 2} # two\ne:\n- # item\n  f: 1\n-\n- x",
        "a: 😀 # 😀\nb: ['😀#', x#y] # é\n? c\n: d",
        "a: [b: 1, c]\nd:\t1\t# tab",
    ],
)
def test_odd_yaml_keeps_its_meaning_and_settles(text):
    formatted = format_text("a", text)
    documents = [list(filter(None, yaml.load_all(t, yaml.CSafeLoader))) for t in (text, formatted)]
    assert documents[0] == documents[1]
    assert re.findall("# .*", formatted) == re.findall("# .*", text)
    assert format_text("a", formatted) == formatted


@pytest.mark.parametrize("seed", range(8))
def test_real_specs_in_any_style_and_with_comments_anywhere(seed):
    rng = random.Random(seed)
    data = yaml.load(rng.choice(sorted(SPECS.glob("*.yaml"))).read_bytes(), yaml.CSafeLoader)
    style = {"indent": rng.randint(2, 6), "default_flow_style": rng.choice([None, True, False])}
    text = yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False, width=1000, **style)
    ends = ["\n"] * 9 + [" # c\n", "\n\n", "\n# c\n", "\n      # c\n"]
    text = re.sub(r"\n(?= *(- |[\w.-]+:\s))", lambda _: rng.choice(ends), text)
    formatted = format_text("a", text)
    assert yaml.load(formatted, yaml.CSafeLoader) == data
    assert formatted.count("# c\n") == text.count("# c\n")
    assert format_text("a", formatted) == formatted


def test_all_specs_and_policies_by_default_and_broken_ones_untouched(tmp_path):
    Path("specs/policies").mkdir(parents=True)
    contents = {
        "a.yaml": "a: [1",
        "b.yaml": "b:   1",
        "c.yaml": "c:   1\nc: 2",
        "policies/d.yml": "d:   1",
    }
    for name, text in contents.items():
        Path("specs", name).write_text(text)
    result = run("fmt")
    assert result.status == 1
    assert re.findall(r"error\[(.*?)\]", result.stdout) == ["syntax", "duplicate-key"]
    expected = {**contents, "b.yaml": "b: 1\n", "policies/d.yml": "d: 1\n"}
    assert snapshot(tmp_path / "specs") == {
        "policies": None,
        **{name: text.encode() for name, text in expected.items()},
    }


@pytest.mark.parametrize("case", TOO_MUCH)
def test_limits_hold(case):
    Path("a.yaml").write_text(TOO_MUCH[case][0])
    assert f"error[limit]: {TOO_MUCH[case][1]}" in run("fmt", "a.yaml").stdout


@pytest.mark.parametrize(
    "wrong", ["b: 2\na: 1  # c\n", "a: true  # c\nb: 2\n", "a: 1\nb: 2\n", "["]
)
def test_faulty_layout_is_not_written(monkeypatch, wrong):
    monkeypatch.setattr(files, "lay_out", lambda _: wrong)
    Path("a.yaml").write_text("a: 1 # c\nb: 2\n")
    assert "would change the meaning" in run("fmt", "a.yaml").stdout
    assert Path("a.yaml").read_text() == "a: 1 # c\nb: 2\n"


def test_link_and_mode_are_kept_and_a_reader_keeps_the_old_text():
    real, link = Path("real"), Path("link.yaml")
    real.write_text("a:   1")
    real.chmod(0o640)
    link.symlink_to(real)
    with real.open() as reader:
        assert run("fmt", link) == FINE
        assert reader.read() == "a:   1"
    assert link.is_symlink() and real.read_text() == "a: 1\n"
    assert real.stat().st_mode & 0o777 == 0o640
