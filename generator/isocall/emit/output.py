"""Compares output folders with what they should hold, and replaces them atomically."""

import ctypes
import errno
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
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
            elif present[name].read_bytes() != text.encode():
                found[name] = "changed"
        return dict(sorted(found.items()))

    def write(self) -> None:
        """A reader sees the whole old folder or the whole new one. Unchanged files keep their
        times, and files that isocall did not write are kept."""
        folder = self.folder.resolve()
        drift = self.drift()
        if not drift:
            return
        folder.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
        try:
            shutil.copytree(folder, staging, symlinks=True, dirs_exist_ok=True)
            for name, kind in drift.items():
                path = staging / name
                if kind != "stale":
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.unlink(missing_ok=True)
                    path.write_bytes(self.files[name].encode())
                elif self.is_ours(path):
                    path.unlink()
            _exchange(staging, folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def has_banner(path: Path) -> bool:
    with path.open("rb") as file:
        return BANNER_MARK.encode() in file.readline(256)


def _exchange(first: Path, second: Path) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    if not libc.renameat2(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE):
        return
    error = ctypes.get_errno()
    if error not in (errno.EINVAL, errno.ENOSYS, errno.EXDEV):
        raise IsocallError(f"cannot replace {second}: {os.strerror(error)}")
    # This file system cannot exchange folders, so each file is replaced on its own.
    wanted = {path.relative_to(first) for path in first.rglob("*") if not path.is_dir()}
    for path in list(second.rglob("*")):
        if not path.is_dir() and path.relative_to(second) not in wanted:
            path.unlink()
    for name in wanted:
        (second / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(first / name, second / name)
