"""exceptions.yaml: the known differences from a reference, each with its reason."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
import yaml

FILE = Path(__file__).with_suffix(".yaml")


def excuse(section: str, differences: Iterable[tuple[str, str]]) -> None:
    """Fails on each (subject, message) without an exception, and on each exception left over."""
    groups = yaml.safe_load(FILE.read_text())[section]
    assert all(group["why"] for group in groups)
    patterns = [pattern for group in groups for pattern in group["names"]]
    stale, lines = set(patterns), []
    for subject, message in sorted(differences):
        matches = {pattern for pattern in patterns if fnmatchcase(subject, pattern)}
        stale -= matches
        if not matches:
            lines.append(f"{subject}: {message}")
    if lines:
        lines.append(f"Correct these, or give a reason under '{section}' in {FILE.name}.")
    lines += [f"{pattern}: stale; remove it from '{section}' in {FILE.name}" for pattern in stale]
    if lines:
        pytest.fail("\n".join(lines), pytrace=False)
