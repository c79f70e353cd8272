"""What is no change in meaning, where a change is shown, and what headers have to do with it."""

import json
import random
import shutil
from dataclasses import fields

import pytest

from generator.projects import replace_text, run
from isocall.model.arguments import Argument, Block, Buffer, Member
from isocall.model.bindings import Binding, Select, Slot
from isocall.model.constants import ConstantSet
from isocall.model.operations import Rule
from isocall.model.private_files import PrivatePath
from isocall.model.structs import Field, Placement, Struct
from isocall.project import SOURCE
from toolchain import REPOSITORY

from .projects import DELETE, changes, edit, line_of, load, real_specs, save, verdicts


def shuffled(node, generator, key=""):
    """Only the order of arguments, of fields that others depend on, and of cases has a meaning."""
    if isinstance(node, list):
        items = [shuffled(item, generator) for item in node]
        return generator.sample(items, len(items)) if key in ("names", "effects", "is") else items
    if not isinstance(node, dict):
        return node
    items = [(name, shuffled(value, generator, name)) for name, value in node.items()]
    return dict(items if key in ("args", "fields") else generator.sample(items, len(items)))


@pytest.mark.slow
def test_all_specs_reordered_and_without_anchors_mean_the_same(project):
    specs = real_specs()
    abis = specs.pop("abis")  # their order decides which values are the canonical ones
    for path in (project / "specs").glob("*.yaml"):
        path.unlink()
    save(project / "specs/abis.yaml", {"abis": abis})
    (project / "specs/all.yml").write_text(json.dumps(shuffled(specs, random.Random(1)), indent=1))
    assert changes(REPOSITORY, project) == []


def test_order_of_abis_means_nothing(old, new):
    edit(new, {"abis": lambda abis: {"aarch64": abis["aarch64"], **abis}})
    assert changes(old, new) == []


def test_call_in_another_file_means_the_same(old, new):
    save(new / "specs/a.yaml", {"calls": {"write": load(new / "specs/all.yaml")["calls"]["write"]}})
    edit(new, {"calls/write": DELETE})
    assert changes(old, new) == []


@pytest.mark.parametrize(
    ("name", "renamed"),
    [("open-flags", "how"), ("file-lock", "range"), ("unix-address", "near"), (" count", " n")],
)
def test_renaming_means_nothing(old, new, name, renamed):
    replace_text(new / "specs/all.yaml", name, renamed)
    assert changes(old, new) == []


@pytest.mark.parametrize(
    "edits",
    [
        {"calls/write/doc": "Other words.", "calls/openat/cases/0/why": "Other words."},
        {"calls/kill/cases/0/when/pid/is": ["negative", 0, -1]},
        {
            "calls/kill/cases": lambda cases: [
                {**cases[0], "when": {"pid": {"is": term}}} for term in (0, "negative")
            ]
        },
        {"calls/openat/cases": lambda cases: cases[::-1]},  # no call matches both
        {"calls/mprotect/args/length": "ulong"},
        {
            "structs/file-lock/fields/l_len": DELETE,
            "structs/file-lock/fields/length": {"type": "offset", "from": "l_len"},
        },
    ],
)
def test_another_spelling_means_the_same(old, new, edits):
    edit(new, edits)
    assert changes(old, new) == []


@pytest.mark.parametrize(
    "edits",
    [
        {"calls/userfaultfd/errno": "ENOSYS"},
        {"calls/fcntl/unknown": "ENOSYS"},
        {"calls/io_uring_setup": DELETE},
        {"calls/write/proxy": "transfer"},
        {"calls/kill/ends-proxy": "clock"},
        {"flags/open-flags/names": lambda names: [name for name in names if name != "O_EXCL"]},
    ],
)
def test_neutral_both_ways(old, new, edits):
    edit(new, edits)
    assert verdicts(changes(old, new)) == verdicts(changes(new, old)) == {"neutral"}


def test_shared_type_is_reported_once_with_its_calls(old, new):
    edit(new, {"structs/file-lock/fields/l_len": "i32"})
    (change,) = changes(old, new)
    assert change["calls"] == ["fcntl.F_GETLK", "fcntl.F_SETLK"]
    assert line_of(change, new) == "l_len: i32"


def test_change_shows_its_line_and_the_calls_that_it_concerns(old, new):
    edit(new, {"calls/openat/cases/0/tier": "moderate"})
    (change,) = [change for change in changes(old, new) if not change["policy"]]
    assert line_of(change, new) == "tier: moderate"
    assert change["detail"] == "when flags has O_CREAT or O_TRUNC or O_TMPFILE"


def test_what_is_gone_shows_its_line_in_the_base(old, new):
    edit(new, {"calls/kill/cases": DELETE})
    (change,) = changes(old, new)
    assert (change["side"], change["verdict"]) == ("base", "weaker")
    assert line_of(change, old).startswith("- ")


def test_change_names_its_abis(old, new):
    edit(new, {"calls/ftruncate/forms/ftruncate/as/length": "i32"})
    (change,) = changes(old, new)
    assert change["abis"] == ["aarch64", "riscv64", "s390x", "x86_64"]


def test_new_abi_is_one_change(old, new):
    edit(new, {"abis/other": load(old / "specs/all.yaml")["abis"]["riscv64"]})
    assert [(c["verdict"], c["message"]) for c in changes(old, new)] == [
        ("weaker", "the ABI 'other' had no spec, and now runs")
    ]
    assert verdicts(changes(new, old)) == {"stronger"}


def test_first_calls_of_a_project_are_new(old, new):
    edit(old, {"calls": DELETE})
    (old / "specs/policies/information-disclosure.yaml").unlink()  # which names a call
    assert "write" in [c["calls"][0] for c in changes(old, new) if c["verdict"] == "weaker"]


def test_moved_form_is_judged_by_what_it_implies(old, new):
    rmdir = {**load(old / "specs/all.yaml")["calls"]["unlinkat"], "args": {"path": "path"}}
    del rmdir["forms"]
    edit(old, {"calls/unlinkat/forms/rmdir": DELETE, "calls/rmdir": rmdir})
    for test, is_lowered in ("none", False), ("any", True):
        weak = {"when": {"flags": {test: "AT_REMOVEDIR"}}, "tier": "moderate", "why": "A reason."}
        for folder in (old, new):
            edit(folder, {"calls/unlinkat/cases": [weak]})
        assert any("tier goes" in change["message"] for change in changes(old, new)) == is_lowered


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "says"),
    [
        ("LABEL_SIZE 16", "LABEL_SIZE 8", "less of 'buf'"),
        ("text[32]", "text[8]", "less of the field"),
    ],
)
def test_own_header_that_shortens_the_comparison(old, tmp_path, before, after, says):
    (old / "specs/own.h").write_text("#define LABEL_SIZE 16\nstruct label { char text[32]; };\n")
    edit(
        old,
        {
            "headers": lambda headers: [*headers, "own.h"],
            "structs/label": {"native": "label", "fields": {"text": "bytes"}},
            "calls/write/args/buf/length": "LABEL_SIZE",
            "calls/pwrite64/args/buf": {"in": "label"},
        },
    )
    assert run("generate", cwd=old).status == 0
    new = shutil.copytree(old, tmp_path / "shorter")
    replace_text(new / "specs/own.h", before, after)
    assert any(says in c["message"] for c in changes(old, new) if c["verdict"] == "weaker")
    assert verdicts(changes(new, old)) == {"stronger", "neutral"}


@pytest.mark.parametrize(
    ("section", "path", "says"),
    [
        ("constants", ["XATTR_SIZE_MAX"], "less of 'value'"),
        ("constants", ["PATH_MAX"], "the constant 'PATH_MAX' goes from 4096 to 4"),
        ("structs", ["flock", "fields", "l_len", "size"], "less of the field 'l_len'"),
    ],
)
def test_stored_fact_that_shortens_the_comparison(old, new, monkeypatch, section, path, says):
    # Anybody can work out the digest, and then the stored facts are believed.
    monkeypatch.setattr("isocall.facts.database._digest", lambda _, data: data["digest"])
    facts = node = json.loads((new / "abi-db/x86_64.json").read_text())
    for key in (section, *path[:-1]):
        node = node[key]
    node[path[-1]] = 4
    (new / "abi-db/x86_64.json").write_text(json.dumps(facts))
    assert any(says in c["message"] for c in changes(old, new) if c["verdict"] == "weaker")


def test_diff_looks_at_every_part_of_the_model():
    """A new key of the language must be compared, or be listed here as one without a meaning."""
    records = Argument, Block, Buffer, Member, Binding, Select, Slot, ConstantSet, Rule
    records += PrivatePath, Field, Placement, Struct
    names = {
        name
        for record in records
        for name in getattr(record, "_fields", None) or [field.name for field in fields(record)]
    }
    source = "".join(path.read_text() for path in (SOURCE / "diff").glob("*.py"))
    follow_from_others = {"members", "word_count"}
    assert {name for name in names if f".{name}" not in source} == follow_from_others
