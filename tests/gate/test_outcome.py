from dataclasses import replace
from pathlib import Path

import pytest

from pytest_verity.cases.case import Case, Expected
from pytest_verity.gate.expectations import misses
from pytest_verity.gate.outcome import fingerprint
from pytest_verity.models import Claim, Decision, Document, Grade, Status, Turn, Verdict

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
        ("30 days", "Within 130 days.", False),
        ("30 days", "Within 130 days, or 30 days for shoes.", True),
        ("5 days", "It takes 2.5 days.", False),
        ("$14", "It is $14.95.", False),
        ("$14", "It is $14,000.", False),
        ("$14", "It is $14.00.", True),
        ("$14", "It is $14. 20 more are due.", True),
        ("30 days", "Since 2024, 30 days.", True),
        ("5-7", "It takes 5–7 days.", True),
        ("5–7 days", "It takes **5** - **7** days.", True),
        ("can't be refunded", "It can’t be **refunded**.", True),
        ("free returns", "We offer _free_ `returns`.", True),
        ("costs $5", "It costs \\$5.", True),
        ("23", "It is 2*3.", False),
        ("userid", "Send user_id.", False),
        ("**", "Anything.", False),
        ("**", "It is **free**.", True),
        ("```", "```sh\nls\n```", True),
        ("_id", "We did.", False),
        ("the _id field", "Set the `_id` field.", True),
        ("*.exe", "Run setup.exe.", False),
        ("**free returns**", "We offer free returns.", True),
        ("`user_id`", "Send user_id.", True),
        ("is free", "It is <b>free</b>.", True),
        ("Python 3.11", "Use Python 3.11.4.", True),
        ("Python 3.1", "Use Python 3.11.", False),
        ("1.000", "Es kostet 1.000.500 Euro.", False),
        ("1,325", "It is £1325.", True),
        ("£1325", "It is £1,325.00.", True),
        ("100000", "It is ₹1,00,000.", True),
        ("1,325", "Cela coûte 1\u202f325 €.", True),
        ("1325", "Es kostet 1.325,00 €.", True),
        ("1325", "It weighs 1.325 kg.", False),
        ("1,325", "It is £11325.", False),
        ("325", "It is £1,325.", False),
        ("500 ml", "It comes in 2 500 ml bottles.", True),
        ("5天", "价格是30，5天内发货", True),
    ],
)
def test_contains_ignores_case_spacing_and_typography_and_keeps_numbers_whole(wanted, claim, found):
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
        {"expected": Expected(ACCEPT, says=("x",))},
        {"expected": Expected(ACCEPT, retrieved=("x",))},
        {"expected": Expected(ACCEPT, custom={"x-a": None})},
        {"history": (Turn("user", "Hi"),)},
        {"inputs": {"tier": {1: "a", "b": 2}}},
        {"asker": "On the Plus plan."},
        {"target": "app:answer"},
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


def test_a_case_keeps_the_fingerprint_that_version_0_1_gave_it():
    assert fingerprint(CASE) == "7770ba43ccdfcbdd"


@pytest.mark.parametrize("draft", ["Ask a human agent.", "Ask a [human](https://a.test) *agent*."])
def test_says_and_an_apps_excludes_look_anywhere_in_the_draft(draft):
    expected = Expected(ACCEPT, says=("human agent", "refund"), excludes=("human agent",))
    missed = misses(expected, verdict(unverified=draft), own_app=True)
    assert list(missed) == ["says: refund", "answer excludes: human agent"]
