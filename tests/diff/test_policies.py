"""Changes to overlays, with and without --policy."""

import pytest

from generator.projects import run

from .projects import changes, edit, line_of, verdicts, write_policy

LOWER = {"calls": ["write"], "tier": "moderate"}
REFUSE = {"calls": ["socket"], "run": "refuse"}
OVERLAYS = {
    "tier": ([], [LOWER]),
    "effect": ([{"effects": ["reads"], "tier": "high"}], []),
    "class": ([{**LOWER, "descriptors": ["file"]}], [{**LOWER, "descriptors": ["file", "socket"]}]),
    "guard": ([{**LOWER, "when": {"fd": {"is": 2}}}], [{**LOWER, "when": {"fd": {"is": [1, 2]}}}]),
    "refusal": ([REFUSE], [{**REFUSE, "when": {"family": {"is": "AF_INET"}}}]),
    "allowed": ([], [{"calls": ["userfaultfd"], "run": "leader"}]),
    "order": (
        [LOWER, {"calls": ["write"], "tier": "high"}],
        [{"calls": ["write"], "tier": "high"}, LOWER],
    ),
}


@pytest.mark.parametrize("options", [(), ("--policy", "own")], ids=["unasked", "asked"])
@pytest.mark.parametrize(("strong", "weak"), OVERLAYS.values(), ids=OVERLAYS)
def test_weakened_policy_and_the_way_back(old, new, strong, weak, options):
    write_policy(old, *strong)
    write_policy(new, *weak)
    found = changes(old, new, *options)
    assert {(c["verdict"], c["policy"], c["file"]) for c in found} == {
        ("weaker", "own", "specs/policies/own.yaml")
    }
    assert verdicts(changes(new, old, *options)) == {"stronger"}


def test_all_classes_mean_every_shared_descriptor(old, new):
    classes = ["file", "directory", "pipe", "socket", "device", "other"]
    write_policy(old, {"calls": ["read"], "tier": "high"})
    write_policy(new, {"calls": ["read"], "tier": "high", "descriptors": classes})
    assert changes(old, new) == []


def test_one_rule_is_one_change_with_all_its_calls(old, new):
    write_policy(new, {"calls": ["write", "kill"], "tier": "moderate"})
    (change,) = changes(old, new)
    assert (change["calls"], line_of(change, new)) == (["kill", "write"], "tier: moderate")


def test_deleted_policy_is_compared_with_the_specs_alone(old, new):
    (new / "specs/policies/comprehensive.yaml").unlink()
    for options in (), ("--policy", "comprehensive"):
        found = changes(old, new, *options)
        assert {(c["verdict"], c["side"]) for c in found} == {("weaker", "base")}


def test_policy_can_make_up_for_a_change_to_the_specs(old, new):
    edit(new, {"calls/write/tier": "moderate"})
    assert [change["policy"] for change in changes(old, new)] == [None]
    assert changes(old, new, "--policy", "comprehensive") == []


def test_change_to_the_specs_can_weaken_only_a_policy(old, new):
    for folder in (old, new):
        write_policy(folder, {"effects": ["inspects"], "tier": "none"})
    edit(new, {"calls/write/effects": ["sends", "inspects"]})
    assert [(c["verdict"], c["policy"]) for c in changes(old, new)] == [
        ("weaker", "own"),
        ("stronger", None),
    ]


def test_arguments_are_compared_under_any_policy(old, new):
    edit(new, {"calls/write/args/buf": "address"})
    assert verdicts(changes(old, new, "--policy", "comprehensive")) == {"weaker"}


def test_policies_overlay_each_other(old, new):
    write_policy(old)
    write_policy(new, {"calls": ["read"], "tier": "moderate"})
    assert changes(old, new, "--policy", "own") == []
    assert verdicts(changes(old, new, "--policy", "comprehensive", "--policy", "own")) == {"weaker"}


def test_file_inside_the_project_is_each_sides_own(old, new):
    write_policy(new, LOWER, name="mine.yaml")
    assert verdicts(changes(old, new, "--policy", "mine.yaml")) == {"weaker"}
    write_policy(old, {**LOWER, "tier": "none"}, name="mine.yaml")
    assert verdicts(changes(old, new, "--policy", new / "mine.yaml")) == {"stronger"}


def test_file_outside_the_project_serves_both_sides(old, new, tmp_path):
    write_policy(tmp_path, LOWER, name="mine.yaml")
    edit(new, {"calls/write/tier": "moderate"})
    assert changes(old, new, "--policy", "../mine.yaml") == []


def test_unknown_policy_is_wrong_usage(old, new):
    result = run("diff", old, "--policy", "strict", cwd=new)
    assert result.status == 2 and "the policy 'strict' is no file" in result.stderr


def test_benign_difference_is_weaker(old, new):
    write_policy(old)
    write_policy(new, {"calls": ["write"], "benign": {"texts": [["64", "32"]]}})
    (change,) = changes(old, new)
    assert change["verdict"] == "weaker"
    assert change["message"] == "variants may now differ in '64' against '32'"
    assert verdicts(changes(new, old)) == {"stronger"}
