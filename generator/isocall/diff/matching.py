"""Finds which parts of the two sides stand for each other."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from isocall.model.arguments import Argument
from isocall.model.bindings import Binding, Select, Slot
from isocall.model.model import Model
from isocall.model.operations import Operation
from isocall.model.structs import Field

Part = TypeVar("Part", Argument, Field)
Entry = tuple[str | int, ...]  # an ABI, a syscall number, and the values that select a command


class Matching(Generic[Part]):
    """Pairs parts by each key in turn. A key of None matches nothing."""

    def __init__(
        self, old: Iterable[Part], new: Iterable[Part], *keys: Callable[[Part], Hashable]
    ) -> None:
        self.pairs: list[tuple[Part, Part]] = []
        self.dropped: list[Part] = list(old)
        self.added: list[Part] = list(new)
        for key in keys:
            candidates = {key(part): part for part in self.added}
            candidates.pop(None, None)
            for part in list(self.dropped):
                if other := candidates.pop(key(part), None):
                    self.pairs.append((part, other))
                    self.dropped.remove(part)
                    self.added.remove(other)

    @cached_property
    def subjects(self) -> dict[int, int]:
        """Numbers the new side's parts as the old side's guards do."""
        paired = {new.index: old.index for old, new in self.pairs}
        return paired | {part.index: -1 - part.index for part in self.added}

    @cached_property
    def renamed(self) -> dict[str, str]:
        return {old.name: new.name for old, new in self.pairs}


@dataclass(frozen=True)
class Counterparts:
    """Two operations, and the syscalls that led to the old one and now lead to the new one."""

    old: Operation
    new: Operation
    bindings: list[tuple[Binding, Binding]]
    moved: str  # the form that went over to another call, if that is what joins the two

    @cached_property
    def arguments(self) -> Matching[Argument]:
        places: dict[Argument, list[Hashable]] = defaultdict(list)
        for pair in self.bindings:
            for binding in pair:
                for slot in binding.slots:
                    places[slot.argument].append(place(slot, binding))

        def by_place(argument: Argument) -> Hashable:
            return tuple(places[argument]) if any(places[argument]) else None

        # In another call, the same name need not be the same argument.
        keys = [by_place] if self.moved else [lambda argument: argument.name, by_place]
        return Matching(self.old.arguments.values(), self.new.arguments.values(), *keys)


def place(slot: Slot, binding: Binding) -> tuple[int, ...]:
    """The first word of an argument, and its offset if that word points to a struct of them."""
    if slot.field and (member := slot.argument.member):
        block = binding.slots[binding.operation.arguments[member.block].index]
        return *block.words[:1], slot.field.offset
    return slot.words[:1]


def entries(model: Model) -> dict[Entry, Binding]:
    return {
        (
            binding.abi.name,
            binding.abi.facts.syscalls[binding.syscall],
            *(step.value for step in binding.route if isinstance(step, Select)),
        ): binding
        for binding in model.bindings
    }


def form_name(binding: Binding) -> str:
    selected = [step.constant for step in binding.route if isinstance(step, Select)]
    return ".".join([binding.syscall, *selected])


def counterparts(old: dict[Entry, Binding], new: dict[Entry, Binding]) -> Iterator[Counterparts]:
    groups: dict[tuple[Operation, Operation], list[tuple[Binding, Binding]]] = defaultdict(list)
    for entry, binding in old.items():
        if other := new.get(entry):
            groups[binding.operation, other.operation].append((binding, other))
    targets, sources = defaultdict(set), defaultdict(set)
    for before, after in groups:
        targets[before].add(after)
        sources[after].add(before)

    for (before, after), bindings in groups.items():
        is_renamed = len(targets[before]) == len(sources[after]) == 1
        if before.name == after.name or is_renamed:
            yield Counterparts(before, after, bindings, "")
            continue
        for form in dict.fromkeys(form_name(binding) for _, binding in bindings):
            own = [pair for pair in bindings if form_name(pair[1]) == form]
            yield Counterparts(before, after, own, form)
