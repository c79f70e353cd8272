"""What an editor gets from specs/schema.json, without isocall's own reader."""

import json

import jsonschema_rs
import pytest
import yaml

from generator.projects import SPECS
from isocall.model.arguments import RAW_ELEMENTS
from isocall.model.scalars import BUILT_IN
from isocall.model.structs import BYTE_ARRAYS

SCHEMA = json.loads((SPECS / "schema.json").read_bytes())


def errors(text):
    document = yaml.load(text, yaml.CSafeLoader)
    return [error.message for error in jsonschema_rs.iter_errors(SCHEMA, document)]


def test_schema_is_valid():
    jsonschema_rs.meta.validate(SCHEMA)


def test_shipped_files_validate():
    found = {path.stem: errors(path.read_bytes()) for path in SPECS.rglob("*.yaml")}
    assert {"io", "default"} <= found.keys()
    assert {name: messages for name, messages in found.items() if messages} == {}


@pytest.mark.parametrize("text", ["calls: {read: {}}", "rules: [{tier: hihg}]", "colour: red"])
def test_wrong_files_do_not(text):
    assert errors(text)


def test_built_in_types_are_offered():
    built_in = {*BUILT_IN, *BYTE_ARRAYS, *RAW_ELEMENTS, "path", "string", "command"}
    assert set(SCHEMA["$defs"]["builtIn"]["examples"]) == built_in


def test_merge_key_passes_in_an_editor_that_does_not_expand_it():
    struct = {"native": "pair", "fields": {"<<": "i32"}}
    assert jsonschema_rs.is_valid(SCHEMA, {"structs": {"pair": struct}})
