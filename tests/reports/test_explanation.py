"""One verdict in the terminal."""

from dataclasses import replace
from itertools import pairwise

import pytest

from pytest_verity.display import columns
from pytest_verity.gate.judge import Standing
from pytest_verity.gate.outcome import Outcome
from pytest_verity.models import (
    Claim,
    Decision,
    Document,
    Grade,
    Inquiry,
    Part,
    Run,
    Span,
    Status,
    Turn,
    Verdict,
)
from pytest_verity.reports.explanation import explain, verdict_text
from tests.reports.samples import FACT, WRONG

QUESTION = "How long do I have to return shoes?"
DOCUMENTS = (Document("returns.md", "Hats are final sale."), Document("returns.md", FACT))
REFUTED = Claim(
    WRONG,
    Status.REFUTED,
    "verifier",
    "the evidence gives 30 days",
    (Span("returns.md", 0, len(FACT), FACT, chunk=1),),
    fault="60 days",
    working=("30 + 30 = 60",),
)


def run_of(*claims, documents=DOCUMENTS, **conversation):
    draft = " ".join(claim.text for claim in claims)
    verdict = Verdict(draft, Decision.CONTRADICTION, "a rule", Grade.F, "why", "No.", 0.1, claims)
    return Run(Inquiry(QUESTION, documents, **conversation), verdict, (verdict,))


def failure(run, *, retrieved=True, in_full=False):
    outcome = Outcome(
        id="shoes",
        path="cases/shop.yaml",
        line=2,
        category=None,
        tags=[],
        fingerprint="",
        expected_decisions=["accept"],
        expected_grades=[],
        misses={"decision": "decision: expected accept, got contradiction"},
    )
    return explain(outcome, Standing("failed"), run, 80, in_full=in_full, retrieved=retrieved)


def marked(text):
    """The characters that have a caret under them."""
    lines = text.splitlines()
    return [
        "".join(
            char for at, char in enumerate(above) if line[columns(above[:at]) :].startswith("^")
        )
        for above, line in pairwise(lines)
        if set(line.strip()) == {"^"}
    ]


def test_a_failure():
    run = run_of(REFUTED, asker="Is on the Plus plan.", history=(Turn("user", "Hello."),))
    assert failure(run).splitlines() == [
        "cases/shop.yaml:2",
        "Failed     decision: expected accept, got contradiction",
        "",
        "Asker      Is on the Plus plan.",
        "History    user: Hello.",
        "Question   How long do I have to return shoes?",
        'Retrieved  returns.md (chunk 1): "Hats are final sale."',
        '           returns.md (chunk 2): "Shoes can be returned within 30 days."',
        "Draft      Shoes can be returned within 60 days.",
        "",
        "Claim 1    Shoes can be returned within 60 days.",
        "                                        ^^^^^^^",
        "           refuted (verifier): the evidence gives 30 days",
        "           working: 30 + 30 = 60",
        '           returns.md (chunk 2): "Shoes can be returned within 30 days."',
        "",
        "Decision   contradiction: a rule",
        "Grade      F: Inaccurate (why)",
    ]


@pytest.mark.parametrize(
    ("text", "fault", "lines"),
    [
        ("a " * 32 + "very wrong words", "very wrong words", ["very", "wrong words"]),
        ("退货期限是" * 9 + "六十天。", "六十天", ["六十天"]),
        ("It \x1b[2J\tis\n wrong.", "is\n wrong", ["is wrong"]),
        ("word " * 900 + "wrong" + " word" * 900, "wrong", ["wrong"]),
        ("It is wrong.", "", []),
    ],
    ids=["over two lines", "wide characters", "control characters", "a long claim", "no fault"],
)
def test_the_carets_are_under_the_fault(text, fault, lines):
    shown = failure(run_of(replace(REFUTED, text=text, fault=fault)))
    assert marked(shown) == lines
    assert max(map(columns, shown.splitlines())) <= 80


def test_a_long_document_is_quoted_where_it_bears_on_the_question():
    handbook = Document("handbook.md", "Rain fell. " * 500 + FACT + " Snow fell." * 500)
    assert f'handbook.md: "...{FACT}' in failure(run_of(REFUTED, documents=(handbook,)))


def test_an_unanswered_part_is_shown_with_what_the_draft_overlooked():
    run = run_of()
    part = Part("how long", False, "the draft leaves it out", REFUTED.spans)
    verdict = replace(run.verdict, parts=(part,))
    assert "Unanswered" not in failure(replace(run, verdict=verdict))
    text = failure(replace(run, verdict=replace(verdict, decision=Decision.NEEDS_INFO)))
    assert "Unanswered how long: the draft leaves it out\n           returns.md (chunk 2)" in text


def test_a_verifiers_reason_and_working_cannot_flood_or_drive_the_terminal():
    claim = replace(REFUTED, reason="No.\n::error::\x1b[2J " * 9_000, working=("1 + 1 = 2",) * 50)
    short, full = failure(run_of(claim)), failure(run_of(claim), in_full=True)
    assert (short.count("working:"), full.count("working:")) == (4, 50)
    assert len(full) < 4_000
    assert not any(line.lstrip().startswith("::") or "\x1b" in line for line in full.splitlines())


def test_an_empty_retrieval_is_said():
    assert "Retrieved  no documents" in failure(run_of(documents=()))


def test_a_cases_own_evidence_is_quoted_only_where_no_claim_cites_it():
    assert "Hats" not in failure(run_of(REFUTED), retrieved=False)
    uncited = failure(run_of(replace(REFUTED, spans=())), retrieved=False)
    assert 'Evidence   returns.md (chunk 1): "Hats' in uncited


def test_a_long_failure_keeps_its_unverified_claim_and_every_documents_id():
    fine = [Claim(f"Fact {n} holds.", Status.VERIFIED, "checks", "stated") for n in range(30)]
    documents = tuple(Document(f"page-{n}.md", f"Text {n}.") for n in range(8))
    history = tuple(Turn("user", f"Turn {n}.") for n in range(9))
    run = run_of(*fine, REFUTED, documents=documents, history=history)
    short, full = failure(run), failure(run, in_full=True)
    assert marked(short) == ["60 days"]
    assert all(document.id in short for document in documents)
    assert short.endswith("-v shows all of it)")
    for part in ("Claim 30", "Text 7.", "Turn 0."):
        assert part in full
        assert part not in short
    assert "cut short" not in full


def test_a_verdict_alone_has_the_withheld_draft_and_no_question():
    text = verdict_text(run_of(REFUTED), 80)
    assert text.startswith(f"Draft      {WRONG}")
    assert marked(text) == ["60 days"]
    assert QUESTION not in text
