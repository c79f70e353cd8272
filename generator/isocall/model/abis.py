"""An ABI: its description in the specs, joined with its facts."""

from dataclasses import dataclass
from functools import cached_property

from isocall.diagnostics import suggest
from isocall.facts.database import Facts
from isocall.source.node import Node


@dataclass(frozen=True, eq=False)
class Abi:
    name: str
    facts: Facts
    debian: str
    elf_machine: str
    audit_arch: str
    foreign_numbers: str
    even_register_pairs: bool
    service_syscalls: dict[str, str]
    processor: dict[str, str]  # in words, for reports
    selectors: frozenset[str]  # the names by which a form can pick it

    @cached_property
    def word(self) -> int:
        return self.facts.word_size

    @cached_property
    def convention(self) -> object:
        """All that decides which words carry which arguments."""
        return self.word, self.even_register_pairs, self.word < 8 and self.facts.big_endian

    def syscall_for(self, service: str) -> str:
        return self.service_syscalls.get(service, service)


def resolve_abi(name: str, node: Node, facts: Facts) -> Abi:
    for key in ("elf-machine", "audit-arch", "foreign-numbers"):
        if key in node and node[key].text not in facts.constants:
            raise node[key].error("unknown-constant", f"{name} has no constant '{node[key].text}'")
    traits = {trait.text for trait in node.elements("traits")}
    return Abi(
        name=name,
        facts=facts,
        debian=node["debian"].text,
        elf_machine=node["elf-machine"].text,
        audit_arch=node["audit-arch"].text,
        foreign_numbers=node.text_of("foreign-numbers"),
        even_register_pairs=node.is_true("even-register-pairs"),
        service_syscalls={key.text: value.text for key, value in node.entries("service-syscalls")},
        processor={key.text: value.text for key, value in node.entries("processor")},
        selectors=frozenset({name, f"{facts.word_size * 8}-bit", *traits}),
    )


def select_abis(selectors: list[Node], abis: list[Abi]) -> list[Abi]:
    known = {selector for abi in abis for selector in abi.selectors}
    for selector in selectors:
        if selector.text not in known:
            hint = suggest(selector.text, known)
            raise selector.error("unknown-abi", f"no ABI or trait is named '{selector.text}'{hint}")
    names = {selector.text for selector in selectors}
    return [abi for abi in abis if not names or names & abi.selectors]


def canonical_constants(abis: list[Abi]) -> dict[str, int]:
    """Each constant's value on the first ABI that defines it."""
    return {name: value for abi in reversed(abis) for name, value in abi.facts.constants.items()}
