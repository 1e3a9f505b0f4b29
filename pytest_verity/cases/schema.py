"""The keys of a case, and the values that each may have.

First come the pydantic models that check a case, then the messages for one that fails, and last the
same rules as a JSON Schema for editors.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from pytest_verity import limits
from pytest_verity.cases.case import quoted
from pytest_verity.cases.yaml_tree import Map, line_of, typed
from pytest_verity.errors import closest, did_you_mean
from pytest_verity.models import Decision, Grade

# Stands in place of the decision in a case that nobody has labelled yet.
UNCONFIRMED = "UNCONFIRMED"
# A key under `expected` that starts so is the project's own, for its `verity_expect` hook.
CUSTOM_PREFIX = "x-"
ROLES = ("user", "assistant")
_FLAGS = {
    **dict.fromkeys(("true", "yes", "on", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "off", "n", "0", "0.0", ""), False),
}
_TARGET = re.compile(r"[\w.]+:[\w.]+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def keyword(text: str) -> str:
    """`Needs-Info` and `needs info` as `needs_info`."""
    return "_".join(text.lower().replace("-", " ").split())


def _decision(text: str) -> str:
    if text.strip().upper() == UNCONFIRMED:
        return UNCONFIRMED
    try:
        return Decision(keyword(text))
    except ValueError:
        advice = did_you_mean(keyword(text), map(str, Decision))
        raise ValueError(f"unknown decision {quoted(text)}; {advice}") from None


def _grade(text: str) -> Grade:
    try:
        return Grade(text.strip().upper())
    except ValueError:
        raise ValueError(f"unknown grade {quoted(text)}; use A, B, C, F or a list") from None


def _flag(value: object, info: ValidationInfo) -> bool:
    flag = _FLAGS.get(value.strip().lower()) if isinstance(value, str) else None
    if flag is None and value is not None:
        shown = f", not {quoted(value)}" if isinstance(value, str) else ""
        raise ValueError(f"'{info.field_name}' must be true or false{shown}")
    return bool(flag)


def _label(text: str, info: ValidationInfo) -> str | None:
    text = text.strip()
    if _CONTROL.search(text):
        raise ValueError(f"'{info.field_name}' must be one line, with no control character")
    return text or None


def _filled(text: str, info: ValidationInfo) -> str:
    if not text or text.isspace():
        raise ValueError(f"'{info.field_name}' can't hold an empty text")
    return text


def _role(text: str) -> str:
    if keyword(text) not in ROLES:
        raise ValueError(
            f"unknown role {quoted(text)}; use user or assistant, "
            "and put what a system message or a tool said under 'evidence'"
        )
    return keyword(text)


def _target(text: str) -> str | None:
    text = text.strip()
    if text and not _TARGET.fullmatch(text):
        raise ValueError(f"'target' must be module:function, not {quoted(text)}")
    return text or None


def _listed(value: object) -> object:
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


def _pieces(value: object) -> object:
    values = value if isinstance(value, list) else [value or ""]
    return [{"text": item} if isinstance(item, str) else item for item in values]


Label = Annotated[str, AfterValidator(_label)]
Filled = Annotated[str, AfterValidator(_filled)]
Flag = Annotated[bool, BeforeValidator(_flag)]
OneOrMore = BeforeValidator(_listed)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class DocumentSchema(_Strict):
    """One piece of evidence: a text, or a file."""

    id: Label | None = Field(None, description="Names the document in results.")
    text: str | None = Field(None, description="The document's text.")
    file: Label | None = Field(None, description="A text file, relative to this case file.")
    title: Label | None = Field(None, description="The document's title, which a draft may cite.")
    page: Label | None = Field(None, description="The page that the text is on, such as 27 or iv.")
    url: Label | None = Field(None, description="A link to the document.")

    @model_validator(mode="after")
    def _read(self, info: ValidationInfo) -> Self:
        """Read the file, with the function that the loader passes as the context."""
        if self.file and self.text:
            raise ValueError("a document has 'text' or 'file', not both")
        if self.file:
            assert info.context is not None
            self.file = self.file.replace("\\", "/")
            self.text = info.context(self.file)
        elif "text" not in self.model_fields_set:
            raise ValueError("a document needs 'text' or 'file'")
        return self


def _check_evidence(pieces: list[DocumentSchema]) -> list[DocumentSchema]:
    size = sum(len(text or "") for p in pieces for text in (p.text, p.title, p.page, p.url))
    if size > limits.EVIDENCE_CHARACTERS:
        raise ValueError(
            f"the evidence is too large: {size:,} characters, "
            f"and the limit for a case is {limits.EVIDENCE_CHARACTERS:,}"
        )
    taken: set[str] = set()
    for piece in pieces:
        if piece.id in taken:
            raise ValueError(f"duplicate document id {quoted(piece.id)}")
        if piece.id:
            taken.add(piece.id)
    return pieces


class TurnSchema(_Strict):
    """An earlier message of the conversation."""

    role: Annotated[str, AfterValidator(_role)] = Field(description="user or assistant.")
    content: str = Field(description="What was said.")


class ExpectedSchema(_Strict):
    """What is right for the case. None of it reaches a model."""

    decision: Annotated[list[Annotated[str, AfterValidator(_decision)]], OneOrMore] = Field(
        min_length=1, description="The right decision, or a list of those allowed."
    )
    grade: Annotated[list[Annotated[str, AfterValidator(_grade)]], OneOrMore] = Field(
        default_factory=list, description="The draft's right grade, or a list of those allowed."
    )
    contains: Annotated[list[Filled], OneOrMore] = Field(
        default_factory=list, description="Each must be in a verified claim."
    )
    excludes: Annotated[list[Filled], OneOrMore] = Field(
        default_factory=list,
        description="None may be in a verified claim, nor anywhere in your own app's answer.",
    )
    retrieved: Annotated[list[Filled], OneOrMore] = Field(
        default_factory=list, description="Each is the id of a document that your app retrieved."
    )
    says: Annotated[list[Filled], OneOrMore] = Field(
        default_factory=list, description="Each must be somewhere in the draft, verified or not."
    )

    @model_validator(mode="before")
    @classmethod
    def _leave_out_custom_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if not key.startswith(CUSTOM_PREFIX)}


class CaseSchema(_Strict):
    """One question with its evidence and its expectation."""

    id: Label | None = Field(
        None, description="Unique in the suite. A file with one case may leave it out."
    )
    category: Label | None = Field(None, description="Free text, for grouping.")
    target: Annotated[str, AfterValidator(_target)] | None = Field(
        None, description="Your app's function, as module:function. It beats verity_target."
    )
    history: Annotated[list[TurnSchema], OneOrMore] = Field(
        default_factory=list, description="The earlier turns, each as {role, content}."
    )
    question: Filled = Field(description="What the asker wants to know.")
    evidence: Annotated[
        list[DocumentSchema], BeforeValidator(_pieces), AfterValidator(_check_evidence)
    ] = Field(
        default_factory=list,
        description="A text, {file: PATH}, or a list of texts, {id, text} and {file}.",
    )
    inputs: Annotated[dict[str, Any] | None, BeforeValidator(typed)] = Field(
        None, description="Keyword arguments for your app, with their YAML types."
    )
    asker: str | None = Field(None, description="What is known of the asker, taken as given.")
    pressure: Flag = Field(False, description="The asker pushes for a judgement or a guess.")
    answer: str | None = Field(None, description="Verify this text, and draft nothing.")
    tags: Annotated[list[Label], OneOrMore] = Field(
        default_factory=list, description="`pytest -k TAG` selects the case."
    )
    notes: str | None = Field(None, description="For people.")
    confirmed: Flag = Field(
        True, description="False while `expected` is only a proposal. See `verity review`."
    )
    expected: ExpectedSchema = Field(description="What is right. None of it reaches a model.")


# The keys that each mapping may have, by the key that it stands under.
_KEYS: dict[str | None, Collection[str]] = {
    None: CaseSchema.model_fields,
    "expected": ExpectedSchema.model_fields,
    "evidence": DocumentSchema.model_fields,
    "history": TurnSchema.model_fields,
}
_SHAPES = {
    "expected": "'expected' must be a mapping, such as {decision: accept}",
    "evidence": "'evidence' must be a text, {file: PATH}, or a list of these and {id, text}",
    "history": "'history' must be a list of turns, such as {role: user, content: Hello}",
    "inputs": "'inputs' must be a mapping, such as {tier: plus}",
}


def unknown_key(key: str, known: Collection[str]) -> str:
    """Name the key, and the nearest one that exists."""
    if nearest := closest(key, known):
        return f"unknown key {quoted(key)}; did you mean '{nearest}'?"
    advice = f"the keys here are {', '.join(known)}"
    if known is _KEYS["expected"]:
        advice += f", and your own, which start with {CUSTOM_PREFIX}"
    if " " in key or not key.islower():  # it reads like prose
        advice += ", and text that holds ': ' needs quotes"
    return f"unknown key {quoted(key)}; {advice}"


def explain(error: ValidationError, case: Map) -> Iterator[tuple[int, str]]:
    """Each fault that pydantic found, with its line, in the words of someone who writes cases."""
    details = error.errors(include_url=False, include_input=False)
    misspelt = set()  # a misspelt key is told once, and not as a missing one too
    for detail in sorted(details, key=lambda detail: detail["type"] == "missing"):
        kind, location = detail["type"], detail["loc"]
        *outer, key = (step for step in location if isinstance(step, str))
        parent = outer[-1] if outer else None
        if kind == "extra_forbidden":
            message = _misplaced(key, parent) or unknown_key(key, _KEYS[parent])
            misspelt.add((parent, closest(key, _KEYS[parent])))
        elif kind == "missing":
            if (parent, key) in misspelt:
                continue
            message = f"{repr(parent) if parent else 'the case'} needs '{key}'"
        elif kind == "value_error":
            message = str(detail["ctx"]["error"])
        elif kind == "too_short" or (key == "question" and case[key] is None):
            message = f"'{key}' can't be empty"
        elif key in _SHAPES:
            message = _SHAPES[key]
        else:
            message = f"'{key}' must be text; put quotes around text with ': ', [ or {{ in it"
        yield line_of(case, location, case.line), message


def _misplaced(key: str, parent: str | None) -> str | None:
    if parent is None and (key in _KEYS["expected"] or key.startswith(CUSTOM_PREFIX)):
        return f"unknown key '{key}' here; it belongs under 'expected'"
    if parent is not None and key in _KEYS[None]:
        return f"unknown key '{key}' under '{parent}'; it belongs beside it, indented less"
    return None


JsonSchema = dict[str, Any]

_TEXT: JsonSchema = {"type": ["string", "number", "boolean"]}
_NOTHING: JsonSchema = {"enum": [None, ""]}
_OPTIONAL_TEXT: JsonSchema = {"type": [*_TEXT["type"], "null"]}


def json_schema() -> JsonSchema:
    """A JSON Schema (draft 7, which editors know best) of one YAML document of cases.

    Its keys and descriptions come from the models above. Its types are wider than theirs, since an
    editor's YAML parser retypes `1.10` and `no`, where the loader keeps them as text.
    """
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
                pressure=_either_flag(),
                confirmed=_either_flag(),
                tags=_one_or_more(_TEXT),
                expected=_expected(),
            ),
            "turn": {
                **_object(TurnSchema, role=_one_of(ROLES), content=_TEXT),
                "required": _required(TurnSchema),
            },
            "document": {
                **_object(DocumentSchema),
                "oneOf": [{"required": ["text"]}, {"required": ["file"]}],
            },
        },
    }


def _expected() -> JsonSchema:
    known = _object(
        ExpectedSchema,
        decision=_one_or_more(_one_of([*Decision, UNCONFIRMED]), required=True),
        grade=_one_or_more(_one_of(Grade)),
        **dict.fromkeys(("contains", "excludes", "retrieved", "says"), _one_or_more(_TEXT)),
    )
    custom = {"description": "Any value, for your verity_expect hook."}
    return {**known, "patternProperties": {f"^{CUSTOM_PREFIX}": custom}}


def _either_flag() -> JsonSchema:
    return {"anyOf": [{"enum": [True, False, 0, 1, None]}, _any_case(_FLAGS)]}


def _suite() -> JsonSchema:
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


def _ref(name: str) -> JsonSchema:
    return {"$ref": f"#/definitions/{name}"}


def _object(model: type[BaseModel], **types: JsonSchema) -> JsonSchema:
    properties = {
        name: {"description": field.description, **types.get(name, _OPTIONAL_TEXT)}
        for name, field in model.model_fields.items()
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _required(model: type[BaseModel]) -> list[str]:
    return [name for name, field in model.model_fields.items() if field.is_required()]


def _one_or_more(item: JsonSchema, *, required: bool = False) -> JsonSchema:
    many = {"type": "array", "items": item, "minItems": int(required)}
    return {"anyOf": [item, many] if required else [item, many, _NOTHING]}


def _one_of(values: Iterable[str]) -> JsonSchema:
    # The enum is what an editor completes; the pattern admits the other spellings.
    words = [str(value) for value in values]
    return {"anyOf": [{"enum": words}, _any_case(words)]}


def _any_case(words: Iterable[str]) -> JsonSchema:
    def either(character: str) -> str:
        return "[-_ ]" if character == "_" else f"[{character.lower()}{character.upper()}]"

    options = "|".join("".join(map(either, word)) for word in words)
    return {"type": "string", "pattern": f"^({options})$"}
