"""The rules alone (mock mode) on RAGTruth, QACC, SQuAD 2.0, WiCE and our realistic answers."""

from benchmarks.accuracy import common, strong
from pytest_verity.models import Decision
from pytest_verity.rules import Reviewer
from pytest_verity.text import sentences
from pytest_verity.text.evidence import Evidence


def review(row, draft):
    inquiry = common.inquiry(row)
    return Reviewer(inquiry, Evidence(inquiry.documents)).review(draft)


def objections(row):
    """For each sentence of an answer: is it in a marked span, and any objections to its claims."""
    answer = row["answer"]
    marked = [(at, at + len(text)) for text in row["spans"] if (at := answer.find(text)) >= 0]
    labels = review(row, answer).labels
    objected = [each for each in labels if each.rules_opinion in ("objects", "refutes")]
    for piece in sentences.split(answer):
        inside = any(start < piece.end and piece.start < end for start, end in marked)
        yield inside, [each for each in objected if piece.start <= each.statement.start < piece.end]


def found_conflicts(row):
    return review(row, "").conflicts


def measures(folder):
    """Each measure, as (row, flag) pairs."""
    ragtruth = [
        (row, *each) for row in common.rows(folder, "ragtruth_qa") for each in objections(row)
    ]
    yield (
        "RAGTruth: unmarked sentences objected to",
        [(r, f) for r, inside, f in ragtruth if not inside],
    )
    yield "RAGTruth: marked sentences objected to", [(r, f) for r, inside, f in ragtruth if inside]

    qacc, squad = common.rows(folder, "qacc"), common.rows(folder, "squad2")
    consistent = [row for row in qacc if row["label"] == "consistent"]
    yield "QACC: false conflicts", [(row, found_conflicts(row)) for row in consistent]
    conflicting = [row for row in qacc if row["label"] != "consistent"]
    yield "QACC: real conflicts found", [(row, found_conflicts(row)) for row in conflicting]
    yield "SQuAD: false conflicts", [(row, found_conflicts(row)) for row in squad]

    abstained = [(row, common.verdict(row).decision is Decision.NEEDS_INFO) for row in squad]
    for label in ("unanswerable", "answerable"):
        yield (
            f"SQuAD: abstained, {label}",
            [pair for pair in abstained if pair[0]["label"] == label],
        )

    realistic = [(row, common.verdict(row)) for row in strong.rows("realistic")]
    for name, is_right in (("right", True), ("faulty", False)):
        rows = [pair for pair in realistic if (pair[0]["label"] in strong.RIGHT_LABELS) is is_right]
        accepted = [(row, got.decision is Decision.ACCEPT) for row, got in rows]
        yield f"realistic: accepted, {name}", accepted

    wice = [
        (row, common.verdict({**row, "answer": row["claim"]}))
        for row in common.rows(folder, "wice")
    ]
    for label in ("supported", "partially_supported", "not_supported"):
        rows = [(row, got) for row, got in wice if row["label"] == label]
        verified = [(row, got.claims and all(c.verified for c in got.claims)) for row, got in rows]
        yield f"WiCE: verified, {label}", verified
        yield (
            f"WiCE: confidence at least 0.5, {label}",
            [(r, got.confidence >= 0.5) for r, got in rows],
        )
