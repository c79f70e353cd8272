"""The cross compiler in the ziglang package."""

from pathlib import Path

import ziglang

ZIG = Path(ziglang.__file__).with_name("zig")
ZIG_LIBRARY = ZIG.with_name("lib")
