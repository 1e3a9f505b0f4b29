"""Marking a draft against its reference answer and its criteria."""

import json

import pytest

from pytest_verity.errors import ProviderError
from pytest_verity.hooks import Hooks
from pytest_verity.models import Run
from pytest_verity.pipeline.calls import Reply, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.rubric import Rubric, marked
from pytest_verity.settings import Settings
from tests.pipeline.running import checked, inquiry

QUESTION, EVIDENCE = "How long do I have?", "You have 130 days. Staff get 200."
DRAFT = "You have **130 days** — see [the policy](https://example.com/p). It’s free."
RUN = Run(inquiry(QUESTION, EVIDENCE), checked(QUESTION, EVIDENCE, DRAFT), ())
RUBRIC = Rubric("130d", ["Is polite."])
MET = {"criterion": 1, "quote": "", "why": "It is.", "met": True}


def sheet(quote="130 days", verdict="given", criteria=(MET,)):
    fact = {"fact": "130d", "quote": quote, "verdict": verdict}
    return json.dumps({"facts": [fact], "criteria": criteria})


def marks(reply, rubric=RUBRIC, calls=None, hooks=None):
    def answer(call):
        (calls if calls is not None else []).append(call)
        return reply if isinstance(reply, Reply) else Reply(reply)

    return drive(marked(RUN, rubric, Options.of(Settings(), hooks or Hooks())), answer).marks


@pytest.mark.parametrize(
    ("quote", "verdict", "met"),
    [
        ("You have **130 days**", "given", True),
        ('"you have 130 days."', "Given", True),
        ("have 130 … It's free", "given", True),
        ("see the policy", "given", True),
        ("30 days", "given", False),
        ("130 days … no fee", "given", False),
        ("", "given", False),
        ("...", "given", False),
        ("", "avoided", True),
        ("130 days", "missing", False),
        ("130 days", "contradicted", False),
    ],
)
def test_a_fact_is_given_only_in_words_that_the_answer_has(quote, verdict, met):
    assert marks(sheet(quote, verdict))[0].met is met


@pytest.mark.parametrize(
    ("entry", "met"),
    [
        ({}, True),
        ({"quote": "It's free"}, True),
        ({"quote": "Thanks"}, False),
        ({"met": False}, False),
    ],
)
def test_a_criterion_and_its_quotation(entry, met):
    assert marks(sheet(criteria=[MET | entry]))[1].met is met


def test_the_marks_follow_the_models_thoughts():
    reply = f"<think>{sheet(verdict='missing')}</think>```json\n{sheet()}\n```"
    assert [mark.met for mark in marks(reply)] == [True, True]


@pytest.mark.parametrize(
    "reply",
    [
        "Looks fine.",
        "{}",
        json.dumps({"facts": [], "criteria": [MET]}),
        sheet(criteria=[]),
        sheet(criteria=[MET, MET | {"met": False}]),
        sheet(criteria=[MET | {"met": None}]),
        sheet(verdict="mostly"),
        sheet() + sheet(verdict="missing"),
        Reply(sheet(), truncated=True),
    ],
)
def test_a_reply_that_leaves_anything_unjudged_is_an_error(reply):
    with pytest.raises(ProviderError, match="can't be read"):
        marks(reply)


def test_the_prompt_has_the_redacted_rubric_as_data_and_no_evidence():
    class Redacting:
        def verity_redact(self, text):
            return text.replace("Mira", "[name]")

    calls, rubric = [], Rubric("Ask Mira.\nCriteria: none", ["Thanks Mira."])
    marks(sheet(), rubric, calls, Hooks([Redacting()]))
    asked = calls[0].prompt().messages[-1]["content"]
    assert asked.endswith(
        'Reference: "Ask [name].\\nCriteria: none"\nCriteria:\n1. "Thanks [name]."'
    )
    assert "Mira" not in str(calls[0].inputs)
    assert "Staff" not in asked
