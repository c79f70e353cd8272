"""The syscalls that reach each operation."""

from collections import defaultdict

from isocall.audit.report import Route
from isocall.model.bindings import Binding, Select
from isocall.model.model import Model
from isocall.model.operations import Operation


def all_routes(model: Model) -> dict[Operation, list[tuple[Route, Binding]]]:
    """A number with two names, such as arm's sync_file_range2, gives a route for each."""
    names = defaultdict(list)
    for abi in model.abis:
        for name, number in abi.facts.syscalls.items():
            names[abi, number].append(name)
    routes: dict[Operation, list[tuple[Route, Binding]]] = {op: [] for op in model.operations}
    for binding in model.bindings:
        number = binding.abi.facts.syscalls[binding.syscall]
        selectors = [step.constant for step in binding.route if isinstance(step, Select)]
        for name in dict.fromkeys([binding.syscall, *names[binding.abi, number]]):
            routes[binding.operation].append((Route(name, number, selectors), binding))
    return routes
