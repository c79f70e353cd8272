"""Asks libclang what the pinned kernel headers mean on one target."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, TranslationUnit, Type, TypeKind
from clang.cindex import TranslationUnitLoadError as LoadError

from isocall.diagnostics import Findings
from isocall.facts.database import Query
from isocall.source.node import Node
from isocall.zig import HEADERS, SHARED_HEADERS

_PROBE = "probe.c"
_OWN_FOLDER = "/specs"  # exists only in clang's memory
_VALUE = "isocall_value_"
_DEFINE = re.compile(r"^\s*#\s*define\s+(\w+)", re.MULTILINE | re.ASCII)


def extract_facts(query: Query, abi: Node) -> dict[str, Any]:
    includes = "".join(
        f"#if __has_include(<{header}>)\n#include <{header}>\n"
        f"enum {{ {_VALUE}header_{index} }};\n#endif\n"
        for index, header in enumerate(query.headers)
    )
    macros = _syscall_macros(query, abi)
    expressions = {name: name for name in [*query.constants, *macros.values()]}
    expressions["word_size"] = "sizeof(long)"
    expressions["big_endian"] = "__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__"
    expressions["linux"] = "LINUX_VERSION_CODE"
    probes = "".join(
        f"enum : long long {{ {_VALUE}{name} = (long long)({expression}) }};\n"
        for name, expression in expressions.items()
    )
    unit = _parse(query, abi, f"#include <linux/version.h>\n{includes}{probes}")
    values, structs = _declarations(unit, set(query.structs))

    syscalls = {name: values[macro] for name, macro in macros.items() if macro in values}
    return {
        "linux": f"{values['linux'] >> 16}.{values['linux'] >> 8 & 0xFF}",
        "word-size": values["word_size"],
        "byte-order": "big" if values["big_endian"] else "little",
        "headers": [name for i, name in enumerate(query.headers) if f"header_{i}" in values],
        "syscalls": dict(sorted(syscalls.items(), key=lambda item: (item[1], item[0]))),
        "constants": {name: values[name] for name in query.constants if name in values},
        "structs": dict(sorted(structs.items())),
    }


def _parse(query: Query, abi: Node, source: str, options: int = 0) -> TranslationUnit:
    if not (HEADERS / query.include).is_dir():
        message = f"the kernel headers have no folder '{query.include}'"
        raise Findings([abi["include"].error("headers", message).diagnostic])
    arguments = ["-target", query.target, "-nostdinc", "-w", "-ferror-limit=0"]
    arguments += ["-fno-spell-checking"]  # or a missing name takes a similar one's value
    for folder in (HEADERS / query.include, HEADERS / SHARED_HEADERS, _OWN_FOLDER):
        arguments += ["-I", str(folder)]
    files = [(f"{_OWN_FOLDER}/{name}", text) for name, text in query.own_headers.items()]
    try:
        unit = Index.create().parse(_PROBE, arguments, [(_PROBE, source), *files], options)
    except LoadError:
        message = f"clang does not know the target '{query.target}'"
        raise Findings([abi["target"].error("headers", message).diagnostic]) from None
    for error in _errors(unit):
        if (file := error.location.file) and file.name != _PROBE:
            where = f"{Path(file.name).name}:{error.location.line}"
            message = f"the headers do not compile for this ABI: {where}: {error.spelling}"
            raise Findings([abi["target"].error("headers", message).diagnostic])
    return unit


def _errors(unit: TranslationUnit) -> list[Diagnostic]:
    return [found for found in unit.diagnostics if found.severity >= Diagnostic.Error]


def _syscall_macros(query: Query, abi: Node) -> dict[str, str]:
    """Each syscall's name, and the macro that holds its number."""
    options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
    unit = _parse(query, abi, "#include <asm/unistd.h>\n", options)
    pattern = re.compile(f"(?:{'|'.join(query.syscall_prefixes)})([a-z_][a-z0-9_]*)")
    names = [cursor.spelling for cursor in unit.cursor.get_children()]
    # A project's own header may number a syscall that is newer than the pinned ones.
    names += [name for text in query.own_headers.values() for name in _DEFINE.findall(text)]
    return {match[1]: match[0] for name in names if (match := pattern.fullmatch(name))}


def _declarations(unit: TranslationUnit, tags: set[str]) -> tuple[dict[str, int], dict[str, Any]]:
    undefined = {error.location.line for error in _errors(unit)}
    values, structs = {}, {}
    for cursor in unit.cursor.get_children():
        if cursor.kind == CursorKind.ENUM_DECL and _is_probe(cursor, undefined):
            (constant,) = cursor.get_children()
            values[constant.spelling.removeprefix(_VALUE)] = constant.enum_value
        elif _is_struct_definition(cursor) and cursor.spelling in tags:
            fields = dict(_fields(cursor.type, "", 0))
            structs[cursor.spelling] = {"size": cursor.type.get_size(), "fields": fields}
    return values, structs


def _is_struct_definition(cursor: Cursor) -> bool:
    return bool(cursor.kind == CursorKind.STRUCT_DECL and cursor.is_definition())


def _is_probe(cursor: Cursor, undefined: set[int]) -> bool:
    return bool(cursor.location.file.name == _PROBE and cursor.location.line not in undefined)


def _fields(record: Type, prefix: str, base: int) -> Iterator[tuple[str, dict[str, int]]]:
    """The leaves of a struct, nested ones under dotted names. A bit-field takes whole bytes."""
    for field in record.get_fields():
        offset = base + field.get_field_offsetof() // 8
        kind = field.type.get_canonical()
        named = field.spelling.isidentifier()
        if kind.kind == TypeKind.RECORD:
            yield from _fields(kind, f"{prefix}{field.spelling}." if named else prefix, offset)
        elif field.is_bitfield():
            bits = field.get_field_offsetof() % 8 + field.get_bitfield_width()
            if named:
                yield prefix + field.spelling, {"offset": offset, "size": (bits + 7) // 8}
        else:
            yield prefix + field.spelling, {"offset": offset, "size": max(kind.get_size(), 0)}
