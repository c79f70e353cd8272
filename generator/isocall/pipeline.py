"""From a project's files to its checked model.

1. Parse each spec and validate it against the schema (source/).
2. Look up the names that the specs use in abi-db/, or in the kernel's headers (facts/).
3. Resolve specs and facts into one model (model/).
4. Check the model as a whole (model/checks.py).

emit/ turns the model into C, and policy/ into the table that a monitor loads.
"""

from isocall.diagnostics import Collector
from isocall.facts.database import load_facts
from isocall.model.checks import CHECKS
from isocall.model.model import Model, resolve_model
from isocall.project import Project
from isocall.source.specs import load_specs


def load_model(project: Project, *, extract: bool = False) -> Model:
    """Raises Findings if the specs have errors. With `extract`, abi-db/ is not trusted."""
    specs = load_specs(project)
    collector = Collector()
    model = resolve_model(specs, load_facts(project, specs, extract=extract), collector)
    for check in CHECKS:
        for error in check(model):
            collector.add(error)
    collector.raise_if_any()
    return model
