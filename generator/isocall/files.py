"""Writes a file whole or not at all."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory


def replace_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """A link is followed, and an existing file keeps its mode. A pipe or a device is written to."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))
        with TemporaryDirectory(prefix=".isocall.", dir=target.parent) as scratch:
            new = Path(scratch) / target.name
            new.touch(mode)
            new.write_bytes(data)
            if target.exists():
                shutil.copymode(target, new)
            new.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
