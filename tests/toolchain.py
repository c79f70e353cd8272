"""What the tests need from Debian or from a compiler, made once under build/."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

import yaml

from isocall.cache import content_key
from isocall.sysroot.download import download_packages
from isocall.sysroot.unpack import unpack_package

REPOSITORY = Path(__file__).resolve().parents[1]
BUILD = REPOSITORY / "build"
CACHE = BUILD / "cache"
PROGRAMS = REPOSITORY / "tests" / "programs"
ISOCALL = Path(sys.executable).with_name("isocall")

ABIS = yaml.safe_load((REPOSITORY / "specs/abis.yaml").read_bytes())["abis"]
HOST_ABIS = ("x86_64", "i386")
WARNINGS = ("-Wall", "-Wextra", "-Werror")
SANITIZERS = (
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-static-libasan",
    "-static-libubsan",
)
SANITIZED_CFLAGS = ("-g1", "-Og", *SANITIZERS)
GCC_PACKAGES = ("gcc-multilib", "linux-libc-dev", "libssl-dev", "libenet-dev")
# What only installs or starts a package's programs, and takes longer to unpack than they do.
NO_ADMINISTRATION = ("-adduser", "-debconf", "-dpkg", "-iproute2", "-passwd", "-systemd*")
NO_ADMINISTRATION += ("-libsystemd-shared", "-perl*", "-libperl*")
_ROOT_PACKAGES = ("coreutils", "gzip", "sqlite3")


def built_once(name: str, inputs: object, build: Callable[[Path], object]) -> Path:
    """Return a file or folder under build/. Of parallel test workers, one builds it."""
    path = BUILD / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}"
    done = path.with_name(f"{path.name}.done")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(f"{path.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists():
            shutil.rmtree(path, ignore_errors=True)
            build(path)
            done.touch()
    return path


def check_run(*command: object) -> str:
    words = [str(word) for word in command]
    environment = {**os.environ, "ISOCALL_CACHE": str(CACHE)}
    result = subprocess.run(words, capture_output=True, text=True, cwd=REPOSITORY, env=environment)
    assert result.returncode == 0, f"{shlex.join(words)}\n{result.stdout}{result.stderr}"
    return result.stdout


@cache
def debian(abi: str, *packages: str, suite: str | None = None, dependencies: bool = True) -> Path:
    """As from `isocall sysroot`. A pattern such as `-perl*` leaves those dependencies out."""
    flags = [f"--suite={suite}"] * bool(suite) + ["--no-dependencies"] * (not dependencies)
    names = [name for name in packages if not name.startswith("-")]

    def is_wanted(name: str) -> bool:
        return name in names or not any(fnmatch(f"-{name}", pattern) for pattern in packages)

    def build(path: Path) -> None:
        for package in download(abi, names, suite, dependencies=dependencies, only=is_wanted):
            unpack_package(package, path)

    return built_once(f"roots/{abi}", (*flags, *packages), build)


def download(abi: str, *arguments: Any, **options: Any) -> list[Path]:
    with mock.patch.dict(os.environ, ISOCALL_CACHE=str(CACHE)):
        return download_packages(ABIS[abi]["debian"], *arguments, **options)


def root(abi: str) -> Path:
    """A root with the Debian programs that the tests run."""
    return debian(abi, *_ROOT_PACKAGES)


@cache
def standalone(abi: str) -> Path:
    """The executable of `isocall build`."""
    inputs = [REPOSITORY / name for name in ("backends", "generated", "generator", "specs")]

    def build(path: Path) -> None:
        check_run(ISOCALL, "build", "--abi", abi, "--out", path)

    return built_once(f"standalone/{abi}", content_key(*inputs), build) / "isocall"


def key(name: str = "key") -> Path:
    """One of `isocall keygen`."""

    def generate(path: Path) -> None:
        path.unlink(missing_ok=True)
        check_run(ISOCALL, "keygen", path)

    return built_once(f"keys/{name}", name, generate)


def host_tool(name: str, packages: tuple[str, ...], *flags: str) -> Path:
    """A script that runs a program of these packages, with `{root}` in `flags` filled in."""
    tools = debian("x86_64", *packages)
    folder = "usr/bin" if (tools / "usr/bin" / name).exists() else "usr/sbin"
    words = shlex.join([str(tools / folder / name), *(f.format(root=tools) for f in flags)])
    libraries = _libraries(tools)
    script = (
        f"#!/bin/sh\nexport LD_LIBRARY_PATH={shlex.quote(str(libraries))}\n"
        f'export PATH={shlex.quote(str(tools / "usr/bin"))}:"$PATH"\nexec {words} "$@"\n'
    )

    def build(path: Path) -> None:
        path.write_text(script)
        path.chmod(0o755)

    return built_once(f"tools/{name}", script, build)


def _libraries(tools: Path) -> Path:
    """Debian's own libraries come first, but the libc must stay the one of the machine's loader."""
    return built_once("tools/libraries", tools, lambda path: _link_libraries(tools, path))


def _link_libraries(tools: Path, folder: Path) -> None:
    folder.mkdir()
    of_libc = ("libc.", "libm.", "libdl.", "libpthread.", "librt.", "libresolv.", "libnss_", "ld-")
    patterns = ("usr/lib/*-gnu/*.so*", "usr/lib/*-gnu/systemd/*.so", "lib/*-gnu/*.so*")
    found = {library.name: library for pattern in patterns for library in tools.glob(pattern)}
    for library in found.values():
        if not library.name.startswith(of_libc):
            (folder / library.name).symlink_to(library)


def gcc() -> Path:
    """Debian's compiler for x86_64 and, with -m32, i386. The machine needs none of its own."""
    return host_tool("gcc", GCC_PACKAGES, "--sysroot={root}")


def library_path_flags() -> list[str]:
    """For linking with gcc() what needs its root's OpenSSL or ENet to run."""
    libraries = _libraries(debian("x86_64", *GCC_PACKAGES))
    return [f"-Wl,--disable-new-dtags,-rpath,{libraries}"]


def compile_program(
    source: Path | str, abi: str, *flags: str, libc: str = "musl", compiler: Path | None = None
) -> Path:
    """Build a file of tests/programs: static with musl, or dynamic with glibc.

    A glibc build for i386 needs `--root i386=...` to run. An ABI that the machine cannot run
    needs a compiler from cross.py.
    """
    source = PROGRAMS / source
    command: list[object] = [compiler] if compiler else [gcc(), "-m32" if abi == "i386" else "-m64"]
    command += ["-O1", "-D_GNU_SOURCE", *WARNINGS]
    inputs: list[object] = [source]
    if libc == "musl":
        usr = debian(abi, "musl-dev", dependencies=False) / "usr"  # it asks for another gcc
        musl = usr / f"lib/{abi}-linux-musl"
        command += ["-static", "-nostdlib", "-isystem", usr / f"include/{abi}-linux-musl"]
        libraries = ["-Wl,--start-group", musl / "libc.a", "-lgcc", "-Wl,--end-group"]
        inputs = [musl / "crt1.o", musl / "crti.o", source, *libraries, musl / "crtn.o"]
    else:
        command += ["-D_FILE_OFFSET_BITS=64"]
    command += [*flags, *inputs]
    headers = [header.read_bytes() for header in sorted(source.parent.glob("*.h"))]
    contents = (command, source.read_bytes(), headers)
    name = f"programs/{source.stem}-{abi}-{libc}"
    return built_once(name, contents, lambda path: check_run(*command, "-o", path))
