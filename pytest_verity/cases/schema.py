"""The types of a case's values: what a file may say for each, and what it is read as."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)

from pytest_verity import limits
from pytest_verity.cases.problems import quoted
from pytest_verity.cases.yaml_tree import typed
from pytest_verity.documents import RawDocument, of_case
from pytest_verity.errors import did_you_mean
from pytest_verity.files import with_plain_newlines
from pytest_verity.models import Decision, Document, Grade, Ruling, Status, ToolCall, Turn

# Stands in place of the decision in a case that nobody has labelled yet.
UNCONFIRMED = "UNCONFIRMED"
# A key under `expected` that starts so is the project's own, for its `verity_expect` hook.
CUSTOM_PREFIX = "x-"
ROLES = ("user", "assistant")
FLAGS = {
    **dict.fromkeys(("true", "yes", "on", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "off", "n", "0", "0.0", ""), False),
}
RULED_STATUSES = {"supported": Status.VERIFIED, "unsupported": Status.UNSUPPORTED}
TOOL_NAME = re.compile(r"[\w.:/-]+")
_TARGET = re.compile(r"[\w.]+:[\w.]+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def keyword(text: str) -> str:
    """`Needs-Info` and `needs info` as `needs_info`."""
    return "_".join(text.lower().replace("-", " ").split())


def is_unconfirmed(decision: str | list[str] | None) -> bool:
    """Whether the value of `expected.decision` is UNCONFIRMED, or lists it."""
    return any(text.strip().upper() == UNCONFIRMED for text in _listed(decision))


def any_case(words: Iterable[str]) -> dict[str, Any]:
    """The JSON Schema of these words, in each spelling that `keyword` reads."""

    def either(character: str) -> str:
        return "[-_ ]" if character == "_" else f"[{character.lower()}{character.upper()}]"

    options = "|".join("".join(map(either, word)) for word in words)
    return {"type": "string", "pattern": f"^({options})$"}


def _expectations(expected: object) -> object:
    """`expected` with all its `x-` keys moved under one, where `Expected.custom` reads them."""
    if not isinstance(expected, dict):
        return expected
    stated = (key for key, value in expected.items() if value or key.startswith(CUSTOM_PREFIX))
    if all(key == "min_passes" for key in stated):
        raise ValueError("'expected' needs 'decision', 'reference' or another expectation")
    custom = {key: value for key, value in expected.items() if key.startswith(CUSTOM_PREFIX)}
    if not custom:
        return expected
    known = {key: value for key, value in expected.items() if key not in custom}
    return {**known, CUSTOM_PREFIX: custom}


def _decision(text: str) -> Decision | None:
    if text.strip().upper() == UNCONFIRMED:
        return None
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
    flag = FLAGS.get(value.strip().lower()) if isinstance(value, str) else None
    if flag is None and value is not None:
        shown = f", not {quoted(value)}" if isinstance(value, str) else ""
        raise ValueError(f"'{info.field_name}' must be true or false{shown}")
    return bool(flag)


def _count(value: object, info: ValidationInfo) -> int | None:
    text = str(value).strip()
    if value is not None and not (
        text.isascii() and text.isdigit() and 0 < int(text) <= limits.SAMPLES
    ):
        raise ValueError(f"'{info.field_name}' must be a whole number from 1 to {limits.SAMPLES}")
    return None if value is None else int(text)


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


def _target(text: str | None) -> str | None:
    text = (text or "").strip()
    if text and not _TARGET.fullmatch(text):
        raise ValueError(f"'target' must be module:function, not {quoted(text)}")
    return text or None


def _listed(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


def _distinct(values: Iterable[object]) -> tuple[object, ...]:
    return tuple(filter(None, dict.fromkeys(values)))


def _choices(values: Iterable[str]) -> WithJsonSchema:
    # The enum is what an editor completes; the pattern admits the other spellings.
    words = [str(value) for value in values]
    return WithJsonSchema({"anyOf": [{"enum": words}, any_case(words)]})


def _written_as(form: Any) -> GetPydanticSchema:
    """Validate as the type `form`, which a later validator turns into the annotated type."""
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(form))


_ONE_OR_MORE = BeforeValidator(_listed)
EXPECTATIONS = BeforeValidator(_expectations)

_Line = Annotated[str, AfterValidator(_label)]
OptionalLine = _Line | None
Id = Annotated[str, _written_as(OptionalLine)]  # the loader drops a case that has none
Remark = Annotated[str | None, AfterValidator(lambda text: text or None)]
Count = Annotated[int | None, BeforeValidator(_count)]
Filled = Annotated[str, AfterValidator(_filled), Field(json_schema_extra={"pattern": r"\S"})]
Flag = Annotated[bool, BeforeValidator(_flag)]
Target = Annotated[str | None, AfterValidator(_target)]
Values = Annotated[Mapping[str, Any], BeforeValidator(lambda v: {} if v is None else typed(v))]
Texts = Annotated[tuple[Filled, ...], _ONE_OR_MORE]
Tags = Annotated[tuple[_Line, ...], _ONE_OR_MORE, AfterValidator(lambda v: tuple(filter(None, v)))]

_Decision = Annotated[str, AfterValidator(_decision), _choices([*Decision, UNCONFIRMED])]
Decisions = Annotated[
    tuple[Decision, ...], _written_as(list[_Decision]), _ONE_OR_MORE, AfterValidator(_distinct)
]
_Grade = Annotated[str, AfterValidator(_grade), _choices(Grade)]
Grades = Annotated[
    tuple[Grade, ...], _written_as(list[_Grade]), _ONE_OR_MORE, AfterValidator(_distinct)
]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class WrittenTurn(_Strict):
    """An earlier message of the conversation."""

    role: Annotated[
        Literal["user", "assistant"], _written_as(str), AfterValidator(_role), _choices(ROLES)
    ] = Field(description="user or assistant.")
    content: str = Field(description="What was said.")


def _turns(written: list[WrittenTurn]) -> tuple[Turn, ...]:
    return tuple(Turn(turn.role, with_plain_newlines(turn.content)) for turn in written)


Turns = Annotated[
    tuple[Turn, ...], _written_as(list[WrittenTurn]), _ONE_OR_MORE, AfterValidator(_turns)
]


class WrittenCall(_Strict):
    """A call to a tool."""

    name: Filled = Field(description="The tool's name.")
    arguments: Values = Field({}, description="The arguments that must match. Others may be any.")


def _as_calls(calls: object) -> list[object]:
    return [{"name": each} if isinstance(each, str) else each for each in _listed(calls)]


def _calls(written: list[WrittenCall]) -> tuple[ToolCall, ...]:
    for call in written:
        # `get_order, search` is one text to YAML, and under `not_tools` it would never fail.
        if not TOOL_NAME.fullmatch(call.name.strip()):
            raise ValueError(
                f"{quoted(call.name)} is no tool's name; write [one, another], or "
                "{name: one, arguments: {id: 7}}"
            )
    return tuple(ToolCall(call.name.strip(), call.arguments) for call in written)


Calls = Annotated[
    tuple[ToolCall, ...],
    _written_as(list[WrittenCall]),
    BeforeValidator(_as_calls),
    AfterValidator(_calls),
]


def _ruled_status(text: str) -> Status:
    if keyword(text) not in RULED_STATUSES:
        raise ValueError(f"'as' must be supported or unsupported, not {quoted(text)}")
    return RULED_STATUSES[keyword(text)]


class WrittenRuling(_Strict):
    """Your own word on a claim, in place of the verifier's."""

    claim: Filled = Field(description="Words that the claim has.")
    status: Annotated[
        Status, _written_as(str), AfterValidator(_ruled_status), _choices(RULED_STATUSES)
    ] = Field(alias="as", description="supported or unsupported.")
    reason: Filled = Field(description="Why, for the reports.")


def _rulings(written: list[WrittenRuling]) -> tuple[Ruling, ...]:
    return tuple(Ruling(each.claim, each.status, each.reason) for each in written)


Rulings = Annotated[
    tuple[Ruling, ...], _written_as(list[WrittenRuling]), _ONE_OR_MORE, AfterValidator(_rulings)
]


class WrittenDocument(_Strict):
    """One piece of evidence: a text, or a file."""

    id: OptionalLine = Field(None, description="Names the document in results.")
    text: str | None = Field(None, description="The document's text.")
    file: OptionalLine = Field(
        None, description="A text, HTML or PDF file, relative to this case file."
    )
    title: OptionalLine = Field(None, description="The document's title, which a draft may cite.")
    page: OptionalLine = Field(None, description="The page that the text is on, such as 27 or iv.")
    url: OptionalLine = Field(None, description="A link to the document.")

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


def _as_mappings(evidence: object) -> list[object]:
    return [{"text": each} if isinstance(each, str) else each for each in _listed(evidence)]


def _documents(written: list[WrittenDocument]) -> tuple[Document, ...]:
    raw = [
        RawDocument(d.id, d.file, d.text or "", d.title or "", d.page or "", d.url or "")
        for d in written
    ]
    size = sum(document.size for document in raw)
    if size > limits.EVIDENCE_CHARACTERS:
        raise ValueError(
            f"the evidence is too large: {size:,} characters, "
            f"and the limit for a case is {limits.EVIDENCE_CHARACTERS:,}"
        )
    taken: set[str] = set()
    for document in raw:
        if document.id in taken:
            raise ValueError(f"duplicate document id {quoted(document.id)}")
        if document.id:
            taken.add(document.id)
    return of_case(raw)


Documents = Annotated[
    tuple[Document, ...],
    _written_as(list[WrittenDocument]),
    BeforeValidator(_as_mappings),
    AfterValidator(_documents),
]
