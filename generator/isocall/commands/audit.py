"""isocall audit"""

from argparse import Namespace

from isocall.audit.build import Auditor
from isocall.audit.markdown import as_markdown
from isocall.audit.report import as_json
from isocall.audit.spreadsheet import as_csv
from isocall.audit.text import write
from isocall.pipeline import load_model
from isocall.project import Project

_PLAIN_FORMATS = {"json": as_json, "csv": as_csv, "markdown": as_markdown}


def main(options: Namespace) -> int:
    project = Project.current()
    overlays = [project.find_policy(name) for name in options.policy]
    model = load_model(project)
    report = Auditor(model, overlays).report(options.policy)
    if options.format == "table":
        from isocall.audit.terminal import as_table  # rich is slow to load

        text = as_table(report, for_file=options.output is not None)
    else:
        text = _PLAIN_FORMATS[options.format](report)
    write(text, options.output)
    return 0
