"""Each weakening of a shipped overlay shows with its own reason."""

import json

import yaml

from generator.projects import SPECS, run


def test_each_rule_of_an_overlay_is_a_weakening_with_its_why():
    report = json.loads(run("audit", "--format=json", "--policy=redis", "--policy=nginx").stdout)
    treatments = [each for call in report["calls"] for each in (call, *call["cases"])]
    shown = {weakening["why"] for each in treatments for weakening in each["weakenings"]}
    overlays = [(SPECS / f"policies/{name}.yaml").read_text() for name in ("redis", "nginx")]
    assert shown == {rule["why"] for text in overlays for rule in yaml.safe_load(text)["rules"]}
    benign = [
        item for each in treatments for item in each["uncompared"] if item["kind"] == "benign"
    ]
    assert any("layout of a message" in item["subject"] for item in benign)
