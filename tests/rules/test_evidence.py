import json

import pytest

from pytest_verity.models import Document, Span
from pytest_verity.rules import conflicts, question
from pytest_verity.rules.builtin import verity_check
from pytest_verity.rules.index import Evidence
from pytest_verity.text import records

ORDER = {
    "currency": "EUR",
    "orders": [
        {"id": "A-17", "total_cents": 12990, "shipped_at": "2027-03-04T14:30:00Z", "gift": False},
        {"id": "A-18", "total_cents": 4500, "note": 'Café\n"door"', "tags": ["a", "b"]},
    ],
}
SHOWN = [
    "currency: EUR",
    "orders[0].id: A-17",
    "orders[0].total_cents: 12990",
    "orders[0].shipped_at: 2027-03-04T14:30:00Z",
    "orders[0].gift: false",
    "orders[1].id: A-18",
    "orders[1].total_cents: 4500",
    'orders[1].note: Café\n"door"',
]
INCOME = (
    "Income statement (in millions of dollars)\n\n"
    "| Item | 2024 | 2023 |\n|---|---|---|\n| Revenue | 8,412 | 7,950 |"
)


def evidence(*texts):
    return Evidence(Document("page", text) for text in texts)


@pytest.mark.parametrize(
    "text", [json.dumps(ORDER, separators=(",", ":")), json.dumps(ORDER, indent=2), repr(ORDER)]
)
def test_each_field_is_a_verbatim_span_and_is_shown_with_its_path(text):
    found = evidence(text)
    (shown,) = found.texts()
    assert [line.replace("False", "false") for line in shown[:-1]] == SHOWN
    assert shown[-1].startswith("orders[1].tags: [")
    assert all(span.text == text[span.start : span.end] for span in found)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('{"a": 1}\n{"a": 2}', ["[0].a: 1", "[1].a: 2"]),
        ('Result: {"a": 1}\nIt is late.', ["Result:", "a: 1", "It is late."]),
        ('{"a": {"b": 1, "c": "cut sho', ["a.b: 1", ', "c": "cut sho']),
        ('Send {"a": 1} to it.', ['Send {"a": 1} to it.']),
        ('```json\n{"a": 1}\n```', ['```json\n{"a": 1}\n```']),
        ("{'on': datetime.date(2025, 1, 2)}", ["on: datetime.date(2025, 1, 2)"]),
    ],
)
def test_records_among_other_text(text, shown):
    assert evidence(text).texts() == [shown]


def test_a_long_text_in_a_field_is_split_into_sentences():
    (shown,) = evidence(json.dumps({"review": "The soup was cold.\n\n" * 20})).texts()
    assert shown == ["review: The soup was cold."] * 20


def test_a_key_is_known_as_written_and_as_words():
    found = evidence('{"WiFi": "yes", "openLate": true}')
    assert found.vocabulary >= {"wifi", "open", "late"}


def test_nothing_is_split_until_it_is_needed(monkeypatch):
    monkeypatch.setattr(records, "split", None)
    assert evidence("It costs $5.").audit("").unfound("It costs $5.") == []


def test_a_long_text_is_read_once_for_all_cases():
    text = "A locker costs $14 a month. " * 200
    assert evidence(text).facts[0] is evidence(text).facts[0]
    assert evidence("Hello.", text).facts[1].place == 1


def test_chunks_that_share_an_id_are_kept_apart():
    found = evidence("Tea costs $2.", "Pie costs $4.")
    assert [span.chunk for span in found] == [0, 1]
    assert [fact.text for fact in found.within([Span("page", 0, 5, "Pie c", 1)])] == [
        "Pie costs $4."
    ]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (
            json.dumps(ORDER),
            "The total of order A-17 is €129.90.",
            "The total of order A-17 is €45.",
        ),
        (json.dumps(ORDER), "It shipped on March 4, 2027.", "It shipped on March 5, 2027."),
        ('{"annual_return": 0.062}', "The annual return is 6.2%.", "The annual return is 7%."),
        ('{"timeout_ms": 30000}', "The timeout is 30 seconds.", "The timeout is 3 seconds."),
        ('{"OutdoorSeating": false}', "There is no outdoor seating.", "There is outdoor seating."),
        (INCOME, "Revenue was $8,412 million in 2024.", "Revenue was $7,950 million in 2024."),
        ("plan,price\nBasic,$5\nPro,$9", "The Pro price is $9.", "The Pro price is $5."),
        ("plan\tprice\nBasic\t$5\nPro\t$9", "The Pro price is $9.", "The Pro price is $5."),
        ("The re-\nfund is\n$30.", "The refund is $30.", "The refund is $40."),
        ("We are at 5134 Elm Ave.", "We are at 5134 Elm Ave.", "We are at 5143 Elm Ave."),
        ("We are in suite 40.", "We are in suite 40.", "We are in suite 41."),
        ("Apply at a.example/x.", "Apply at a.example/x.", "Apply at a.example/y."),
        ("Pass --dry-run to it.", "Pass --dry-run to it.", "Pass --run-dry to it."),
        ("```\ncurio stop\ncurio up --to 8\n```", "curio stop curio up --to 8", "curio up --at 8"),
    ],
)
def test_the_built_in_checks_read_evidence_as_retrievers_return_it(text, right, wrong):
    assert verity_check(right, evidence(text), "").opinion == "confirms"
    assert verity_check(wrong, evidence(text), "").opinion in ("objects", "refutes")


@pytest.mark.parametrize(
    ("asked", "texts"),
    [
        ("Is the power on?", ["1. Turn the power off.\n2. Wait.\n3. Turn the power on."]),
        (
            "How long do I bake it?",
            ["Step 1: Bake it for 10 minutes.\nStep 2: Bake it for 25 minutes."],
        ),
        ("How do I cancel?", ["To cancel:\n1. Open Account.\n2. Confirm by email."]),
        ("Is the hotel open?", ["The hotel is open. The hotel pool is closed."]),
        ("What does a day pass cost?", ["A day pass costs $9, and a week pass costs $25."]),
        ("What does a pass cost?", ["A day pass costs $9.", "A monthly pass costs $60."]),
        ("Are refunds allowed?", ["## Refunds allowed\n\nRefunds are not allowed."]),
        ("How many staff?", ["Staff\nMar 31, 2025\nMar 31, 2024\nTotal staff\n405\n370"]),
        ("What was revenue?", [INCOME, INCOME]),
        ("What are the toaster's figures?", ["| Toaster | 24 | 900 | 2, 8 |"] * 2),
        ("What is the total?", [json.dumps(ORDER)]),
        ("What is the price?", ['{"name": "Tea", "price": 2}', '{"name": "Pie", "price": 4}']),
        ("What is the price?", ['{"price": 2}\n{"price": 4}']),
        ("What is the fee?", ["The fee is $12", "The fee is $125 a year."]),
        ("What is the fee?", ["# Basic\nThe fee is $5.\n# Pro\nThe fee is $9.", "The fee is $9."]),
    ],
)
def test_what_can_both_be_true_is_no_conflict(asked, texts):
    assert conflicts.find(question.parts(asked), evidence(*texts)) == []


@pytest.mark.parametrize(
    "texts",
    [
        ['{"name": "Tea", "price": 2}', '{"name": "Tea", "price": 4}'],
        ['{"price_cents": 200}', "The price is $4."],
        ["1. The price is $2.", "1. The price is $4."],
    ],
)
def test_two_sources_that_disagree_still_conflict(texts):
    assert len(conflicts.find(question.parts("What is the price?"), evidence(*texts))) == 1


@pytest.mark.parametrize(
    ("text", "claim", "fault"),
    [
        ("The pool closes at 6 pm.", "The pool closes at 5pm.", "5pm"),
        ("The owner is Ada Lee.", "The owner is Bo Chen.", "Bo Chen"),
        ("The pool is closed.", "The pool is open.", "open"),
        ("Shoes are refundable.", "Shoes aren't refundable.", "refundable"),
        ("Apply at a.example/x.", "Apply at a.example/y.", "a.example/y"),
    ],
)
def test_a_finding_quotes_the_words_at_fault(text, claim, fault):
    assert verity_check(claim, evidence(text), "").fault == fault
