"""Native structs, and the rule that each of their fields has a use or a reason."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from isocall.diagnostics import suggest
from isocall.facts.database import Extent, NativeStruct
from isocall.model.abis import Abi
from isocall.source.node import Node

INTEGER_SIZES = (1, 2, 4, 8)


def find_natives(tag: Node, abis: list[Abi]) -> dict[Abi, NativeStruct]:
    found = {abi: abi.facts.structs[tag.text] for abi in abis if tag.text in abi.facts.structs}
    if not found:
        message = f"no ABI defines struct {tag.text}; check the spelling, or add its header"
        raise tag.error("unknown-struct", f"{message} to 'headers'")
    return found


def split_arrays(native: NativeStruct, lengths: dict[str, int]) -> NativeStruct:
    """Gives each element of the named arrays a field of its own."""
    fields = {}
    for name, (offset, size) in native.fields.items():
        if name not in lengths:
            fields[name] = Extent(offset, size)
            continue
        step = size // lengths[name] if size % lengths[name] == 0 else 0
        for index in range(lengths[name]):
            fields[f"{name}[{index}]"] = Extent(offset + index * step, step)
    return NativeStruct(native.size, fields)


def matches(name: str, patterns: Iterable[Node]) -> bool:
    return any(fnmatchcase(name, pattern.text) for pattern in patterns)


def check_fields(native: NativeStruct, abi: Abi, tag: Node, used: list[str], node: Node) -> None:
    """`node` may excuse fields under 'unused'. A union needs only one member that covers it."""
    subject = f"struct {tag.text} on {abi.name}"
    for name in used:
        if name not in native.fields:
            message = f"{subject} has no field '{name}'{suggest(name, native.fields)}"
            raise tag.error("unknown-field", message)
    covered = 0
    for name in used:
        covered |= _bytes(native.fields[name])
    unused = [pattern for pattern, _ in node.entries("unused")]
    for name, extent in native.fields.items():
        if _bytes(extent) & ~covered and not matches(name, unused):
            message = f"{subject} also has '{name}'; give it a type, or a reason under 'unused'"
            raise tag.error("unmapped-field", message)


def _bytes(extent: Extent) -> int:
    """One bit for each of its bytes."""
    return ((1 << extent.size) - 1) << extent.offset
