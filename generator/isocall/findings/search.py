"""Finds the errors that others hide.

Resolving stops at the first error of a definition, and does not start while a file has one. So:

1. Split the files into definitions, and cut from each what the schema rejects.
2. Resolve one layer of definitions, cut what has an error, and repeat until none is left.
3. Build the next layer on the definitions that needed no cut.

A finding counts only if no cut can have caused it.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from isocall.diagnostics import Collector, Diagnostic, Position, SpecError
from isocall.facts.database import Facts, load_facts
from isocall.findings.definitions import Definition, quoted_names
from isocall.findings.hints import with_hints
from isocall.model.checks import CHECKS
from isocall.model.model import Model, resolve_model
from isocall.policy.overlay import apply_overlays
from isocall.project import Project
from isocall.source.node import Node
from isocall.source.schema import Kind, read_tree
from isocall.source.specs import Specs
from isocall.source.text import read_text
from isocall.source.undecided import TODO

_MAX_ROUNDS = 50
_FOUNDATION = ("abis", "headers", "services")
_LAYERS = (("enums", "flags", "private-files"), ("structs", "gateways"), ("calls",))
_LISTS = ("headers", "private-files")
_SECTIONS = {*_FOUNDATION, *(section for layer in _LAYERS for section in layer)}
# The first name in such a finding refers to another definition.
_REFERENCES = {"missing-key", "no-effect", "unknown-call", "unknown-gateway", "unknown-type"}
_HEADER = re.compile(r"(?<![\w/.-])(?:[\w-]+/)*[\w-]+\.h\b", re.ASCII)

Resolver = Callable[[list[Node], Collector], object]


def all_findings(
    project: Project, known: list[Diagnostic], policies: list[list[Path]]
) -> list[Diagnostic]:
    """`known` and what it hides. Each of `policies` is a list of overlays."""
    search = _Search(project)
    with search.found.catching():
        search.run(policies)
    # The search knows fewer names, so of two suggestions the first run's is the better.
    unique = {
        (finding.position, finding.rule, finding.message.partition("; ")[0]): finding
        for finding in [*search.found.diagnostics, *known]
    }
    return with_hints(sorted(unique.values()), project, search.specs([]))


class _Search:
    def __init__(self, project: Project) -> None:
        self.found = Collector()
        self._project = project
        self._sound: list[Node] = []
        self._lost: set[str] = set()  # names whose definition may have been cut
        self._words: list[Node] = []  # of the whole files, so that the stored facts still fit
        self._headers: list[Node] = []  # of what could not be read as a section
        self._facts: dict[str, Facts] = {}
        self._is_blind = False

    def specs(self, files: list[Node]) -> Specs:
        return Specs(self._project.root, [*self._sound, *files])

    def run(self, policies: list[list[Path]]) -> None:
        definitions = [each for path in self._project.spec_files() for each in self._read(path)]
        overlays = [[self._read_policy(path) for path in paths] for paths in policies]
        definitions = self._without_duplicates(definitions)
        self._keep_sound([each for each in definitions if each.section in _FOUNDATION])
        lacks_abi = any(each.section == "abis" and each.is_damaged for each in definitions)
        if (
            self._is_blind
            or lacks_abi
            or "abis" in self._lost
            or not self.specs([]).entries("abis")
        ):
            return
        self._load_facts(definitions)
        for sections in _LAYERS:
            layer = [each for each in definitions if each.section in sections]
            self._explore(layer, self._check if "calls" in sections else self._resolve)
            self._keep_sound(layer)
        if any(overlays):
            self._check_policies(overlays)

    def _check_policies(self, policies: list[list[Definition | None]]) -> None:
        model = self._resolve([], Collector())
        for overlays in policies:
            readable = [overlay for overlay in overlays if overlay]
            self._explore(readable, lambda files, into: apply_overlays(model, files, into))

    def _read_tree(self, path: Path, kind: Kind) -> tuple[Node | None, set[Position]]:
        with self.found.catching():
            root, errors = read_tree(path, kind)
            for error in errors:
                self.found.add(error)
            return root, {error.diagnostic.position for error in errors}
        return None, set()

    def _read_policy(self, path: Path) -> Definition | None:
        root, errors = self._read_tree(path, "policy")
        if root is None:
            return None
        policy = Definition("", None, root)
        policy.cut(errors)
        return policy

    def _read(self, path: Path) -> list[Definition]:
        root, errors = self._read_tree(path, "spec")
        if root is None or not root.is_mapping:
            self._lose_file(path)
            return []
        self._words += (word for word in root.scalars() if word.text != TODO)
        definitions = []
        for key, node in root.pairs():
            if key.text in _LISTS and isinstance(node.value, list):
                definitions += [Definition(key.text, None, element) for element in node.value]
            elif key.text in _SECTIONS and key.text not in _LISTS and node.is_mapping:
                definitions += [Definition(key.text, *entry) for entry in node.pairs()]
            else:
                words = [word.text for word in node.scalars()]
                self._lose([key.text, *words], " ".join(words), key.position)
        for definition in definitions if errors else []:
            definition.cut(errors & definition.parts.keys())
        return definitions

    def _lose_file(self, path: Path) -> None:
        """A file that does not parse may define any word that stands before a colon."""
        try:
            text = read_text(path, errors="replace")
        except SpecError:
            self._is_blind = True
            return
        self._lose(re.findall(r"(?<![\w-])([\w-]+)\s*:", text), text, Position(str(path), 1, 1))

    def _lose(self, names: list[str], text: str, position: Position) -> None:
        self._lost.update(names)
        self._headers += (Node(header, position) for header in _HEADER.findall(text))

    def _without_duplicates(self, definitions: list[Definition]) -> list[Definition]:
        specs = Specs(self._project.root, [each.as_file() for each in definitions if each.key])
        specs.report_duplicates(self.found)
        repeated = {key for key, _ in specs.duplicates()}
        self._lost.update(key.text for key in repeated)
        return [each for each in definitions if each.key not in repeated]

    def _load_facts(self, definitions: list[Definition]) -> None:
        at = Position("", 1, 1)
        extras = {"headers": self._headers, "words": self._words}
        extra = Node({key: (Node(key, at), Node(nodes, at)) for key, nodes in extras.items()}, at)
        files = [each.as_file() for each in definitions if not each.is_gone]
        self._facts = load_facts(self._project, Specs(self._project.root, [*files, extra]))

    def _keep_sound(self, layer: list[Definition]) -> None:
        self._lost.update(each.name for each in layer if each.is_damaged)
        self._sound += (each.as_file() for each in layer if not each.is_damaged)

    def _resolve(self, files: list[Node], collector: Collector) -> Model:
        return resolve_model(self.specs(files), self._facts, collector)

    def _check(self, files: list[Node], collector: Collector) -> None:
        model = self._resolve(files, collector)
        for check in CHECKS:
            for error in check(model):
                collector.add(error)

    def _explore(self, layer: list[Definition], resolve: Resolver) -> None:
        owners: defaultdict[Position, list[Definition]] = defaultdict(list)  # several, by aliases
        for definition in layer:
            for position in definition.parts:
                owners[position].append(definition)
        for _ in range(_MAX_ROUNDS):
            self._lost.update(each.name for each in layer if each.is_damaged)
            collector = Collector()
            resolve([each.as_file() for each in layer if not each.is_gone], collector)
            cuts: defaultdict[Definition, set[Position]] = defaultdict(set)
            for finding in collector.diagnostics:
                here = [each for each in owners[finding.position] if not each.is_gone]
                if self._holds(finding, here):
                    self.found.add(SpecError(*finding))
                for definition in here:
                    cuts[definition].add(definition.culprit(finding))
            if not cuts:
                return
            for definition, positions in cuts.items():
                definition.cut(positions)
            # No call builds on another, so those without an error are done.
            layer = [each for each in layer if each.is_damaged or each.section != "calls"]

    def _holds(self, finding: Diagnostic, owners: list[Definition]) -> bool:
        names = quoted_names(finding) if finding.rule in _REFERENCES else []
        if names and names[0].partition(".")[0] in self._lost:
            return False
        return all(definition.bears_out(finding) for definition in owners)
