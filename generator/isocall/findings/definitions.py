"""A definition from which the parts with errors are cut, so that the rest can be checked."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from isocall.diagnostics import Diagnostic, Position
from isocall.source.node import Node
from isocall.source.schema import schema_errors

Steps = tuple[str | int, ...]  # the keys and indices that lead to a part

# The entries under these keys stand alone, and so do the other keys themselves.
_COLLECTIONS = {
    *("args", "calls", "cases", "commands", "effects", "fields", "forms", "ignored", "implies"),
    *("names", "rules", "when"),
}
_SETTINGS = {"doc", "effects", "errno", "hook", "returns", "run", "tier", "why"}
_NAMED_ENTRIES = (("args",), ("fields",))
_STAND_INS = {"doc": "-", "returns": "status", "effects": "reads", "tier": "high", "run": "leader"}

# Which findings still hold after a cut. Any other rule may be about the cut itself.
_ALWAYS_HOLD = {
    *("bad-guard", "bad-type", "bad-value", "unknown-abi", "unknown-call", "unknown-constant"),
    *("unknown-gateway", "unknown-syscall", "unknown-type"),
}
_ABOUT_LAYOUTS = {"unknown-field", "unknown-struct"}
_ABOUT_TREATMENT = {"bad-refusal", "code-execution", "local-tier", "missing-why"}
_NOT_TREATMENT = {"args", "doc", "forms", "returns"}


class Definition:
    """An entry of a spec's section, or without a section, a whole policy."""

    def __init__(self, section: str, key: Node | None, node: Node) -> None:
        self.section = section
        self.key = key
        self._original = node
        self._cuts: set[Steps] = set()

    @property
    def name(self) -> str:
        return self.key.text if self.key else ""

    @property
    def is_damaged(self) -> bool:
        return bool(self._cuts)

    @property
    def is_gone(self) -> bool:
        return () in self._cuts

    @cached_property
    def parts(self) -> dict[Position, Steps]:
        """The innermost part at each position."""
        return dict([((self.key or self._original).position, ()), *_walk(self._original, ())])

    def as_file(self) -> Node:
        """What is left, as a file that holds nothing else."""
        node = _without(self._original, (), self._cuts)
        if not self.section:
            return node
        at = (self.key or node).position
        if self.section == "calls" and isinstance(node.value, dict):
            node = Node(_stand_ins(at) | node.value, node.position)
        entries = Node({self.name: (self.key, node)} if self.key else [node], at)
        return Node({self.section: (Node(self.section, at), entries)}, at)

    def cut(self, positions: set[Position]) -> None:
        """Cuts the smallest parts that hold them, and then whatever cannot stand without those."""
        while positions:
            self._cuts |= {self._part_to_cut(position) for position in positions}
            if self.is_gone:
                return
            errors = schema_errors(self.as_file(), "spec" if self.section else "policy")
            positions = {error.diagnostic.position for error in errors}

    def culprit(self, finding: Diagnostic) -> Position:
        """Where to cut. A field that a native struct lacks is reported at the struct's tag."""
        if finding.rule == "unknown-field":
            wanted = ("fields", quoted_names(finding)[-1])
            for position, steps in self.parts.items():
                if steps == wanted and not self._is_cut(steps):
                    return position
        return finding.position

    def bears_out(self, finding: Diagnostic) -> bool:
        """Whether the finding would be there without the cuts too."""
        if not self._cuts or finding.rule in _ALWAYS_HOLD:
            return True
        if finding.rule in _ABOUT_TREATMENT:
            return all(_NOT_TREATMENT.intersection(steps) for steps in self._cuts)
        if finding.rule in _ABOUT_LAYOUTS and any("forms" in steps for steps in self._cuts):
            return False
        names = set(quoted_names(finding))
        if finding.rule == "bad-argument":  # one that names an argument is about several
            return not names & self._keys(lambda steps: steps[-2:-1] in _NAMED_ENTRIES)
        is_reference = finding.rule in (*_ABOUT_LAYOUTS, "unknown-argument")
        return is_reference and not names & self._keys(self._is_cut)

    def _keys(self, is_wanted: Callable[[Steps], bool]) -> set[str]:
        return {str(steps[-1]) for steps in self.parts.values() if steps and is_wanted(steps)}

    def _is_cut(self, steps: Steps) -> bool:
        return any(steps[:end] in self._cuts for end in range(len(steps) + 1))

    def _part_to_cut(self, position: Position) -> Steps:
        steps = self.parts.get(position, ())
        while steps and (self._is_cut(steps) or not _stands_alone(steps)):
            steps = steps[:-1]
        return steps


def quoted_names(finding: Diagnostic) -> list[str]:
    """The names that a finding is about, without those that it suggests."""
    return re.findall(r"'([^']*)'", finding.message.partition("; ")[0])


def _stands_alone(steps: Steps) -> bool:
    if steps[-3:-2] in _NAMED_ENTRIES:  # a key of an argument or of a field
        return False
    return len(steps) == 1 or steps[-2] in _COLLECTIONS or steps[-1] in _SETTINGS


def _stand_ins(at: Position) -> dict[str, tuple[Node, Node]]:
    values = {key: Node(value, at) for key, value in _STAND_INS.items()}
    values["effects"] = Node([values["effects"]], at)
    return {key: (Node(key, at), value) for key, value in values.items()}


def _walk(node: Node, steps: Steps) -> Iterator[tuple[Position, Steps]]:
    yield node.position, steps
    if node.is_mapping:
        for key, value in node.pairs():
            yield key.position, (*steps, key.text)
            yield from _walk(value, (*steps, key.text))
    elif isinstance(node.value, list):
        for index, element in enumerate(node.value):
            yield from _walk(element, (*steps, index))


def _without(node: Node, steps: Steps, cuts: set[Steps]) -> Node:
    if cuts and isinstance(node.value, dict):
        entries = {
            name: (key, _without(value, (*steps, name), cuts))
            for name, (key, value) in node.value.items()
            if (*steps, name) not in cuts
        }
        return Node(entries, node.position)
    if cuts and isinstance(node.value, list):
        elements = [
            _without(element, (*steps, index), cuts)
            for index, element in enumerate(node.value)
            if (*steps, index) not in cuts
        ]
        return Node(elements, node.position)
    return node
