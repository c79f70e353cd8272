"""Prints docs/coverage.md: what the specs do with each syscall of each ABI."""

from collections import Counter, defaultdict

from isocall.model.abis import Abi
from isocall.model.model import Model
from isocall.model.operations import Operation, Run
from isocall.pipeline import load_model
from isocall.project import Project

INTRODUCTION = """\
# Coverage

`make generate` writes this page from the specs. It counts every syscall number in the headers of
Linux {linux}, also those that no kernel implements.

A syscall *runs* if any of its cases or commands does. Of those, one *needs a hook* if any case
names [one](language.md#hooks). `isocall explain SYSCALL` and [`isocall audit`](audit.md) give the
details.
"""

Reach = dict[tuple[Abi, int], list[Operation]]


def status(operations: list[Operation]) -> str:
    rules = [rule for operation in operations for rule in operation.rules]
    if not rules:
        return "no spec"
    if all(rule.run == Run.REFUSE for rule in rules):
        return "refused"
    return "hook" if any(rule.hook for rule in rules) else "runs"


def table(*rows: list[str]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def summary(model: Model, reach: Reach) -> str:
    rows = []
    for abi in model.abis:
        numbers = set(abi.facts.syscalls.values())
        count = Counter(status(reach[abi, number]) for number in numbers)
        shares = [count["runs"] + count["hook"], count["hook"], count["refused"], count["no spec"]]
        cells = [f"{share} ({share / len(numbers):.1%})" if share else "0" for share in shares]
        rows.append([abi.name, str(len(numbers)), *cells])
    return table(["ABI", "Syscalls", "Run", "Need a hook", "Refused", "No spec"], *rows)


def syscalls(model: Model, reach: Reach) -> str:
    rows = []
    for name in sorted({name for abi in model.abis for name in abi.facts.syscalls}):
        numbers = [(abi, abi.facts.syscalls.get(name)) for abi in model.abis]
        operations = [op for abi, n in numbers if n is not None for op in reach[abi, n]]
        calls = sorted({operation.call for operation in operations})
        call = f"`{calls[0]}`" if len(calls) == 1 else f"{len(calls)} calls"
        verdict = status(operations)
        if verdict == "refused":
            verdict += f": {' '.join(operations[0].rules[-1].why.split())}"
        rows.append(
            [f"`{name}`", call, *("" if n is None else str(n) for _, n in numbers), verdict]
        )
    return table(["Syscall", "Form of", *(abi.name for abi in model.abis), "Status"], *rows)


def main() -> None:
    model = load_model(Project.current())
    reach: Reach = defaultdict(list)
    for binding in model.bindings:
        reach[binding.abi, binding.abi.facts.syscalls[binding.syscall]].append(binding.operation)
    print(INTRODUCTION.format(linux=model.abis[0].facts.linux))
    print(
        summary(model, reach), "## Syscalls and their numbers", syscalls(model, reach), sep="\n\n"
    )


if __name__ == "__main__":
    main()
