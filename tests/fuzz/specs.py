"""The spec loader, with any bytes as a spec or as a policy of a small project.

The first byte says which. A finding is a fine outcome, and any other exception is a fault.
"""

from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from generator.projects import HERE, copy_base
from isocall import pipeline
from isocall.emit.render import render
from isocall.errors import IsocallError
from isocall.facts.database import load_facts
from isocall.policy.overlay import resolve_policy
from isocall.policy.table import pack_table
from isocall.project import Project
from isocall.source import schema
from isocall.source.specs import load_specs

_SPEC, _POLICY = b"\0", b"\1"
_VALID = [
    _SPEC + b"enums:\n  fatal: {names: [SIGKILL]}\n",
    _POLICY + b"rules:\n  - {effects: [opens], tier: high}\n",
]


def seeds():
    paths = sorted((HERE / "errors").rglob("*.yaml"))
    return _VALID + [
        (_POLICY if "policies" in path.parts else _SPEC) + path.read_bytes() for path in paths
    ]


@contextmanager
def target(folder):
    """Gives a function from an input to "accepted" or "refused"."""
    copy_base(folder)
    project = Project(folder)
    spec, policy = project.specs / "input.yaml", folder / "policy.yaml"
    # libclang would take a second for each input. A name that these lack is one that headers lack.
    facts = load_facts(project, load_specs(project))
    model = pipeline.load_model(project)
    digest = render(model).digest
    read, read_once = schema.read_tree, cache(schema.read_tree)

    def known_facts(_project, specs, **_):
        return {abi.text: facts.get(abi.text, facts["x86_64"]) for abi, _ in specs.entries("abis")}

    def read_tree(path, kind):
        return (read if path in (spec, policy) else read_once)(path, kind)

    def outcome(data):
        try:
            if data[:1] == _POLICY:
                policy.write_bytes(data[1:])
                pack_table(model, resolve_policy(model, [policy]), digest)
            else:
                spec.write_bytes(data[1:])
                render(pipeline.load_model(project))
        except IsocallError as error:
            assert str(error)
            return "refused"
        return "accepted"

    with (
        patch.object(pipeline, "load_facts", known_facts),
        patch.object(schema, "read_tree", read_tree),
    ):
        yield outcome
