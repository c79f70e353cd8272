"""The one model that the C, the policy tables and the checks are all derived from."""

from dataclasses import dataclass

from isocall.diagnostics import Collector
from isocall.facts.database import Facts
from isocall.model.abis import Abi, resolve_abi
from isocall.model.bindings import Binding
from isocall.model.constants import ConstantSet, Values
from isocall.model.forms import resolve_bindings
from isocall.model.operations import Operation, resolve_operation
from isocall.model.private_files import PrivatePath, resolve_private_paths
from isocall.model.structs import Struct
from isocall.model.types import Types
from isocall.source.node import Node
from isocall.source.specs import Specs


@dataclass(frozen=True)
class Model:
    specs: Specs
    abis: list[Abi]
    canonical: Values
    sets: dict[str, ConstantSet]
    structs: dict[str, Struct]
    operations: list[Operation]
    bindings: list[Binding]
    gateways: dict[str, Node]
    services: list[Node]
    private_paths: list[PrivatePath]


def resolve_model(specs: Specs, facts: dict[str, Facts], collector: Collector) -> Model:
    """Leaves out each definition that has an error, and carries on with the next."""
    abis = []
    for name, node in specs.entries("abis"):
        with collector.catching():
            abis.append(resolve_abi(name.text, node, facts[name.text]))
    collector.raise_if_any()

    types = Types(specs, abis, collector)
    gateways = {name.text: node for name, node in specs.entries("gateways")}
    for gateway in gateways.values():
        with collector.catching():
            types.errno(gateway["unknown"])
    operations: list[Operation] = []
    bindings: list[Binding] = []
    for name, call in specs.entries("calls"):
        commands: list[tuple[Node, Node] | None] = [*call.entries("commands")]
        for command in commands or [None]:
            with collector.catching():
                operation = resolve_operation(name, call, command, types)
                operations.append(operation)
                bindings += resolve_bindings(operation, (name, call), command, gateways, types)
    private_paths = []
    for group in specs.elements("private-files"):
        with collector.catching():
            private_paths += resolve_private_paths(group, [abi.name for abi in abis])

    return Model(
        specs=specs,
        abis=abis,
        canonical=types.canonical,
        sets=dict(sorted(types.sets.items())),
        structs=dict(sorted(types.structs.items())),
        operations=operations,
        bindings=bindings,
        gateways=gateways,
        services=[name for name, _ in specs.entries("services")],
        private_paths=private_paths,
    )
