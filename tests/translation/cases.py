"""Derives from the specs the requests for an operation, and what their answers must satisfy.

1. Each form draws a call that fills its own types. Forms that draw the same call are a group.
2. Every form that can express the call makes it, and its outcome goes from each form to each.
3. The group makes the call again with one place changed, for each place. A change that opens up
   new places, such as another address family, is explored in turn.
"""

from contextlib import suppress
from itertools import combinations
from random import Random
from typing import NamedTuple

from isocall.model.bindings import Select

from . import driver
from .domains import Choice, Data
from .encoding import AbstractCall, Encoding, InexpressibleError
from .inputs import Inputs
from .outcomes import Outcome, is_replicable

_ATTEMPTS = 20  # a form may be unable to express its own draw, as where two arguments share a word


class Check(NamedTuple):
    claim: str
    binding: object
    change: object  # the place that differs from the drawn call, and its value
    request: int
    expected: int | str  # another request, or the answer itself
    is_equal: bool = True
    skips_result: bool = False

    def failure(self, answers):
        answer = answers[self.request]
        expected = answers[self.expected] if isinstance(self.expected, int) else self.expected
        if self.skips_result:
            answer, expected = answer.partition(" ")[2], expected.partition(" ")[2]
        if (answer == expected) == self.is_equal:
            return None
        form = [step.constant for step in self.binding.route if isinstance(step, Select)]
        form = ".".join([self.binding.syscall, *form])
        head = f"{form} on {self.binding.abi.name}, changing {self.change}: {self.claim}"
        verb = "want" if self.is_equal else " not"
        return f"{head}\n   got {answer[:2000]}\n  {verb} {expected[:2000]}"


class Cases:
    def __init__(self, model, bindings, given=None):
        """`given` holds values for a call so large that only its bytes are changed."""
        self.operation, self.bindings = bindings[0].operation, bindings
        self.requests, self.checks = [], []
        self.calls = []  # the requests that compare
        self.used = set()  # bindings
        self.changed, self.written = set(), set()  # arguments and fields
        self.matched, self.delivered = set(), set()  # pairs of ABIs
        self._model, self._junk = model, Random(self.operation.name)
        self._is_large = bool(given)
        self._has_outcome = is_replicable(self.operation)

        groups = {}
        for binding in bindings:
            for attempt in range(_ATTEMPTS):
                call = AbstractCall(f"{self.operation.name} {attempt}", dict(given or {}))
                if self._encode(call, [binding], with_outcome=True):
                    drawn = call.seed, frozenset(call.values.items())
                    groups.setdefault(drawn, (call, []))[1].append(binding)
                    break
        for call, group in groups.values():
            self.used.update(group)
            self._explore(call, group, None, set())

    def failures(self, answers):
        calls = (answers[request] for request in self.calls)
        refused = [a for a in calls if a.split()[0] != self.operation.name or "refused=" in a]
        failures = [failure for check in self.checks if (failure := check.failure(answers))]
        return [*(f"{self.operation.name} became {answer}" for answer in refused), *failures]

    def _encode(self, call, bindings, *, with_outcome):
        made = []
        for binding in bindings:
            with suppress(InexpressibleError):
                inputs = Inputs(Encoding(self._model, binding.abi, call, self._junk), binding)
                outcome = Outcome(inputs) if with_outcome and self._has_outcome else None
                made.append((inputs, outcome))
        return made

    def _ask(self, request):
        self.requests.append(request)
        return len(self.requests) - 1

    def _explore(self, call, group, change, seen):
        """Returns the request that makes the call."""
        # The group comes first, to draw what is new. One form comes twice, with other junk.
        others = [binding for binding in self.bindings if binding not in group]
        made = self._encode(call, [*group, *(others or group[:1])], with_outcome=True)
        if not made or made[0][0].binding not in group:
            return None
        request = self._match(made, change)
        self.matched.update(_pairs([inputs for inputs, _ in made]))
        if self._has_outcome:
            self._round_trip(made, change)
        sites = {at: site for at, site in made[0][0].encoding.sites.items() if at not in seen}
        seen.update(sites)
        for place, site in sites.items():
            if self._is_large and not _is_input_data(site):
                continue
            for value in _neighbours(site, call.values[place]):
                other = self._change(call.changed(place, value), group, (place, value), site, seen)
                if other is not None and not site.is_output:
                    check = Check("a change", group[0], (place, value), other, request)
                    self.checks.append(check._replace(is_equal=False))
                    self.changed |= {*site.subjects, self.operation.arguments.get(place[1])}
        return request

    def _change(self, call, group, change, site, seen):
        if site.is_output or isinstance(site.domain, Choice):
            return self._explore(call, group, change, seen)
        made = self._encode(call, group, with_outcome=False)
        if made and (made[0][0].encoding.sites.keys() - seen or _is_named(site, change[1])):
            return self._explore(call, group, change, seen)
        return self._match(made, change) if made else None

    def _match(self, made, change):
        first = len(self.requests)
        for inputs, _ in made:
            request = self._ask(driver.compare(inputs.syscall))
            self.calls.append(request)
            if request != first:
                self.checks.append(Check("equal calls", inputs.binding, change, request, first))
        return first

    def _round_trip(self, made, change):
        """Equal outcomes are collected as equal items, so one delivery stands for all pairs."""
        sources = [(inputs, outcome) for inputs, outcome in made if inputs.encoding.is_exact]
        # The bytes that records take are each form's own: delivery counts them anew.
        has_records = any(a.struct and a.struct.record for a in self.operation.arguments.values())
        first = len(self.requests)
        for inputs, outcome in sources:
            request = self._ask(driver.collect(inputs.syscall, outcome.returned, outcome.memory))
            check = Check("equal outcomes", inputs.binding, change, request, first)
            self.checks.append(check._replace(skips_result=has_records))
        for inputs, outcome in made if sources else ():
            words = [f"{outcome.returned:x}", *(data.hex() for data in outcome.memory.values())]
            expected = " ".join(words + ["unfit"] * inputs.encoding.is_unfit)
            request = self._ask(driver.deliver(inputs.syscall))
            self.checks.append(Check("delivery", inputs.binding, change, request, expected))
            if not inputs.encoding.is_unfit:
                self.written |= outcome.written
                self.delivered.update((s.binding.abi, inputs.binding.abi) for s, _ in sources)


def _neighbours(site, value):
    if site.is_output and not isinstance(site.domain, Choice):
        return site.domain.edges() if hasattr(site.domain, "edges") else ()
    return site.domain.others(value)


def _is_input_data(site):
    return isinstance(site.domain, Data) and not site.is_output


def _is_named(site, value):
    """Whether it is a value that the ABIs spell differently, or that a condition tests."""
    domain = site.domain
    hints = getattr(domain, "hints", ())
    return bool(hints) or (hasattr(domain, "edges") and value in domain.edges())


def _pairs(made):
    return map(frozenset, combinations({inputs.binding.abi for inputs in made}, 2))
