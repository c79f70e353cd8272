"""isocall fmt"""

from argparse import Namespace

from isocall.diagnostics import Collector
from isocall.findings.report import report
from isocall.formatting.files import format_file
from isocall.project import Project


def main(options: Namespace) -> int:
    project = Project.current()
    collector = Collector()
    for path in options.files or [*project.spec_files(), *project.all_policy_files()]:
        with collector.catching():
            format_file(path, write=not options.check)
    return report(collector.diagnostics, options.format)
