"""A case file as an editor sees it.

Keys and descriptions come from the loader's own models. The types are wider than theirs, since an
editor's YAML parser retypes `1.10` and `no`, where the loader keeps them as text.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from pytest_verity.cases.schema import (
    CUSTOM_PREFIX,
    FLAGS,
    ROLES,
    UNCONFIRMED,
    CaseSchema,
    DocumentSchema,
    ExpectedSchema,
    TurnSchema,
)
from pytest_verity.models import Decision, Grade

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "boolean"]}
_NOTHING: Schema = {"enum": [None, ""]}
_OPTIONAL_TEXT: Schema = {"type": [*_TEXT["type"], "null"]}


def json_schema() -> Schema:
    """A JSON Schema (draft 7, which editors know best) of one YAML document of cases."""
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
        "definitions": {
            "suite": _suite(),
            "case": {
                "allOf": [_ref("fields")],
                "required": _required(CaseSchema),
                "properties": {"expected": {"required": _required(ExpectedSchema)}},
            },
            "fields": _object(
                CaseSchema,
                question={**_TEXT, "pattern": r"\S"},
                evidence=_one_or_more({"anyOf": [_TEXT, _ref("document")]}),
                history=_one_or_more(_ref("turn")),
                inputs={"type": ["object", "null"]},
                pressure=_flag(),
                confirmed=_flag(),
                tags=_one_or_more(_TEXT),
                expected=_expected(),
            ),
            "turn": {
                **_object(TurnSchema, role=_choice(ROLES), content=_TEXT),
                "required": _required(TurnSchema),
            },
            "document": {
                **_object(DocumentSchema),
                "oneOf": [{"required": ["text"]}, {"required": ["file"]}],
            },
        },
    }


def _expected() -> Schema:
    known = _object(
        ExpectedSchema,
        decision=_one_or_more(_choice([*Decision, UNCONFIRMED]), required=True),
        grade=_one_or_more(_choice(Grade)),
        **dict.fromkeys(("contains", "excludes", "retrieved", "says"), _one_or_more(_TEXT)),
    )
    custom = {"description": "Any value, for your verity_expect hook."}
    return {**known, "patternProperties": {f"^{CUSTOM_PREFIX}": custom}}


def _flag() -> Schema:
    return {"anyOf": [{"enum": [True, False, 0, 1, None]}, _any_case(FLAGS)]}


def _suite() -> Schema:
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


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _object(model: type[BaseModel], **types: Schema) -> Schema:
    properties = {
        name: {"description": field.description, **types.get(name, _OPTIONAL_TEXT)}
        for name, field in model.model_fields.items()
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _required(model: type[BaseModel]) -> list[str]:
    return [name for name, field in model.model_fields.items() if field.is_required()]


def _one_or_more(item: Schema, *, required: bool = False) -> Schema:
    many = {"type": "array", "items": item, "minItems": int(required)}
    return {"anyOf": [item, many] if required else [item, many, _NOTHING]}


def _choice(values: Iterable[str]) -> Schema:
    # The enum is what an editor completes; the pattern admits the other spellings.
    words = [str(value) for value in values]
    return {"anyOf": [{"enum": words}, _any_case(words)]}


def _any_case(words: Iterable[str]) -> Schema:
    def either(character: str) -> str:
        return "[-_ ]" if character == "_" else f"[{character.lower()}{character.upper()}]"

    options = "|".join("".join(map(either, word)) for word in words)
    return {"type": "string", "pattern": f"^({options})$"}
