"""Seeded calls for every form of every operation, derived from the specs by cases.py."""

from collections import defaultdict
from dataclasses import MISSING, fields, is_dataclass
from itertools import combinations, islice, product
from typing import get_args

import pytest

from isocall.model.arguments import RAW_ELEMENTS, Measure
from isocall.model.operations import Run
from isocall.model.scalars import Kind

from .cases import Cases
from .driver import ISAS, ask
from .outcomes import is_replicable

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("translation")]

# Calls whose data takes several items. A place starts with whether the kernel writes it.
_LARGE = {
    "write": {(False, "count"): 65536},
    "pwritev2": {(False, "iov", "data"): bytes(range(251)) * 300},
    "read": {(False, "count"): 70000, (True, "buf", "reported"): 65537},
    "execveat": {(False, "arguments", 0): b"x" * 32767, (False, "arguments", 1): b"y" * 40000},
    "pselect6": {(False, "count"): 270001, (False, "writable"): 0, (False, "exceptional"): 0},
    "ppoll": {(False, "count"): 2100},
    "epoll_pwait2": {(False, "count"): 2800, (True, "events", "reported"): 2799},
    "getdents64": {(False, "size"): 64 * 1200, (True, "entries", "reported"): 64 * 1200},
}


@pytest.fixture(scope="module")
def suites(model):
    bindings = defaultdict(list)
    for binding in model.bindings:
        bindings[binding.operation].append(binding)
    assert [operation.name for operation in model.operations if operation not in bindings] == []
    return [Cases(model, forms) for forms in bindings.values()]


@pytest.fixture(scope="module")
def large_suites(model):
    return [
        Cases(model, [b for b in model.bindings if b.operation.name == name], given)
        for name, given in _LARGE.items()
    ]


@pytest.mark.parametrize("isa", ISAS)
def test_forms_agree_and_changes_show(suites, large_suites, isa):
    assert all(any(len(r) > 2**14 for r in suite.requests) for suite in large_suites)
    suites = [*suites, *large_suites]
    answers = iter(ask(isa, [request for suite in suites for request in suite.requests]))
    failures = [suite.failures(list(islice(answers, len(suite.requests)))) for suite in suites]
    report = "\n".join(f"{found[0]}\n  ({len(found)} in all)" for found in failures if found)
    assert not report, report
    print(sum(len(suite.checks) for suite in suites), "checks of", len(suites), "operations")


def test_every_pair_of_abis_meets_in_every_operation(suites):
    missing = []
    for suite in suites:
        abis = {binding.abi for binding in suite.bindings}
        pairs = [pair for pair in combinations(abis, 2) if frozenset(pair) not in suite.matched]
        if any(rule.run == Run.LEADER for rule in suite.operation.rules):
            pairs += [pair for pair in product(abis, abis) if pair not in suite.delivered]
        missing += [(suite.operation.name, first.name, second.name) for first, second in pairs]
    assert missing == []


def _structs(argument):
    variants = argument.struct.variants if argument.struct else []
    return filter(None, [argument.struct, *(variant.struct for variant in variants)])


def test_no_form_argument_or_field_is_left_out(suites):
    changed_anywhere = set().union(*(suite.changed for suite in suites))
    missing = []
    for suite in suites:
        name = suite.operation.name
        missing += [(name, b.syscall, b.abi.name) for b in suite.bindings if b not in suite.used]
        for argument in suite.operation.arguments.values():
            if argument.is_compared and argument.kind != Kind.COOKIE:
                missing += [(name, argument.name)] * _is_unchanged(argument, suite)
            if argument.is_output and is_replicable(suite.operation):
                missing += [(name, argument.name, "out")] * (argument not in suite.written)
            for struct in _structs(argument) if argument.is_input and argument.is_compared else ():
                is_header = bool(struct.chain)
                has_selector = struct is not argument.struct and not argument.struct.chain
                missing += [
                    (name, struct.name, field.name)
                    for field in struct.fields[has_selector:]
                    if not (is_header or field.ignored or field in changed_anywhere)
                ]
    assert missing == []


def _is_unchanged(argument, suite):
    """Some have no second value: those implied everywhere, and outputs within other data."""
    is_inline = argument.member and argument.member.is_inline
    for binding in suite.bindings:
        slot, earlier = binding.slots[argument.index], binding.slots[: argument.index]
        is_within = is_inline or (slot.words and slot.words in (other.words for other in earlier))
        if (slot.words or slot.field) and not (is_within and argument.kind == Kind.OUTPUT):
            return argument not in suite.changed
    return False


def _options(thing):
    """The optional parts of a record of the model, each with whether this one has it."""
    if is_dataclass(thing):
        defaults = {f.name: f.default for f in fields(thing) if f.default is not MISSING}
    else:
        defaults = thing._field_defaults
    name = type(thing).__name__
    return [(f"{name}.{key}", getattr(thing, key) != value) for key, value in defaults.items()]


def test_the_cases_reach_every_feature_of_the_language(suites):
    bindings = [binding for suite in suites for binding in suite.used]
    slots = [slot for binding in bindings for slot in binding.slots]
    arguments = {slot.argument for slot in slots}
    buffers = [argument.buffer for argument in arguments if argument.buffer]
    structs = {struct for argument in arguments for struct in _structs(argument)}
    layouts = {slot.layout for slot in slots if slot.layout}
    members = [field for struct in structs for field in struct.fields]
    placements = [placement for layout in layouts for placement in layout.placements]
    things = [*slots, *arguments, *buffers, *structs, *layouts, *members, *placements]
    options = {option for thing in things for option in _options(thing)}
    assert {name for name, _ in options if (name, True) not in options} == set()

    assert {thing.kind for thing in [*arguments, *members]} == set(Kind) - {Kind.NEVER}
    assert {buffer.element for buffer in buffers} >= set(RAW_ELEMENTS)
    assert {buffer.measure for buffer in buffers} == set(get_args(Measure))
    assert {placement.join for placement in placements} == {"", "device", "halves"}
    blocks = [argument.block for argument in arguments if argument.block]
    for option in ("size", "length", "is_optional"):
        assert any(getattr(block, option) for block in blocks), option
    for option in ("more_words", "result_word", "result_field"):
        assert any(getattr(binding, option) for binding in bindings), option
