"""The `--verity-json` report. It holds all that any other report needs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from pydantic import TypeAdapter, ValidationError

from pytest_verity import migrate
from pytest_verity.cases.case import Case, Expected
from pytest_verity.errors import HookError, VerityError
from pytest_verity.files import read_json
from pytest_verity.gate import baseline
from pytest_verity.gate.expectations import Redact, as_data
from pytest_verity.gate.judge import JudgedRun, Standing, problems
from pytest_verity.gate.notes import RunFacts
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.report import OldResult, OutcomeFields, Report, ReportedCase, RunSummary
from pytest_verity.gate.roster import Roster
from pytest_verity.models import Inquiry, Run
from pytest_verity.pipeline.flow import redacted, with_texts
from pytest_verity.reports import labels
from pytest_verity.reports.headline import headline
from pytest_verity.runtime.trace import verdict_data

VERSION = 1  # keys are only ever added
STATUSES = ("passed", "known_miss", "failed", "error")

# The bulky keys of a case's entry: its texts and claims. A worker sends them only if they'll show.
Detail = Mapping[str, Any]


def _expected_texts(expected: Expected) -> dict[str, Any]:
    """The bulky part of what a case expects. Its outcome has the rest."""
    return {
        "contains": list(expected.contains),
        "excludes": list(expected.excludes),
        "says": list(expected.says),
        "reference": expected.reference,
        "criteria": list(expected.criteria),
        "tools": list(map(as_data, expected.tools)),
        "not_tools": list(map(as_data, expected.not_tools)),
        "custom": dict(expected.custom),
    }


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
    "marks": [],
    "documents": [],
    "expected": _expected_texts(Expected()),
}


def detail(case: Case, run: Run | None, redact: Redact) -> Detail:
    """A case's texts and claims, redacted. Without a run, it has only what the case gives."""
    try:
        inquiry = run.inquiry if run else _redacted_inquiry(case, redact)
        expected = with_texts(_expected_texts(case.expected), redact)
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
        found["marks"] = [asdict(mark) for mark in run.marks]
    return found


def build(
    judgement: JudgedRun,
    roster: Roster,
    facts: RunFacts,
    details: Mapping[str, Detail],
    *,
    compared: bool,
    notes: Sequence[str],
) -> Report:
    """The report of a judged run. It has no time of day, so equal runs give the same text."""
    cases = [
        _case(case, stands, details.get(case.id, _NO_DETAIL)) for case, stands in judgement.cases
    ]
    reprompted = [case for case, _ in judgement.cases if case.reprompted]
    reasons = judgement.reasons
    return {
        "version": VERSION,
        "mode": facts.mode,
        "model": facts.model,
        "run": _run(judgement, roster, facts, compared=compared),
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
        "metrics": {name: judgement.metrics[name] for name in labels.in_order(judgement.metrics)},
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


def render(report: Report) -> str:
    """The text of the file: the headline, and then a line for each key, metric and case.

    `json` can indent only in pure Python, which takes several times as long.
    """
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode
    members = []
    for key, value in {"headline": str(headline(report)), **report}.items():
        if key == "cases":
            text = _on_lines(map(encode, report["cases"]), "[]", depth=1)
        elif key == "metrics":
            rows = (f"{encode(name)}: {encode(row)}" for name, row in report["metrics"].items())
            text = _on_lines(rows, "{}", depth=1)
        else:
            text = encode(value)
        members.append(f"{encode(key)}: {text}")
    return _on_lines(members, "{}", depth=0) + "\n"


def read(path: Path) -> Report:
    """A stored report, in today's shape. Raises `VerityError` for any other file."""
    remedy = "Write one with pytest --verity --verity-json=PATH"
    # A baseline given by mistake has a higher version, but upgrading would not help with it.
    stored = read_json(path, "report", baseline.VERSION, remedy)
    is_baseline = isinstance(stored.get("cases"), dict)
    if stored["version"] > VERSION and not is_baseline:
        raise VerityError(f"the report {path} has a newer format. Upgrade pytest-verity")
    try:
        report = migrate.report(stored)
        # Only checked, since pydantic's copy would lack any key that a later release has added.
        TypeAdapter(Report).validate_python(report, strict=True)
    except (KeyError, TypeError, AttributeError):
        raise VerityError(f"{path} is not a report. {remedy}") from None
    except ValidationError as error:
        problem = baseline.first_problem(error)
        raise VerityError(f"{path} is not a report, or was edited ({problem}). {remedy}") from None
    return cast(Report, report)


class Shard(NamedTuple):
    """One part of a split run, read back from its report so that `verity merge` can judge it."""

    facts: RunFacts
    roster: Roster
    cases: list[tuple[Outcome, Detail]]


def read_shard(path: Path) -> Shard:
    """The shard that wrote this report. Raises `VerityError` if the report holds too little."""
    report = read(path)
    run = report["run"]
    if not run.get("mergeable", True):
        raise VerityError(f"{path} holds too little to be merged. Run that shard with this release")
    try:
        facts = TypeAdapter(RunFacts).validate_python(
            {**run, "mode": report["mode"], "model": report["model"]}
        )
    except ValidationError as error:
        problem = baseline.first_problem(error)
        raise VerityError(f"{path} was edited ({problem}). Run that shard again") from None
    roster = Roster(
        cases=[*run["not_run"], *(case["id"] for case in report["cases"])],
        ignored=run["ignored"],
        strays=run["strays"],
        rates={
            name: row["lower_is_better"]
            for name, row in report["metrics"].items()
            if row["kind"] == "rate"
        },
    )
    return Shard(facts, roster, [(_outcome(case), _detail_in(case)) for case in report["cases"]])


def _on_lines(items: Iterable[str], brackets: str, depth: int) -> str:
    """A JSON array or object, with each of its encoded items on a line of its own."""
    margin = "\n" + "  " * depth
    return f"{brackets[0]}{margin}  {f',{margin}  '.join(items)}{margin}{brackets[1]}"


def _run(judgement: JudgedRun, roster: Roster, facts: RunFacts, *, compared: bool) -> RunSummary:
    ran = {case.id for case, _ in judgement.cases}
    run = {
        **{key: value for key, value in vars(facts).items() if key not in ("mode", "model")},
        "mishaps": [reason._asdict() for reason in facts.mishaps],
        "complete": judgement.complete,
        "collected": max(len(roster.cases), len(ran)),
        "ran": len(ran),
        "compared": compared,
        "not_run": [name for name in roster.cases if name not in ran],
        "ignored": roster.ignored,
        "strays": roster.strays,
    }
    return cast(RunSummary, run)


def _case(case: Outcome, stands: Standing, bulk: Detail) -> ReportedCase:
    entry = {
        "id": case.id,
        "outcome": stands.status,
        "change": stands.change,
        "changed": stands.changed,
        "misses": problems(case, stands),
        "missed": case.misses,
        "baseline": stands.entry and _old_result(stands.entry),
        "edited": stands.edited and _old_result(stands.edited),
        **{key: getattr(case, key) for key in OutcomeFields.__annotations__},
        **bulk,
        "expected": {
            "decision": case.expected_decisions,
            "grade": case.expected_grades,
            "retrieved": case.expected_retrieved,
            **bulk["expected"],
        },
    }
    return cast(ReportedCase, entry)


def _outcome(case: Mapping[str, Any]) -> Outcome:
    expected = case["expected"]
    return Outcome(
        **{key: case[key] for key in OutcomeFields.__annotations__},
        expected_decisions=expected["decision"],
        expected_grades=expected["grade"],
        expected_retrieved=expected["retrieved"],
        expected_tools=[call["name"] for call in expected["tools"]],
        misses=case["missed"],
    )


def _detail_in(case: Mapping[str, Any]) -> Detail:
    return {key: case[key] for key in _NO_DETAIL}


def _old_result(entry: baseline.Entry) -> OldResult:
    return {
        "decision": entry.decision and entry.decision.value,
        "grade": entry.grade and entry.grade.value,
        "misses": entry.misses,
        "draft": None if entry.digests else entry.draft,
        "unverified": None if entry.digests else entry.unverified,
        "retrieved": entry.retrieved,
        "tools": None if entry.digests else entry.tools,
        "passes": entry.passes,
        "sample_mistakes": entry.sample_mistakes,
    }


def _redacted_inquiry(case: Case, redact: Redact) -> Inquiry:
    inquiry = redacted(case.inquiry, redact)
    documents = tuple(replace(each, id=redact(each.id)) for each in inquiry.documents)
    return replace(inquiry, documents=documents)


def _categories(cases: Sequence[ReportedCase]) -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = {}
    tally = Counter((case["category"] or "", case["outcome"]) for case in cases)
    for (category, status), count in sorted(tally.items()):
        row = table.setdefault(category, dict.fromkeys(("n", *STATUSES), 0))
        row["n"] += count
        row[status] = count
    return table


def _confusion(cases: Sequence[ReportedCase]) -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = {}
    tally = Counter(
        (" or ".join(sorted(case["expected"]["decision"])), case["decision"] or "error")
        for case in cases
        if case["expected"]["decision"]
    )
    for (expected, got), count in sorted(tally.items()):
        table.setdefault(expected, {})[got] = count
    return table
