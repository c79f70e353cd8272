"""Groups handlers into forms and files, and builds the selectors that lead to them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from isocall.emit.decoding import Decoding
from isocall.emit.layouts import Layouts
from isocall.emit.names import Pool, argument_id, identifier, number, string
from isocall.emit.transfers import Transfers
from isocall.model.abis import Abi
from isocall.model.bindings import SELECTOR_BITS, Binding, Fetch, Select, Slot
from isocall.model.model import Model
from isocall.model.operations import Operation
from isocall.model.scalars import Kind
from isocall.model.words import MAX_WORDS
from isocall.source.node import Node


class Function(NamedTuple):
    file: str
    role: str
    lines: tuple[str, ...]


class Form(NamedTuple):
    operation: Operation
    members: tuple[tuple[str, str], ...]  # of its struct iso_form


class Selector(NamedTuple):
    lines: tuple[str, ...]


@dataclass
class Section:
    """One operation's part of a file."""

    operation: Operation
    functions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    forms: dict[str, Form] = field(default_factory=dict)


@dataclass
class HandlerFile:
    specs: set[str] = field(default_factory=set)
    sections: dict[Operation, Section] = field(default_factory=dict)
    selectors: dict[str, Selector] = field(default_factory=dict)


class Handlers:
    def __init__(self, model: Model, layouts: Layouts) -> None:
        self.files: dict[str, HandlerFile] = defaultdict(HandlerFile)
        self.forms: Pool[Form | Selector] = Pool()
        self.entries: dict[tuple[Abi, int], str] = {}  # the form that each number starts at
        self._functions: Pool[Function] = Pool()
        self._code: dict[object, tuple[dict[str, str], list[Function]]] = {}
        self._model = model
        self._layouts = layouts

        by_number: dict[tuple[Abi, int], list[Binding]] = defaultdict(list)
        self._leaves = {binding: self._form(binding) for binding in model.bindings}
        for binding in model.bindings:
            by_number[binding.abi, binding.abi.facts.syscalls[binding.syscall]].append(binding)
        for key, bindings in by_number.items():
            self.entries[key] = self._dispatch(bindings, 0)

    def _file(self, node: Node) -> tuple[str, HandlerFile]:
        spec = self._model.specs.file_of(node)
        name = _file_name(spec)
        self.files[name].specs.add(spec)
        return name, self.files[name]

    def _form(self, binding: Binding) -> str:
        operation, abi = binding.operation, binding.abi
        file_name, file = self._file(operation.node)
        if operation not in file.sections:
            file.sections[operation] = Section(operation)
        section = file.sections[operation]
        name = _name(binding, len(binding.route))
        key = _what_decides_the_code(binding)
        if key not in self._code:
            self._code[key] = _facts(binding), self._bodies(binding, file_name)
        facts, bodies = self._code[key]
        members = dict(facts)
        for body in bodies:
            is_new = body not in self._functions.names
            members[body.role] = self._functions.add(body, f"{name}_{body.role}", abi)
            if is_new:
                section.functions[members[body.role]] = body.lines
        form = Form(operation, tuple(members.items()))
        symbol = self.forms.add(form, name, abi)
        section.forms[symbol] = form
        return symbol

    def _bodies(self, binding: Binding, file_name: str) -> list[Function]:
        handlers = {
            "decode": Decoding(binding, self._model.canonical).lines(),
            **Transfers(binding, self._layouts).handlers(),
        }
        return [
            Function(file_name, role, (*_argument_enum(binding.operation, lines), *lines))
            for role, lines in handlers.items()
            if lines
        ]

    def _dispatch(self, bindings: list[Binding], depth: int) -> str:
        """The form for bindings whose routes agree on their first `depth` steps."""
        first = bindings[0]
        if depth == len(first.route):
            return self._leaves[first]
        step = first.route[depth]
        word = f"call->words[{step.word}]"
        owner = self._model.gateways.get(first.syscall) or first.operation.node
        if isinstance(step, Fetch):
            count = max(binding.word_count for binding in bindings)
            target = self._dispatch(bindings, depth + 1)
            lines = [f"return iso_fetch_words(call, {word}, {count}, &iso_form_{target});"]
        else:
            mask = "" if step.mask == SELECTOR_BITS else f" & {number(step.mask)}"
            what = " ".join([*_selected(first, depth), "command"])
            is_gateway = depth == 0 and first.syscall in self._model.gateways
            spec = self._model.specs.file_of(owner if is_gateway else first.operation.node)
            lines = [
                f"uint32_t selector = (uint32_t){word}{mask};",
                "switch (selector) {",
                *self._cases(bindings, depth),
                "default:",
                f"    return iso_unknown_selector(call, ISO_{step.unknown},",
                f"        (struct iso_gap){{selector, {string(what)}, {string(spec)}}});",
                "}",
            ]
        selector = Selector(tuple(lines))
        suffix = "_in_memory" if isinstance(step, Fetch) else ""
        is_new = selector not in self.forms.names
        symbol = self.forms.add(selector, _name(first, depth) + suffix, first.abi)
        if is_new:
            self._file(owner)[1].selectors[symbol] = selector
        return symbol

    def _cases(self, bindings: list[Binding], depth: int) -> list[str]:
        by_value: dict[int, list[Binding]] = defaultdict(list)
        for binding in bindings:
            step = binding.route[depth]
            assert isinstance(step, Select)
            by_value[step.value].append(binding)
        lines = []
        for value, selected in by_value.items():
            lines.append(f"case {number(value)}: // {_selected(selected[0], depth + 1)[-1]}")
            lines.append(f"    return &iso_form_{self._dispatch(selected, depth + 1)};")
        return lines


@cache
def _file_name(spec: str) -> str:
    return identifier(PurePosixPath(spec).stem)


def _what_decides_the_code(binding: Binding) -> object:
    """Of its ABI only the word size does, unless it has a struct, whose layout is the ABI's own."""
    has_struct = any(slot.argument.struct for slot in binding.slots)
    parts = vars(binding) | {"abi": binding.abi if has_struct else binding.abi.word, "route": ()}
    return tuple(parts.values())


def _selected(binding: Binding, depth: int) -> list[str]:
    return [step.constant for step in binding.route[:depth] if isinstance(step, Select)]


def _name(binding: Binding, depth: int) -> str:
    return identifier("_".join([binding.syscall.lstrip("_"), *_selected(binding, depth)]))


def _facts(binding: Binding) -> dict[str, str]:
    """What a monitor must know to run the call with another argument."""
    facts = {}
    words = [_own_words(slot) for slot in binding.slots]
    if words:
        facts["word_of"] = _list(str(own[0]) if own else "ISO_NO_WORD" for own in words)
    if any(len(own) == 2 for own in words):
        facts["high_word_of"] = _list(str(own[1]) if len(own) == 2 else "0" for own in words)
    for slot in binding.slots:
        argument = slot.argument
        if slot.field and argument.member and argument.kind in (Kind.COOKIE, Kind.PID):
            block = binding.slots[binding.operation.arguments[argument.member.block].index]
            facts["member"] = (
                f"{{.argument = {argument.index}, .block = {block.argument.index}, "
                f".size = {slot.field.size}, .offset = {slot.field.offset}, "
                f".block_size = {block.block_size}}}"
            )
        if slot.layout and slot.layout.struct.record and (growth := slot.layout.growth) > 1:
            facts["growth"] = str(growth)
    return facts


def _own_words(slot: Slot) -> tuple[int, ...]:
    is_plain = slot.scale == 1 and slot.mask is None and not (slot.is_milliseconds or slot.fills)
    return slot.words if is_plain and all(index < MAX_WORDS for index in slot.words) else ()


def _list(values: Iterable[str]) -> str:
    return f"{{{', '.join(values)}}}"


def _argument_enum(operation: Operation, lines: list[str]) -> list[str]:
    if not any("ARG_" in line for line in lines):
        return []
    return [f"enum {{ {', '.join(map(argument_id, operation.arguments.values()))} }};"]
