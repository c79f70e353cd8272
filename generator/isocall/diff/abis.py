"""Compares what is not part of any call: ABIs, their constants, and the monitor's services."""

from collections.abc import Iterable, Iterator

from isocall.diff.changes import Difference, neutral, stronger, weaker
from isocall.diff.sides import Side, Sides
from isocall.diff.values import compare_sets
from isocall.facts.database import RUNTIME_CONSTANTS
from isocall.model.abis import Abi
from isocall.source.node import Node


def compare_abis(sides: Sides) -> Iterator[Difference]:
    old, new = sides.old.model, sides.new.model
    before, after = ({key.text: key for key, _ in m.specs.entries("abis")} for m in (old, new))
    for name in before.keys() - after.keys():
        yield stronger(before[name], f"the ABI '{name}' no longer runs", in_base=True)
    for name in after.keys() - before.keys():
        yield weaker(after[name], f"the ABI '{name}' had no spec, and now runs")
    earlier = {abi.name: abi for abi in old.abis}
    for abi in new.abis:
        if abi.name in earlier:
            found = _compare_facts(earlier[abi.name], abi, after[abi.name], sides)
            yield from (difference._replace(abi=abi.name) for difference in found)

    before, after = ({key.text: key for key in model.services} for model in (old, new))
    for name in before.keys() - after.keys():
        yield neutral(before[name], f"a monitor no longer makes '{name}'", in_base=True)
    for name in after.keys() - before.keys():
        yield weaker(after[name], f"a monitor may now make '{name}' inside a variant")
    yield from compare_sets(old.sets["errno"], new.sets["errno"], sides)


def _compare_facts(old: Abi, new: Abi, node: Node, sides: Sides) -> Iterator[Difference]:
    before, after = _identity(old), _identity(new)
    for key in before:
        if before[key] != after[key]:
            verdict = stronger if before[key] is None else weaker
            yield verdict(node, f"the '{key}' of the ABI changes")
    values = new.facts.constants
    changed = {name: was for name, was in old.facts.constants.items() if values.get(name) != was}
    for name, uses in _uses(changed.keys(), sides.new).items():
        where = next(iter(uses), node)
        if name in values:
            # The argument that it measures tells which way a length has changed.
            is_length = bool(uses) and set(uses.values()) <= {"length", "most"}
            verdict = neutral if is_length and name not in RUNTIME_CONSTANTS else weaker
            yield verdict(
                where, f"the constant '{name}' goes from {changed[name]} to {values[name]}"
            )
        elif uses:
            yield weaker(where, f"the constant '{name}' is no longer defined")


def _identity(abi: Abi) -> dict[str, object]:
    constants = abi.facts.constants
    return {
        "elf-machine": constants[abi.elf_machine],
        "audit-arch": constants[abi.audit_arch],
        "foreign-numbers": constants.get(abi.foreign_numbers),
        "service-syscalls": abi.service_syscalls,
        "target": (abi.word, abi.facts.big_endian),
    }


def _uses(constants: Iterable[str], side: Side) -> dict[str, dict[Node, str]]:
    """The places that name each, with the key that they stand under."""
    uses: dict[str, dict[Node, str]] = {name: {} for name in constants}

    def search(node: Node, key: str) -> None:
        if node.is_mapping:
            for name, value in node.pairs():
                search(name, "")
                search(value, name.text)
        elif isinstance(node.value, list):
            for element in node.value:
                search(element, key)
        else:
            for constant in uses.keys() & node.text.split("."):
                uses[constant][node] = key

    for file in side.model.specs.files if uses else []:
        search(file, "")
    return uses
