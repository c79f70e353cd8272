"""Builds the monitor as one static executable, for any ABI, with the policies inside.

The compiler and the linker are those in ziglang. The libraries are Debian's, except that Debian
has no static ENet, so that is compiled from its source package.
"""

import shutil
import tarfile
import tempfile
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path

from isocall import log
from isocall.cache import cached, content_key
from isocall.emit.render import render_file
from isocall.errors import IsocallError, UsageError
from isocall.monitor.allocator import allocator_objects
from isocall.monitor.compiler import FLAGS, compiled, monitor_objects, run_tool
from isocall.monitor.native import ABI_OF_MACHINE
from isocall.monitor.sources import ALLOCATOR, FOLDERS
from isocall.monitor.tables import Tables
from isocall.project import SOURCE, TEMPLATES, Project
from isocall.source.specs import describe_abi
from isocall.sysroot.download import download_packages, download_source
from isocall.sysroot.unpack import unpack_package
from isocall.zig import ZIG, ZIG_LIBRARY

_WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wno-deprecated-declarations"]

# Newer OpenSSL packages need the two compressors. gcc leads to the suite's own libgcc.
_LIBRARY_PACKAGES = ["libc6-dev", "libssl-dev", "zlib1g-dev", "libzstd-dev"]
_UNPACKED = [*_LIBRARY_PACKAGES, "linux-libc-dev", "libgcc-*-dev"]
_LIBRARIES = ["ssl", "crypto", "z", "zstd", "atomic", "c", "gcc", "gcc_eh"]

# What ENet's configure script finds on Linux.
_ENET_FEATURES = [
    *("FCNTL", "POLL", "GETADDRINFO", "GETNAMEINFO"),
    *("INET_PTON", "INET_NTOP", "MSGHDR_FLAGS", "SOCKLEN_T"),
]


def build_standalone(project: Project, abi: str, suite: str | None = None) -> Path:
    """Returns the executable, in the cache."""
    description = describe_abi(project, abi)
    if abi not in ABI_OF_MACHINE.values():
        known = ", ".join(dict.fromkeys(ABI_OF_MACHINE.values()))
        raise UsageError(f"the ptrace backend does not run on {abi}; choose from: {known}")
    tables = Tables(project)
    policies = {name: tables.get([path]) for name, path in project.policy_files().items()}
    root = _libraries(description["debian"].text, suite)
    enet = _enet()
    clang = [str(ZIG), "clang", f"--target={description['target'].text}", f"--sysroot={root}"]
    clang += ["-isystem", str(ZIG_LIBRARY / "include"), "-isystem", str(enet / "include")]
    clang += [*FLAGS, "-ffunction-sections", "-fdata-sections"]

    def build(target: Path) -> None:
        log.tell("progress", f"building the monitor for {abi}, once")
        objects = monitor_objects([*clang, *_WARNINGS], project.generated, network=True)
        objects += allocator_objects(project, abi, clang)
        features = [f"-DHAS_{name}=1" for name in _ENET_FEATURES]
        objects += compiled([*clang, *features], sorted(enet.glob("*.c")), [enet])
        with tempfile.TemporaryDirectory() as scratch:
            _link(root, [*objects, _compile_policies(clang, policies, Path(scratch))], target)

    contents = [f"{name}={table.name}" for name, table in policies.items()]
    folders = [SOURCE / "monitor", TEMPLATES, project.generated, ALLOCATOR, *FOLDERS]
    key = content_key(*folders, *clang, *contents)
    return cached(f"standalone-{abi}-{key}", build)


def _libraries(architecture: str, suite: str | None) -> Path:
    def is_wanted(name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in _UNPACKED)

    def unpack(folder: Path) -> None:
        for package in packages:
            unpack_package(package, folder)

    packages = download_packages(architecture, ["gcc", *_LIBRARY_PACKAGES], suite, only=is_wanted)
    return _cached_folder(f"libraries-{content_key(*(path.name for path in packages))}", unpack)


def _enet() -> Path:
    def unpack(folder: Path) -> None:
        with tarfile.open(source) as archive:
            for member in archive:
                parts = Path(member.name).parts[1:]
                is_code = member.isfile() and member.name.endswith((".c", ".h"))
                if is_code and ".." not in parts and (file := archive.extractfile(member)):
                    folder.joinpath(*parts).parent.mkdir(parents=True, exist_ok=True)
                    folder.joinpath(*parts).write_bytes(file.read())

    source = download_source("enet")
    return _cached_folder(f"enet-{content_key(source.name)}", unpack)


def _cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    def build(folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        fill(folder)

    return cached(name, build)


def _compile_policies(clang: list[str], policies: dict[str, Path], scratch: Path) -> Path:
    for index, table in enumerate(policies.values()):
        shutil.copyfile(table, scratch / f"{index}.table")
    source, output = scratch / "standalone.c", scratch / "standalone.o"
    names = [bytes(Path(name)) for name in policies]
    source.write_text(render_file("standalone.c.j2", names=names))
    run_tool([*clang, *(f"-iquote{folder}" for folder in FOLDERS), "-c", source, "-o", output])
    return output


def _link(root: Path, objects: list[Path], target: Path) -> None:
    try:
        (libc,) = (path.parent for path in root.glob("usr/lib/*/libc.a"))
        (libgcc,) = (path.parent for path in root.glob("usr/lib/gcc/*/*/libgcc.a"))
    except ValueError:
        raise IsocallError(f"{root} does not hold one static glibc and one libgcc") from None
    # Only where glibc can relocate itself does a static program get a random address. On i386 its
    # start-up code needs the linker to rewrite a load from the GOT, which LLD does not do.
    if (libc / "rcrt1.o").exists() and not libc.name.startswith("i386"):
        mode, start, begin, end = ["-pie", "--no-dynamic-linker"], "rcrt1", "crtbeginS", "crtendS"
    else:
        mode, start, begin, end = [], "crt1", "crtbeginT", "crtend"
    command: list[str | Path] = [ZIG, "ld.lld", "-static", *mode, "--gc-sections", "--strip-debug"]
    command += ["--eh-frame-hdr", "-znow", "-znoexecstack", f"-L{libc}", f"-L{libgcc}"]
    command += [libc / f"{start}.o", libc / "crti.o", libgcc / f"{begin}.o", *objects]
    command += [*(f"-l{name}" for name in _LIBRARIES), libgcc / f"{end}.o", libc / "crtn.o"]
    run_tool([*command, "-o", target])
