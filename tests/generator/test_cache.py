"""What the cache gives is what building anew would give."""

from pathlib import Path

import pytest

from isocall.emit.render import render
from isocall.monitor.compiler import compiled
from isocall.monitor.tables import Tables
from isocall.policy.overlay import resolve_policy
from isocall.policy.table import pack_table
from isocall.project import Project
from toolchain import REPOSITORY, gcc

FILES = {
    "code/a.c": '#include "near.h"\nint a = NEAR;\n',
    "code/b.c": '#  include "../headers/far.h"\nint b = FAR;\n',
    "code/c.c": "int c = 1;\n",
    "code/near.h": '#include "far.h"\n#define NEAR (FAR + 1)\n',
    "headers/far.h": '#pragma once\n#include "far.h"\n#define FAR 1\n',
}


def objects(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return compiled([str(gcc())], sorted(folder.glob("code/*.c")), [folder / "headers"])


@pytest.mark.parametrize(
    ("edited", "affected"), [("code/c.c", "c"), ("code/near.h", "a"), ("headers/far.h", "ab")]
)
def test_an_edit_recompiles_exactly_the_files_that_it_reaches(edited, affected):
    before = objects(Path("first"), FILES)
    after = objects(Path("second"), {**FILES, edited: FILES[edited].replace("1", "2")})
    for name, old, new in zip("abc", before, after, strict=True):
        assert (old != new) == (old.read_bytes() != new.read_bytes()) == (name in affected)


@pytest.mark.slow
def test_the_stored_model_gives_the_same_tables(model):
    project = Project(REPOSITORY)
    tables = Tables(project)
    digest = render(model).digest
    for path in project.all_policy_files():
        assert tables.compile([path]) == pack_table(model, resolve_policy(model, [path]), digest)
