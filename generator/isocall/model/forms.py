"""Finds the forms that each ABI has of an operation."""

from collections.abc import Iterator

from isocall.diagnostics import suggest
from isocall.model.abis import Abi, select_abis
from isocall.model.binder import Binder, Shape
from isocall.model.bindings import SELECTOR_BITS, Binding, Fetch, Select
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
    for key, alternatives in _with_own_name(name, node):
        for abi, form in _forms_by_abi(key, alternatives, key.text == name.text, types):
            for selection in _selections(command, abi, types):
                shape = _shape(key, form, node, selection, gateways, abi, types)
                yield Binder(operation, shape, abi, types).bind()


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
        _known(selector, key, types)
        abis = [abi for abi in abis if selector in abi.facts.constants]
    chosen: dict[Abi, Node] = {}
    for form in [*alternatives.as_list(), *([Node({}, key.position)] if is_own_name else [])]:
        for abi in select_abis(form.elements("abis"), types.abis):
            chosen.setdefault(abi, form)
    return [(abi, chosen[abi]) for abi in abis if abi in chosen]


def _selections(command: Entry | None, abi: Abi, types: Types) -> list[Selection | None]:
    """Each way to select the command on this ABI."""
    if command is None:
        return [None]
    return [
        (key, form, command[1])
        for key, form in _with_own_name(*command)
        if {_known(part, key, types) for part in key.text.split(".")} <= abi.facts.constants.keys()
    ]


def _known(constant: str, where: Node, types: Types) -> str:
    return known_constant(Node(constant, where.position), types.canonical)


def _select(constant: str, unknown: Node, abi: Abi, types: Types, mark: int = 0) -> Select:
    value = (abi.facts.constants[constant] | mark) & SELECTOR_BITS
    return Select(0, constant, value, types.errno(unknown))


def _shape(
    key: Node,
    form: Node,
    call: Node,
    selection: Selection | None,
    gateways: dict[str, Node],
    abi: Abi,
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
        route += (_select(selector, gateway["unknown"], abi, types),)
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
    mark = 0
    if "marked" in form:
        mark = abi.facts.constants.get(known_constant(form["marked"], types.canonical), 0)
    selects = [_select(part, call["unknown"], abi, types, mark) for part in parts]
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
