"""isocall check"""

from argparse import Namespace

from isocall.diagnostics import Diagnostic, Findings
from isocall.pipeline import load_model
from isocall.policy.overlay import resolve_policy
from isocall.project import Project


def main(_: Namespace) -> int:
    diagnostics = _check(Project.current())
    for diagnostic in diagnostics:
        print(diagnostic)
    return 1 if diagnostics else 0


def _check(project: Project) -> list[Diagnostic]:
    try:
        model = load_model(project)
    except Findings as findings:
        return findings.diagnostics
    diagnostics = []
    for policy in project.all_policy_files():
        try:
            resolve_policy(model, [policy])
        except Findings as findings:
            diagnostics += findings.diagnostics
    return diagnostics
