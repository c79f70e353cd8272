"""What the specs say about each word of a syscall. Only this file knows how a binding is built."""

from collections.abc import Iterator
from dataclasses import dataclass

from isocall.model.abis import Abi
from isocall.model.bindings import Binding, Fetch, Select, Slot
from isocall.model.model import Model
from isocall.model.operations import Hook, Run
from isocall.model.scalars import Kind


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
    words = {index: word for slot in binding.slots for index, word in _words(slot, abi)}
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


def _words(slot: Slot, abi: Abi) -> Iterator[tuple[int, Word]]:
    if len(slot.words) == 2:
        for index, half in zip(slot.words, ("low", "high"), strict=True):
            yield index, Word(slot.argument.name, abi.word, half)
    elif slot.words:
        yield slot.words[0], _value(slot, abi) if slot.native else _pointer(slot, abi)


def _value(slot: Slot, abi: Abi) -> Word:
    argument, size = slot.argument, slot.native.size_on(abi)
    return Word(
        argument.name,
        size,
        signed=slot.native.signed if size < argument.scalar.size_on(abi) else None,
        is_address=argument.kind == Kind.ADDRESS,
        is_handler=argument.kind == Kind.HANDLER,
    )


def _pointer(slot: Slot, abi: Abi) -> Word:
    argument, sizes = slot.argument, ()
    if slot.layout and not slot.layout.struct.variants:
        size, length = slot.layout.native.size, argument.buffer.length
        sizes = (size, size * length) if isinstance(length, int) else (size,)
    # The kernel writes where an iovec points, but not to the iovec.
    is_written = argument.is_output and argument.buffer.element != "iovec"
    return Word(
        argument.name, abi.word, is_followed=True, is_written=is_written, pointee_sizes=sizes
    )
