"""A binding is one form of an operation on one ABI: which word carries which argument."""

from dataclasses import dataclass, replace

from isocall.diagnostics import suggest
from isocall.model.abis import Abi
from isocall.model.arguments import RESULT, Argument
from isocall.model.literals import Term, resolve_literal
from isocall.model.operations import Operation
from isocall.model.scalars import Kind, Scalar
from isocall.model.structs import Field, Layout, boxed_layout
from isocall.model.types import Types
from isocall.source.node import Node

MAX_WORDS = 6


@dataclass(frozen=True)
class Select:
    """Goes on if the word holds this constant; any value that no binding claims gets `unknown`."""

    word: int
    constant: str
    unknown: str


@dataclass(frozen=True)
class Fetch:
    """Replaces the words by the block of them that this word points to."""

    word: int


@dataclass(frozen=True)
class Slot:
    argument: Argument
    words: tuple[int, ...] = ()  # one, or the low and the high half
    native: Scalar | None = None  # the integer type that the word holds
    layout: Layout | None = None
    scale: int = 1
    implied: tuple[Term, ...] = ()  # ("",) is the empty path


@dataclass(frozen=True, eq=False)
class Binding:
    operation: Operation
    abi: Abi
    syscall: str
    route: tuple[Select | Fetch, ...]
    slots: tuple[Slot, ...]
    word_count: int
    result: Scalar  # the native type of the result
    result_word: int | None  # a pointer that receives the result
    result_field: tuple[Argument, Field] | None  # the output whose field is returned instead
    node: Node


@dataclass(frozen=True)
class Shape:
    """A form as the specs give it, before an ABI's word size decides the rest."""

    key: Node
    syscall: str
    node: Node
    names: list[Node]  # what each native argument is
    overrides: dict[str, Node]  # from `as`
    route: tuple[Select | Fetch, ...]
    first_word: int
    command: tuple[str, Select] | None  # the selecting argument, and what it must hold


def bind(operation: Operation, shape: Shape, abi: Abi, types: Types) -> Binding:
    arguments, form = operation.arguments, shape.node
    for key, _ in [*form.entries("implies"), *form.entries("scale")]:
        _require_argument(key, key.text, operation)
    for name, native in shape.overrides.items():
        if name != RESULT:
            _require_argument(native, name, operation)

    slots = {name: _typed_slot(argument, shape, types) for name, argument in arguments.items()}
    words, word_count = _assign_words(operation, shape, slots, abi)
    result_field = _result_field(form["returns"], operation) if "returns" in form else None
    implied = {key.text: value for key, value in form.entries("implies")}
    for name, slot in slots.items():
        is_returned = result_field is not None and result_field[0] is slot.argument
        if (name in words) + (name in implied) + is_returned != 1:
            message = f"'{shape.key.text}' must give '{name}' once: in 'args' or in 'implies'"
            raise shape.key.error("bad-form", message)
        if name in implied:
            slots[name] = replace(slot, implied=_implied(implied[name], slot.argument, types))
        elif name in words:
            layout = _layout(slot.argument, shape, abi, types)
            slots[name] = replace(slot, words=words[name], layout=layout)

    route = shape.route
    if shape.command:
        selector, select = shape.command
        if selector not in words:
            raise shape.key.error(
                "bad-form", f"'{shape.key.text}' must list '{selector}' in 'args'"
            )
        route += (replace(select, word=words[selector][0]),)
    override = shape.overrides.get(RESULT)
    return Binding(
        operation=operation,
        abi=abi,
        syscall=shape.syscall,
        route=route,
        slots=tuple(slots.values()),
        word_count=word_count,
        result=types.integer(override) if override else operation.returns,
        result_word=words[RESULT][0] if RESULT in words else None,
        result_field=result_field,
        node=shape.key,
    )


def _require_argument(where: Node, name: str, operation: Operation) -> Argument:
    if name not in operation.arguments:
        hint = suggest(name, operation.arguments)
        raise where.error("unknown-argument", f"'{operation.name}' has no argument '{name}'{hint}")
    return operation.arguments[name]


def _typed_slot(argument: Argument, shape: Shape, types: Types) -> Slot:
    override = shape.overrides.get(argument.name)
    scale = shape.node.get("scale")
    if scale and argument.name in scale and not (argument.scalar and argument.scalar.is_integer):
        raise scale.key(argument.name).error("bad-form", "only an integer can be scaled")
    if override and not argument.scalar and not argument.struct:
        raise override.error("bad-form", f"'{argument.name}' has only one native shape")
    return Slot(
        argument,
        native=types.integer(override) if override and argument.scalar else argument.scalar,
        scale=int(scale.text_of(argument.name, "1")) if scale else 1,
    )


def _assign_words(
    operation: Operation, shape: Shape, slots: dict[str, Slot], abi: Abi
) -> tuple[dict[str, tuple[int, ...]], int]:
    others = {RESULT, *(name.text for name, _ in shape.node.entries("unused"))}
    others |= {shape.command[0]} if shape.command else set()
    in_registers = not any(isinstance(step, Fetch) for step in shape.route)
    places: dict[str, dict[str, int]] = {}
    word = shape.first_word
    for entry in shape.names:
        name, _, half = entry.text.partition(".")
        if name not in others:
            _require_argument(entry, name, operation)
        native = slots[name].native if name in slots else None
        halves = [half]
        if half and (half not in ("low", "high") or not native or native.size != 8):
            raise entry.error("bad-form", "only a 64-bit argument has a '.low' and a '.high' half")
        if not half and native and native.size > abi.word:
            word += word % 2 if abi.even_register_pairs and in_registers else 0
            halves = ["high", "low"] if abi.facts.big_endian else ["low", "high"]
        for part in halves:
            if places.setdefault(name, {}).setdefault(part, word) != word:
                raise entry.error("bad-form", f"'{entry.text}' is listed twice")
            word += 1
    if word > MAX_WORDS:
        message = f"'{shape.key.text}' needs {word} words on {abi.name}, but a syscall has"
        raise shape.key.error("bad-form", f"{message} {MAX_WORDS}")

    words = {}
    for name, parts in places.items():
        if parts.keys() not in ({""}, {"low", "high"}):
            raise shape.key.error("bad-form", f"list '{name}' whole, or both of its halves")
        # Where a word has 64 bits, the low slot holds it all and the kernel ignores the high one.
        order = [""] if "" in parts else ["low"] if abi.word == 8 else ["low", "high"]
        words[name] = tuple(parts[part] for part in order)
    return words, word


def _implied(node: Node, argument: Argument, types: Types) -> tuple[Term, ...]:
    if argument.scalar:
        return resolve_literal(node, argument.constants, types.canonical)
    if node.value == 0 or (node.value == "" and argument.kind == Kind.PATH):
        return (0,) if node.value == 0 else ("",)
    raise node.error("bad-form", 'a pointer can be implied only as 0, or a path as ""')


def _layout(argument: Argument, shape: Shape, abi: Abi, types: Types) -> Layout | None:
    struct, override = argument.struct, shape.overrides.get(argument.name)
    if struct is None:
        return None
    if not struct.native_tag:
        scalar = types.integer(override) if override else struct.fields[0].type
        assert isinstance(scalar, Scalar)
        return boxed_layout(struct, scalar.size_on(abi))
    tag = override.text if override else struct.native_tag
    if (tag, abi) not in struct.layouts:
        tags = sorted(known for known, where in struct.layouts if where is abi)
        message = f"on {abi.name}, '{struct.name}' has no form '{tag}', only: {', '.join(tags)}"
        raise (override or shape.key).error("bad-form", message)
    return struct.layouts[tag, abi]


def _result_field(node: Node, operation: Operation) -> tuple[Argument, Field]:
    name, _, field_name = node.text.partition(".")
    argument = _require_argument(node, name, operation)
    for field in argument.struct.fields if argument.struct and argument.is_output else []:
        if field.name == field_name and isinstance(field.type, Scalar) and field.type.is_integer:
            return argument, field
    raise node.error("bad-form", f"'{node.text}' is not an integer field of an output")
