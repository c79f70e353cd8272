"""Compares the patterns of private files, of which the first that matches decides."""

from collections.abc import Iterator
from itertools import combinations

from isocall.diff.changes import Difference, Verdict
from isocall.diff.sides import Side, Sides
from isocall.model.private_files import PrivatePath, resolve_private_paths
from isocall.source.node import Node

Patterns = dict[str, tuple[PrivatePath, Node]]  # in order, each with its group


def compare_private_files(sides: Sides) -> Iterator[Difference]:
    """One difference for all the patterns of a group that change alike."""
    found: dict[tuple[Verdict, Node, str], list[str]] = {}
    before, after = _patterns(sides.old), _patterns(sides.new)
    for verdict, group, message, pattern in _changes(before, after):
        found.setdefault((verdict, group, message), []).append(pattern)
    remaining = {group for _, group in after.values()}
    for (verdict, group, message), patterns in found.items():
        detail = " ".join(dict.fromkeys(patterns))
        yield Difference(verdict, group, message, detail, in_base=group not in remaining)


def _patterns(side: Side) -> Patterns:
    patterns: Patterns = {}
    for group in side.model.specs.elements("private-files"):
        for path in resolve_private_paths(group, [abi.name for abi in side.model.abis]):
            patterns.setdefault(path.pattern, (path, group))
    return patterns


def _changes(before: Patterns, after: Patterns) -> Iterator[tuple[Verdict, Node, str, str]]:
    for pattern, (new, group) in after.items():
        if pattern not in before:
            yield Verdict.WEAKER, group, "more paths are private", pattern
        elif before[pattern][0].with_abi not in ("", new.with_abi):
            yield Verdict.WEAKER, group, "paths are private in other runs", pattern
        elif _exposes(before[pattern][0], new):
            yield Verdict.WEAKER, group, "private paths are opened, or found elsewhere", pattern
        elif before[pattern][0].opens != new.opens:
            yield Verdict.STRONGER, group, "private paths are no longer opened", pattern
        elif before[pattern][0].with_abi != new.with_abi:
            yield Verdict.STRONGER, group, "paths are private in fewer runs", pattern

    rank = {pattern: index for index, pattern in enumerate(after)}
    for pattern, (_, group) in before.items():
        if pattern not in after:
            yield Verdict.STRONGER, group, "fewer paths are private", pattern
    for (first, _), (second, _) in combinations(before.values(), 2):
        is_overtaken = rank.get(second.pattern, len(rank)) < rank.get(first.pattern, len(rank))
        if is_overtaken and _exposes(first, second) and _may_overlap(first.pattern, second.pattern):
            message = "a pattern now decides paths that an earlier one did"
            yield Verdict.WEAKER, after[second.pattern][1], message, second.pattern


def _exposes(old: PrivatePath, new: PrivatePath) -> bool:
    return new.opens > old.opens or (new.from_root, new.is_program) != (
        old.from_root,
        old.is_program,
    )


def _may_overlap(first: str, second: str) -> bool:
    """False only if the text before the first star, or after the last, rules it out."""
    short, long = sorted((first.partition("*")[0], second.partition("*")[0]), key=len)
    short_end, long_end = sorted((first.rpartition("*")[2], second.rpartition("*")[2]), key=len)
    return long.startswith(short) and long_end.endswith(short_end)
