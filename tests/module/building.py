"""Builds the module as a user does, against the unpacked headers of a guest's kernel."""

import fcntl
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from cross import compiler, tool
from guests.packages import Kernel
from isocall.cache import content_key
from toolchain import BUILD, CACHE, ISOCALL, REPOSITORY, built_once, check_run, debian


@cache
def module(kernel: Kernel, project: Path = REPOSITORY) -> Path:
    """The isocall.ko for a project's specs."""

    def build(path: Path) -> None:
        # One folder for all versions of the source, so that make builds only what has changed.
        folder = BUILD / "module" / f"{kernel.release}-{content_key(str(REPOSITORY))[:12]}"
        with folder.with_name(f"{folder.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            write_source(folder, project)
            check_run("make", "-C", folder, f"-j{os.cpu_count()}", *make_settings(kernel))
            shutil.copy(folder / "isocall.ko", path)

    backends = REPOSITORY / "backends"
    key = content_key(backends / "core", backends / "kernel", project / "generated")
    return built_once(f"module/isocall-{kernel.release}", key, build)


def write_source(folder: Path, project: Path = REPOSITORY) -> None:
    environment = {**os.environ, "ISOCALL_CACHE": str(CACHE)}
    subprocess.run([ISOCALL, "module", "--out", folder], cwd=project, env=environment, check=True)


def make_settings(kernel: Kernel) -> list[str]:
    tools = [f"{name.upper()}={tool(kernel.abi, name)}" for name in ("ld", "ar", "nm", "objcopy")]
    return [
        f"KDIR={headers(kernel)}",
        f"CC={compiler(kernel.abi)}",
        *tools,
        "KCFLAGS=-g0 -Werror",
        "CONFIG_DEBUG_INFO_BTF_MODULES=",
    ]


@cache
def headers(kernel: Kernel) -> Path:
    """Debian splits them into a kernel's own, those common to its series, and kbuild's tools."""
    name = f"linux-headers-{kernel.release}"
    own = debian(kernel.abi, name, dependencies=False) / "usr/src" / name
    common_name = re.findall(r"linux-headers-[^/]+", (own / "Makefile").read_text())[0]
    kbuild = re.findall(r"linux-kbuild-[^/]+", str((own / "scripts").readlink()))[0]
    shared = debian("x86_64", common_name, kbuild, "libelf1", "zlib1g", dependencies=False)

    def build(folder: Path) -> None:
        shutil.copytree(
            own, folder, symlinks=True, ignore=shutil.ignore_patterns("scripts", "tools")
        )
        (folder / "Makefile").write_text(f"include {shared}/usr/src/{common_name}/Makefile\n")
        (folder / "scripts").symlink_to(shared / "usr/lib" / kbuild / "scripts")
        objtool = folder / "tools/objtool/objtool"
        objtool.parent.mkdir(parents=True)
        libraries = ":".join(map(str, shared.glob("**/lib/*-gnu")))
        real = shared / "usr/lib" / kbuild / "tools/objtool/objtool"
        objtool.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH="{libraries}" exec "{real}" "$@"\n')
        objtool.chmod(0o755)

    return built_once(f"module/{name}", (own, shared), build)
