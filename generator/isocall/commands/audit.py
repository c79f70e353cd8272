"""isocall audit"""

from argparse import Namespace

from isocall.audit.build import Auditor
from isocall.audit.markdown import as_markdown
from isocall.audit.phrases import title
from isocall.audit.report import as_json
from isocall.audit.spreadsheet import as_csv
from isocall.files import replace_file
from isocall.pipeline import load_model
from isocall.project import Project
from isocall.text import write

_PLAIN_FORMATS = {"json": as_json, "csv": as_csv, "markdown": as_markdown}


def main(options: Namespace) -> int:
    project = Project.current()
    overlays = [project.find_policy(name) for name in options.policy]
    model = load_model(project)
    report = Auditor(model, overlays).report(options.policy)
    # rich and Jinja2 are slow to load.
    if options.format == "table":
        from isocall.audit.terminal import as_table

        text = as_table(report, for_file=options.output is not None)
    elif options.format == "html":
        from isocall.audit.page import as_html

        pictured = {name: [path] for name, path in project.policy_files().items()}
        pictured |= {name: [path] for name, path in zip(options.policy, overlays, strict=True)}
        text = as_html(report, model, pictured | {title(report): overlays})
    else:
        text = _PLAIN_FORMATS[options.format](report)
    if options.output:
        replace_file(options.output, text.encode())
    else:
        write(text)
    return 0
