"""What happens to one syscall on each ABI, and which line decided it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from isocall.audit import phrases
from isocall.audit.build import Auditor
from isocall.audit.carriers import Line, carriers
from isocall.audit.report import Entry, Route, Treatment
from isocall.diagnostics import suggest
from isocall.errors import UsageError
from isocall.model.abis import Abi
from isocall.model.bindings import Binding, Select
from isocall.model.operations import Operation
from isocall.model.wording import source
from isocall.text import inert

Form = tuple[Route, Binding]

_SOURCE_COLUMN = 64


class Explainer:
    def __init__(self, auditor: Auditor, abi_db: Path) -> None:
        self._auditor = auditor
        self._abi_db = abi_db
        self._forms: dict[str, list[Form]] = defaultdict(list)  # by each start of their name
        self._operations: dict[str, list[Operation]] = defaultdict(list)
        for operation, forms in auditor.routes.items():
            for name in {operation.call, operation.name}:
                self._operations[name].append(operation)
            for route, binding in forms:
                for count in range(len(route.selectors) + 1):
                    name = ".".join([route.syscall, *route.selectors[:count]])
                    self._forms[name].append((route, binding))

    def explain(self, name: str, abis: list[Abi]) -> str:
        syscalls = {syscall for abi in self._auditor.model.abis for syscall in abi.facts.syscalls}
        known = {*syscalls, *self._forms, *self._operations}
        if name not in known:
            hint = suggest(name, known)
            raise UsageError(f"there is no syscall, call or command '{inert(name)}'{hint}")
        blocks = [list(self._on(abi, name)) for abi in abis]
        reached = [b.operation for abi in abis for _, b in self._shown(name, abi)]
        entries = [self._auditor.entry(operation) for operation in dict.fromkeys(reached)]
        blocks.append(list(_in_full(entries[0]) if len(entries) == 1 else _in_brief(entries)))
        return "\n".join("".join(map(_format, block)) for block in blocks if block)

    def _named(self, name: str, abi: Abi) -> list[Form]:
        return [form for form in self._forms.get(name, []) if form[1].abi is abi]

    def _of(self, operations: list[Operation], abi: Abi) -> list[Form]:
        return [f for op in operations for f in self._auditor.routes[op] if f[1].abi is abi]

    def _shown(self, name: str, abi: Abi) -> list[Form]:
        """Where an ABI lacks the syscall that names a call, the call's other forms stand in."""
        return self._named(name, abi) or self._of(self._operations.get(name, []), abi)

    def _on(self, abi: Abi, name: str) -> Iterator[Line]:
        yield Line(0, abi.name)
        if not self._named(name, abi):
            if name in abi.facts.syscalls:
                yield self._number(name, abi)
                yield Line(1, "it has no spec, so it never runs: every variant gets ENOSYS")
                return
            yield Line(1, f"{abi.name} has no {name}")
        shown = sorted(self._shown(name, abi), key=lambda form: form[0].syscall)
        for syscall, forms in groupby(shown, lambda form: form[0].syscall):
            yield self._number(syscall, abi)
            bindings = [binding for _, binding in forms]
            if len({binding.operation for binding in bindings}) > 1:
                yield from self._choice(bindings)
            else:
                yield from (line for binding in bindings for line in self._form(binding))

        operations = {binding.operation for _, binding in shown or self._forms.get(name, [])}
        if len({operation.call for operation in operations}) == 1:
            others = [route for route, _ in self._of(list(operations), abi)]
            names = {route.name if len(operations) == 1 else route.syscall for route in others}
            names -= {used for route, _ in shown for used in (route.name, route.syscall)}
            if names:
                yield Line(1, f"other forms of the same call: {', '.join(sorted(names))}")

    def _number(self, syscall: str, abi: Abi) -> Line:
        number, path = abi.facts.syscalls[syscall], self._abi_db / f"{abi.name}.json"
        # The file may be stale or missing, and then the number comes straight from the headers.
        rows = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
        places = (i for i, row in enumerate(rows, 1) if row.strip(" ,") == f'"{syscall}": {number}')
        line = next(places, None)
        return Line(1, f"{syscall} is syscall {number}", f"{path}:{line}" if line else "")

    def _form(self, binding: Binding) -> Iterator[Line]:
        key, form = self._auditor.definitions.form(binding)
        where = form.key("abis") if "abis" in form else key
        yield Line(1, f"a form of {binding.operation.name}", source(where))
        yield from carriers(binding, self._auditor.definitions)

    def _choice(self, bindings: list[Binding]) -> Iterator[Line]:
        """What all the commands of a multiplexer, or all the calls of a gateway, have in common."""
        definitions, first = self._auditor.definitions, bindings[0]
        each = [{line.text for line in carriers(binding, definitions)} for binding in bindings]
        common = set.intersection(*each)
        yield from (line for line in carriers(first, definitions) if line.text in common)
        forks = [
            step
            for step, *others in zip(*(binding.route for binding in bindings), strict=False)
            if isinstance(step, Select) and any(other != step for other in others)
        ]
        if forks[0] is first.route[0] and first.syscall in definitions.gateways:
            node = definitions.gateways[first.syscall]
            for choice, binding in {binding.route[0]: binding for binding in bindings}.items():
                assert isinstance(choice, Select)
                text = f"word 0 is {choice.constant} ({choice.value}): {binding.operation.call}"
                yield Line(2, text, source(definitions.form(binding)[0]))
        else:
            node = definitions.layers(first.operation)[0]
            words = " with ".join(f"word {step.word}" for step in forks)
            yield Line(2, f"{words} selects a command", source(node.key("commands")))
        yield Line(2, f"any other value fails with {forks[0].unknown}", source(node.key("unknown")))


def _in_full(entry: Entry) -> Iterator[Line]:
    yield Line(0, f"{entry.name}: {entry.doc}", entry.source)
    for number, rule in enumerate(entry.rules, start=1):
        when = f"when {rule.when}" if rule.when else "otherwise" if entry.cases else "always"
        yield Line(1, f"rule {number}, {when}", rule.sources.get("when", ""))
        yield from _rule(rule)
    for item in entry.uncompared:
        if not item.is_of_rule:
            yield Line(1, f"not compared: {item.subject}", item.source)
            yield Line(2, item.why)


def _rule(rule: Treatment) -> Iterator[Line]:
    values = {"tier": rule.tier, "run": rule.run, "effects": ", ".join(rule.effects)}
    for key, value in {**values, "hook": rule.hook, "errno": rule.errno, "why": rule.why}.items():
        if value:
            yield Line(2, f"{key}: {value}", rule.sources.get(key, ""))
    if rule.hook or rule.in_process:
        yield Line(2, f"it {phrases.outcome(rule)}", rule.sources.get("in-process", ""))
    for weakening in rule.weakenings:
        yield Line(2, f"weakened: {weakening.before} to {weakening.after}", weakening.source)
    if rule.replicated:
        yield Line(2, f"replicates: {', '.join(rule.replicated)}")
    for item in rule.uncompared:
        if item.is_of_rule:
            yield Line(2, f"not compared: {item.subject}", item.source)


def _in_brief(entries: list[Entry]) -> Iterator[Line]:
    if entries:
        yield Line(0, f"The rules in order; for more, try 'isocall explain {entries[0].name}'")
    for entry in entries:
        for rule in entry.rules:
            name = f"{entry.name} when {rule.when}" if rule.when else entry.name
            run = f"{rule.run} with {rule.errno}" if rule.run == "refuse" else rule.run
            sources = dict.fromkeys(rule.sources[key] for key in ("tier", "run"))
            yield Line(1, f"{name}: {rule.tier}, {run}", ", ".join(sources))


def _format(line: Line) -> str:
    text = "  " * line.depth + inert(line.text)
    return f"{text:<{_SOURCE_COLUMN - 2}}  {inert(line.source)}".rstrip() + "\n"
