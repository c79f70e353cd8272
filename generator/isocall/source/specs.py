"""All of a project's spec files, merged by section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from isocall.diagnostics import Collector
from isocall.errors import IsocallError, UsageError
from isocall.project import Project
from isocall.source.node import Node
from isocall.source.schema import load_file

_CONSTANT = re.compile(r"_*[A-Z]\w*", re.ASCII)
_NAMESPACES = (["abis"], ["services"], ["enums", "flags", "structs"], ["gateways", "calls"])


@dataclass(frozen=True)
class Specs:
    root: Path
    files: list[Node]

    def file_of(self, node: Node) -> str:
        """The node's file as the project names it, wherever the project lies."""
        return _relative(node.position.file, self.root)

    def entries(self, section: str) -> list[tuple[Node, Node]]:
        return [entry for file in self.files for entry in file.entries(section)]

    def elements(self, section: str) -> list[Node]:
        return [element for file in self.files for element in file.elements(section)]

    def constant_names(self) -> set[str]:
        """Every word that is spelt like a kernel constant."""
        words = {node.text for file in self.files for node in file.scalars()}
        parts = {part for word in words if " " not in word for part in word.split(".")}
        return {part for part in parts if _CONSTANT.fullmatch(part)}

    def struct_tags(self) -> set[str]:
        structs = [struct for _, struct in self.entries("structs")]
        forms = {tag.text for struct in structs for tag, _ in struct.entries("forms")}
        calls = [call for _, call in self.entries("calls")]
        calls += [command for call in calls for _, command in call.entries("commands")]
        arguments = [argument for call in calls for _, argument in call.entries("args")]
        unpacked = {argument["unpack"].text for argument in arguments if "unpack" in argument}
        shapes = [
            shape for call in calls for _, form in call.entries("forms") for shape in form.as_list()
        ]
        chosen = {native.text for shape in shapes for _, native in shape.entries("as")}
        return forms | unpacked | chosen | {struct["native"].text for struct in structs}

    def duplicates(self) -> Iterator[tuple[Node, Node]]:
        """Each name that is defined again, with its first definition."""
        for sections in _NAMESPACES:
            seen: dict[str, Node] = {}
            for key, _ in (entry for section in sections for entry in self.entries(section)):
                if (first := seen.setdefault(key.text, key)) is not key:
                    yield key, first

    def report_duplicates(self, collector: Collector) -> None:
        for key, first in self.duplicates():
            message = f"'{key.text}' is already defined at {first.position}"
            collector.add(key.error("duplicate-name", message))


@cache
def _relative(file: str, root: Path) -> str:
    return Path(file).relative_to(root).as_posix()


def load_specs(project: Project) -> Specs:
    collector = Collector()
    loaded = [load_file(path, "spec", collector) for path in project.spec_files()]
    specs = Specs(project.root, [file for file in loaded if file])
    specs.report_duplicates(collector)
    collector.raise_if_any()
    if not specs.entries("abis"):
        raise IsocallError(f"{project.specs} defines no ABI, so it does not hold isocall specs")
    return specs


def describe_abi(project: Project, name: str) -> Node:
    """The entry of the ABI that a command line names."""
    abis = {key.text: abi for key, abi in load_specs(project).entries("abis")}
    if name not in abis:
        raise UsageError(f"there is no ABI '{name}'; choose from: {', '.join(abis)}")
    return abis[name]
