"""Compares output folders with what they should hold, and replaces them atomically."""

import ctypes
import errno
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from isocall.emit.render import BANNER_MARK
from isocall.errors import IsocallError

Drift = Literal["changed", "missing", "stale"]

# From renameat2(2), which Python does not wrap.
_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


@dataclass(frozen=True)
class Output:
    folder: Path
    files: dict[str, str]
    is_ours: Callable[[Path], bool]  # whether a stale file may be deleted

    def drift(self) -> dict[str, Drift]:
        present = {
            path.relative_to(self.folder).as_posix(): path
            for path in self.folder.rglob("*")
            if not path.is_dir()
        }
        found: dict[str, Drift] = dict.fromkeys(present.keys() - self.files.keys(), "stale")
        for name, text in self.files.items():
            if name not in present:
                found[name] = "missing"
            elif not present[name].is_file() or present[name].read_bytes() != text.encode():
                found[name] = "changed"
        return dict(sorted(found.items()))

    def changes(self) -> dict[str, Drift]:
        """The drift, without the files that isocall did not write."""
        return {
            name: kind
            for name, kind in self.drift().items()
            if kind != "stale" or ((path := self.folder / name).is_file() and self.is_ours(path))
        }


def write_all(outputs: Iterable[Output]) -> None:
    """No folder changes until all are written, and a reader sees each whole, old or new.

    Unchanged files keep their times, and files that isocall did not write are kept.
    """
    with ExitStack() as cleanup:
        staged = [
            (_stage(output, changes, cleanup), output.folder.resolve(), changes)
            for output in outputs
            if (changes := output.changes())
        ]
        for staging, folder, changes in staged:
            if not folder.exists():
                staging.rename(folder)
            # A shell that stands in an exchanged folder would be left in the deleted one.
            elif Path.cwd().is_relative_to(folder) or not _exchange(staging, folder):
                _replace_each(staging, folder, changes)


def _stage(output: Output, changes: dict[str, Drift], cleanup: ExitStack) -> Path:
    """Builds the new folder beside the old one."""
    folder = output.folder.resolve()
    name = ""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent)
        staging = Path(cleanup.enter_context(scratch)) / folder.name
        if folder.exists():
            shutil.copytree(folder, staging, symlinks=True, copy_function=_link_or_copy)
        for name, kind in changes.items():
            path = staging / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if kind != "stale":
                path.write_bytes(output.files[name].encode())
    except OSError as error:
        reason = error.strerror or error
        raise IsocallError(f"cannot write {output.folder / name}: {reason}") from None
    return staging


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def has_banner(path: Path) -> bool:
    with path.open("rb") as file:
        return BANNER_MARK.encode() in file.readline(256)


def _exchange(first: Path, second: Path) -> bool:
    """False if the file system cannot exchange these folders, as when one is a mount point."""
    libc = ctypes.CDLL(None, use_errno=True)
    if not libc.renameat2(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE):
        return True
    error = ctypes.get_errno()
    if error not in (errno.EINVAL, errno.ENOSYS, errno.EXDEV, errno.EBUSY):
        raise IsocallError(f"cannot replace {second}: {os.strerror(error)}")
    return False


def _replace_each(staging: Path, folder: Path, changes: dict[str, Drift]) -> None:
    for name, kind in changes.items():
        if kind == "stale":
            (folder / name).unlink()
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(staging / name, folder / name)
