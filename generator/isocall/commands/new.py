"""isocall new"""

import os
import sys
from argparse import Namespace
from pathlib import Path
from urllib.parse import quote

from isocall.diagnostics import Collector
from isocall.drafting.draft import draft, find_spec
from isocall.drafting.prototype import parse_prototype
from isocall.errors import UsageError
from isocall.facts.database import load_facts
from isocall.project import Project
from isocall.source.schema import load_file
from isocall.source.specs import Specs, load_specs
from isocall.text import write


def main(options: Namespace) -> int:
    prototype = parse_prototype(options.prototype)
    project = Project.current()
    specs = _usable_specs(project)
    syscalls = {abi: facts.syscalls for abi, facts in load_facts(project, specs).items()}
    folder = options.output.parent if options.output else project.specs
    schema = quote(os.path.relpath(project.specs / "schema.json", folder))
    text = draft(prototype, specs, syscalls, schema)
    if options.output:
        _create(options.output, text)
    else:
        write(text)
    if found := find_spec(prototype.name, specs):
        call, key = found
        note = "" if call == prototype.name else f", as a form of '{call}'"
        note = f"'{prototype.name}' already has a spec at {key.position}{note}"
        print(f"isocall: {note}", file=sys.stderr)
    return 0


def _usable_specs(project: Project) -> Specs:
    """Without the files that have errors, such as an earlier draft, unless the ABIs are in one."""
    loaded = (load_file(path, "spec", Collector()) for path in project.spec_files())
    specs = Specs(project.root, [file for file in loaded if file])
    return specs if specs.entries("abis") else load_specs(project)


def _create(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise UsageError(f"{path} exists already; give the draft a file of its own") from None
