"""Finds the forms that each ABI has of an operation."""

from collections.abc import Iterator

from isocall.diagnostics import suggest
from isocall.model.abis import Abi, select_abis
from isocall.model.binder import Binder, Shape
from isocall.model.bindings import SELECTOR_BITS, Binding, Fetch, Select, Slot
from isocall.model.constants import known_constant
from isocall.model.operations import Operation, selector_names
from isocall.model.types import Types
from isocall.source.node import Node

Entry = tuple[Node, Node]
Selection = tuple[Node, Node, Node]  # the constants that select a command, their form, the command

_REST = "rest"  # in a form's `args`, where a command's own arguments go if not at the end


def resolve_bindings(
    operation: Operation,
    call: Entry,
    command: Entry | None,
    gateways: dict[str, Node],
    types: Types,
) -> Iterator[Binding]:
    name, node = call
    selections = _selections(command, types)
    for key, alternatives in _with_own_name(name, node):
        for form, abis in _abis_by_form(key, alternatives, key.text == name.text, types).items():
            for selection in selections:
                shape = _shape(key, form, node, selection, gateways, types)
                yield from _bind_each(operation, shape, abis, types)


def _bind_each(
    operation: Operation, shape: Shape, abis: list[Abi], types: Types
) -> Iterator[Binding]:
    """Most ABIs pass a form's arguments alike, so each way to do it is worked out once."""
    steps = [*shape.route, *(select for _, select in shape.commands)]
    needed = {step.constant for step in steps if isinstance(step, Select)}
    mark = shape.node.get("marked")
    marked = known_constant(mark, types.canonical) if mark else ""
    distinct: list[Binding] = []
    for abi in abis:
        constants = abi.facts.constants
        if not needed <= constants.keys():
            continue
        for binding in distinct:
            if _also_holds_on(binding, abi, shape):
                break
        else:
            distinct.append(binding := Binder(operation, shape, abi, types).bind())
        route = list(binding.route)
        for index, step in enumerate(route):
            if isinstance(step, Select):
                flag = constants.get(marked, 0) if index >= len(shape.route) else 0
                value = (constants[step.constant] | flag) & SELECTOR_BITS
                route[index] = Select(step.word, step.constant, step.unknown, value, step.mask)
        yield binding.on(abi, tuple(route))


def _also_holds_on(binding: Binding, abi: Abi, shape: Shape) -> bool:
    is_other_convention = binding.abi.convention != abi.convention
    for slot in binding.slots:
        layout = slot.layout
        if is_other_convention and _depends_on_word(slot, shape):
            return False
        if slot.block_size or slot.mask is not None:
            return False
        if layout and layout.struct.layouts.get((layout.tag, abi)) is not layout:
            return False
    return True


def _depends_on_word(slot: Slot, shape: Shape) -> bool:
    """A 64-bit value may take two words, and a pointer may lead to a word."""
    if slot.layout and not slot.layout.struct.native_tag:
        scalar = slot.layout.struct.fields[0].scalar
        return slot.argument.name in shape.overrides or not (scalar and scalar.size)
    return slot.native is not None and slot.native.size == 8


def _with_own_name(name: Node, node: Node) -> list[Entry]:
    """A call or a command is a form of itself, with its arguments in order."""
    forms = node.entries("forms")
    if any(key.text == name.text for key, _ in forms):
        return forms
    return [(name, Node({}, name.position)), *forms]


def _abis_by_form(
    key: Node, alternatives: Node, is_own_name: bool, types: Types
) -> dict[Node, list[Abi]]:
    syscall, _, selector = key.text.partition(".")
    abis = [abi for abi in types.abis if syscall in abi.facts.syscalls]
    if not abis:
        hint = suggest(syscall, {name for abi in types.abis for name in abi.facts.syscalls})
        raise key.error("unknown-syscall", f"no ABI has a syscall '{syscall}'{hint}")
    if selector:
        _known(selector, key, types)
    chosen: dict[Node, list[Abi]] = {}
    for form in [*alternatives.as_list(), *([Node({}, key.position)] if is_own_name else [])]:
        selected = select_abis(form.elements("abis"), types.abis) if "abis" in form else abis
        if own := [abi for abi in abis if abi in selected]:
            chosen[form] = chosen.get(form, []) + own
        abis = [abi for abi in abis if abi not in own]
    return chosen


def _selections(command: Entry | None, types: Types) -> list[Selection | None]:
    """Each way to select the command."""
    if command is None:
        return [None]
    forms = _with_own_name(*command)
    for key, _ in forms:
        for part in key.text.split("."):
            _known(part, key, types)
    return [(key, form, command[1]) for key, form in forms]


def _known(constant: str, where: Node, types: Types) -> str:
    return known_constant(Node(constant, where.position), types.canonical)


def _shape(
    key: Node,
    form: Node,
    call: Node,
    selection: Selection | None,
    gateways: dict[str, Node],
    types: Types,
) -> Shape:
    syscall, _, selector = key.text.partition(".")
    names = form.elements("args") if "args" in form else _default_names(call, form)
    overrides = {name.text: value for name, value in form.entries("as")}
    route: tuple[Select | Fetch, ...] = ()
    if selector:
        if syscall not in gateways:
            raise key.error("unknown-gateway", f"'{syscall}' is not declared under 'gateways'")
        gateway = gateways[syscall]
        route += (Select(0, selector, types.errno(gateway["unknown"])),)
        route += (Fetch(1),) if gateway.is_true("in-memory") else ()
    elif form.is_true("in-memory"):
        route += (Fetch(0),)
    first_word = 1 if route and isinstance(route[-1], Select) else 0
    if not selection:
        return Shape(key, syscall, form, names, overrides, route, first_word, [])

    constants, command_form, command = selection
    selectors, parts = selector_names(call), constants.text.split(".")
    if len(parts) != len(selectors):
        raise constants.error("bad-command", f"give one constant for each of {'.'.join(selectors)}")
    selects = [Select(0, part, types.errno(call["unknown"])) for part in parts]
    for name in list(overrides):
        if not _declares(command, name) and any(
            _declares(other, name) for _, other in call.entries("commands")
        ):
            del overrides[name]  # it is meant for the commands that have this argument
    overrides |= {name.text: value for name, value in command_form.entries("as")}
    names = _with_rest(names, [name for name, _ in command.entries("args")])
    commands = list(zip(selectors, selects, strict=True))
    return Shape(constants, syscall, form, names, overrides, route, first_word, commands)


def _declares(node: Node, argument: str) -> bool:
    return "args" in node and argument in node["args"]


def _with_rest(names: list[Node], rest: list[Node]) -> list[Node]:
    rest = [name for name in rest if all(name.value != listed.value for listed in names)]
    for index, name in enumerate(names):
        before, after = names[:index], names[index + 1 :]
        if name.value == _REST:
            return [*before, *rest, *after]
        if isinstance(name.value, list) and [inner.value for inner in name.value] == [_REST]:
            return [*before, Node(rest, name.position), *after]
    return [*names, *rest]


def _default_names(call: Node, form: Node) -> list[Node]:
    elsewhere = {name.text for key in ("implies", "shares") for name, _ in form.entries(key)}
    return [name for name, _ in call.entries("args") if name.text not in elsewhere]
