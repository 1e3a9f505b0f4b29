"""The `--verity-json` report. It holds all that any other report needs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pytest_verity.cases.case import Case
from pytest_verity.errors import VerityError
from pytest_verity.files import read_json
from pytest_verity.gate.judge import Judgement, Roster, Standing
from pytest_verity.gate.outcome import Outcome
from pytest_verity.models import Run, Span

VERSION = 1
STATUSES = ("passed", "known_miss", "failed", "error")


def detail(case: Case, run: Run | None) -> dict[str, Any]:
    """The bulky part of a case's entry, built only for a report that shows it.

    The text is the run's, which has been redacted. So a case without a run shows none.
    """
    expected = {"contains": list(case.expected.contains), "excludes": list(case.expected.excludes)}
    if run is None:
        return {"expected": expected}
    verdict = run.verdict
    return {
        "expected": expected,
        "question": run.inquiry.question,
        "pressure": run.inquiry.pressure,
        "documents": [{"id": each.id, "text": each.text} for each in run.inquiry.documents],
        "rule": verdict.rule,
        "grade_reason": verdict.grade_reason,
        "reprompt_reason": run.reprompt_reason,
        "claims": [
            {
                "text": claim.text,
                "verified": claim.verified,
                "status": claim.status.value,
                "settled_by": claim.settled_by,
                "reason": claim.reason,
                "spans": [_span(span) for span in claim.spans],
            }
            for claim in verdict.claims
        ],
        "conflicts": [
            {"first": _span(each.first), "second": _span(each.second), "reason": each.reason}
            for each in verdict.conflicts
        ],
        "parts": [
            {"text": part.text, "answered": part.answered, "reason": part.reason}
            for part in verdict.parts
        ],
    }


def build(
    judgement: Judgement,
    roster: Roster,
    details: Mapping[str, Mapping[str, Any]],
    *,
    mode: str,
    model: str,
    source: str,
    compared: bool,
    notes: Sequence[str],
) -> dict[str, Any]:
    """The report. It has no time of day and no order of running, so equal runs give one text."""
    cases = [_case(case, stands, details.get(case.id, {})) for case, stands in judgement.cases]
    reprompted = [case for case, _ in judgement.cases if case.reprompted]
    reasons = judgement.reasons
    return {
        "version": VERSION,
        "mode": mode,
        "model": model,
        "run": {
            "source": source,
            "complete": judgement.complete,
            "collected": max(len(roster.cases), len(cases)),
            "ran": len(cases),
            "compared": compared,
        },
        "gate": {
            "passed": not reasons,
            "reasons": [str(reason) for reason in reasons],
            "advice": reasons[0].advice if reasons else None,
            "tolerated": judgement.tolerated,
        },
        "notes": list(notes),
        "metrics": judgement.metrics,
        "categories": _categories(cases),
        "confusion": _confusion(cases),
        "regressed": [case["id"] for case in cases if case["change"] == "regressed"],
        "fixed": [case["id"] for case in cases if case["change"] == "fixed"],
        "vanished": roster.vanished,
        "reprompts": {
            "reprompted": len(reprompted),
            "improved": sum(case.improved for case in reprompted),
            "extra_calls": sum(case.extra_calls for case in reprompted),
        },
        "cases": cases,
    }


def render(report: Mapping[str, Any]) -> str:
    """The text of the file."""
    text = json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False)
    # A model can send half of a surrogate pair, which only an escape can store.
    return text.encode("utf-8", "backslashreplace").decode() + "\n"


def read(path: Path) -> dict[str, Any]:
    """A report that was written earlier. Raises `VerityError` for any other file."""
    remedy = "Write one with pytest --verity --verity-json=PATH"
    report = read_json(path, "report", VERSION, remedy)
    cases = report.get("cases")
    if not (
        isinstance(cases, list)
        and all(isinstance(case, dict) and {"id", "outcome"} <= case.keys() for case in cases)
        and all(isinstance(report.get(key), dict) for key in ("metrics", "gate"))
    ):
        raise VerityError(f"{path} is not a report. {remedy}")
    return report


def _span(span: Span) -> dict[str, Any]:
    return {"document": span.document, "start": span.start, "end": span.end, "text": span.text}


def _case(case: Outcome, stands: Standing, bulk: Mapping[str, Any]) -> dict[str, Any]:
    before = stands.entry
    return {
        "id": case.id,
        "path": case.path,
        "line": case.line,
        "category": case.category,
        "tags": case.tags,
        "fingerprint": case.fingerprint,
        "outcome": stands.status,
        "change": stands.change,
        "decision": case.decision,
        "grade": case.grade,
        "misses": [*case.misses.values(), *["the grade fell to F"] * stands.fell_to_f],
        "error": case.error,
        "baseline": before
        and {"decision": before.decision, "grade": before.grade, "misses": before.misses},
        "draft": case.draft,
        "answer": case.answer,
        "confidence": case.confidence,
        "calls": case.calls,
        "tokens": case.tokens,
        "latency_ms": case.latency_ms,
        "reprompted": case.reprompted,
        "improved": case.improved,
        "scores": case.scores,
        "question": "",
        "pressure": False,
        "rule": None,
        "grade_reason": None,
        "reprompt_reason": None,
        "claims": [],
        "conflicts": [],
        "parts": [],
        "documents": [],
        **bulk,
        "expected": {
            "decision": case.expected_decisions,
            "grade": case.expected_grades,
            **bulk.get("expected", {"contains": [], "excludes": []}),
        },
    }


def _categories(cases: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = {}
    tally = Counter((case["category"] or "", case["outcome"]) for case in cases)
    for (category, status), count in sorted(tally.items()):
        row = table.setdefault(category, dict.fromkeys(("n", *STATUSES), 0))
        row["n"] += count
        row[status] = count
    return table


def _confusion(cases: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = {}
    tally = Counter(
        (" or ".join(sorted(case["expected"]["decision"])), case["decision"] or "error")
        for case in cases
    )
    for (expected, got), count in sorted(tally.items()):
        table.setdefault(expected, {})[got] = count
    return table
