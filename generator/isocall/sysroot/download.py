"""Has apt resolve, fetch and verify packages, and keeps them in the cache."""

import re
import shutil
import tempfile
import time
from pathlib import Path
from urllib.parse import unquote

from isocall import log
from isocall.errors import IsocallError, UsageError
from isocall.sysroot.apt import Apt, AptError, opened_apt

_PACKAGE = re.compile(r"[a-z0-9][a-z0-9+.-]+([=/][A-Za-z0-9+.:~-]+)?")
_SUITE = re.compile(r"[a-z][a-z0-9-]*")
_FALLBACK_SUITE = "stable"
_UNUSED_LIFETIME = 30 * 24 * 3600  # seconds


def download_packages(
    architecture: str, names: list[str], suite: str | None = None, *, dependencies: bool = True
) -> list[Path]:
    for tool in ("apt-get", "dpkg-deb"):
        if not shutil.which(tool):
            raise IsocallError(f"sysroot needs {tool}, which this machine does not have")
    for name in names:
        if not _PACKAGE.fullmatch(name):
            raise UsageError(f"'{name}' is not the name of a Debian package")
    if suite is not None and not _SUITE.fullmatch(suite):
        raise UsageError(f"'{suite}' is not the name of a Debian suite")

    wanted = f"{architecture} packages" + (f" of {suite}" if suite else "")
    log.tell("progress", f"fetching {wanted}")
    with opened_apt(architecture, suite) as apt:
        if suite or not apt.lacks_architecture():
            try:
                return _fetch_despite_old_lists(apt, names, dependencies)
            except AptError as error:
                raise IsocallError(f"apt-get cannot fetch the {wanted}: {error}") from None
    log.tell("progress", f"this machine's suite lacks {architecture}; --suite chooses another")
    return download_packages(architecture, names, _FALLBACK_SUITE, dependencies=dependencies)


def _fetch_despite_old_lists(apt: Apt, names: list[str], dependencies: bool) -> list[Path]:
    try:
        return _fetch(apt, names, dependencies)
    except AptError:
        if apt.just_updated:
            raise
    apt.update()  # a mirror drops a version as soon as it has the next
    return _fetch(apt, names, dependencies)


def _fetch(apt: Apt, names: list[str], dependencies: bool) -> list[Path]:
    pool = apt.folder / "packages"
    pool.mkdir(exist_ok=True)
    packages = [pool / name for name in _resolve(apt, names, dependencies)]
    if missing := [package for package in packages if not package.exists()]:
        # A file enters the pool only once it is whole and verified.
        with tempfile.TemporaryDirectory(dir=apt.folder) as scratch:
            apt.get("download", *map(_exact_version, missing), cwd=Path(scratch))
            for package in missing:
                Path(scratch, package.name).replace(package)
    for package in packages:
        package.touch()
    for package in pool.iterdir():
        if time.time() - package.stat().st_mtime > _UNUSED_LIFETIME:
            package.unlink()
    return packages


def _resolve(apt: Apt, names: list[str], dependencies: bool) -> list[str]:
    """File names, from lines of the form 'URI' FILE SIZE HASH."""
    lines = apt.get("install" if dependencies else "download", "--print-uris", "--yes", *names)
    return sorted(line.rpartition("' ")[2].split()[0] for line in lines if line.startswith("'"))


def _exact_version(package: Path) -> str:
    name, version, _ = package.name.split("_")
    return f"{name}={unquote(version)}"
