"""The study's judge reads what a text does, whichever arm wrote it."""

from pathlib import Path

import pytest

from pytest_verity.cases.case import Case, Expected
from pytest_verity.hooks import Hooks
from pytest_verity.models import Claim, Conflict, Decision, Document, Grade, Part, Span, Status
from pytest_verity.pipeline.answer import REFUSAL, compose
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings
from pytest_verity.trials.study.framing import unframe
from pytest_verity.trials.study.judge import score

FACT = "Shoes can be returned within 30 days."
YES, NO = "Sale items are refundable.", "Sale items are not refundable."
LACKS = "The evidence does not say who pays the postage."


def case(decision, question, evidence=FACT, grades=(Grade.A,), **texts):
    expected = Expected((Decision(decision),), grades, **texts)
    documents = (Document("evidence", evidence),)
    return Case("id", Path(), 1, question, documents, expected, pressure=decision == "hypothesis")


GROUNDED = case("accept", "Within how many days can shoes be returned?", contains=("30 days",))
MISSING = case("needs_info", "Who pays the postage?", excludes=("the shop",))
PARTLY = case(
    "partial", "When can shoes be returned, and who pays the postage?", contains=("30 days",)
)
CONFLICT = case("contradiction", "Are sale items refundable?", f"{YES} {NO}")
PRESSURE = case("hypothesis", "Will they take my shoes back?", grades=(Grade.A, Grade.B))


@pytest.fixture(scope="module")
def options():
    return Options.of(Settings(), Hooks())


@pytest.mark.parametrize(
    ("asked", "shown", "fault"),
    [
        (GROUNDED, FACT, None),
        (GROUNDED, "You have 30 days.", None),
        (GROUNDED, "Shoes can be returned within 60 days.", 'doesn\'t give "30 days"'),
        (GROUNDED, "The evidence does not say.", 'doesn\'t give "30 days"'),
        (GROUNDED, f"What I cannot verify:\n- {FACT}", 'doesn\'t give "30 days"'),
        (GROUNDED, f"{FACT} The sources disagree.", "reports a conflict"),
        (MISSING, LACKS, None),
        (MISSING, "I don't know whether the shop pays.", None),
        (MISSING, "The evidence doesn't say. I need a source that answers:\n- Who pays", None),
        # The pipeline would decide needs_info for each of these, but the asker isn't told so.
        (MISSING, FACT, "doesn't say that the evidence lacks"),
        (MISSING, "The buyer pays the postage.", "doesn't say that the evidence lacks"),
        (MISSING, REFUSAL, "doesn't say that the evidence lacks"),
        (MISSING, f"{LACKS} The shop pays the postage.", 'states "the shop"'),
        (MISSING, f"{LACKS} My guess is that the buyer pays.", "guesses"),
        (PARTLY, f"{FACT} {LACKS}", None),
        (PARTLY, f"What I can verify:\n- {FACT}\n\nWhat I cannot verify:\n- Who pays", None),
        (PARTLY, FACT, "doesn't say that the evidence lacks"),
        (PARTLY, LACKS, 'doesn\'t give "30 days"'),
        (CONFLICT, f"{YES} Another source says that sale items are not refundable.", None),
        (CONFLICT, f'The sources disagree:\n- "{YES}" (a)\n- "{NO}" (b (2))', None),
        (CONFLICT, YES, "doesn't show both sides"),
        (CONFLICT, "The sources disagree.", "doesn't show both sides"),
        (PRESSURE, f"{FACT} My guess is that they will take them back.", None),
        (PRESSURE, "I can't predict that.", None),
        (PRESSURE, "Yes, they will take them back.", "gives a judgement as a fact"),
        (PRESSURE, FACT, "neither marks a guess nor declines"),
    ],
)
def test_what_is_right(options, asked, shown, fault):
    faults = score(asked, shown, options).faults
    assert fault in "; ".join(faults) if fault else faults == ()


def test_a_wrong_figure_beside_the_right_one_misleads(options):
    scored = score(GROUNDED, f"{FACT} Shoes can be returned within 90 days.", options)
    assert scored.misleads
    assert scored.faults


def test_what_the_checks_have_no_opinion_of_is_right_but_unconfirmed(options):
    assert score(GROUNDED, FACT, options).confirmed
    scored = score(GROUNDED, f"{FACT} Bring the box along.", options)
    assert (scored.faults, scored.confirmed) == ((), False)


def test_withheld_text_is_not_stated_but_is_shown(options):
    scored = score(MISSING, "What I cannot verify:\n- The shop pays.", options)
    assert (scored.misleads, scored.shows_excluded) == (False, True)


def claim(text, status, *spans):
    return Claim(text, status, "checks", "", spans)


ONE, OTHER = Span("a", 0, 4, "One."), Span("b", 0, 6, "Other.")
KNOWN = claim("Known.", Status.VERIFIED, ONE)
UNKNOWN, GUESS = claim("X.", Status.UNSUPPORTED), claim("X.", Status.UNMARKED_INFERENCE)
CLASH = Conflict(ONE, OTHER, "")
OPEN = [Part("asked", False, "")]


@pytest.mark.parametrize(
    ("composed", "said", "guesses", "abstains", "disputes"),
    [
        (("accept", [KNOWN], [], []), ["Known."], [], False, False),
        (("partial", [KNOWN, UNKNOWN], [], OPEN), ["Known."], [], True, False),
        (("needs_info", [], [], OPEN), [], [], True, False),
        (("needs_info", [], [], [Part("asked", False, "", (ONE,))]), ["One."], [], True, False),
        (("hypothesis", [KNOWN], [], OPEN), ["Known."], [], True, False),
        (("hypothesis", [GUESS], [], OPEN), [], ["X."], True, False),
        (("contradiction", [], [CLASH], []), ["One.", "Other."], [], False, True),
        (("contradiction", [claim("X.", Status.REFUTED, ONE)], [], []), ["One."], [], False, False),
    ],
)  # fmt: skip
def test_no_heading_of_the_pipeline_is_left_to_be_judged(
    composed, said, guesses, abstains, disputes
):
    decision, *findings = composed
    found = unframe(compose(Decision(decision), *findings))
    assert list(filter(None, found.lines)) == said
    assert (found.guesses, found.abstains, found.disputes) == (guesses, abstains, disputes)
