"""Finds the forms that each ABI has of an operation."""

from collections.abc import Iterator

from isocall.diagnostics import suggest
from isocall.model.abis import Abi, select_abis
from isocall.model.bindings import Binding, Fetch, Select, Shape, bind
from isocall.model.constants import known_constant
from isocall.model.operations import Operation, resolve_errno, selector_name
from isocall.model.types import Types
from isocall.source.node import Node

Entry = tuple[Node, Node]


def resolve_bindings(
    operation: Operation,
    call: Entry,
    command: Entry | None,
    gateways: dict[str, Node],
    types: Types,
) -> Iterator[Binding]:
    name, node = call
    for key, alternatives in _with_own_name(name, node):
        for abi, form in _forms_by_abi(key, alternatives, key.text == name.text, types):
            for selection in _selections(command, abi, types):
                shape = _shape(key, form, node, selection, gateways, types)
                yield bind(operation, shape, abi, types)


def _with_own_name(name: Node, node: Node) -> list[Entry]:
    """A call or a command is a form of itself, with its arguments in order."""
    forms = node.entries("forms")
    if any(key.text == name.text for key, _ in forms):
        return forms
    return [(name, Node({}, name.position)), *forms]


def _forms_by_abi(
    key: Node, alternatives: Node, is_own_name: bool, types: Types
) -> list[tuple[Abi, Node]]:
    syscall, _, selector = key.text.partition(".")
    abis = [abi for abi in types.abis if syscall in abi.facts.syscalls]
    if not abis:
        hint = suggest(syscall, {name for abi in types.abis for name in abi.facts.syscalls})
        raise key.error("unknown-syscall", f"no ABI has a syscall '{syscall}'{hint}")
    if selector:
        known_constant(Node(selector, key.position), types.canonical)
        abis = [abi for abi in abis if selector in abi.facts.constants]
    chosen: dict[Abi, Node] = {}
    for form in [*alternatives.as_list(), *([Node({}, key.position)] if is_own_name else [])]:
        for abi in select_abis(form.elements("abis"), types.abis):
            chosen.setdefault(abi, form)
    return [(abi, chosen[abi]) for abi in abis if abi in chosen]


def _selections(
    command: Entry | None, abi: Abi, types: Types
) -> list[tuple[Node, Node, Node] | None]:
    """Each constant that selects the command on this ABI, with its form and the command."""
    if command is None:
        return [None]
    return [
        (constant, form, command[1])
        for constant, form in _with_own_name(*command)
        if known_constant(constant, types.canonical) in abi.facts.constants
    ]


def _shape(
    key: Node,
    form: Node,
    call: Node,
    selection: tuple[Node, Node, Node] | None,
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
        route += (Select(0, selector, resolve_errno(gateway["unknown"], types)),)
        route += (Fetch(1),) if gateway.is_true("in-memory") else ()
    elif form.is_true("in-memory"):
        route += (Fetch(0),)
    first_word = 1 if route and isinstance(route[-1], Select) else 0

    command = None
    if selection:
        constant, command_form, node = selection
        names = [*names, *(name for name, _ in node.entries("args"))]
        overrides |= {name.text: value for name, value in command_form.entries("as")}
        select = Select(0, constant.text, resolve_errno(call["unknown"], types))
        command = str(selector_name(call)), select
    where = selection[0] if selection else key
    return Shape(where, syscall, form, names, overrides, route, first_word, command)


def _default_names(call: Node, form: Node) -> list[Node]:
    implied = {name.text for name, _ in form.entries("implies")}
    return [name for name, _ in call.entries("args") if name.text not in implied]
