"""isocall module"""

from argparse import Namespace
from pathlib import Path

from isocall import __version__, log
from isocall.errors import UsageError
from isocall.files import replace_file
from isocall.monitor.tables import Tables
from isocall.project import BACKENDS, Project

_MODULE = BACKENDS / "kernel" / "module"
_PARTS = ("core", "generated", "module")


def main(options: Namespace) -> int:
    project, out = Project.for_running(), options.out
    _check_folder(out)
    Tables(project).named([])  # which fails unless generated/ matches the specs
    files = _files(project)
    for name, content in files.items():
        path = out / name
        path.parent.mkdir(parents=True, exist_ok=True)
        # So that make builds only what has changed.
        if not path.is_file() or path.read_bytes() != content:
            replace_file(path, content)
    for part in _PARTS:
        for name in _sources(out / part, part).keys() - files.keys():
            (out / name).unlink()
    log.tell("progress", f"wrote the module's source to {out}; build it with make or DKMS")
    return 0


def _check_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is not a folder")
    if out.exists() and any(out.iterdir()) and not (out / "module" / "control.h").exists():
        raise UsageError(f"{out} is not empty, and does not hold the module's source")


def _files(project: Project) -> dict[Path, bytes]:
    paths = {
        Path("module/control.h"): BACKENDS / "kernel" / "launcher" / "control.h",
        **_sources(_MODULE, "module"),
        **_sources(BACKENDS / "core", "core"),
        **_sources(project.generated, "generated"),
        **{Path(name): _MODULE / name for name in ("Kbuild", "Makefile", "dkms.conf")},
    }
    # The module needs no seccomp filters.
    files = {name: path.read_bytes() for name, path in paths.items() if "filters" not in name.parts}
    settings = Path("dkms.conf")
    return files | {settings: files[settings].replace(b"@VERSION@", __version__.encode())}


def _sources(folder: Path, part: str) -> dict[Path, Path]:
    paths = (path for path in sorted(folder.rglob("*.[ch]")) if not path.name.startswith("."))
    return {part / path.relative_to(folder): path for path in paths}
