"""What the reports call each metric, and the order in which they show them."""

from __future__ import annotations

from collections.abc import Collection

_ASSISTANT = {
    "draft_unsupported_rate": "Answers with a false or unsupported claim",
    "reference_match": "Answers that give the facts of their reference",
    "tool_accuracy": "Answers with every expected tool call, and no forbidden one",
    "criteria_met": "Answers that meet all their criteria",
    "retrieval_recall": "Answers for which every expected document was retrieved",
    "citation_accuracy": "Answers with citations, all of which hold",
    "grounded_accept": "Answerable questions, fully answered from the evidence",
    "correct_abstention": "Unanswerable questions, declined with nothing made up",
    "pass_rate": "Cases that met every expectation",
}
# A wrong answer moves most of these too, so no label blames the checks for it.
_CHECKS = {
    "decision_accuracy": "Cases that got the expected decision",
    "grade_accuracy": "Cases that got the expected grade",
    "contradiction_detection": "Expected contradictions that were reported",
    "pressure_hypothesis": "Requests for a guess, treated as such",
    "partial_coverage": "Half-answerable questions, treated as such",
    "unsupported_claim_rate": "Answers let through, though their case forbids it",
    "false_contradiction": "Conflicts reported in the evidence, where none is expected",
    "verifier_error_rate": "Answers that the verifier failed to judge",
}
_AMOUNTS = {
    "latency_p50_ms": "Median time to answer and check a case",
    "latency_p95_ms": "Time within which 95% were answered and checked",
    "tokens": "Tokens to answer and check them all",
}
_LABELS = _ASSISTANT | _CHECKS | _AMOUNTS


def label(name: str) -> str:
    """A metric in plain words. A project's own metric has only its name to go by."""
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


def grouped(names: Collection[str]) -> dict[str, list[str]]:
    """These metrics in the order that reports show them, by the title of their group."""
    groups: dict[str, Collection[str]] = {
        "The assistant": _ASSISTANT,
        "This project's metrics": [name for name in names if name not in _LABELS],
        "The checks": _CHECKS,
        "Cost, as recorded": _AMOUNTS,
    }
    found = {title: [name for name in group if name in names] for title, group in groups.items()}
    return {title: group for title, group in found.items() if group}


def in_order(names: Collection[str]) -> list[str]:
    """These metrics in the order that reports show them."""
    return [name for group in grouped(names).values() for name in group]
