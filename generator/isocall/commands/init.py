"""isocall init"""

import os
import shutil
import tempfile
from argparse import Namespace
from pathlib import Path

from isocall.errors import UsageError
from isocall.project import INSTALLED, Project
from isocall.text import write


def main(options: Namespace) -> int:
    shipped, project = Project(INSTALLED), Project(options.folder)
    copies = {shipped.abi_db: project.abi_db, shipped.specs: project.specs}
    if project.root.exists() and not project.root.is_dir():
        raise UsageError(f"{project.root} is not a folder")
    for source, target in copies.items():
        if os.path.lexists(target):
            raise UsageError(f"{target} exists already, and init replaces nothing")
        if project.root.resolve().is_relative_to(source.resolve()):
            raise UsageError(f"{project.root} lies inside {source}, which init would copy")

    project.root.mkdir(parents=True, exist_ok=True)
    # Aside first, so that a full disk leaves no half of a project.
    with tempfile.TemporaryDirectory(prefix=".init.", dir=project.root) as staging:
        for source in copies:
            _copy(source, Path(staging, source.name))
        for source, target in copies.items():
            Path(staging, source.name).rename(target)
    write(f"created {project.specs} and {project.abi_db}; run 'isocall generate' in that folder\n")
    return 0


def _copy(source: Path, target: Path) -> None:
    """Without permissions, since an installed package may be read-only."""
    target.mkdir()
    for path in source.iterdir():
        (_copy if path.is_dir() else shutil.copyfile)(path, target / path.name)
