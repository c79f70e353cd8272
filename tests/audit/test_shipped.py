"""The audit of the shipped specs, against their YAML and abi-db/."""

import json
from contextlib import chdir

import pytest
import yaml

import howto
from isocall.audit.build import Auditor
from isocall.audit.explanation import Explainer
from isocall.project import Project
from toolchain import REPOSITORY

from .support import output, report

PROJECT = Project(REPOSITORY)


@pytest.fixture(scope="module")
def calls():
    with chdir(REPOSITORY):
        return report()["calls"]


def test_each_call_has_one_entry_with_its_own_line(calls):
    specs = (yaml.load(path.read_bytes(), yaml.CSafeLoader) for path in PROJECT.spec_files())
    written = [entry for spec in specs for entry in spec.get("calls", {}).items()]
    assert [(c["name"], c["tier"], c["run"], c["effects"]) for c in calls] == [
        (name, call["tier"], call["run"], call["effects"]) for name, call in written
    ]


@pytest.mark.slow
def test_only_clocks_and_io_are_in_process(calls):
    inside = [call for call in calls if call["in_process"]]
    assert {call["subsystem"] for call in inside} == {"io", "messages", "polling", "time"}
    (read,) = (call for call in inside if call["name"] == "read")
    assert [case["in_process"] for case in read["cases"]] == [False]  # a private file is local
    assert "is compared inside the variants" in output("explain", "read")
    assert output("audit", "--format=html").count(">in-process</span>") == len(inside)


@pytest.mark.parametrize("path", sorted(PROJECT.abi_db.glob("*.json")), ids=lambda path: path.stem)
def test_every_syscall_stands_under_a_call(calls, path):
    forms = [call["forms"][path.stem] for call in calls]
    assert all(len(names) == len(set(names)) for names in forms)
    assert set().union(*forms) == json.loads(path.read_text())["syscalls"].keys()


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["code-execution", "information-disclosure"])
def test_a_relaxed_policy_does_not_wait_for_a_thread_to_exit(policy):
    assert "\n    tier: none " in output("explain", "exit", f"--policy={policy}")


@pytest.mark.slow
def test_every_name_can_be_explained(model, calls):
    explainer = Explainer(Auditor(model, []), PROJECT.abi_db)
    names = {name for abi in model.abis for name in abi.facts.syscalls}
    for name in names | {entry["name"] for call in calls for entry in call["commands"]}:
        assert " is syscall " in explainer.explain(name, model.abis)


def test_a_command_may_take_two_words():
    text = output("explain", "setsockopt", "--abi=x86_64")
    assert "word 1 with word 2 selects a command" in text


@pytest.mark.slow
def test_the_how_to_page():
    howto.follow("docs/audit.md")
