"""The two versions of a project that are compared, each with its resolved policies."""

import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from isocall.diagnostics import Diagnostic, Findings
from isocall.diff import git
from isocall.errors import IsocallError, UsageError
from isocall.model.abis import canonical_constants
from isocall.model.constants import Values
from isocall.model.definitions import Definitions
from isocall.model.model import Model
from isocall.pipeline import load_model
from isocall.policy.overlay import Policy, resolve_policy
from isocall.project import Project
from isocall.source.node import Node

SPECS_ALONE = ""  # in place of a policy's name

Stacks = dict[str, list[Path]]  # each policy's overlays


@dataclass
class Side:
    root: Path
    model: Model
    definitions: Definitions
    values: Values
    policies: dict[str, Policy]

    def policy(self, name: str) -> Policy:
        """A policy that this side lacks changes nothing about its specs."""
        return self.policies.get(name) or self.policies[SPECS_ALONE]

    def file_of(self, node: Node) -> str:
        path = Path(node.position.file)
        return _inside(path, self.root) or str(path)


class Sides(NamedTuple):
    old: Side
    new: Side
    chosen: str  # the policy that stands for the specs: SPECS_ALONE, or what --policy asks for


def load_sides(base: str, project: Project, policies: list[str]) -> Sides:
    """Raises Findings with those of both sides."""
    with TemporaryDirectory(prefix="isocall-") as scratch:
        old = _base_project(base, project, policies, Path(scratch))
        label = f"{base}:" if old.root == Path(scratch) else f"{base.rstrip('/')}/"
        stacks = _stacks(old, project, policies)
        sides: list[Side] = []
        diagnostics: list[Diagnostic] = []
        for each, own in zip((old, project), stacks, strict=True):
            try:
                sides.append(_load(each, own))
            except Findings as findings:
                found = findings.diagnostics
                diagnostics += [_shown(d, old.root, label) for d in found] if each is old else found
            except IsocallError as error:
                if each is old:
                    raise UsageError(str(error).replace(f"{old.root}/", label)) from None
                raise
    if diagnostics:
        raise Findings(set(diagnostics))

    # The order of the ABIs decides the canonical values, but means nothing.
    order = {abi.name: index for index, abi in enumerate(sides[1].model.abis)}
    abis = sorted(sides[0].model.abis, key=lambda abi: order.get(abi.name, len(order)))
    sides[0].values = canonical_constants(abis)
    return Sides(sides[0], sides[1], "+".join(policies))


def _base_project(base: str, project: Project, policies: list[str], scratch: Path) -> Project:
    if base and Path(base, "specs").is_dir():
        found = Project(Path(base).resolve())
    else:
        own_files = [path for name in policies if (path := _inside(Path(name), project.root))]
        git.export(base, ["specs", "abi-db", *own_files], scratch)
        found = Project(scratch)
    if not found.spec_files():
        raise UsageError(f"'{base}' has no specs in this folder's specs/")
    return found


def _stacks(old: Project, new: Project, policies: list[str]) -> tuple[Stacks, Stacks]:
    if not policies:
        return _shipped(old), _shipped(new)
    versions = [_versions(name, old, new) for name in policies]
    name = "+".join(policies)
    before, after = ([path for path in paths if path] for paths in zip(*versions, strict=True))
    return {name: before}, {name: after}


def _shipped(project: Project) -> Stacks:
    return {SPECS_ALONE: [], **{name: [path] for name, path in project.policy_files().items()}}


def _versions(name: str, old: Project, new: Project) -> tuple[Path | None, Path | None]:
    """Each side's own version of a policy, of which one may be missing."""
    before, after = old.policy_files().get(name), new.policy_files().get(name)
    if before or after:
        # A file of that name is what `run` takes where no policy is shipped under it.
        return before, after or _if_file(Path(name))
    inside = _inside(Path(name), new.root)
    if inside and (before := _if_file(old.root / inside)):
        return before, _if_file(Path(name))
    after = new.find_policy(name)
    return None if inside else after, after


def _if_file(path: Path) -> Path | None:
    return path if path.is_file() else None


def _inside(path: Path, root: Path) -> str:
    """The path from the root, or nothing if it lies outside."""
    place, top = Path(os.path.realpath(path.parent), path.name), root.resolve()
    is_inside = place.is_relative_to(top) and path.name not in ("", "..")
    return place.relative_to(top).as_posix() if is_inside else ""


def _load(project: Project, stacks: Stacks) -> Side:
    model = load_model(project)
    policies, diagnostics = {}, []
    for name, overlays in stacks.items():
        try:
            policies[name] = resolve_policy(model, overlays)
        except Findings as findings:
            diagnostics += findings.diagnostics
    if diagnostics:
        raise Findings(diagnostics)
    return Side(project.root, model, Definitions(model), model.canonical, policies)


def _shown(diagnostic: Diagnostic, root: Path, label: str) -> Diagnostic:
    """Names the base's files as the user named the base."""
    position, rule, message = diagnostic
    file = position.file.replace(f"{root}/", label)
    return Diagnostic(position._replace(file=file), rule, message.replace(f"{root}/", label))
