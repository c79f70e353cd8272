"""isocall keygen"""

import os
import secrets
from argparse import Namespace

from isocall.errors import IsocallError

_PREFIX = "isocall-key-1:"
_KEY_BYTES = 32


def main(options: Namespace) -> int:
    path = options.file
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise IsocallError(f"{path} exists, and keygen overwrites nothing") from None
    try:
        with os.fdopen(descriptor, "w") as file:
            print(_PREFIX + secrets.token_hex(_KEY_BYTES), file=file, flush=True)
            os.fsync(descriptor)
    except OSError as error:
        path.unlink()
        raise IsocallError(f"cannot write {path}: {error.strerror}") from None
    return 0
