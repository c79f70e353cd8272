"""isocall explain"""

from argparse import Namespace

from isocall.audit.build import Auditor
from isocall.audit.explanation import Explainer
from isocall.errors import UsageError
from isocall.pipeline import load_model
from isocall.project import Project
from isocall.text import inert, write


def main(options: Namespace) -> int:
    project = Project.current()
    overlays = [project.find_policy(name) for name in options.policy]
    model = load_model(project)
    abis = [abi for abi in model.abis if options.abi in (None, abi.name)]
    if not abis:
        names = ", ".join(abi.name for abi in model.abis)
        raise UsageError(f"there is no ABI '{inert(options.abi)}'; expected one of: {names}")
    write(Explainer(Auditor(model, overlays), project.abi_db).explain(options.syscall, abis))
    return 0
