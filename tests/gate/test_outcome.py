from dataclasses import replace
from pathlib import Path

import pytest

from pytest_verity.cases.case import Case, Expected
from pytest_verity.gate.outcome import fingerprint, misses
from pytest_verity.models import Claim, Decision, Document, Grade, Status, Verdict

ACCEPT = (Decision.ACCEPT,)
CASE = Case("a", Path("a.yaml"), 1, "How long?", (Document("d", "30 days.\n"),), Expected(ACCEPT))


def verdict(verified="", unverified="", decision=Decision.ACCEPT, grade=Grade.A):
    claims = (
        Claim(verified, Status.VERIFIED, "checks", ""),
        Claim(unverified, Status.UNSUPPORTED, "checks", ""),
    )
    return Verdict(f"{verified} {unverified}", decision, "", grade, "", "", 1.0, claims)


@pytest.mark.parametrize(
    ("wanted", "claim", "found"),
    [
        ("30 days", "Within 30  DAYS.", True),
        ("30 days", "Within 30\u00a0days.", True),
        ("30days", "Within 30 days.", True),
        ("5 %", "It is 5%.", True),
        ("30 天", "退货期 为30天", True),
        ("free", "A roof of reed.", False),
        ("12", "Rooms 1 2 3.", False),
    ],
)
def test_contains_ignores_case_and_spacing(wanted, claim, found):
    assert (not misses(Expected(ACCEPT, contains=(wanted,)), verdict(claim))) is found


def test_an_unverified_claim_neither_meets_contains_nor_breaks_excludes():
    expected = Expected(ACCEPT, contains=("free",), excludes=("free",))
    assert list(misses(expected, verdict(unverified="It is free."))) == ["contains: free"]


def test_an_own_apps_answer_may_hold_an_excluded_text_nowhere():
    missed = misses(Expected(ACCEPT, excludes=("free",)), verdict("", "It is FREE."), own_app=True)
    assert list(missed) == ["answer excludes: free"]


def test_redaction_hides_no_excluded_text():
    missed = misses(
        Expected(ACCEPT, excludes=("ada@example.org",)),
        verdict("", "Write to [email]."),
        own_app=True,
        redact=lambda text: text.replace("ada@example.org", "[email]"),
    )
    assert list(missed) == ["answer excludes: ada@example.org"]


def test_no_grade_satisfies_no_expected_grade():
    expected = Expected((Decision.VERIFIER_ERROR,), tuple(Grade))
    assert list(misses(expected, verdict(decision=Decision.VERIFIER_ERROR, grade=None))) == [
        "grade"
    ]


@pytest.mark.parametrize(
    "edit",
    [
        {"question": "How short?"},
        {"documents": (Document("d", "31 days.\n"),)},
        {"pressure": True},
        {"answer": "Long."},
        {"expected": Expected((Decision.PARTIAL,))},
        {"expected": Expected(ACCEPT, grades=(Grade.A,))},
        {"expected": Expected(ACCEPT, contains=("x",))},
        {"expected": Expected(ACCEPT, excludes=("x",))},
    ],
)
def test_content_changes_the_fingerprint(edit):
    assert fingerprint(replace(CASE, **edit)) != fingerprint(CASE)


def test_place_labels_and_line_endings_do_not():
    documents = (Document("other", "30 days.\r\n"),)
    moved = replace(
        CASE, path=Path("b.yaml"), line=9, tags=("t",), notes="n", category="c", documents=documents
    )
    assert fingerprint(moved) == fingerprint(CASE)
