"""Objects of generated code. They lie in isocall's cache, so that equal ones are compiled once."""

from pathlib import Path

from cross import compiler
from isocall.monitor.compiler import FLAGS, compiled
from toolchain import REPOSITORY, SANITIZED_CFLAGS, WARNINGS, gcc

GENERATED = REPOSITORY / "generated"


def plain_objects(abi: str, generated: Path = GENERATED) -> list[Path]:
    """Only the runtime is optimised: it is small, and takes most of the time under QEMU."""
    command = [str(compiler(abi)), "-std=c11", *WARNINGS]
    runtime = sorted(generated.glob("runtime/*.c"))
    rest = sorted(set(generated.rglob("*.c")) - set(runtime))
    return compiled([*command, "-O1"], runtime, [generated]) + compiled(command, rest, [generated])


def sanitized_objects(generated: Path = GENERATED) -> list[Path]:
    """Those of the monitor behind the `isocall` fixture."""
    command = [str(gcc()), *FLAGS, *WARNINGS, *SANITIZED_CFLAGS]
    return compiled(command, sorted(generated.rglob("*.c")), [generated])
