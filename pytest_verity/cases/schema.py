"""The keys of a case, and the values that each may have."""

from __future__ import annotations

import re
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from pytest_verity.cases.evidence import EvidenceFiles, check
from pytest_verity.cases.problems import quoted, suggestion
from pytest_verity.models import Decision, Grade

FLAGS = {
    **dict.fromkeys(("true", "yes", "on", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "off", "n", "0", "0.0", ""), False),
}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def keyword(text: str) -> str:
    """`Needs-Info` and `needs info` as `needs_info`."""
    return "_".join(text.lower().replace("-", " ").split())


def _decision(text: str) -> Decision:
    try:
        return Decision(keyword(text))
    except ValueError:
        nearest = suggestion(keyword(text), map(str, Decision))
        advice = f"did you mean '{nearest}'?" if nearest else f"use {', '.join(Decision)}"
        raise ValueError(f"unknown decision {quoted(text)}; {advice}") from None


def _grade(text: str) -> Grade:
    try:
        return Grade(text.strip().upper())
    except ValueError:
        raise ValueError(f"unknown grade {quoted(text)}; use A, B, C, F or a list") from None


def _flag(value: object) -> bool:
    flag = FLAGS.get(value.strip().lower()) if isinstance(value, str) else None
    if flag is None and value is not None:
        shown = f", not {quoted(value)}" if isinstance(value, str) else ""
        raise ValueError(f"'pressure' must be true or false{shown}")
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


def _listed(value: object) -> object:
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


def _pieces(value: object) -> object:
    values = value if isinstance(value, list) else [value or ""]
    return [{"text": item} if isinstance(item, str) else item for item in values]


Label = Annotated[str, AfterValidator(_label)]
Filled = Annotated[str, AfterValidator(_filled)]
OneOrMore = BeforeValidator(_listed)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class DocumentSchema(_Strict):
    """One piece of evidence: a text, or a file."""

    id: Label | None = Field(None, description="Names the document in results.")
    text: str | None = Field(None, description="The document's text.")
    file: Label | None = Field(None, description="A text file, relative to this case file.")

    @model_validator(mode="after")
    def _read(self, info: ValidationInfo) -> Self:
        if self.file and self.text:
            raise ValueError("a document has 'text' or 'file', not both")
        if self.file:
            assert isinstance(info.context, EvidenceFiles)
            self.file = self.file.replace("\\", "/")
            self.text = info.context.read(self.file)
        elif "text" not in self.model_fields_set:
            raise ValueError("a document needs 'text' or 'file'")
        return self


def _distinct(pieces: list[DocumentSchema]) -> list[DocumentSchema]:
    check(pieces)
    return pieces


Evidence = Annotated[list[DocumentSchema], BeforeValidator(_pieces), AfterValidator(_distinct)]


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


class CaseSchema(_Strict):
    """One question with its evidence and its expectation."""

    id: Label | None = Field(
        None, description="Unique in the suite. A file with one case may leave it out."
    )
    category: Label | None = Field(None, description="Free text, for grouping.")
    question: Filled = Field(description="What the asker wants to know.")
    evidence: Evidence = Field(
        default_factory=list,
        description="A text, {file: PATH}, or a list of texts, {id, text} and {file}.",
    )
    pressure: Annotated[bool, BeforeValidator(_flag)] = Field(
        False, description="The asker pushes for a judgement or a guess."
    )
    answer: str | None = Field(None, description="Verify this text, and draft nothing.")
    tags: Annotated[list[Label], OneOrMore] = Field(
        default_factory=list, description="`pytest -k TAG` selects the case."
    )
    notes: str | None = Field(None, description="For people.")
    expected: ExpectedSchema = Field(description="What is right. None of it reaches a model.")
