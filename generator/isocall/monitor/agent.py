"""Builds the agent of the in-process backend: the engine as one flat image, without a libc."""

from pathlib import Path

from isocall import log
from isocall.monitor.compiler import compiled, run_tool
from isocall.monitor.sources import AGENT, CORE, LAYOUT
from isocall.project import Project
from isocall.zig import ZIG, ZIG_LIBRARY

_FLAGS = ["-std=c11", "-ffreestanding", "-nostdinc", "-fvisibility=hidden", "-fno-stack-protector"]
_FLAGS += ["-fno-asynchronous-unwind-tables", "-ffunction-sections", "-fdata-sections"]
# The way in saves the SSE registers, and no others.
_FLAGS += ["-msse2", "-mno-mmx", "-mno-x87", "-mprfchw", "-Wall", "-Wextra", "-Werror"]
# i386 has no cheap way to be position-independent, and the monitor relocates the image anyway.
_MODELS = {"x86_64": "-fPIE", "i386": "-fno-pic"}
_LINKING = ["-pie", "--no-dynamic-linker", "-zrel", "-znotext", "-znorelro", "--gc-sections"]


def build_agent(project: Project, abi: str, target: Path) -> None:
    log.tell("progress", f"building the agent for {abi}, once")
    clang = [str(ZIG), "clang", f"--target={abi}-linux-none", _MODELS[abi], *_FLAGS, "-O2"]
    clang += ["-isystem", str(ZIG_LIBRARY / "include")]
    folders = [project.generated, AGENT, CORE, LAYOUT]
    # Every call passes through most of these files, so they are optimised as one.
    engine = {*AGENT.glob("*.c"), *CORE.glob("*.c"), *project.generated.glob("runtime/*.c")}
    engine.remove(AGENT / "libc.c")
    rest = {AGENT / f"entry_{abi}.S", AGENT / "libc.c", *project.generated.rglob("*.c")} - engine
    objects = compiled([*clang, "-flto"], sorted(engine), folders)
    objects += compiled(clang, sorted(rest), folders)
    link: list[str | Path] = [ZIG, "ld.lld", *_LINKING, "-T", AGENT / "image.ld", *objects]
    run_tool([*link, "--oformat=binary", "--entry=agent_base", "-o", target])
