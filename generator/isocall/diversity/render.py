"""The report on two builds, for a terminal."""

from collections.abc import Iterator

from isocall.diversity.compare import Report
from isocall.text import inert

_PROPERTIES = {
    "abi": "ABI",
    "isa": "Instruction set",
    "pointer_size": "Pointer size",
    "byte_order": "Byte order",
    "arguments": "Arguments in",
    "return_address": "Return address in",
}
_OVERLAPS = {"always": "overlap", "possible": "can overlap", "never": "do not overlap"}


def as_text(report: Report) -> str:
    sections = [_processors(report), _addresses(report), _structs(report)]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _processors(report: Report) -> Iterator[str]:
    for key, title in _PROPERTIES.items():
        one, other = (build[key] or "unknown" for build in report["builds"])
        yield f"{title:19}" + (f"the same: {one}" if one == other else f"{one}  /  {other}")


def _addresses(report: Report) -> Iterator[str]:
    overlap = report["overlap"]
    yield f"The executables' addresses {_OVERLAPS[overlap['images']]}."
    for build in report["builds"]:
        if fixed := build["fixed"]:
            yield f"  {inert(build['path'])} is fixed at {fixed[0]:#x}-{fixed[1]:#x}"
    if overlap["rest"] == "never":
        yield "Stacks, heaps and libraries do not overlap."
    else:
        yield "Stacks, heaps and libraries can overlap, unless they run with --diversify."


def _structs(report: Report) -> Iterator[str]:
    if not (structs := report["structs"]):
        paths = {inert(each["path"]): None for each in report["builds"] if not each["has_dwarf"]}
        yield f"Structs are not compared: no DWARF types in {' or '.join(paths)}. Build with -g."
        return
    yield (
        f"{structs['different']} of {structs['count']} structs differ in layout, and "
        f"{structs['different_fields']} of {structs['field_count']} fields in their offset."
    )
    if structs["unpaired"]:
        yield f"Structs in only one build: {structs['unpaired']}"
    if structs["alike"]:
        yield "Structs that do not differ:"
        yield from (f"  {inert(name)}" for name in structs["alike"])
    if structs["partly_alike"]:
        yield "Fields of the others that do not differ:"
        for struct in structs["partly_alike"]:
            yield "  " + inert(f"{struct['name']}: {', '.join(struct['fields'])}")
