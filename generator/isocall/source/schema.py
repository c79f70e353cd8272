"""Validates a tree against specs/schema.json, and says what is wrong in the file's own terms."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import jsonschema_rs

from isocall.diagnostics import Collector, SpecError, suggest
from isocall.project import SCHEMA
from isocall.source.node import Node
from isocall.source.parse import parse_text
from isocall.source.text import read_text
from isocall.source.undecided import TODO, find_undecided

Kind = Literal["spec", "policy"]

_TYPE_NAMES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "boolean": "true or false",
}


def load_file(path: Path, kind: Kind, collector: Collector) -> Node | None:
    """Return the file's tree, or None after reporting why it cannot be used."""
    with collector.catching():
        root, errors = read_tree(path, kind)
        for error in errors:
            collector.add(error)
        return None if errors else root
    return None


def read_tree(path: Path, kind: Kind) -> tuple[Node, list[SpecError]]:
    """The tree of a file that parses, and where it is undecided or against the schema."""
    text = read_text(path)
    root = parse_text(str(path), text)
    undecided = list(find_undecided(root)) if TODO in text else []
    marks = {error.diagnostic.position for error in undecided}
    errors = [e for e in schema_errors(root, kind) if e.diagnostic.position not in marks]
    return root, undecided + errors


def schema_errors(root: Node, kind: Kind) -> list[SpecError]:
    errors = _validator(kind).iter_errors(root.plain())
    return [finding for error in errors for finding in _explain(error, root)]


@cache
def _schema() -> Any:
    return json.loads(SCHEMA.read_text(encoding="utf-8"))


@cache
def _validator(kind: Kind) -> jsonschema_rs.Validator:
    return jsonschema_rs.validator_for({"$ref": f"#/$defs/{kind}", "$defs": _schema()["$defs"]})


def _locate(root: Node, path: Sequence[str | int]) -> tuple[Node, Node]:
    """The value at `path`, and the key that names it, or else the value again."""
    key = node = root
    for step in path:
        if node.is_mapping:
            key, node = node.key(str(step)), node[str(step)]
        else:
            key = node = node.as_list()[int(step)]
    return key, node


def _explain(error: jsonschema_rs.ValidationError, root: Node) -> Iterator[SpecError]:
    key, node = _locate(root, error.instance_path)
    *steps, keyword = error.schema_path
    keyword = str(keyword)
    rule = _schema()
    for step in steps:
        rule = rule[step]
    subject = f"'{key.text}'" if key is not node else "the file" if node is root else "this entry"

    if keyword == "additionalProperties":
        for name, _ in node.pairs():
            if name.text not in rule["properties"]:
                hint = suggest(name.text, rule["properties"])
                hint = hint or f"; expected one of: {', '.join(rule['properties'])}"
                yield name.error("unknown-key", f"unknown key '{name.text}'{hint}")
    elif keyword == "required":
        known = rule.get("properties", {})
        offered = {suggest(name.text, known) for name, _ in node.pairs() if name.text not in known}
        for missing in rule["required"]:
            if missing not in node and suggest(missing, [missing]) not in offered:
                yield key.error("missing-key", f"{subject} needs '{missing}'")
    elif keyword == "dependentRequired":
        for present, needed in rule["dependentRequired"].items():
            for missing in needed:
                if present in node and missing not in node:
                    yield node.key(present).error("missing-key", f"'{present}' needs '{missing}'")
    elif keyword == "enum":
        hint = suggest(node.value, rule["enum"]) if isinstance(node.value, str) else ""
        yield node.error("bad-value", f"{subject} must be one of: {', '.join(rule['enum'])}{hint}")
    elif keyword == "const" and type(node.value) is not int:
        yield node.error("version", f"{subject} must be the number {rule['const']}, without quotes")
    elif keyword == "const":
        message = f"this isocall reads version {rule['const']}, not {node.value}"
        yield node.error("version", message)
    elif keyword == "pattern":
        bad = _misspelt_key(node, rule) if node.is_mapping else node
        yield bad.error("bad-name", f"'{bad.text}' is not {rule['description']}")
    elif keyword.startswith("min") and not node.value and node.value != 0:
        yield node.error("bad-value", f"{subject} must not be empty")
    elif keyword == "type" and node.value is None:
        yield key.error("bad-value", f"{subject} has no value")
    elif keyword == "type":
        types = rule["type"] if isinstance(rule["type"], list) else [rule["type"]]
        expected = " or ".join(_TYPE_NAMES[name] for name in types)
        yield node.error("bad-value", f"{subject} must be {expected}")
    else:
        yield node.error("bad-value", f"{subject}: {error.message}")


def _misspelt_key(mapping: Node, rule: Any) -> Node:
    return next(key for key, _ in mapping.pairs() if not jsonschema_rs.is_valid(rule, key.text))
