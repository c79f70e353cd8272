"""Makes a binding from a form as the specs give it, and an ABI's facts."""

from dataclasses import dataclass

from isocall.diagnostics import suggest
from isocall.facts.database import Extent
from isocall.model.abis import Abi
from isocall.model.arguments import RESULT, Argument
from isocall.model.bindings import SELECTOR_BITS, Binding, Fetch, Select, Slot
from isocall.model.constants import ALL_BITS, known_constant
from isocall.model.literals import Term, check_range, resolve_literal
from isocall.model.natives import INTEGER_SIZES, check_fields
from isocall.model.operations import Operation
from isocall.model.scalars import Kind, Scalar
from isocall.model.structs import Field, Layout, boxed_layout
from isocall.model.types import Types
from isocall.model.words import BLOCK, Words
from isocall.source.node import Node

MAX_BLOCK = 256  # bytes; a handler keeps an unpacked struct on its stack
MILLISECONDS = "milliseconds"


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
    commands: list[tuple[str, Select]]  # each selecting argument, and what it must hold


class Binder:
    def __init__(self, operation: Operation, shape: Shape, abi: Abi, types: Types) -> None:
        self._operation = operation
        self._arguments = operation.arguments
        self._shape = shape
        self._form = shape.node
        self._implies, self._scales = shape.node.get("implies"), shape.node.get("scale")
        self._abi = abi
        self._types = types
        self._others = {RESULT, *(name.text for name, _ in shape.node.entries("unused"))}
        self._others.update(name for name, _ in shape.commands)
        self._masks: dict[str, int] = {}
        self._fields: dict[str, Extent] = {}

    def bind(self) -> Binding:
        shape, form = self._shape, self._form
        for section in ("implies", "scale", "shares", "fills"):
            for key, _ in form.entries(section):
                self._argument(key, key.text)
        for name, native in shape.overrides.items():
            if name != RESULT:
                self._argument(native, name)

        assigned = Words(shape.key, self._abi, self._native_size)
        in_registers = not any(isinstance(step, Fetch) for step in shape.route)
        assigned.assign(shape.names, shape.first_word, in_registers=in_registers)
        words = assigned.by_name()
        self._share_words(words)
        result_field = self._result_field(form["returns"]) if "returns" in form else None
        slots = [self._slot(argument, words, result_field) for argument in self._arguments.values()]

        route = shape.route
        for name, select in shape.commands:
            if name not in words:
                raise shape.key.error(
                    "bad-form", f"'{shape.key.text}' must list '{name}' in 'args'"
                )
            mask = self._masks.get(name, SELECTOR_BITS) & SELECTOR_BITS
            route += (select._replace(word=words[name][0], mask=mask),)
        override = shape.overrides.get(RESULT)
        return Binding(
            operation=self._operation,
            abi=self._abi,
            syscall=shape.syscall,
            route=route,
            slots=tuple(slots),
            word_count=assigned.count,
            more_words=(words[BLOCK][0], assigned.more) if assigned.more else None,
            result=self._types.integer(override) if override else self._operation.returns,
            result_word=words[RESULT][0] if RESULT in words else None,
            result_field=result_field,
            rounds=self._rounds(result_field),
            node=shape.key,
        )

    def _argument(self, where: Node, name: str) -> Argument:
        if name not in self._arguments:
            message = f"'{self._operation.name}' has no argument '{name}'"
            raise where.error("unknown-argument", message + suggest(name, self._arguments))
        return self._arguments[name]

    def _native(self, argument: Argument) -> Scalar | None:
        override = self._shape.overrides.get(argument.name)
        if override and not (argument.scalar or argument.struct or argument.block):
            raise override.error("bad-form", f"'{argument.name}' has only one native shape")
        return self._types.integer(override) if override and argument.scalar else argument.scalar

    def _native_size(self, where: Node, name: str) -> int:
        if name in self._others:
            return 0
        argument = self._argument(where, name)
        native = self._native(argument)
        return native.size if native and argument.kind != Kind.ROOM else 0

    def _share_words(self, words: dict[str, tuple[int, ...]]) -> None:
        for name, share in self._form.entries("shares"):
            host = share["with"].text
            if name.text in words or len(words.get(host, ())) != 1:
                message = f"'args' must list '{host}' as one word, and not '{name.text}'"
                raise share["with"].error("bad-form", message)
            bits = 0
            for constant in share.elements("bits"):
                bits |= self._abi.facts.constants.get(
                    known_constant(constant, self._types.canonical), 0
                )
            words[name.text] = words[host]
            if "bits" in share:
                self._masks[name.text] = bits & ALL_BITS
                self._masks[host] = self._masks.get(host, ALL_BITS) & ~bits

    def _slot(
        self,
        argument: Argument,
        words: dict[str, tuple[int, ...]],
        result_field: tuple[Argument, Field] | None,
    ) -> Slot:
        name, shape = argument.name, self._shape
        implies, scales = self._implies, self._scales
        implied = implies.get(name) if implies else None
        native, field = self._native(argument), self._fields.get(name)
        ways = (name in words) + (implied is not None) + (field is not None)
        ways += result_field is not None and result_field[0] is argument
        is_packing = argument.block is not None or argument.kind == Kind.PACKING
        if ways > 1 or (ways == 0 and not is_packing):
            message = f"'{shape.key.text}' must give '{name}' once: in 'args' or in 'implies'"
            raise shape.key.error("bad-form", message)
        if implied:
            return Slot(argument, native=native, implied=self._implied(implied, argument))
        if name not in words and field is None:
            return Slot(argument)

        if scales and name in scales and not (argument.scalar and argument.scalar.is_integer):
            raise scales.key(name).error("bad-form", "only an integer can be scaled")
        is_milliseconds, fills = self._is_milliseconds(argument), self._filled_field(argument)
        return Slot(
            argument,
            words=words.get(name, ()),
            native=native,
            layout=None if is_milliseconds or fills else self._layout(argument),
            scale=int(scales.text_of(name, "1")) if scales else 1,
            mask=self._masks.get(name),
            field=field,
            block_size=self._unpack(argument) if argument.block else 0,
            is_milliseconds=is_milliseconds,
            fills=fills,
        )

    def _implied(self, node: Node, argument: Argument) -> tuple[Term, ...]:
        if argument.scalar and argument.kind not in (Kind.ROOM, Kind.MEASURE, Kind.COOKIE):
            terms = resolve_literal(node, argument.constants, self._types.canonical)
            check_range(node, argument.scalar)
            return terms
        if node.value == 0 or (node.value == "" and argument.kind == Kind.PATH):
            return (0,) if node.value == 0 else ("",)
        raise node.error("bad-form", 'a pointer can be implied only as 0, or a path as ""')

    def _is_milliseconds(self, argument: Argument) -> bool:
        override, struct = self._shape.overrides.get(argument.name), argument.struct
        if not override or override.text != MILLISECONDS:
            return False
        if not struct or [field.kind for field in struct.fields] != [Kind.SIGNED] * 2:
            raise override.error("bad-form", "only seconds and nanoseconds can be milliseconds")
        return True

    def _unpack(self, argument: Argument) -> int:
        """Finds the fields of a block's members, and returns the native struct's size."""
        assert argument.block
        abi = self._abi
        tag = self._shape.overrides.get(argument.name, argument.block.tag)
        if tag.text not in abi.facts.structs:
            raise tag.error("unknown-struct", f"{abi.name} has no struct {tag.text}")
        native = abi.facts.structs[tag.text]
        if native.size > MAX_BLOCK:
            raise tag.error("limit", f"an unpacked struct has at most {MAX_BLOCK} bytes")
        members = {
            other: other.member
            for other in self._arguments.values()
            if other.member and other.member.block == argument.name
        }
        check_fields(native, abi, tag, [m.field for m in members.values()], argument.block.node)
        for other, member in members.items():
            extent = self._fields[other.name] = native.fields[member.field]
            if extent.size not in INTEGER_SIZES and (other.scalar or not member.is_inline):
                message = f"'{member.field}' is neither a number nor a pointer; is it 'inline'?"
                raise other.node.error("bad-field", message)
        return native.size

    def _layout(self, argument: Argument) -> Layout | None:
        struct, override, abi = argument.struct, self._shape.overrides.get(argument.name), self._abi
        if struct is None:
            return None
        if not struct.native_tag:
            scalar = self._types.integer(override) if override else struct.fields[0].type
            assert isinstance(scalar, Scalar)
            return boxed_layout(struct, scalar.size_on(abi), self._types.abis)
        tag = override.text if override else struct.native_tag
        if (tag, abi) not in struct.layouts:
            tags = sorted(known for known, where in struct.layouts if where is abi)
            message = f"on {abi.name}, '{struct.name}' has no form '{tag}', only: {', '.join(tags)}"
            raise (override or self._shape.key).error("bad-form", message)
        return struct.layouts[tag, abi]

    def _result_field(self, node: Node) -> tuple[Argument, Field]:
        name, _, field_name = node.text.partition(".")
        argument = self._argument(node, name)
        if argument.is_output and (field := _integer_field(argument, field_name)):
            return argument, field
        raise node.error("bad-form", f"'{node.text}' is not an integer field of an output")

    def _rounds(self, result_field: tuple[Argument, Field] | None) -> bool:
        if not self._form.is_true("rounds"):
            return False
        struct = result_field[0].struct if result_field else None
        if not (struct and result_field and result_field[1] is not struct.fields[-1]):
            message = "only a form that 'returns' seconds, which nanoseconds follow, can round"
            raise self._form.key("rounds").error("bad-form", message)
        return True

    def _filled_field(self, argument: Argument) -> Field | None:
        node = self._form["fills"].get(argument.name) if "fills" in self._form else None
        if node is None:
            return None
        if argument.kind == Kind.INPUT and (field := _integer_field(argument, node.text)):
            return field
        raise node.error("bad-form", f"'{node.text}' is not an integer field of an input")


def _integer_field(argument: Argument, name: str) -> Field | None:
    fields = argument.struct.fields if argument.struct else []
    return next((f for f in fields if f.name == name and f.scalar and f.scalar.is_integer), None)
