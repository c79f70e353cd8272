"""Syscall tables and declarations, as text, from Debian's package of the kernel's source.

The packages of headers would be smaller, but they have no syscall tables.
"""

import re
import subprocess
from functools import cache
from pathlib import Path

import yaml

from toolchain import built_once, check_run, debian, gcc, host_tool

PACKAGE = "linux-source-6.12"
NOT_IMPLEMENTED = "sys_ni_syscall"

_HERE = Path(__file__).parent
_KERNELS = yaml.safe_load((_HERE / "kernels.yaml").read_text())
_HEADERS = ("include/asm-generic/syscalls.h", "include/linux/syscalls.h")
# These only hide declarations, and the tables say who uses them.
_SHOW_ALL = ("__ARCH_WANT_STAT64", "__ARCH_WANT_SYS_UTIME", "__ARCH_WANT_SYS_OLD_GETRLIMIT")


@cache
def _tree() -> Path:
    wanted = [*_HEADERS, "*.tbl", "arch/*/asm/syscalls.h", "arch/*/kernel/*.c", "arch/*/pci/*.c"]

    def build(folder: Path) -> None:
        folder.mkdir()
        packages = (PACKAGE, "-*binutils*")
        archive = debian("x86_64", *packages) / "usr/src" / f"{PACKAGE}.tar.xz"
        xz = host_tool("xz", packages, "--threads=0")
        options = ["--no-same-owner", "--strip-components=1", "--wildcards", "-I", xz]
        check_run("tar", "-xf", archive, "-C", folder, *options, *(f"*/{w}" for w in wanted))

    return built_once("kernel-source", (PACKAGE, wanted), build)


def entry_points(abi: str) -> dict[int, str]:
    """The function behind each syscall number."""
    kernel, entries = _KERNELS[abi], {}
    for line in (_tree() / kernel["table"]).read_text().splitlines():
        match line.split():
            case [number, row, _, *functions] if number.isdigit() and row in kernel["rows"]:
                function = functions[0] if functions and functions[0] != "-" else NOT_IMPLEMENTED
                # Arm's wrappers are a few instructions that leave the arguments where they are.
                entries[int(number)] = function.removesuffix("_wrapper")
    return entries


def declarations(abi: str, word: int) -> str:
    """Plain C with a prototype for each entry point. The architecture's own come last."""
    kernel = _KERNELS[abi]
    arch = _tree() / "arch" / kernel["arch"]
    headers = [*(_tree() / name for name in _HEADERS), *arch.glob("include/asm/syscalls.h")]
    text = "".join(header.read_text() for header in headers)
    macros = [f"BITS_PER_LONG={word * 8}", *_SHOW_ALL, *(f"CONFIG_{o}" for o in kernel["options"])]
    text = _preprocess(re.sub(r"^#\s*include.*", "", text, flags=re.MULTILINE), macros)
    prototypes = re.findall(r"^asmlinkage \w+ sys_\w+\s*\([^;]*;", text, re.MULTILINE)
    for source in sorted(arch.rglob("*.c")):
        prototypes += _defined_in(source.read_text())
    return _preprocess("\n".join([(_HERE / "kernel_types.h").read_text(), *prototypes]), [])


def _defined_in(source: str) -> list[str]:
    """Turns each SYSCALL_DEFINEn(name, type, name, ...) into a prototype."""
    prototypes = []
    for arguments in re.findall(r"^SYSCALL(?:32)?_DEFINE\d\(([^)]*)\)", source, re.MULTILINE):
        name, *rest = arguments.split(",")
        parameters = map(" ".join, zip(rest[::2], rest[1::2], strict=True))
        prototypes.append(f"long sys_{name}({', '.join(parameters) or 'void'});")
    return prototypes


def _preprocess(text: str, macros: list[str]) -> str:
    command = [str(gcc()), "-E", "-P", "-undef", "-nostdinc", *(f"-D{m}" for m in macros), "-"]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
