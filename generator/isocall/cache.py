"""Files that are built once, and found again by the content of all that went into them."""

import fcntl
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from isocall.errors import IsocallError
from isocall.project import cache_folder


def content_key(*parts: Path | str | bytes) -> str:
    """A folder stands for the names and contents of its files, wherever it lies."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            pieces: Iterable[bytes] = _folder_pieces(str(part), "")
        else:
            pieces = [os.fsencode(part)]
        for piece in [*pieces, b""]:
            digest.update(b"%d:" % len(piece))
            digest.update(piece)
    return digest.hexdigest()[:32]


def _folder_pieces(folder: str, prefix: str) -> Iterator[bytes]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except FileNotFoundError:
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        if entry.is_dir():
            yield from _folder_pieces(entry.path, f"{prefix}{entry.name}/")
        elif entry.is_file():
            yield os.fsencode(prefix + entry.name)
            with open(entry.path, "rb") as file:  # noqa: PTH123 (pathlib would double the time)
                yield file.read()


@contextmanager
def locked(name: str) -> Iterator[Path]:
    """The cache's path of this name, for one process at a time."""
    folder = cache_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / name).parent.mkdir(exist_ok=True)
        lock = (folder / f"{name}.lock").open("w")
    except OSError as error:
        message = f"cannot write to the cache {folder}: {error.strerror}"
        raise IsocallError(f"{message}; set ISOCALL_CACHE to another folder") from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder / name


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """Return the cache's file of this name. If it is missing, one process builds it."""
    path = cache_folder() / name
    if path.exists():
        return path
    with locked(name):
        if not path.exists():
            partial = path.with_name(f"{path.name}.partial")
            build(partial)
            partial.replace(path)
    return path
