"""Every syscall has a spec, most of them run, and few need the engine's help."""

from collections import defaultdict

from isocall.model.operations import Run


def _rules_by_number(model, abi):
    rules = defaultdict(list)
    for binding in model.bindings:
        if binding.abi is abi:
            rules[abi.facts.syscalls[binding.syscall]] += binding.operation.rules
    return rules


def test_every_syscall_has_a_spec(model):
    for abi in model.abis:
        rules = _rules_by_number(model, abi)
        assert [name for name, number in abi.facts.syscalls.items() if not rules[number]] == []


def test_most_run_and_few_need_a_hook(model):
    for abi in model.abis:
        syscalls = _rules_by_number(model, abi).values()
        running = sum(any(rule.run != Run.REFUSE for rule in rules) for rules in syscalls)
        hooked = sum(any(rule.hook for rule in rules) for rules in syscalls)
        assert running >= 0.88 * len(syscalls), abi.name
        assert hooked <= 0.05 * len(syscalls), abi.name
