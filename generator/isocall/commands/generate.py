"""isocall generate"""

import json
from argparse import Namespace
from pathlib import Path

from isocall.diagnostics import Findings, Position, SpecError
from isocall.emit.output import Output, has_banner, write_all
from isocall.emit.render import render
from isocall.errors import UsageError
from isocall.findings.report import report
from isocall.pipeline import load_model
from isocall.project import Project

_DRIFT = {
    "changed": "changed: this is not what the specs give; run 'isocall generate'",
    "missing": "missing: the specs give this file; run 'isocall generate'",
    "stale": "stale: the specs do not give this file; delete it",
}


def main(options: Namespace) -> int:
    project = Project.current()
    if options.out:
        _check_out(options.out, project)
    try:
        model = load_model(project, extract=options.check)
    except Findings as findings:
        from isocall.findings.search import all_findings

        return report(all_findings(project, findings.diagnostics, []), options.format)
    facts = {f"{abi.name}.json": abi.facts.to_json() for abi in model.abis}
    code = Output(options.out or project.generated, render(model).files, has_banner)
    outputs = [Output(project.abi_db, facts, _holds_facts), code]
    if not options.check:
        if options.out:
            _check_nothing_is_lost(code)
        write_all(outputs)
        return report([], options.format)

    drift = [
        SpecError(Position(str(output.folder / name), 1, 1), "drift", _DRIFT[kind]).diagnostic
        for output in outputs
        for name, kind in output.drift().items()
    ]
    return report(drift, options.format, quote=False)


def _check_out(out: Path, project: Project) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out} is not a folder")
    folder = out.resolve()
    inputs = [project.specs.resolve(), project.abi_db.resolve()]
    if any(path.is_relative_to(folder) or folder.is_relative_to(path) for path in inputs):
        raise UsageError(f"--out {out} overlaps specs/ or abi-db/; give the C a folder of its own")


def _check_nothing_is_lost(code: Output) -> None:
    for name in code.files:
        if (path := code.folder / name).is_file() and not has_banner(path):
            raise UsageError(f"--out {code.folder} has a {name} that isocall did not write")


def _holds_facts(path: Path) -> bool:
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return False
    is_facts = isinstance(data, dict) and {"digest", "syscalls"} <= data.keys()
    return is_facts and path.suffix == ".json"
