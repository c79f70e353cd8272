"""Groups handlers into forms and files, and builds the selectors that lead to them."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from isocall.emit.layouts import Layouts
from isocall.emit.names import Pool, argument_id, identifier, number
from isocall.emit.statements import Statements
from isocall.model.abis import Abi
from isocall.model.bindings import Binding, Fetch, Select
from isocall.model.model import Model
from isocall.model.operations import Operation
from isocall.source.node import Node


class Function(NamedTuple):
    operation: Operation
    role: str
    lines: tuple[str, ...]


class Form(NamedTuple):
    operation: Operation
    word_of: tuple[str, ...]
    functions: tuple[tuple[str, str], ...]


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
        self._model = model
        self._layouts = layouts

        by_number: dict[tuple[Abi, int], list[Binding]] = defaultdict(list)
        self._leaves = {binding: self._form(binding) for binding in model.bindings}
        for binding in model.bindings:
            by_number[binding.abi, binding.abi.facts.syscalls[binding.syscall]].append(binding)
        for key, bindings in by_number.items():
            self.entries[key] = self._dispatch(bindings, 0)

    def _file(self, node: Node) -> HandlerFile:
        spec = self._model.specs.file_of(node)
        file = self.files[identifier(PurePosixPath(spec).stem)]
        file.specs.add(spec)
        return file

    def _form(self, binding: Binding) -> str:
        operation, abi = binding.operation, binding.abi
        section = self._file(operation.node).sections.setdefault(operation, Section(operation))
        name = _name(binding, len(binding.route))
        functions = []
        statements = Statements(binding, self._layouts, self._model.canonical)
        for role, lines in statements.handlers().items():
            if lines:
                body = Function(operation, role, (*_argument_enum(operation, lines), *lines))
                function = self._functions.add(body, f"{name}_{role}", abi)
                section.functions[function] = body.lines
                functions.append((role, function))
        word_of = tuple(
            str(slot.words[0]) if len(slot.words) == 1 and slot.scale == 1 else "ISO_NO_WORD"
            for slot in binding.slots
        )
        form = Form(operation, word_of, tuple(functions))
        symbol = self.forms.add(form, name, abi)
        section.forms[symbol] = form
        return symbol

    def _dispatch(self, bindings: list[Binding], depth: int) -> str:
        """The form for bindings whose routes agree on their first `depth` steps."""
        first = bindings[0]
        if depth == len(first.route):
            return self._leaves[first]
        step = first.route[depth]
        word = f"call->words[{step.word}]"
        if isinstance(step, Fetch):
            count = max(binding.word_count for binding in bindings)
            target = self._dispatch(bindings, depth + 1)
            lines = [f"return iso_fetch_words(call, {word}, {count}, &iso_form_{target});"]
        else:
            lines = [f"switch ((uint32_t){word}) {{", *self._cases(bindings, depth), "default:"]
            unknown = f"iso_unknown_selector(call, (uint32_t){word}, ISO_{step.unknown})"
            lines += [f"    return {unknown};", "}"]
        selector = Selector(tuple(lines))
        suffix = "_in_memory" if isinstance(step, Fetch) else ""
        is_new = selector not in self.forms.names
        symbol = self.forms.add(selector, _name(first, depth) + suffix, first.abi)
        if is_new:
            owner = self._model.gateways.get(first.syscall) or first.operation.node
            self._file(owner).selectors[symbol] = selector
        return symbol

    def _cases(self, bindings: list[Binding], depth: int) -> list[str]:
        by_constant: dict[str, list[Binding]] = defaultdict(list)
        for binding in bindings:
            step = binding.route[depth]
            assert isinstance(step, Select)
            by_constant[step.constant].append(binding)
        lines = []
        for constant, selected in by_constant.items():
            value = selected[0].abi.facts.constants[constant] & 0xFFFFFFFF
            lines.append(f"case {number(value)}: // {constant}")
            lines.append(f"    return &iso_form_{self._dispatch(selected, depth + 1)};")
        return lines


def _name(binding: Binding, depth: int) -> str:
    selected = [step.constant for step in binding.route[:depth] if isinstance(step, Select)]
    return identifier("_".join([binding.syscall.lstrip("_"), *selected]))


def _argument_enum(operation: Operation, lines: list[str]) -> list[str]:
    if not any("ARG_" in line for line in lines):
        return []
    return [f"enum {{ {', '.join(map(argument_id, operation.arguments.values()))} }};"]
