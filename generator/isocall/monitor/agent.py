"""Builds the agent of the in-process backend: the engine as one flat image, without a libc."""

from pathlib import Path

from isocall import log
from isocall.monitor.compiler import compiled, run_tool
from isocall.monitor.sources import AGENT, CORE, LAYOUT
from isocall.monitor.zig import ZIG, ZIG_LIBRARY
from isocall.project import Project

_FLAGS = ["-std=c11", "-ffreestanding", "-nostdinc", "-fvisibility=hidden", "-fno-stack-protector"]
_FLAGS += ["-fno-asynchronous-unwind-tables", "-ffunction-sections", "-fdata-sections"]
# The way in saves the SSE registers, and no others.
_FLAGS += ["-msse2", "-mno-mmx", "-mno-x87", "-Wall", "-Wextra", "-Werror"]
# i386 has no cheap way to be position-independent, and the monitor relocates the image anyway.
_MODELS = {"x86_64": "-fPIE", "i386": "-fno-pic"}
_LINKING = ["-pie", "--no-dynamic-linker", "-zrel", "-znotext", "-znorelro", "--gc-sections"]


def build_agent(project: Project, abi: str, target: Path) -> None:
    log.tell("progress", f"building the agent for {abi}, once")
    clang = [str(ZIG), "clang", f"--target={abi}-linux-none", _MODELS[abi], *_FLAGS, "-O2"]
    clang += ["-isystem", str(ZIG_LIBRARY / "include")]
    sources = [AGENT / f"entry_{abi}.S", *sorted(AGENT.glob("*.c")), *sorted(CORE.glob("*.c"))]
    objects = compiled(clang, sorted(project.generated.rglob("*.c")), [project.generated])
    objects += compiled(clang, sources, [project.generated, AGENT, CORE, LAYOUT])
    link: list[str | Path] = [ZIG, "ld.lld", *_LINKING, "-T", AGENT / "image.ld", *objects]
    run_tool([*link, "--oformat=binary", "--entry=agent_base", "-o", target])
