"""How the rules look up the evidence's facts."""

from pytest_verity.models import Document, Span
from pytest_verity.rules.index import Index
from pytest_verity.text.evidence import Evidence
from tests.pipeline.running import checked


def index(*texts):
    return Index(Evidence(Document("page", text) for text in texts))


def test_a_key_is_known_as_written_and_as_words():
    assert index('{"WiFi": "yes", "openLate": true}').vocabulary >= {"wifi", "open", "late"}


def test_a_long_text_is_read_once_for_all_cases():
    text = "A locker costs $14 a month. " * 200
    assert index(text).facts[0] is index(text).facts[0]
    assert index("Hello.", text).facts[1].place == 1


def test_chunks_that_share_an_id_are_kept_apart():
    facts = index("Tea costs $2.", "Pie costs $4.").within([Span("page", 0, 5, "Pie c", 1)])
    assert [fact.text for fact in facts] == ["Pie costs $4."]


def test_a_conflict_is_found_among_many_similar_sentences():
    filler = " ".join(f"The fee for locker {n} is ${n + 1}." for n in range(300))
    verdict = checked("What is the fee for locker 250?", [filler, "The fee for locker 250 is $9."])
    (conflict,) = verdict.conflicts
    assert conflict.first.text == "The fee for locker 250 is $251."
    assert (conflict.second.document, conflict.second.text) == (
        "doc2",
        "The fee for locker 250 is $9.",
    )
