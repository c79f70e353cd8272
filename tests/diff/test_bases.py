"""Revisions and folders as BASE, and the exit status."""

import os
import subprocess

import pytest

from generator.projects import run, snapshot

from .projects import changes, edit, verdicts, write_policy

WEAKENING = {"calls/write/tier": "moderate"}


def git(folder, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *identity, *words], cwd=folder, env=environment, check=True)


def commit(folder):
    for words in ["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-qm", "Change"]:
        git(folder, *words)


@pytest.mark.parametrize("top", [".", ".."], ids=["at the top", "in a subfolder"])
def test_revision_is_read_without_touching_anything(new, top):
    commit(new / top)
    assert run("diff", "HEAD", cwd=new) == (0, "no change in meaning\n", "")
    edit(new, WEAKENING)
    git(new, "add", "-A")
    edit(new, {"calls/fsync/tier": "moderate"})
    before = snapshot(new / top)
    found = changes("main", new)
    assert {call for change in found for call in change["calls"]} == {"write", "fsync"}
    assert {change["file"] for change in found} == {"specs/all.yaml"}
    assert snapshot(new / top) == before


def test_earlier_revision_with_its_own_policy_file(new):
    write_policy(new, name="my policy.yaml")
    commit(new)
    write_policy(new, {"calls": ["write"], "tier": "moderate"}, name="my policy.yaml")
    commit(new)
    assert changes("HEAD", new, "--policy", "my policy.yaml") == []
    assert verdicts(changes("HEAD~1", new, "--policy", "my policy.yaml")) == {"weaker"}


def test_attributes_and_links_hide_nothing(new):
    (new / ".gitattributes").write_text("specs/policies/* export-ignore\n")
    (new / "specs/all.yaml").rename(new / "elsewhere.yaml")
    (new / "specs/all.yaml").symlink_to("../elsewhere.yaml")
    commit(new)
    assert changes("HEAD", new) == []
    edit(new, WEAKENING)
    assert verdicts(changes("HEAD", new)) == {"weaker"}


def test_link_out_of_the_repository_is_named(old, new):
    (new / "specs/other.yaml").symlink_to(old / "specs/all.yaml")
    commit(new)
    result = run("diff", "HEAD", cwd=new)
    assert result.status == 2 and "specs/other.yaml in 'HEAD' leads to no file" in result.stderr


def test_branch_may_be_named_like_a_folder(new):
    commit(new)
    git(new, "branch", "specs")
    assert changes("specs", new) == []


@pytest.mark.parametrize("base", ["nowhere", "", "--output=made", "--all", "^HEAD", "HEAD..HEAD"])
def test_unknown_revision_is_wrong_usage(new, base):
    commit(new)
    before = snapshot(new)
    result = run("diff", "--", base, cwd=new)
    assert result.status == 2 and f"'{base}' is neither a folder with specs/ nor" in result.stderr
    assert snapshot(new) == before


def test_base_without_specs_is_wrong_usage(new, tmp_path):
    git(new, "init", "-q")
    git(new, "commit", "-qm", "Start", "--allow-empty")
    (tmp_path / "empty/specs").mkdir(parents=True)
    (tmp_path / "other/specs").mkdir(parents=True)
    (tmp_path / "other/specs/a.yaml").write_text("version: 1\n")
    for base in "HEAD", "../empty", "../other", "..":
        result = run("diff", base, cwd=new)
        assert result.status == 2 and base in result.stderr and "specs" in result.stderr


def test_weakening_fails_only_when_asked_to(old, new):
    edit(new, WEAKENING)
    assert run("diff", old, cwd=new).status == 0
    assert run("diff", old, "--fail-on", "weaker", cwd=new).status == 1


def test_findings_of_both_sides_are_shown(new):
    edit(new, {"calls/write/tier": "low"})
    commit(new)
    result = run("diff", "HEAD", cwd=new)
    assert (result.status, result.stdout) == (1, "")
    files = [line.partition(".yaml:")[0] for line in result.stderr.splitlines() if "error[" in line]
    assert files == ["HEAD:specs/all", "specs/all"]
