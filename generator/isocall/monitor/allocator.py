"""Builds the allocator of --diversify for each ABI that a monitor runs, to embed it there.

The compiler, the linker and glibc's headers are those in ziglang.
"""

import tempfile
from pathlib import Path

from isocall.cache import cached, content_key
from isocall.emit.render import render_file
from isocall.monitor.compiler import compiled, run_tool
from isocall.monitor.sources import ALLOCATOR, FOLDERS
from isocall.project import Project
from isocall.source.node import Node
from isocall.source.specs import load_specs
from isocall.zig import HEADERS, SHARED_HEADERS, ZIG, ZIG_LIBRARY

# Besides its own, as arch_can_run has it.
_ALSO_RUNS = {"x86_64": "i386", "aarch64": "arm"}
# With builtins, the compiler would turn the body of calloc into a call of calloc.
_FLAGS = ["-std=c11", "-O2", "-fPIC", "-fno-builtin", "-D_GNU_SOURCE", "-D__GLIBC_MINOR__=28"]
_LINK_FLAGS = ["-shared", "--strip-all", "-znoexecstack", "-zinitfirst", "-Bsymbolic"]


def allocator_objects(project: Project, abi: str, command: list[str]) -> list[Path]:
    """For the monitor of an ABI. `command` is its compiler, with its flags."""
    libraries = {
        name.text: _library(description).read_bytes()
        for name, description in load_specs(project).entries("abis")
        if name.text in (abi, _ALSO_RUNS.get(abi))
    }
    text = render_file("allocators.c.j2", libraries=libraries)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "allocators.c")
        source.write_text(text)
        return compiled(command, [source], FOLDERS)


def _library(abi: Node) -> Path:
    kernel = abi["include"].text
    folders = [kernel.removesuffix("any") + "gnu", "generic-glibc", kernel, SHARED_HEADERS]
    clang = [str(ZIG), "clang", f"--target={abi['target'].text}", "-nostdinc", *_FLAGS]
    clang += [f"-isystem{ZIG_LIBRARY / 'include'}"]
    clang += [f"-isystem{HEADERS / folder}" for folder in folders]
    objects = compiled(clang, sorted(ALLOCATOR.glob("*.c")), [])
    key = content_key(*_LINK_FLAGS, *(path.name for path in objects))
    return cached(
        f"allocator-{key}.so",
        lambda target: run_tool([ZIG, "ld.lld", *_LINK_FLAGS, *objects, "-o", target]),
    )
