"""The ziglang package, which holds the cross compiler and the kernel's headers."""

from functools import cache
from pathlib import Path

import ziglang

ZIG = Path(ziglang.__file__).with_name("zig")
ZIG_LIBRARY = ZIG.with_name("lib")
HEADERS = ZIG_LIBRARY / "libc" / "include"
SHARED_HEADERS = "any-linux-any"  # the folder with those that are the same on every ABI


@cache
def zig_release() -> str:
    """From the folder's name, since importing importlib.metadata takes a twentieth of `check`."""
    releases = sorted(ZIG.parents[1].glob("ziglang-*.dist-info"))
    return releases[-1].stem.removeprefix("ziglang-") if releases else ""
