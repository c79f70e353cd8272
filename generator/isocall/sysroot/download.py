"""Has apt resolve, fetch and verify packages, and keeps them in the cache."""

import re
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from isocall import log
from isocall.errors import IsocallError, UsageError
from isocall.sysroot.apt import SOURCE_CODE, Apt, AptError, opened_apt

_PACKAGE = re.compile(r"[a-z0-9][a-z0-9+.-]+([=/][A-Za-z0-9+.:~-]+)?")
_SUITE = re.compile(r"[a-z][a-z0-9-]*")
_STABLE = "stable"
_UNUSED_LIFETIME = 30 * 24 * 3600  # seconds


def download_packages(
    architecture: str,
    names: list[str],
    suite: str | None = None,
    *,
    dependencies: bool = True,
    only: Callable[[str], bool] = lambda _: True,
) -> list[Path]:
    """`only` chooses by name, among the packages and their dependencies."""

    def fetch(apt: Apt) -> list[Path]:
        files = _file_names(apt, "install" if dependencies else "download", *names)
        files = [file for file in files if only(file.partition("_")[0])]
        return _pooled(apt, files, lambda missing: ["download", *map(_exact_version, missing)])

    _check_request(names, suite)
    wanted = f"{architecture} packages" + (f" of {suite}" if suite else "")
    log.tell("progress", f"fetching {wanted}")
    with opened_apt(architecture, suite) as apt:
        if suite or not apt.lacks_architecture():
            return _despite_old_lists(apt, fetch, wanted)
    log.tell("progress", f"this machine's suite lacks {architecture}; --suite chooses another")
    return download_packages(architecture, names, _STABLE, dependencies=dependencies, only=only)


def download_source(name: str) -> Path:
    """The authors' own archive, from the source package of Debian's stable release."""

    def fetch(apt: Apt) -> list[Path]:
        request = ["source", "--download-only", "--tar-only", name]
        files = [file for file in _file_names(apt, *request) if ".orig.tar." in file]
        return _pooled(apt, files[:1], lambda _: request)

    _check_request([name], _STABLE)
    with opened_apt(SOURCE_CODE, _STABLE) as apt:
        (archive,) = _despite_old_lists(apt, fetch, f"source of {name}")
    return archive


def _check_request(names: list[str], suite: str | None) -> None:
    for tool in ("apt-get", "dpkg-deb"):
        if not shutil.which(tool):
            raise IsocallError(f"Debian's packages need {tool}, which this machine does not have")
    for name in names:
        if not _PACKAGE.fullmatch(name):
            raise UsageError(f"'{name}' is not the name of a Debian package")
    if suite is not None and not _SUITE.fullmatch(suite):
        raise UsageError(f"'{suite}' is not the name of a Debian suite")


def _despite_old_lists(apt: Apt, fetch: Callable[[Apt], list[Path]], wanted: str) -> list[Path]:
    while True:
        try:
            return fetch(apt)
        except AptError as error:
            if apt.just_updated:
                raise IsocallError(f"apt-get cannot fetch the {wanted}: {error}") from None
        apt.update()  # a mirror drops a version as soon as it has the next


def _pooled(apt: Apt, files: list[str], request: Callable[[list[str]], list[str]]) -> list[Path]:
    """`request` gives the words with which apt-get fetches those that the pool lacks."""
    pool = apt.folder / "packages"
    pool.mkdir(exist_ok=True)
    if missing := [file for file in files if not (pool / file).exists()]:
        # A file enters the pool only once it is whole and verified.
        with tempfile.TemporaryDirectory(dir=apt.folder) as scratch:
            apt.get(*request(missing), cwd=Path(scratch))
            for file in missing:
                Path(scratch, file).replace(pool / file)
    for file in files:
        (pool / file).touch()
    for path in pool.iterdir():
        if time.time() - path.stat().st_mtime > _UNUSED_LIFETIME:
            path.unlink()
    return [pool / file for file in files]


def _file_names(apt: Apt, *request: str) -> list[str]:
    """From lines of the form 'URI' FILE SIZE HASH."""
    lines = apt.get("--print-uris", "--yes", *request)
    return sorted(line.rpartition("' ")[2].split()[0] for line in lines if line.startswith("'"))


def _exact_version(file: str) -> str:
    name, version, _ = file.split("_")
    return f"{name}={unquote(version)}"
