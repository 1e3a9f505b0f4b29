"""A report that version 0.1.0 wrote, and cases of today's shape to put into it."""

from pathlib import Path

from pytest_verity.reports import json

RELEASED = Path(__file__).parents[1] / "formats" / "v1" / "report.json"
FACT = "Shoes can be returned within 30 days."
WRONG = "Shoes can be returned within 60 days."


def released():
    return json.read(RELEASED)


def baseline(**keys):
    entry = {"decision": "accept", "grade": "A", "misses": [], "tools": None, "passes": None}
    entry["sample_mistakes"] = []
    return {**entry, "draft": FACT, "unverified": [], "retrieved": ["returns.md"], **keys}


def passing(name, draft=FACT, **keys):
    return {
        **released()["cases"][0],
        "id": name,
        "outcome": "passed",
        "decision": "accept",
        "grade": "A",
        "misses": [],
        "question": "How long do I have to return shoes?",
        "draft": draft,
        "answer": draft,
        "documents": [{"id": "returns.md", "text": FACT}],
        "retrieved": ["returns.md"],
        "baseline": baseline(),
        "claims": [],
        "conflicts": [],
        "parts": [],
        **keys,
    }


def regressed(name, **keys):
    """A case whose claim is refuted by the second of two chunks that share an id."""
    span = {"document": "returns.md", "chunk": 1, "start": 0, "end": len(FACT), "text": FACT}
    claim = {
        "text": WRONG,
        "verified": False,
        "status": "refuted",
        "settled_by": "verifier",
        "reason": "the evidence gives 30 days",
        "spans": [span],
        "fault": "60 days",
        "working": ["30 + 30 = 60"],
    }
    texts = [("returns.md", "Hats can't be returned, whatever the reason."), ("returns.md", FACT)]
    texts.append(("blog.md", "We once took shoes back for 60 days."))
    differences = {
        "outcome": "failed",
        "change": "regressed",
        "decision": "contradiction",
        "grade": "F",
        "misses": ["decision: expected accept, got contradiction"],
        "claims": [claim],
        "documents": [{"id": each, "text": text} for each, text in texts],
        "retrieved": [each for each, _ in texts],
        "asker": "Is on the Plus plan.",
        "history": [{"role": "user", "content": "I bought shoes."}],
    }
    return passing(name, **{"draft": WRONG, **differences, **keys})


def report_of(*cases, changed=()):
    report = released()
    failed = [case["id"] for case in cases if case["outcome"] in ("failed", "error")]
    report["gate"] = {
        "passed": not failed,
        "reasons": ["some cases failed"] if failed else [],
        "causes": [{"text": "some cases failed", "cases": failed, "metric": None}]
        if failed
        else [],
        "advice": "Fix that." if failed else None,
        "tolerated": [],
    }
    report["run"]["compared"] = True
    report["regressed"] = [case["id"] for case in cases if case["change"] == "regressed"]
    cases = [{**case, "changed": case["id"] in changed} for case in cases]
    return {**report, "cases": cases, "changed": list(changed)}
