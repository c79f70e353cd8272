"""isocall check"""

from argparse import Namespace
from pathlib import Path

from isocall.diagnostics import Collector, Diagnostic
from isocall.findings.report import report
from isocall.pipeline import load_model
from isocall.policy.overlay import resolve_policy
from isocall.project import Project


def main(options: Namespace) -> int:
    project = Project.current()
    policies = [[path] for path in project.all_policy_files()]
    policies.append([project.find_policy(name) for name in options.policy])
    return report(_check(project, policies), options.format)


def _check(project: Project, policies: list[list[Path]]) -> list[Diagnostic]:
    collector = Collector()
    with collector.catching():
        model = load_model(project)
        for overlays in policies:
            with collector.catching():
                resolve_policy(model, overlays)
    if not collector.diagnostics:
        return []
    from isocall.findings.search import all_findings

    return all_findings(project, collector.diagnostics, policies)
