"""Says which word or field of one form carries each argument."""

from collections.abc import Iterator
from typing import NamedTuple

from isocall.model.arguments import RESULT
from isocall.model.bindings import Binding, Select, Slot
from isocall.model.definitions import Definitions
from isocall.model.structs import Layout
from isocall.model.wording import source
from isocall.model.words import MAX_WORDS
from isocall.source.node import Node


class Line(NamedTuple):
    depth: int
    text: str
    source: str = ""


def carriers(binding: Binding, definitions: Definitions) -> Iterator[Line]:
    key, form = definitions.form(binding)
    for step in binding.route:
        if isinstance(step, Select):
            text = f"{_word(step.word, binding)} is {step.constant} ({step.value:#x})"
            yield Line(2, text, source(key if key.text.endswith(step.constant) else binding.node))
        else:
            where = form if "in-memory" in form else definitions.gateways[binding.syscall]
            text = f"word {step.word} points to the words that follow"
            yield Line(2, text, source(where.key("in-memory")))
    for slot in binding.slots:
        name = slot.argument.name
        where = _decider(name, form, binding, definitions) or _listed(slot, form)
        yield Line(2, f"{name}: {', '.join(_place(slot, form, binding))}", source(where))
        if slot.layout and slot.layout.struct.node:
            yield from _struct(_verb(slot), slot.layout, slot.layout.struct.node)
    for unused, _ in form.entries("unused"):
        yield Line(2, f"{unused.text}: carries nothing", source(unused))
    yield from _result(binding, form, definitions)


def _word(index: int, binding: Binding) -> str:
    if binding.more_words and index >= MAX_WORDS:
        return f"word {index - MAX_WORDS} behind word {binding.more_words[0]}"
    return f"word {index}"


def _place(slot: Slot, form: Node, binding: Binding) -> Iterator[str]:
    argument, words = slot.argument, [_word(index, binding) for index in slot.words]
    if slot.implied:
        yield "implied as " + ("|".join(map(str, slot.implied)) or '""')
        return
    if slot.field and argument.member:
        block, field, _ = argument.member
        yield f"field {field} of {block}, {slot.field.size} bytes at {slot.field.offset}"
    elif len(words) == 2:
        yield f"{words[0]} (low half) and {words[1]} (high half)"
    else:
        yield words[0] if words else "not passed"
    if slot.mask is not None:
        yield f"bits {slot.mask & (1 << binding.abi.word * 8) - 1:#x}"
    if slot.native and slot.native is not argument.scalar:
        yield f"as {slot.native.name}"
    if slot.scale != 1:
        yield f"in units of {slot.scale}"
    if slot.is_milliseconds:
        yield "in milliseconds"
    if slot.fills:
        yield f"as its {slot.fills.name} alone"
    if slot.layout and not slot.layout.struct.node:
        yield f"{_verb(slot)} {slot.layout.tag}-bit data"
    if argument.block and slot.block_size:
        tag = form["as"].get(argument.name) if "as" in form else None
        yield f"points to struct {(tag or argument.block.tag).text} of {slot.block_size} bytes"


def _decider(name: str, form: Node, binding: Binding, definitions: Definitions) -> Node | None:
    """Where a form says something particular about an argument or the result."""
    for node in (*definitions.command_forms(binding), form):
        for key in ("implies", "as", "scale", "shares"):
            if key in node and name in node[key]:
                return node[key].key(name)
    return None


def _listed(slot: Slot, form: Node) -> Node:
    words = form["args"].scalars() if "args" in form else []
    name = slot.argument.name
    return next((word for word in words if word.text.split(".")[0] == name), slot.argument.node)


def _verb(slot: Slot) -> str:
    return "holds" if slot.argument.member and slot.argument.member.is_inline else "points to"


def _struct(verb: str, layout: Layout, node: Node) -> Iterator[Line]:
    is_other_form = "forms" in node and layout.tag in node["forms"]
    where = source(node["forms"].key(layout.tag) if is_other_form else node["native"])
    yield Line(3, f"{verb} struct {layout.tag} of {layout.native.size} bytes", where)
    present = {layout.trailer, *(placement.field for placement in layout.placements)}
    if lacking := [field.name for field in layout.struct.fields if field not in present]:
        yield Line(3, f"which lacks {', '.join(lacking)}", where)
    for placement in layout.placements:
        if placement.implied:
            value = "|".join(map(str, placement.implied))
            yield Line(3, f"which implies {placement.field.name} as {value}", where)


def _result(binding: Binding, form: Node, definitions: Definitions) -> Iterator[Line]:
    where = _decider(RESULT, form, binding, definitions) or definitions.returns(binding.operation)
    text = binding.result.name
    if binding.result_word is not None:
        text, where = f"{text}, stored through {_word(binding.result_word, binding)}", form["args"]
    if binding.result_field:
        text, where = f"the field {form['returns'].text}", form["returns"]
        text += ", rounded" * binding.rounds
    yield Line(2, f"result: {text}", source(where))
