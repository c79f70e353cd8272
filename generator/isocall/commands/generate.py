"""isocall generate"""

from argparse import Namespace

from isocall.emit.output import Output, has_banner
from isocall.emit.render import render
from isocall.pipeline import load_model
from isocall.project import Project


def main(options: Namespace) -> int:
    project = Project.current()
    model = load_model(project, extract=options.check)
    facts = {f"{abi.name}.json": abi.facts.to_json() for abi in model.abis}
    outputs = [
        Output(project.abi_db, facts, lambda path: path.suffix == ".json"),
        Output(options.out or project.generated, render(model).files, has_banner),
    ]
    if not options.check:
        for output in outputs:
            output.write()
        return 0

    drift = [
        f"{output.folder / name}: {kind}"
        for output in outputs
        for name, kind in output.drift().items()
    ]
    if drift:
        print(*drift, "run 'isocall generate', and delete any stale file that it leaves", sep="\n")
    return 1 if drift else 0
