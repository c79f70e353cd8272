"""isocall compile-policy"""

from argparse import Namespace

from isocall.files import replace_file
from isocall.monitor.tables import Tables
from isocall.project import Project


def main(options: Namespace) -> int:
    table = Tables(Project.for_running()).named(options.policy)
    replace_file(options.out, table.read_bytes())
    return 0
