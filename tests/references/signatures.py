"""Compares the words of a form with the parameters of the kernel's entry point."""

from collections.abc import Callable, Iterator
from functools import cache

from references.kernel_source import NOT_IMPLEMENTED, entry_points
from references.prototypes import Parameter, in_words, prototypes
from references.spec_words import Form, Word

Parameters = list[Parameter | None]
Differences = Iterator[tuple[str, str]]  # what differs, and how

_entry_points = cache(entry_points)


def entry_point(abi, syscall: str) -> str | None:
    """None if the kernel's source has no prototype for the syscall."""
    name = _entry_points(abi.name).get(abi.facts.syscalls[syscall])
    return name if name in prototypes(abi) else None


def why_unchecked(form: Form) -> str:
    """Empty if the form can be compared with a prototype."""
    name = entry_point(form.abi, form.syscall)
    if name is None:
        return "no prototype"
    if name == NOT_IMPLEMENTED:
        return "not implemented by the kernel"
    if form.is_refused and not form.count and prototypes(form.abi)[name]:
        return "refused without a look at its arguments"
    if form.block is not None and form.syscall != "socketcall":
        return "only the pointer to its block of words is checked"
    return ""


def parameters_of(form: Form) -> Parameters:
    name = entry_point(form.abi, form.syscall)
    if form.syscall == "socketcall":  # hands its block to the function that the constant names
        name = form.selectors[0].lower()
        if form.abi.word == 4 and f"{name}_time32" in prototypes(form.abi):
            name += "_time32"
    return in_words(prototypes(form.abi)[name], form.abi)


def _is_command(form: Form) -> bool:
    """A multiplexer declares all the words that any command needs, as wide as any needs them."""
    return len(form.selectors) > (form.syscall == "socketcall")


def counts(form: Form, parameters: Parameters) -> Differences:
    if form.count > len(parameters) or (form.count < len(parameters) and not _is_command(form)):
        yield form.name, f"has {form.count} words, but the kernel takes {len(parameters)}"
    for index, word in form.words.items():
        if index < len(parameters) and parameters[index] is None:
            yield f"{form.name}:{word.name}", f"lies in word {index}, which only pads a pair"


def _for_each_word(compare: Callable[[Form, Word, Parameter], str]):
    def check(form: Form, parameters: Parameters) -> Differences:
        for index, word in form.words.items():
            parameter = parameters[index] if index < len(parameters) else None
            if parameter and (message := compare(form, word, parameter)):
                yield f"{form.name}:{word.name}", message

    return check


def _is_untyped(form: Form, parameter: Parameter) -> bool:
    return _is_command(form) and not parameter.is_pointer and parameter.size == form.abi.word


@_for_each_word
def widths(form: Form, word: Word, parameter: Parameter) -> str:
    if parameter.is_pointer or _is_untyped(form, parameter):
        return ""
    if word.size != parameter.size:
        return f"has {word.size} bytes, but the kernel's '{parameter.name}' has {parameter.size}"
    # Where a word has 64 bits, the low "half" holds the whole value.
    if parameter.half and parameter.half != (word.half or ("low" if word.size == 8 else "")):
        return f"must be the {parameter.half} half of the kernel's '{parameter.name}'"
    if word.signed not in (None, parameter.signed):
        return f"is widened with another sign than the kernel's '{parameter.name}'"
    return ""


@_for_each_word
def _pointer_words(form: Form, word: Word, parameter: Parameter) -> str:
    theirs = f"the kernel's '{parameter.name}'"
    if not parameter.is_pointer:
        is_wrong = word.is_followed and not _is_untyped(form, parameter)
        return f"is followed, but {theirs} is an integer" if is_wrong else ""
    if word.is_handler or (word.is_address and form.may_keep_addresses):
        return ""
    if not word.is_followed:
        return f"is an opaque value, but {theirs} is a pointer"
    if word.is_written and parameter.is_const:
        return f"is an output, but {theirs} points to const"
    if word.pointee_sizes and parameter.pointee_size not in (None, *word.pointee_sizes):
        return f"points to {word.pointee_sizes[0]} bytes, but {theirs} to {parameter.pointee_size}"
    return ""


def pointers(form: Form, parameters: Parameters) -> Differences:
    yield from _pointer_words(form, parameters)
    if not _is_command(form) and not form.may_keep_addresses:
        for index, parameter in enumerate(parameters[: form.count]):
            if parameter and parameter.is_pointer and index not in form.words:
                yield f"{form.name}:{parameter.name}", "is a pointer that no argument stands for"


CHECKS = {"counts": counts, "widths": widths, "pointers": pointers}
