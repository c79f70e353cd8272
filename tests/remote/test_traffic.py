"""What passes between the monitors, and what waits for it."""

import json
from itertools import groupby
from pathlib import Path

from run.support import DIVERGENCE, DONE, builds, outcome

from .meddler import DATA, Kind, meddled_run
from .support import either_transport, serving
from .watching import complaint

CALLS = 500


def cost_of_seeks(isocall, transport, *flags):
    """What so many calls add to the report's counters, and to the turns that the link has seen."""
    leader, follower = builds("tiers.c")

    def cost(calls):
        senders = []

        def note(packet):
            if packet.kind == Kind.DATA:
                senders.append(packet.from_leader)
            return packet

        words = {"flags": [*flags, "--report=report.json"]}
        assert (
            outcome(meddled_run(isocall, server, note, [leader], "seeks", calls, **words)) == DONE
        )
        answers = sum(not from_leader for from_leader, _ in groupby(senders))
        return json.loads(Path("report.json").read_text())["network"] | {"answers": answers}

    with serving(isocall, *flags, follower, transport=transport) as server:
        without, with_seeks = cost(0), cost(CALLS)
    return {name: with_seeks[name] - without[name] for name in without}


@either_transport
def test_a_lock_step_call_costs_one_round_trip(isocall, transport):
    cost = cost_of_seeks(isocall, transport, "--policy=comprehensive")
    assert (cost["round_trips"], cost["answers"]) == (CALLS, CALLS)


@either_transport
def test_asynchronous_calls_cost_none_and_travel_together(isocall, transport):
    cost = cost_of_seeks(isocall, transport)
    assert cost["round_trips"] == 0
    assert cost["answers"] <= 2  # the end of the run may take a turn more or less
    assert cost["batches"] < CALLS  # each has a call and a result to send


def withholding(from_leader, answers=0):
    """An edit under which, after so many answers, nothing passes one way on the data lane."""

    def edit(packet):
        nonlocal answers
        if answers > 0:
            answers -= packet.kind == Kind.DATA and not packet.from_leader
        elif (packet.from_leader, packet.lane) == (from_leader, DATA):
            return b""
        return packet

    return edit


@either_transport
def test_asynchronous_calls_wait_for_no_answer(isocall, transport, zeros):
    leader, follower = builds("tiers.c")
    with serving(isocall, follower, transport=transport) as server:
        options = {"flags": ["--lag=1"], "stdin": zeros}
        result = meddled_run(
            isocall, server, withholding(False), [leader], "seeks", CALLS, **options
        )
    assert (result.returncode, result.stdout, zeros.tell()) == (DIVERGENCE, b"", CALLS - 1)


def divergence(isocall, server, from_leader, variants, stdin):
    edit = withholding(from_leader, answers=1)  # the first read agrees on its buffer's size
    options = {"flags": ["--lag=0", "--report=report.json"], "stdin": stdin}
    result = meddled_run(isocall, server, edit, variants, "differ_amid_data", **options)
    assert result.returncode == DIVERGENCE, result.stderr.decode()
    found = json.loads(Path("report.json").read_text())["divergence"]
    return found["call"], found["argument"]


@either_transport
def test_a_followers_abort_passes_data_that_is_stuck(isocall, transport, zeros):
    leader, follower = builds("remote.c", odd=1)
    with serving(isocall, follower, transport=transport) as server:
        found = divergence(isocall, server, False, [leader], zeros)
    assert found == ("lseek", "offset")


@either_transport
def test_a_leaders_abort_passes_data_that_is_stuck(isocall, transport, zeros):
    *local, follower = builds("remote.c", ("x86_64", "i386", "i386"), odd=1)
    with serving(isocall, follower, transport=transport) as server:
        assert divergence(isocall, server, True, local, zeros) == ("lseek", "offset")
        assert "the monitor of another machine has stopped the run" in complaint(server)
