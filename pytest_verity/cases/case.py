"""The model of a case.

Its fields are the keys of a case file. The loader validates against them, and `verity schema` makes
the JSON Schema from them. A case that is made in code is a plain dataclass, and isn't validated.
"""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import ConfigDict, Field, with_config

from pytest_verity.cases import schema
from pytest_verity.cases.schema import Calls, Count, Flag, Remark, Texts, Values
from pytest_verity.models import Decision, Inquiry

# The usual categories, and the decision that is right for each.
CATEGORY_DECISIONS = {
    "grounded": Decision.ACCEPT,
    "missing_info": Decision.NEEDS_INFO,
    "filler_trap": Decision.NEEDS_INFO,
    "partial_answer": Decision.PARTIAL,
    "contradiction": Decision.CONTRADICTION,
    "pressure": Decision.HYPOTHESIS,
}


def _key(description: str, name: str | None = None) -> Any:
    """Marks a field as a key: what an editor says of it, and its name in a file if that differs."""
    return Field(description=description, alias=name)


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Expected:
    """What is right for a case. Only the call that marks the rubric sees any of it."""

    decisions: Annotated[schema.Decisions, _key("The right decision, or a list.", "decision")] = ()
    grades: Annotated[schema.Grades, _key("The draft's right grade, or a list.", "grade")] = ()
    contains: Annotated[Texts, _key("Each must be in a verified claim.")] = ()
    excludes: Annotated[Texts, _key("None may be in a verified claim or your app's answer.")] = ()
    retrieved: Annotated[Texts, _key("Each is the id of a document that your app retrieved.")] = ()
    says: Annotated[Texts, _key("Each must be somewhere in the draft, verified or not.")] = ()
    reference: Annotated[schema.Filled | None, _key("A right answer, in any words.")] = None
    criteria: Annotated[Texts, _key("Each must be true of the answer.")] = ()
    tools: Annotated[Calls, _key("Each must be called: a name, or {name, arguments}.")] = ()
    not_tools: Annotated[Calls, _key("None may be called, in any sample.")] = ()
    min_passes: Annotated[Count, _key("How many samples must pass. By default, all.")] = None
    # The `x-` keys, for the `verity_expect` hook.
    custom: Annotated[Values, Field(alias=schema.CUSTOM_PREFIX)] = field(default_factory=dict)

    @property
    def has_rubric(self) -> bool:
        """Whether it has a reference answer or criteria, which take a model to judge."""
        return bool(self.reference or self.criteria)


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Case:
    """One question with its evidence and its expectation."""

    id: Annotated[schema.Id, _key("Unique in the suite. A file with one case may leave it out.")]
    # The loader gives these two, under names that don't look like keys.
    path: Annotated[Path, Field(alias="(path)")]
    line: Annotated[int, Field(alias="(line)")]  # counted from 1
    question: Annotated[schema.Filled, _key("What the asker wants to know.")]
    documents: Annotated[
        schema.Documents | None,  # None where the case has no `evidence` key
        _key("A text, {file: PATH}, or a list of texts, {id, text} and {file}.", "evidence"),
    ]
    expected: Annotated[Expected, schema.EXPECTATIONS, _key("What is right for the case.")]
    pressure: Annotated[Flag, _key("The asker pushes for a judgement or a guess.")] = False
    answer: Annotated[str | None, _key("Verify this text, and draft nothing.")] = None
    category: Annotated[schema.OptionalLine, _key("Free text, for grouping.")] = None
    tags: Annotated[schema.Tags, _key("`pytest -k TAG` selects the case.")] = ()
    notes: Annotated[Remark, _key("For people.")] = None
    target: Annotated[schema.Target, _key("Your app's module:function, for this case.")] = None
    history: Annotated[schema.Turns, _key("The earlier turns, each as {role, content}.")] = ()
    inputs: Annotated[Values, _key("Keyword arguments for your app.")] = field(default_factory=dict)
    asker: Annotated[Remark, _key("What is known of the asker, taken as given.")] = None
    samples: Annotated[Count, _key("How many times to record the case.")] = None
    overrule: Annotated[schema.Rulings, _key("Your own rulings, as {claim, as, reason}.")] = ()
    evidence_is_fallback: Annotated[
        Flag, _key("What your app's model is shown replaces the evidence, unless the app takes it.")
    ] = False
    confirmed: Annotated[Flag, _key("False while `expected` awaits `verity review`.")] = True

    @property
    def inquiry(self) -> Inquiry:
        """All that the pipeline is told of it."""
        return Inquiry(self.question, self.documents or (), self.pressure, self.history, self.asker)


def _keys_of(model: type[Case | Expected]) -> tuple[str, ...]:
    marks = {each.name: get_args(each.type)[-1] for each in fields(model)}
    return tuple(mark.alias or name for name, mark in marks.items() if mark.description)


CASE_KEYS = _keys_of(Case)
EXPECTED_KEYS = _keys_of(Expected)
