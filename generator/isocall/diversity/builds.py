"""What an executable says about itself."""

import stat
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.enums import ENUM_E_MACHINE

from isocall.diversity.structs import Structs, read_structs
from isocall.errors import IsocallError
from isocall.model.abis import Abi


@dataclass(frozen=True)
class Build:
    path: Path
    abi: Abi
    fixed: range | None  # the addresses that it was linked for, unless it can be loaded anywhere
    structs: Structs | None  # None without debugging information


def read_build(path: Path, abis: list[Abi]) -> Build:
    if not stat.S_ISREG(path.stat().st_mode):
        raise IsocallError(f"{path} is not a regular file")
    with path.open("rb") as file:
        if file.read(4) != b"\x7fELF":
            raise IsocallError(f"{path} is not an ELF file")
        try:
            return _read(path, ELFFile(file), abis)
        except IsocallError:
            raise
        except Exception as error:  # pyelftools raises all kinds on bad input
            raise IsocallError(f"{path} is a truncated or damaged ELF file") from error


def _read(path: Path, elf: ELFFile, abis: list[Abi]) -> Build:
    if elf["e_type"] not in ("ET_EXEC", "ET_DYN"):
        raise IsocallError(f"{path} is not an executable")
    identity = (ENUM_E_MACHINE.get(elf["e_machine"]), elf.elfclass // 8, not elf.little_endian)
    for abi in abis:
        if identity == (abi.facts.constants[abi.elf_machine], abi.word, abi.facts.big_endian):
            return Build(path, abi, _fixed_range(elf), read_structs(elf))
    raise IsocallError(f"{path} is built for an ABI that the specs do not define")


def _fixed_range(elf: ELFFile) -> range | None:
    if elf["e_type"] != "ET_EXEC":
        return None
    segments = list(elf.iter_segments("PT_LOAD"))
    end = max(segment["p_vaddr"] + segment["p_memsz"] for segment in segments)
    return range(min(segment["p_vaddr"] for segment in segments), end)
