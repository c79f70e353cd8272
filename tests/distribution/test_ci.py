"""The how-to page, the workflow and the pre-commit hooks."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from howto import follow
from toolchain import ISOCALL, REPOSITORY

from .support import commit_all, weaken

pytestmark = pytest.mark.slow


def test_the_page_works_as_written():
    follow("docs/ci.md")


def _workflow(**variables):
    """Runs the workflow's own commands up to the first that fails, and returns that one's name."""
    job = yaml.safe_load((REPOSITORY / ".github/workflows/specs.yml").read_text())["jobs"]["specs"]
    path = f"{ISOCALL.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "GITHUB_STEP_SUMMARY": "summary.md", **variables}
    for step in job["steps"]:
        if "isocall " in step.get("run", ""):
            command = ["bash", "-e", "-c", step["run"]]
            if subprocess.run(command, env=environment).returncode != 0:
                return step["name"]
    return None


def test_the_workflow_stops_drift_and_an_unaccepted_weakening(isocall, project):
    base = commit_all(project)
    weaken(project)
    assert _workflow(BASE=base, ACCEPTED="false") == "Check for drift"
    assert isocall("generate").returncode == 0
    assert _workflow(BASE=base, ACCEPTED="false") == "Review the change in meaning"
    assert "flock" in Path("summary.md").read_text()
    assert _workflow(BASE=base, ACCEPTED="true") is None


def test_the_hooks_run_under_pre_commit(project, source_repository, with_zig, tmp_path_factory):
    hooks = [
        hook["id"] for hook in yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    ]
    entry = {"repo": str(source_repository), "rev": "HEAD", "hooks": [{"id": id} for id in hooks]}
    Path(".pre-commit-config.yaml").write_text(yaml.dump({"repos": [entry]}))
    commit_all(project)
    weaken(project)
    home = tmp_path_factory.mktemp("pre-commit")
    environment = {**os.environ, **with_zig, "PRE_COMMIT_HOME": str(home)}
    command = [ISOCALL.with_name("pre-commit"), "run", "--all-files", "--color=never"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    verdicts = [line.replace(".", "") for line in result.stdout.splitlines() if "...." in line[20:]]
    assert [verdict for verdict in verdicts if verdict.startswith("isocall")] == [
        "isocall checkPassed",
        "isocall generate --checkFailed",
        "isocall fmtPassed",
    ], result.stdout + result.stderr
