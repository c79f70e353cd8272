"""Writes the draft."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

import yaml

from isocall.diagnostics import suggest
from isocall.drafting.arguments import Arguments, Guess
from isocall.drafting.prototype import Prototype
from isocall.errors import UsageError
from isocall.formatting.layout import WIDTH
from isocall.source.node import Node
from isocall.source.specs import Specs
from isocall.source.undecided import TODO

Syscalls = dict[str, dict[str, int]]  # each ABI's numbers

_WIDER = ("32", "64", "_64", "_time64")  # how the syscalls that 32-bit ABIs grew are named
_TREATMENT = {
    "effects": Guess(f"[{TODO}]", "such as inspects, reads, sends or changes-files"),
    "tier": Guess(TODO, "high (lock-step), moderate (asynchronous) or none"),
    "run": Guess(TODO, "leader if it uses shared descriptors or files; else all, local or refuse"),
}


def draft(prototype: Prototype, specs: Specs, syscalls: Syscalls, schema: str) -> str:
    name = prototype.name
    known = {syscall for numbers in syscalls.values() for syscall in numbers}
    if name not in known:
        hint = suggest(name, known) or "; a libc may have another name for it than the kernel"
        raise UsageError(f"no ABI has a syscall '{name}'{hint}")
    arguments = Arguments(_with_usable_names(prototype), specs)
    lines = [f"# yaml-language-server: $schema={schema}", "version: 1", "", "calls:"]
    lines += [*_numbers(name, syscalls, 2), f"  {name}:", f"    doc: {TODO}"]
    if arguments.guesses:
        lines += ["    args:", *_entries(arguments.guesses, 6)]
    lines += _entries({"returns": arguments.result(), **_TREATMENT}, 4)
    wider = [name + suffix for suffix in _WIDER if name + suffix in known]
    if forms := list(_forms(name, arguments.natives, wider, syscalls)):
        lines += ["    forms:", *forms]
    return "".join(f"{line}\n" for line in lines)


def find_spec(syscall: str, specs: Specs) -> tuple[str, Node] | None:
    """The call or gateway that covers the syscall, and where it names it."""
    for name, call in [*specs.entries("calls"), *specs.entries("gateways")]:
        for key in [name, *(key for key, _ in call.entries("forms"))]:
            if key.text == syscall:
                return name.text, key
    return None


def _with_usable_names(prototype: Prototype) -> Prototype:
    names: dict[str, str] = {}
    for parameter in prototype.parameters:
        if parameter.name in names:
            raise UsageError(f"the prototype has two parameters named '{parameter.name}'")
        name = re.sub(r"\W", "_", parameter.name).lower().strip("_")
        name = name if name.isidentifier() else f"arg{name}"
        # These are words of the language, or of YAML.
        while name in ("result", "rest", *names.values()) or yaml.safe_load(name) != name:
            name += "_arg"
        names[parameter.name] = name
    parameters = [
        replace(each, name=names[each.name], length=names.get(each.length, each.length))
        for each in prototype.parameters
    ]
    return replace(prototype, parameters=parameters)


def _forms(
    name: str, natives: dict[str, str], wider: list[str], syscalls: Syscalls
) -> Iterator[str]:
    if natives:
        yield from (f"      {name}:", "        as:")
        yield from _entries({key: Guess(TODO, text) for key, text in natives.items()}, 10)
    elif wider:
        advice = f"{{}}, or what is narrower in it on the ABIs that have {wider[0]}"
        yield from _entries({name: Guess(TODO, advice)}, 6)
    for other in wider:
        yield from _numbers(other, syscalls, 6)
        yield from _entries({other: Guess(TODO, "{} if it takes the same arguments")}, 6)


def _numbers(name: str, syscalls: Syscalls, indent: int) -> list[str]:
    present = [f"{abi} {numbers[name]}" for abi, numbers in syscalls.items() if name in numbers]
    absent = [abi for abi, numbers in syscalls.items() if name not in numbers]
    text = f"Numbers: {', '.join(present)}." + (f" Not on {', '.join(absent)}." if absent else "")
    return _comment(text, indent)


def _comment(text: str, indent: int) -> list[str]:
    margin = " " * indent + "# "
    return textwrap.wrap(text, WIDTH, initial_indent=margin, subsequent_indent=margin)


def _entries(guesses: dict[str, Guess], indent: int) -> Iterator[str]:
    for key, (value, advice) in guesses.items():
        line = f"{' ' * indent}{key}: {value}"
        if advice and len(commented := f"{line}  # {advice}") <= WIDTH:
            yield commented
        else:
            yield from (*_comment(advice, indent), line)
