"""Unpacks a package's files, and nothing else: no script runs, and no owner or set-id bit stays.

/bin, /sbin and /lib* are links into /usr. Absolute links become relative, so that the root also
works for programs that do not know it is one.
"""

import os
import posixpath
import shutil
import subprocess
import tarfile
from functools import lru_cache
from pathlib import Path

from isocall.errors import IsocallError

_MERGED = ("bin", "sbin", "lib", "lib32", "lib64")


def unpack_package(package: Path, root: Path) -> None:
    for name in _MERGED:
        (root / "usr" / name).mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(root / name):
            (root / name).symlink_to(f"usr/{name}")
    root = root.resolve()
    _folder.cache_clear()
    command = ["dpkg-deb", "--fsys-tarfile", str(package)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as dpkg:
        assert dpkg.stdout
        try:
            with tarfile.open(fileobj=dpkg.stdout, mode="r|", bufsize=1 << 16) as archive:
                for member in archive:
                    _unpack_member(archive, member, root)
                    if not member.isfile():
                        _folder.cache_clear()  # a link may have changed
            dpkg.stdout.read()
        except tarfile.TarError as error:
            raise IsocallError(f"cannot unpack {package.name}: {error}") from None
    if dpkg.returncode != 0:
        raise IsocallError(f"cannot unpack {package.name}: dpkg-deb cannot read it")


def _place(root: Path, name: str) -> Path:
    """Where a path of the package lies, with the links among its folders followed."""
    parent, last = posixpath.split(posixpath.normpath(f"/{name}").lstrip("/"))
    if not (folder := _folder(root, parent)):
        raise IsocallError(f"a link in {root} leads '{name}' out of it")
    return folder / last


@lru_cache
def _folder(root: Path, name: str) -> Path | None:
    """Following the links anew for each file would take as long as all the rest."""
    folder = (root / name).resolve()
    return folder if folder.is_relative_to(root) else None


def _unpack_member(archive: tarfile.TarFile, member: tarfile.TarInfo, root: Path) -> None:
    path = _place(root, member.name)
    if path.is_dir() and (member.isdir() or member.issym()):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if member.issym():
        target = _place(root, posixpath.join("/", posixpath.dirname(member.name), member.linkname))
        if target != path:  # as with /bin/x to /usr/bin/x, which are one here
            path.unlink(missing_ok=True)
            path.symlink_to(os.path.relpath(target, path.parent))
        return
    path.unlink(missing_ok=True)
    if member.isdir():
        path.mkdir()
    elif member.islnk():
        os.link(_place(root, member.linkname), path, follow_symlinks=False)
    elif source := archive.extractfile(member):
        with path.open("xb") as file:
            shutil.copyfileobj(source, file)
        path.chmod(member.mode & 0o755)
        os.utime(path, (member.mtime, member.mtime))
