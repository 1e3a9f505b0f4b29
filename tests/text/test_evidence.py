"""Documents are cut into verbatim spans, and JSON into its fields."""

import json

import pytest

from pytest_verity.models import Document
from pytest_verity.text import records
from pytest_verity.text.evidence import Evidence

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


def test_a_document_is_split_once_and_only_when_a_span_is_needed(monkeypatch):
    texts, split = [], records.split
    monkeypatch.setattr(records, "split", lambda text: texts.append(text) or split(text))
    found = evidence("It costs $5. It is red.")
    assert found.span_at((0, 0, 12)).text == "It costs $5."
    assert texts == []
    assert len(found) == len(found.offsets()) == 2
    assert texts == ["It costs $5. It is red."]


def test_chunks_that_share_an_id_are_numbered():
    assert [span.chunk for span in evidence("Tea costs $2.", "Pie costs $4.")] == [0, 1]
