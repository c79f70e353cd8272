"""What the kernel's prototypes say about each word of a syscall, read with pycparser."""

import re
from dataclasses import dataclass, replace
from functools import cache

from pycparser import CParser, c_ast

from isocall.model.abis import Abi
from references.kernel_source import declarations

_SIZES = {"char": 1, "short": 2, "long long": 8}
# UAPI has no such structs, so abi-db/ cannot know them.
_INTERNAL_STRUCTS = {
    "old_timespec32": 8,
    "old_timeval32": 8,
    "old_utimbuf32": 8,
    "old_itimerspec32": 16,
}
_HALVES = {"low": re.compile(r"(_l|lo|_low)$"), "high": re.compile(r"(_h|hi|_high)$")}


@dataclass(frozen=True)
class Parameter:
    name: str
    size: int
    signed: bool = False
    half: str = ""  # "low" or "high", of a 64-bit value
    is_pointer: bool = False
    is_const: bool = False  # what it points to
    pointee_size: int | None = None  # None for bytes, and if unknown


@cache
def prototypes(abi: Abi) -> dict[str, list[Parameter]]:
    """Each entry point's parameters."""
    nodes = CParser().parse(declarations(abi.name, abi.word)).ext
    typedefs = {node.name: node.type for node in nodes if isinstance(node, c_ast.Typedef)}
    found = {}
    for node in nodes:
        if isinstance(node, c_ast.Decl):
            parameters = (_parameter(each, typedefs, abi) for each in node.type.args.params)
            found[node.name] = [parameter for parameter in parameters if parameter]
    return found


def in_words(parameters: list[Parameter], abi: Abi) -> list[Parameter | None]:
    """As the calling convention passes them; None pads a pair of registers."""
    words: list[Parameter | None] = []
    for parameter in parameters:
        if parameter.size <= abi.word:
            words.append(parameter)
            continue
        if abi.even_register_pairs and len(words) % 2:
            words.append(None)
        halves = ("high", "low") if abi.facts.big_endian else ("low", "high")
        words += [replace(parameter, size=abi.word, half=half) for half in halves]
    return words


def _parameter(node: c_ast.Node, typedefs: dict[str, c_ast.Node], abi: Abi) -> Parameter | None:
    """None for `void`, and for the saved registers, which no caller passes."""
    name, kind = node.name or "unnamed", _resolved(node.type, typedefs)
    if isinstance(kind, c_ast.PtrDecl):
        pointee = _resolved(kind.type, typedefs)
        if _tag(pointee) == "pt_regs":
            return None
        size = _size(pointee, abi)
        is_const = "const" in getattr(kind.type, "quals", ())
        size = None if size == 1 else size
        return Parameter(name, abi.word, is_pointer=True, is_const=is_const, pointee_size=size)
    if (size := _size(kind, abi)) is None:
        return None
    half = next((half for half, pattern in _HALVES.items() if pattern.search(name)), "")
    return Parameter(name, size, "unsigned" not in _words(kind), half)


def _resolved(kind: c_ast.Node, typedefs: dict[str, c_ast.Node]) -> c_ast.Node:
    return typedefs.get(" ".join(_words(kind)), kind)


def _words(kind: c_ast.Node) -> list[str]:
    return list(getattr(kind.type, "names", ()))


def _tag(kind: c_ast.Node) -> str:
    return kind.type.name if isinstance(kind.type, c_ast.Struct | c_ast.Union) else ""


def _size(kind: c_ast.Node, abi: Abi) -> int | None:
    if isinstance(kind, c_ast.PtrDecl):
        return abi.word
    if tag := _tag(kind):
        return (
            abi.facts.structs[tag].size if tag in abi.facts.structs else _INTERNAL_STRUCTS.get(tag)
        )
    words = _words(kind)
    if isinstance(kind, c_ast.FuncDecl) or words == ["void"]:
        return None
    name = " ".join(word for word in words if word not in ("signed", "unsigned", "int"))
    return {**_SIZES, "": 4, "long": abi.word}[name]
