"""Copies files out of a git revision, with commands that only read."""

import os
import re
import subprocess
from io import BytesIO
from pathlib import Path

from isocall.errors import UsageError

_SYMBOLIC_LINK = b"120000"


def export(revision: str, paths: list[str], target: Path) -> None:
    """`paths` are files or folders below the working folder, which need not be the top one."""
    tree = _tree(revision)
    # `git archive` would obey export-ignore, with which a revision could hide a file.
    listing = _git("--literal-pathspecs", "ls-tree", "-r", "-z", tree, "--", *paths)
    requests = {}
    for row in filter(None, listing.split(b"\0")):
        entry, _, name = row.partition(b"\t")
        mode, kind, object_name = entry.split()
        path = Path(os.fsdecode(name))
        is_link = mode == _SYMBOLIC_LINK
        if path.is_absolute() or ".." in path.parts or (is_link and b"\n" in name):
            raise UsageError(f"'{revision}' holds a path that cannot be read: {str(path)!r}")
        if kind == b"blob":
            requests[path] = b"%b:./%b" % (tree.encode(), name) if is_link else object_name

    batch = b"".join(request + b"\n" for request in requests.values())
    answers = BytesIO(_git("cat-file", "--batch", "--follow-symlinks", stdin=batch))
    for path in requests:
        *words, size = answers.readline().split()
        content = answers.read(int(size) + 1)[:-1] if size.isdigit() else None
        if content is None or words[-1] != b"blob":
            raise UsageError(f"{path} in '{revision}' leads to no file of the repository")
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).write_bytes(content)


def _tree(revision: str) -> str:
    try:
        found = _git("rev-parse", "--verify", "--end-of-options", revision).decode().strip()
        if not re.fullmatch("[0-9a-f]+", found):
            raise UsageError("git: it names no single revision")
        return _git("rev-parse", "--verify", f"{found}^{{tree}}").decode().strip()
    except UsageError as error:
        message = f"'{revision}' is neither a folder with specs/ nor a git revision ({error})"
        raise UsageError(message) from None


def _git(*words: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", *words], input=stdin, capture_output=True, check=False)
    except FileNotFoundError:
        raise UsageError("git is not installed") from None
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise UsageError(f"git: {cause.removeprefix('fatal: ')}")
    return done.stdout
