"""isocall diff"""

from argparse import Namespace

from isocall.diff.compare import compare
from isocall.diff.render import FORMATS
from isocall.diff.sides import load_sides
from isocall.project import Project
from isocall.text import write


def main(options: Namespace) -> int:
    changes = compare(load_sides(options.base, Project.current(), options.policy))
    write(FORMATS[options.format](changes))
    return 1 if any(change.verdict.value == options.fail_on for change in changes) else 0
