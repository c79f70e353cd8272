"""Builds the report from the model, and from the policy that `run` would load."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from isocall.audit import uncompared
from isocall.audit.multiplexers import summary
from isocall.audit.report import Entry, PrivateFiles, Report
from isocall.audit.routes import all_routes
from isocall.audit.treatments import Treatments
from isocall.model.definitions import Definitions
from isocall.model.model import Model
from isocall.model.operations import Operation
from isocall.model.wording import source
from isocall.source.node import Node


class Auditor:
    def __init__(self, model: Model, overlays: list[Path]) -> None:
        self.model = model
        self.definitions = Definitions(model)
        self.routes = all_routes(model)
        self._treatments = Treatments(model, overlays, self.definitions)

    def report(self, policies: list[str]) -> Report:
        by_call = defaultdict(list)
        for operation in self.model.operations:
            by_call[operation.call].append(self.entry(operation))
        calls = [self._call(name, entries) for name, entries in by_call.items()]
        unspecified = {
            abi.name: sorted(
                abi.facts.syscalls.keys() - {form for c in calls for form in c.forms[abi.name]}
            )
            for abi in self.model.abis
        }
        return Report(
            policies=policies,
            abis=[abi.name for abi in self.model.abis],
            calls=calls,
            private=[_private(group) for group in self.model.specs.elements("private-files")],
            unspecified=unspecified,
        )

    def entry(self, operation: Operation) -> Entry:
        *cases, otherwise = self._treatments.of(operation)
        in_arguments = uncompared.in_arguments(operation, self.definitions)
        routes = {
            abi.name: [route for route, binding in self.routes[operation] if binding.abi is abi]
            for abi in self.model.abis
        }
        return Entry(
            **vars(replace(otherwise, uncompared=otherwise.uncompared + in_arguments)),
            name=operation.name,
            doc=operation.doc,
            subsystem=subsystem(operation.node),
            source=source(operation.node),
            forms={abi: list(dict.fromkeys(r.syscall for r in own)) for abi, own in routes.items()},
            routes=routes,
            cases=cases,
            commands=[],
            unknown=None,
        )

    def _call(self, name: str, entries: list[Entry]) -> Entry:
        key, node = self.definitions.calls[name]
        if "commands" not in node:
            return entries[0]
        forms = {
            abi.name: list(dict.fromkeys(form for e in entries for form in e.forms[abi.name]))
            for abi in self.model.abis
        }
        return Entry(
            **vars(summary(node, entries)),
            name=name,
            doc=node["doc"].text,
            subsystem=subsystem(key),
            source=source(key),
            forms=forms,
            routes={abi: [] for abi in forms},
            cases=[],
            commands=entries,
            unknown=node["unknown"].text,
        )


def subsystem(node: Node) -> str:
    return Path(node.position.file).stem


def _private(group: Node) -> PrivateFiles:
    return PrivateFiles(
        paths=[path.text for path in group.elements("paths")],
        origin=group["from"].text,
        opens=group.is_true("opens", default=True),
        with_abi=group.text_of("with") or None,
        why=group["why"].text,
        source=source(group),
    )
