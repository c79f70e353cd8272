"""isocall diversity"""

import json
from argparse import Namespace

from isocall.diversity.builds import read_build
from isocall.diversity.compare import compare
from isocall.diversity.render import as_text
from isocall.facts.database import load_facts
from isocall.model.abis import resolve_abi
from isocall.project import Project
from isocall.source.specs import load_specs
from isocall.text import write


def main(options: Namespace) -> int:
    project = Project.for_running()
    specs = load_specs(project)
    facts = load_facts(project, specs)
    abis = [resolve_abi(name.text, node, facts[name.text]) for name, node in specs.entries("abis")]
    report = compare(read_build(options.first, abis), read_build(options.second, abis))
    write(json.dumps(report, indent=2) + "\n" if options.format == "json" else as_text(report))
    return 0
