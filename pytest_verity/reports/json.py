"""The `--verity-json` report. It holds all that any other report needs."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from pytest_verity.cases.case import Case
from pytest_verity.errors import HookError, VerityError
from pytest_verity.files import read_json
from pytest_verity.gate import baseline
from pytest_verity.gate.judge import Judgement, Reason, Standing
from pytest_verity.gate.notes import RunFacts
from pytest_verity.gate.outcome import Outcome, Redact
from pytest_verity.gate.roster import Roster
from pytest_verity.models import Document, Inquiry, Run, Turn
from pytest_verity.runtime.trace import verdict_data

VERSION = 1  # keys are only ever added
STATUSES = ("passed", "known_miss", "failed", "error")

Detail = Mapping[str, Any]  # the bulky part of a case's entry

# The fields of an `Outcome` that a case's entry has under their own names.
_OUTCOME_KEYS = (
    "id",
    "path",
    "line",
    "category",
    "tags",
    "fingerprint",
    "decision",
    "grade",
    "error",
    "draft",
    "answer",
    "confidence",
    "unverified",
    "retrieved",
    "citations_hold",
    "calls",
    "tokens",
    "latency_ms",
    "reprompted",
    "improved",
    "scores",
    "unrecorded",
    "older_prompts",
    "evidence_unused",
    "recording",
)
_NO_DETAIL: Detail = {
    "question": "",
    "pressure": False,
    "history": [],
    "asker": None,
    "rule": None,
    "grade_reason": None,
    "reprompt_reason": None,
    "claims": [],
    "conflicts": [],
    "parts": [],
    "documents": [],
    "expected": {"contains": [], "excludes": [], "says": [], "custom": {}},
}


def detail(case: Case, run: Run | None, redact: Redact) -> Detail:
    """The bulky part of a case's entry. Without a run, it shows the case's own text."""
    try:
        inquiry = run.inquiry if run else _redacted_inquiry(case, redact)
        expected = {
            key: _redacted_value(getattr(case.expected, key), redact)
            for key in _NO_DETAIL["expected"]
        }
    except HookError:  # what can't be redacted isn't shown
        return _NO_DETAIL
    found = {
        **_NO_DETAIL,
        "question": inquiry.question,
        "pressure": inquiry.pressure,
        "history": [{"role": turn.role, "content": turn.content} for turn in inquiry.history],
        "asker": inquiry.asker,
        "documents": [{"id": each.id, "text": each.text} for each in inquiry.documents],
        "expected": expected,
    }
    if run is not None:
        found.update(item for item in verdict_data(run.verdict).items() if item[0] in found)
        found["reprompt_reason"] = run.reprompt_reason
    return found


def build(
    judgement: Judgement,
    roster: Roster,
    facts: RunFacts,
    details: Mapping[str, Detail],
    *,
    compared: bool,
    notes: Sequence[str],
) -> dict[str, Any]:
    """The report. It has no time of day and no order of running, so equal runs give one text."""
    cases = [
        _case(case, stands, details.get(case.id, _NO_DETAIL)) for case, stands in judgement.cases
    ]
    ran = {case["id"] for case in cases}
    reprompted = [case for case, _ in judgement.cases if case.reprompted]
    reasons = judgement.reasons
    return {
        "version": VERSION,
        "mode": facts.mode,
        "model": facts.model,
        "run": {
            **{key: value for key, value in vars(facts).items() if key not in ("mode", "model")},
            "mishaps": [reason._asdict() for reason in facts.mishaps],
            "complete": judgement.complete,
            "collected": max(len(roster.cases), len(cases)),
            "ran": len(cases),
            "compared": compared,
            "not_run": [name for name in roster.cases if name not in ran],
            "ignored": roster.ignored,
            "strays": roster.strays,
        },
        "gate": {
            "passed": not reasons,
            "reasons": [str(reason) for reason in reasons],
            "causes": [
                {"text": str(reason), "cases": list(reason.cases), "metric": reason.metric}
                for reason in reasons
            ],
            "advice": reasons[0].advice if reasons else None,
            "tolerated": judgement.tolerated,
        },
        "notes": list(notes),
        "metrics": judgement.metrics,
        "categories": _categories(cases),
        "confusion": _confusion(cases),
        "regressed": [case["id"] for case in cases if case["change"] == "regressed"],
        "fixed": [case["id"] for case in cases if case["change"] == "fixed"],
        "changed": [case["id"] for case in cases if case["changed"]],
        "edited": [case["id"] for case in cases if case["edited"]],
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
    # A baseline given by mistake has a higher version, but upgrading would not help with it.
    report = read_json(path, "report", baseline.VERSION, remedy)
    cases = report.get("cases")
    if report["version"] > VERSION and not isinstance(cases, dict):
        raise VerityError(f"the report {path} has a newer format. Upgrade pytest-verity")
    if not (
        isinstance(cases, list)
        and all(isinstance(case, dict) and {"id", "outcome"} <= case.keys() for case in cases)
        and all(isinstance(report.get(key), dict) for key in ("metrics", "gate"))
    ):
        raise VerityError(f"{path} is not a report. {remedy}")
    return report


class Shard(NamedTuple):
    """All that a report's run was judged from, so that it can be judged again with others."""

    facts: RunFacts
    roster: Roster
    cases: list[tuple[Outcome, Detail]]


def read_shard(path: Path) -> Shard:
    """The opposite of `build`. Raises `VerityError` for a file that doesn't hold enough."""
    report = read(path)
    try:
        run = {**report["run"], "mode": report["mode"], "model": report["model"]}
        facts = RunFacts(**{each.name: run[each.name] for each in fields(RunFacts)})
        facts.mishaps = [Reason(**reason) for reason in run["mishaps"]]
        cases = [(_outcome(case), _detail_in(case)) for case in report["cases"]]
        roster = Roster(
            cases=[*run["not_run"], *(outcome.id for outcome, _ in cases)],
            ignored=run["ignored"],
            strays=run["strays"],
            rates={
                name: row["lower_is_better"]
                for name, row in report["metrics"].items()
                if row["kind"] == "rate"
            },
        )
    except (KeyError, TypeError) as error:
        raise VerityError(
            f"{path} was edited, or written by an older version ({error!r}). "
            "Run that shard again with this version"
        ) from None
    return Shard(facts, roster, cases)


def _case(case: Outcome, stands: Standing, bulk: Detail) -> dict[str, Any]:
    return {
        "id": case.id,
        "outcome": stands.status,
        "change": stands.change,
        "changed": stands.changed,
        "misses": [*case.misses.values(), *stands.worse],
        "missed": case.misses,
        "baseline": stands.entry and _old_result(stands.entry),
        "edited": stands.edited and _old_result(stands.edited),
        **{key: getattr(case, key) for key in _OUTCOME_KEYS},
        **bulk,
        "expected": {
            "decision": case.expected_decisions,
            "grade": case.expected_grades,
            "retrieved": case.expected_retrieved,
            **bulk["expected"],
        },
    }


def _outcome(case: Mapping[str, Any]) -> Outcome:
    expected = case["expected"]
    return Outcome(
        **{key: case[key] for key in _OUTCOME_KEYS},
        expected_decisions=expected["decision"],
        expected_grades=expected["grade"],
        expected_retrieved=expected["retrieved"],
        misses=case["missed"],
    )


def _detail_in(case: Mapping[str, Any]) -> Detail:
    return {key: case[key] for key in _NO_DETAIL}


def _old_result(entry: baseline.Entry) -> dict[str, Any]:
    return {
        "decision": entry.decision,
        "grade": entry.grade,
        "misses": entry.misses,
        "draft": None if entry.digests else entry.draft,
        "unverified": None if entry.digests else entry.unverified,
        "retrieved": entry.retrieved,
    }


def _redacted_inquiry(case: Case, redact: Redact) -> Inquiry:
    return Inquiry(
        question=redact(case.question),
        documents=tuple(Document(redact(d.id), redact(d.text)) for d in case.documents or ()),
        pressure=case.pressure,
        history=tuple(Turn(turn.role, redact(turn.content)) for turn in case.history),
        asker=case.asker and redact(case.asker),
    )


def _redacted_value(value: Any, redact: Redact) -> Any:
    """A value from a case file as JSON, with its texts redacted."""
    if isinstance(value, Mapping):
        return {str(key): _redacted_value(inner, redact) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_redacted_value(inner, redact) for inner in value]
    is_finite = isinstance(value, float) and math.isfinite(value)
    return value if value is None or is_finite or isinstance(value, int) else redact(str(value))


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
