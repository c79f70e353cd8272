"""Where a build keeps each field of its structs, from DWARF."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from elftools.dwarf.die import DIE
from elftools.dwarf.dwarf_expr import DWARFExprParser
from elftools.dwarf.dwarfinfo import DWARFInfo
from elftools.elf.elffile import ELFFile

Fields = dict[str, int]  # offsets, in bits
Structs = dict[str, list[Fields]]  # source files may give one name to different structs

_STRUCTS = ("DW_TAG_structure_type", "DW_TAG_class_type")
_SCOPES = (*_STRUCTS, "DW_TAG_namespace")
_TYPES = (*_STRUCTS, "DW_TAG_base_type")


def read_structs(elf: ELFFile) -> Structs | None:
    """None without DWARF, or with one that leaves the types out, as -g1 and -gsplit-dwarf do."""
    if not elf.has_dwarf_info(strict=True):
        return None
    dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)
    units = [unit.get_top_DIE() for unit in dwarf.iter_CUs()]
    units += [unit.get_top_DIE() for unit in dwarf.iter_TUs()]
    if not any(entry.tag in _TYPES for unit in units for entry in unit.iter_children()):
        return None
    structs: Structs = {}
    for unit in units:
        for name, entry in _definitions(unit, ""):
            fields = dict(_fields(entry, 0, elf.little_endian))
            if fields and fields not in structs.setdefault(name, []):
                structs[name].append(fields)
    return structs


def _value(entry: DIE, attribute: str, default: Any = None) -> Any:
    found = entry.attributes.get(f"DW_AT_{attribute}")
    return found.value if found else default


def _name(entry: DIE) -> str:
    return str(_value(entry, "name", b"").decode(errors="replace"))


def _type(entry: DIE) -> DIE:
    reference = entry.attributes["DW_AT_type"]
    if reference.form == "DW_FORM_ref_sig8" and entry.cu["version"] >= 5:
        return _signed_types(entry.dwarfinfo)[reference.value]
    return entry.get_DIE_from_attribute("DW_AT_type")


@cache
def _signed_types(dwarf: DWARFInfo) -> dict[int, DIE]:
    """By their signature. pyelftools finds only those of DWARF 4, which have their own section."""
    return {
        unit["type_signature"]: unit.get_DIE_from_refaddr(unit.cu_offset + unit["type_offset"])
        for unit in dwarf.iter_CUs()
        if "type_signature" in unit.header
    }


def _definitions(parent: DIE, scope: str) -> Iterator[tuple[str, DIE]]:
    """A struct without a tag has the name of its typedef."""
    for entry in parent.iter_children():
        name = _name(entry)
        if entry.tag in _STRUCTS and name:
            yield scope + name, entry
        elif entry.tag == "DW_TAG_typedef" and _value(entry, "type") is not None:
            target = _type(entry)
            if target.tag in _STRUCTS and not _name(target):
                yield scope + name, target
        is_scope = entry.tag in _SCOPES and name
        yield from _definitions(entry, f"{scope}{name}::" if is_scope else scope)


def _fields(struct: DIE, start: int, is_little_endian: bool) -> Iterator[tuple[str, int]]:
    """The fields of a member without a name count as the struct's own."""
    for member in struct.iter_children():
        if member.tag != "DW_TAG_member" or _value(member, "declaration"):
            continue
        offset = start + _bit_offset(member, is_little_endian)
        if name := _name(member):
            yield name, offset
        else:
            yield from _fields(_type(member), offset, is_little_endian)


def _bit_offset(member: DIE, is_little_endian: bool) -> int:
    place = _value(member, "data_member_location", 0)
    if not isinstance(place, int):  # DWARF 2 has an expression, which adds the offset
        place = DWARFExprParser(member.cu.structs).parse_expr(place)[0].args[0]
    bits = _value(member, "data_bit_offset", 0)
    if (from_top := _value(member, "bit_offset")) is not None:  # before DWARF 5
        from_bottom = 8 * _value(member, "byte_size") - from_top - _value(member, "bit_size")
        bits = from_bottom if is_little_endian else from_top
    return int(8 * place + bits)
