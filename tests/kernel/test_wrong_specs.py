"""The check can fail: it reports each mistake that is made in a copy of the specs."""

import shutil
from contextlib import chdir
from functools import reduce

import pytest
import yaml

from isocall.cli import main
from isocall.pipeline import load_model
from isocall.project import Project
from toolchain import REPOSITORY

from .results import observe

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernel")]

# By name: the operation, the fault that it must show, and the place and value of the mistake.
MISTAKES = {
    "output removed": ("getcwd", "undeclared", "calls.getcwd.args", None),
    "output shortened": ("pipe2", "undeclared", "calls.pipe2.args.ends.length", 1),
    "output of an interrupted call removed": (
        "clock_nanosleep",
        "undeclared",
        "calls.clock_nanosleep.args.remaining.after",
        "success",
    ),
    "output of a failed call invented": (
        "statx",
        "surplus",
        "calls.statx.args.status.after",
        "always",
    ),
    "output lengthened": ("getrusage", "overrun", "calls.getrusage.args.usage.length", 2),
    "output left opaque": ("uname", "opaque", "calls.uname.args.names", "address"),
    "input shortened": ("utimensat", "unread", "calls.utimensat.args.times.length", 1),
    "update taken for an output": (
        "fcntl.F_GETLK",
        "clobbered",
        "calls.fcntl.commands.F_GETLK.args.lock",
        {"out": "file-lock"},
    ),
    "field dropped": (
        "ioctl.TIOCGWINSZ",
        "garbled",
        "structs.window-size",
        {"native": "winsize", "fields": {"ws_row": "u16"}, "unused": {"ws_[cxy]*": "Dropped."}},
    ),
    "uninitialised field compared": (
        "ppoll",
        "garbage",
        "structs.poll-entry.fields.revents",
        "poll-events",
    ),
}


def make_mistake(specs, place, value):
    """A value of None removes the key."""
    section, name, *_ = keys = place.split(".")
    (spec,) = (spec for spec in specs if name in spec.get(section, ()))
    parent = reduce(dict.get, keys[:-1], spec)
    parent[keys[-1]] = value
    if value is None:
        del parent[keys[-1]]


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    root = tmp_path_factory.mktemp("wrong")
    for folder in ("specs", "abi-db"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    project = Project(root)
    specs = {path: yaml.load(path.read_text(), yaml.CSafeLoader) for path in project.spec_files()}
    for *_, place, value in MISTAKES.values():
        make_mistake(specs.values(), place, value)
    for path, spec in specs.items():
        path.write_text(yaml.dump(spec, Dumper=yaml.CSafeDumper, sort_keys=False))
    with chdir(root):
        assert main(["generate"]) == 0
    results = observe(load_model(project), "x86_64", root)
    return {(fault.call.operation, fault.kind) for fault in results.faults}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_reported(faults, name):
    operation, kind, *_ = MISTAKES[name]
    assert (operation, kind) in faults


def test_only_the_mistaken_calls_are_reported(faults):
    assert {operation for operation, _ in faults} == {mistake[0] for mistake in MISTAKES.values()}
