"""`verity schema`: the JSON Schema of a case file, made from the model of a case."""

from __future__ import annotations

import argparse
import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from pytest_verity.cases.case import CASE_KEYS
from pytest_verity.cases.schema import CUSTOM_PREFIX, FLAGS, any_case
from pytest_verity.cases.validating import adapter

_REFERENCE = "#/definitions/{model}"
_TEXT = {"type": ["string", "number", "boolean"]}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Save it with `verity schema > verity.schema.json`, and start a file in cases/ with "
        "`# yaml-language-server: $schema=../verity.schema.json`."
    )


def run(arguments: argparse.Namespace) -> int:
    print(json.dumps(_json_schema(), indent=2))
    return 0


class _AsWritten(GenerateJsonSchema):
    """Widens each type to all that the loader takes for it."""

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        # An editor's YAML parser retypes `1.10` and `no`, where the loader keeps them as text.
        return dict(_TEXT)

    def bool_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": [{"enum": [True, False, 0, 1, None]}, any_case(FLAGS)]}

    def int_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": ["integer", "string"], "minimum": 1, "pattern": "^[0-9]+$"}

    def dict_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": ["object", "null"]}

    def list_schema(self, schema: Any) -> JsonSchemaValue:
        return _one_or_more(super().list_schema(schema))

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        return _one_or_more(super().tuple_schema(schema))

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _one_or_more(array: JsonSchemaValue) -> JsonSchemaValue:
    return {"anyOf": [array["items"], array, {"enum": [None, ""]}]}


def _json_schema() -> JsonSchemaValue:
    """The schema of one YAML document of cases, in draft 7, which editors know best."""
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "pytest-verity cases",
        "if": {"type": "array"},
        "then": {"items": _ref("case")},
        "else": {
            "if": {"type": "object", "required": ["cases"]},
            "then": _ref("suite"),
            "else": {"anyOf": [_ref("case"), {"type": "null"}]},
        },
        "definitions": {"suite": _suite(), **_case_definitions()},
    }


def _case_definitions() -> JsonSchemaValue:
    """`case`, its parts, and `fields`: a case that may leave any key to its file's defaults."""
    fields = adapter().json_schema(ref_template=_REFERENCE, schema_generator=_AsWritten)
    parts = fields.pop("$defs")
    del fields["required"]
    fields["properties"] = {key: fields["properties"][key] for key in CASE_KEYS}

    expected = parts["Expected"]
    del expected["properties"][CUSTOM_PREFIX]
    custom = {"description": "Any value, for your verity_expect hook."}
    expected["patternProperties"] = {f"^{CUSTOM_PREFIX}": custom}

    document = {
        **parts["WrittenDocument"],
        "oneOf": [{"required": ["text"]}, {"required": ["file"]}],
    }
    parts["WrittenDocument"] = {"anyOf": [_TEXT, document]}
    parts["WrittenCall"] = {"anyOf": [_TEXT, parts["WrittenCall"]]}

    case = {
        "allOf": [_ref("fields")],
        "required": ["question", "expected"],
        "properties": {"expected": {"minProperties": 1}},
    }
    return {"case": case, "fields": fields, **parts}


def _suite() -> JsonSchemaValue:
    return {
        "properties": {
            "defaults": {
                "description": "Values for the cases of this file that leave them out.",
                "anyOf": [_ref("fields"), {"type": "null"}],
            },
            "cases": {"type": ["array", "null"], "items": _ref("fields")},
        },
        "patternProperties": {"^x-": {"description": "A place for anchors."}},
        "additionalProperties": False,
        "if": {"required": ["defaults"]},
        "else": {"properties": {"cases": {"items": _ref("case")}}},
    }


def _ref(name: str) -> JsonSchemaValue:
    return {"$ref": _REFERENCE.format(model=name)}
