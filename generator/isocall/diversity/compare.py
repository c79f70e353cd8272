"""The report on two builds, as `--format json` prints it."""

from collections.abc import Iterator
from typing import Any

from isocall.diversity.builds import Build
from isocall.diversity.structs import Fields, Structs

FORMAT_VERSION = 1

Report = dict[str, Any]

_4_GIB = 1 << 32


def compare(first: Build, second: Build) -> Report:
    structs = None
    if first.structs is not None and second.structs is not None:
        structs = _compare_structs(first.structs, second.structs)
    return {
        "version": FORMAT_VERSION,
        "builds": [_describe(first), _describe(second)],
        "overlap": {
            "images": _images_overlap(first, second),
            "rest": _rest_overlaps(first, second),
        },
        "structs": structs,
    }


def _describe(build: Build) -> Report:
    processor = build.abi.processor
    return {
        "path": str(build.path),
        "abi": build.abi.name,
        "isa": processor.get("isa"),
        "pointer_size": build.abi.word,
        "byte_order": "big" if build.abi.facts.big_endian else "little",
        "arguments": processor.get("arguments"),
        "return_address": processor.get("return-address"),
        "fixed": [build.fixed.start, build.fixed.stop] if build.fixed else None,
        "has_dwarf": build.structs is not None,
    }


def _possible_addresses(build: Build) -> range:
    """The kernel puts what a 64-bit program lets it choose above 4 GiB."""
    return build.fixed or (range(_4_GIB) if build.abi.word == 4 else range(_4_GIB, 1 << 64))


def _images_overlap(first: Build, second: Build) -> str:
    one, other = _possible_addresses(first), _possible_addresses(second)
    if one.stop <= other.start or other.stop <= one.start:
        return "never"
    return "always" if first.fixed and second.fixed else "possible"


def _rest_overlaps(first: Build, second: Build) -> str:
    narrow, wide = sorted((first, second), key=lambda build: build.abi.word)
    has_low_heap = wide.fixed and wide.fixed.start < _4_GIB  # it follows the image
    return "possible" if narrow.abi.word == wide.abi.word or has_low_heap else "never"


def _pairs(first: Structs, second: Structs) -> Iterator[tuple[str, Fields, Fields]]:
    """Of several structs with one name, the twin is the one that shares the most fields."""
    for name in sorted(first.keys() & second.keys()):
        others = list(second[name])
        for one in first[name]:
            shared = [len(one.keys() & other.keys()) for other in others]
            if any(shared):
                yield name, one, others.pop(shared.index(max(shared)))


def _compare_structs(first: Structs, second: Structs) -> Report:
    pairs = list(_pairs(first, second))
    field_count = moved_count = 0
    alike, partly_alike = [], []
    for name, one, other in pairs:
        shared = [field for field in one if field in other]
        unmoved = [field for field in shared if one[field] == other[field]]
        field_count += len(shared)
        moved_count += len(shared) - len(unmoved)
        if unmoved == shared:
            alike.append(name)
        elif unmoved:
            partly_alike.append({"name": name, "fields": unmoved})
    return {
        "count": len(pairs),
        "different": len(pairs) - len(alike),
        "field_count": field_count,
        "different_fields": moved_count,
        "unpaired": sum(map(len, [*first.values(), *second.values()])) - 2 * len(pairs),
        "alike": alike,
        "partly_alike": partly_alike,
    }
