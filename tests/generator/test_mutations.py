"""No edit to a real spec or policy gives a traceback, in the checker or in what follows it."""

import random
import re
import shutil
from functools import cache

import pytest

from conftest import ALL_CASES
from isocall import pipeline
from isocall.emit.render import render
from isocall.errors import IsocallError
from isocall.facts.database import load_facts
from isocall.policy.overlay import resolve_policy
from isocall.policy.table import pack_table
from isocall.project import Project
from isocall.source import schema
from isocall.source.specs import load_specs
from toolchain import REPOSITORY

from .projects import SPECS

pytestmark = pytest.mark.slow

ROUNDS = 40
_WORD = re.compile(r"(?<![\w.*&-])[\w.-]+")
_ODD = [
    "",
    "0",
    "-1",
    "0x" + "f" * 16,
    "true",
    "[]",
    "{}",
    '""',
    "result",
    "*a",
    "é",
    "\t",
    "[",
    ":",
]


def mutate(rng, text):
    """Mostly puts a word where another of its sort stood, which gets past the schema."""
    lines = text.splitlines(keepends=True)
    if rng.random() < 0.2:
        index = rng.randrange(len(lines))
        lines[index] = rng.choice(["", lines[index] * 2, rng.choice(lines)])
        return "".join(lines)
    code = re.sub(r"(#|doc:|why:).*", lambda prose: " " * len(prose[0]), text)
    words = list(_WORD.finditer(code))

    def sort(word):
        return word[0].isupper(), code[word.end() : word.end() + 1] == ":"

    word = rng.choice(words)
    alike = [other[0] for other in words if sort(other) == sort(word)]
    new = rng.choice(_ODD if rng.random() < 0.15 else alike)
    return text[: word.start()] + new + text[word.end() :]


def outcome(project):
    try:
        model = pipeline.load_model(project)
        policy = resolve_policy(model, project.all_policy_files())
        pack_table(model, policy, render(model).digest)
    except IsocallError as error:
        assert str(error)
        return "refused"
    return "accepted"


@pytest.mark.parametrize("seed", range(4 if ALL_CASES else 1))
def test_mutated_files(tmp_path, monkeypatch, seed):
    # Mutations reuse the files' own words, so the committed facts answer them without libclang.
    facts = load_facts(Project(REPOSITORY), load_specs(Project(REPOSITORY)))
    monkeypatch.setattr(pipeline, "load_facts", lambda *_, **__: facts)
    # Only the mutated file is read anew.
    read, read_once = schema.read_tree, cache(lambda path, kind, _content: read(path, kind))
    monkeypatch.setattr(schema, "read_tree", lambda p, kind: read_once(p, kind, p.read_bytes()))
    shutil.copytree(SPECS, tmp_path / "specs")
    paths = sorted(path for path in tmp_path.rglob("*.yaml") if path.name != "abis.yaml")
    rng = random.Random(seed)
    outcomes = set()
    for _ in range(ROUNDS):
        path = rng.choice(paths)
        text = path.read_text()
        path.write_text(mutate(rng, text))
        outcomes.add(outcome(Project(tmp_path)))  # a crash leaves the file there to look at
        path.write_text(text)
    assert outcomes == {"accepted", "refused"}
