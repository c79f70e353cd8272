"""Shell scripts over Debian's programs."""

import os
import random
from pathlib import Path

from .support import variants

TEXT = b"".join(b"line %012d\n" % random.Random(n).getrandbits(32) for n in range(5000))


def make_inputs(folder):
    (folder / "tree/inner").mkdir(parents=True)
    (folder / "text").write_bytes(TEXT)
    (folder / "tree/a name").write_text("one\ntwo\n")
    (folder / "tree/inner/b").write_text("one\nthree\n")
    (folder / "tree/link").symlink_to("a name")
    for path in folder.rglob("*"):
        os.utime(path, (1e9, 1e9), follow_symlinks=False)
    return folder


def run_script(isocall, abis, script, *options, env=None):
    """Each variant's dash finds the other programs in its own root."""
    folder = make_inputs(Path("work")).resolve()
    words = (*options, *variants("usr/bin/dash", abis), "--", "-c", script)
    # make(1) would otherwise take itself for a part of the one that runs the tests.
    settings = {"PATH": "/usr/bin", "HOME": folder, "LC_ALL": "C", "MAKEFLAGS": "", "MAKELEVEL": ""}
    return isocall("run", *words, cwd=folder, env={**settings, **(env or {})})
