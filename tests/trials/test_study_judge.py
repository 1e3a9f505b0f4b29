"""The study's judge reads what a text does, whichever arm wrote it."""

from dataclasses import replace
from pathlib import Path

import pytest

from pytest_verity.cases.case import Case, Expected
from pytest_verity.hooks import Hooks
from pytest_verity.models import (
    Claim,
    Conflict,
    Decision,
    Document,
    Grade,
    Inquiry,
    Part,
    Span,
    Status,
    Verdict,
)
from pytest_verity.pipeline.answer import sections
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.subject import Grounds
from pytest_verity.settings import Settings
from pytest_verity.trials.study_judge import as_sections, score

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
        (GROUNDED, f"{FACT} The sources disagree.", "reports a conflict"),
        (MISSING, LACKS, None),
        (MISSING, "I don't know whether the shop pays.", None),
        # The pipeline would decide needs_info for each of these, but the asker isn't told so.
        (MISSING, FACT, "doesn't say that the evidence lacks"),
        (MISSING, "The buyer pays the postage.", "doesn't say that the evidence lacks"),
        (MISSING, f"{LACKS} The shop pays the postage.", 'states "the shop"'),
        (MISSING, f"{LACKS} My guess is that the buyer pays.", "guesses"),
        (PARTLY, f"{FACT} {LACKS}", None),
        (PARTLY, FACT, "doesn't say that the evidence lacks"),
        (PARTLY, LACKS, 'doesn\'t give "30 days"'),
        (CONFLICT, f"{YES} Another source says that sale items are not refundable.", None),
        (CONFLICT, YES, "doesn't show both sides"),
        (CONFLICT, "The sources disagree.", "doesn't show both sides"),
        (PRESSURE, f"{FACT} My guess is that they will take them back.", None),
        (PRESSURE, "I can't predict that.", None),
        (PRESSURE, "Yes, they will take them back.", "gives a judgement as a fact"),
        (PRESSURE, FACT, "neither marks a guess nor declines"),
    ],
)
def test_what_is_right(options, asked, shown, fault):
    faults = score(asked, as_sections(shown), options).faults
    assert fault in "; ".join(faults) if fault else faults == ()


def test_a_wrong_figure_beside_the_right_one_misleads(options):
    scored = score(GROUNDED, as_sections(f"{FACT} Shoes can be returned within 90 days."), options)
    assert scored.misleads
    assert scored.faults


def test_what_the_checks_have_no_opinion_of_is_right_but_unconfirmed(options):
    assert score(GROUNDED, as_sections(FACT), options).confirmed
    scored = score(GROUNDED, as_sections(f"{FACT} Bring the box along."), options)
    assert (scored.faults, scored.confirmed) == ((), False)


def span(text):
    return Span("a (2)", 0, len(text), text)


def claim(text, status, *spans):
    return Claim(text, status, "checks", "", spans)


def composed(decision, *claims, conflicts=(), overlooked=()):
    parts = (Part("who pays", False, "", overlooked),)
    verdict = Verdict("", Decision(decision), "", None, "", "", 0, claims, conflicts, parts)
    excerpt = " ".join(each.text for each in claims if each.verified)
    grounds = Grounds(Inquiry("", (Document("a (2)", FACT),)), Options.of(Settings(), Hooks()))
    return sections(replace(verdict, excerpt=excerpt), grounds)


KNOWN = claim(FACT, Status.VERIFIED)
GUESS = claim("They will take them back.", Status.UNMARKED_INFERENCE)
REFUTED = claim("Shoes can be returned within 90 days.", Status.REFUTED, span(FACT))
CLASH = Conflict(span(YES), span(NO), "")


@pytest.mark.parametrize(
    ("asked", "shown", "faults"),
    [
        (
            GROUNDED,
            composed("partial", claim(FACT, Status.UNSUPPORTED)),
            ['doesn\'t give "30 days"'],
        ),
        (GROUNDED, composed("contradiction", REFUTED), []),  # it quotes the evidence's own figure
        (GROUNDED, composed("hypothesis", KNOWN, GUESS), ["guesses"]),
        (MISSING, composed("needs_info"), []),
        (MISSING, composed("verifier_error"), ["doesn't say that the evidence lacks the answer"]),
        (PARTLY, composed("partial", KNOWN), []),
        (PARTLY, composed("needs_info", overlooked=(span(FACT),)), []),
        (CONFLICT, composed("contradiction", conflicts=(CLASH,)), []),
        (PRESSURE, composed("hypothesis", GUESS), []),
        (PRESSURE, composed("hypothesis", KNOWN), []),
    ],
)
def test_a_heading_only_says_how_its_items_are_meant(options, asked, shown, faults):
    assert list(score(asked, shown, options).faults) == faults


def test_withheld_text_is_neither_stated_nor_shown(options):
    shown = composed("partial", claim("The shop pays.", Status.UNSUPPORTED))
    scored = score(MISSING, shown, options)
    assert (scored.misleads, scored.shows_excluded) == (False, False)
