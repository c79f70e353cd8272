"""Compiles the policy table for a project's generated code."""

from pathlib import Path

from isocall.emit.output import Output, has_banner
from isocall.emit.render import render
from isocall.errors import IsocallError
from isocall.pipeline import load_model
from isocall.policy.overlay import resolve_policy
from isocall.policy.table import pack_table
from isocall.project import Project


def compile_table(project: Project, overlays: list[Path]) -> bytes:
    model = load_model(project)
    policy = resolve_policy(model, overlays)
    rendering = render(model)
    drift = Output(project.generated, rendering.files, has_banner).drift()
    # The table carries its own filters, and only C files reach the compiler.
    if any(name.endswith((".c", ".h")) and not name.startswith("filters/") for name in drift):
        raise IsocallError(f"{project.generated} does not match the specs; run 'isocall generate'")
    return pack_table(model, policy, rendering.digest)
