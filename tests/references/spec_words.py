"""What the specs say about each word of a syscall. Only this file knows how a binding is built."""

from collections.abc import Iterator
from dataclasses import dataclass

from isocall.model.abis import Abi
from isocall.model.arguments import Argument
from isocall.model.bindings import Binding, Fetch, Select, Slot
from isocall.model.model import Model
from isocall.model.operations import Hook, Run
from isocall.model.scalars import Kind

_INT_SIZE = 4


@dataclass(frozen=True)
class Word:
    name: str
    size: int
    half: str = ""  # "low" or "high", of a 64-bit value
    signed: bool | None = None  # None unless the word is widened, which is when it matters
    is_followed: bool = False
    is_written: bool = False
    pointee_sizes: tuple[int, ...] = ()  # of an element, and of a fixed number of them
    is_address: bool = False
    is_handler: bool = False


@dataclass(frozen=True)
class Form:
    abi: Abi
    syscall: str
    selectors: tuple[str, ...]  # the constants that pick it out of a multiplexer
    block: int | None  # the register that points to its words, if they lie in memory
    count: int
    words: dict[int, Word]
    is_refused: bool
    may_keep_addresses: bool  # it is always local, refused or hooked

    @property
    def name(self) -> str:
        return ".".join((self.syscall, *self.selectors))


def forms(model: Model) -> list[Form]:
    return [_form(binding) for binding in model.bindings]


def _form(binding: Binding) -> Form:
    abi, rules = binding.abi, binding.operation.rules
    placed = [entry for slot in binding.slots for entry in _words(slot, binding)]
    # Of arguments that share a word, the widest says how much of it is compared.
    words = dict(sorted(placed, key=lambda entry: entry[1].size))
    if binding.more_words:
        words[binding.more_words[0]] = Word("more words", abi.word, is_followed=True)
    if binding.result_word is not None:
        words[binding.result_word] = Word("result", abi.word, is_followed=True, is_written=True)
    return Form(
        abi=abi,
        syscall=binding.syscall,
        selectors=tuple(step.constant for step in binding.route if isinstance(step, Select)),
        block=next((step.word for step in binding.route if isinstance(step, Fetch)), None),
        count=binding.word_count,
        words=words,
        is_refused=all(rule.run == Run.REFUSE for rule in rules),
        may_keep_addresses=all(
            rule.run in (Run.LOCAL, Run.REFUSE) or rule.hook != Hook.NONE for rule in rules
        ),
    )


def _words(slot: Slot, binding: Binding) -> Iterator[tuple[int, Word]]:
    """Nothing for an argument that is implied, or lies in a field of a struct."""
    if len(slot.words) == 2:
        for index, half in zip(slot.words, ("low", "high"), strict=True):
            yield index, Word(slot.argument.name, binding.abi.word, half)
    elif slot.is_milliseconds or slot.fills:
        yield slot.words[0], Word(slot.argument.name, _INT_SIZE)
    elif slot.words and slot.native and slot.argument.kind != Kind.ROOM:
        yield slot.words[0], _value(slot, binding.abi)
    elif slot.words:
        yield slot.words[0], _pointer(slot, binding)


def _value(slot: Slot, abi: Abi) -> Word:
    argument, size = slot.argument, slot.native.size_on(abi)
    return Word(
        argument.name,
        size,
        signed=slot.native.signed if size < argument.scalar.size_on(abi) else None,
        is_address=argument.kind == Kind.ADDRESS,
        is_handler=argument.kind == Kind.HANDLER,
    )


def _pointer(slot: Slot, binding: Binding) -> Word:
    argument, abi = slot.argument, binding.abi
    inline = [
        other
        for other in binding.operation.arguments.values()
        if other.member and other.member.is_inline and other.member.block == argument.name
    ]
    return Word(
        argument.name,
        abi.word,
        is_followed=True,
        is_written=any(map(_is_written, [argument, *inline])),
        pointee_sizes=_pointee_sizes(slot, abi),
    )


def _is_written(argument: Argument) -> bool:
    # The kernel writes where an iovec points, but not to the iovec.
    is_iovec = argument.buffer is not None and argument.buffer.element == "iovec"
    return argument.kind == Kind.ROOM or (argument.is_output and not is_iovec)


def _pointee_sizes(slot: Slot, abi: Abi) -> tuple[int, ...]:
    if slot.block_size:
        return (slot.block_size,)
    if slot.argument.kind == Kind.ROOM:
        return (slot.native.size_on(abi),)
    if not slot.layout or slot.layout.struct.variants:
        return ()
    size, extent = slot.layout.native.size, slot.argument.buffer.extent
    return (size, size * extent) if isinstance(extent, int) else (size,)
