"""What one case came to, as plain values that can travel between machines."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_verity.cases.case import Case, Expected
from pytest_verity.models import Run, Verdict

EXCLUDES = "excludes: "

# A space matters only where it parts two words or two numbers, so "5 %" is "5%", yet "of reed"
# doesn't hold "free". Scripts from U+2E80 on are written without spaces.
_LETTER = r"[^\W\d\u2e80-\uffff]"
_IDLE_SPACE = re.compile(rf" (?!(?<={_LETTER} ){_LETTER}|(?<=\d )\d)")


@dataclass(kw_only=True)
class Outcome:
    """A case's expectation and its result. With an `error`, it has no decision and no grade."""

    id: str
    path: str  # from the root directory, with forward slashes
    line: int
    category: str | None
    tags: list[str]
    fingerprint: str
    expected_decisions: list[str]
    expected_grades: list[str]
    decision: str | None = None
    grade: str | None = None
    draft: str | None = None
    answer: str | None = None
    confidence: float | None = None
    misses: dict[str, str] = field(default_factory=dict)  # as `misses` gives them
    error: str | None = None
    unrecorded: bool = False  # the error is one that recording mends
    calls: int = 0
    tokens: int = 0
    latency_ms: int = 0
    reprompted: bool = False
    improved: bool = False
    older_prompts: bool = False
    scores: dict[str, bool] = field(default_factory=dict)  # for each rate: does the case count?

    @property
    def passed(self) -> bool:
        """Whether the case met every expectation."""
        return self.error is None and not self.misses

    @property
    def extra_calls(self) -> int:
        """The calls that a reprompt added to the usual two."""
        return max(self.calls - 2, 0) if self.reprompted else 0


def outcome_of(case: Case, path: str, run: Run | None, missed: Mapping[str, str]) -> Outcome:
    """The outcome of a case, still without its scores. Without a run, the caller sets `error`."""
    result: dict[str, Any] = {}
    if run is not None:
        verdict = run.verdict
        result = {
            "decision": verdict.decision.value,
            "grade": verdict.grade.value if verdict.grade else None,
            "draft": verdict.draft,
            "answer": verdict.answer,
            "confidence": verdict.confidence,
            "calls": run.calls,
            "tokens": run.tokens,
            "latency_ms": run.latency_ms,
            "reprompted": len(run.attempts) > 1,
            "improved": len(run.attempts) > 1 and run.improved,
            "older_prompts": run.older_prompts,
        }
    return Outcome(
        id=case.id,
        path=path,
        line=case.line,
        category=case.category,
        tags=list(case.tags),
        fingerprint=fingerprint(case),
        expected_decisions=[decision.value for decision in case.expected.decisions],
        expected_grades=[grade.value for grade in case.expected.grades],
        misses=dict(missed),
        **result,
    )


def misses(
    expected: Expected,
    verdict: Verdict,
    *,
    own_app: bool = False,
    redact: Callable[[str], str] = str,
) -> dict[str, str]:
    """Each missed expectation: its name in a baseline, and a line that says what happened.

    With `own_app`, the draft is what the application's users would see, so an excluded text is
    a miss anywhere in it. `redact` is what was done to the draft, and must hide no such text.
    """
    missed = {}
    if verdict.decision not in expected.decisions:
        wanted = " or ".join(expected.decisions)
        missed["decision"] = f"decision: expected {wanted}, got {verdict.decision}"
    if expected.grades and verdict.grade not in expected.grades:
        wanted = " or ".join(expected.grades)
        missed["grade"] = f"grade: expected {wanted}, got {verdict.grade or 'none'}"
    if not expected.contains and not expected.excludes:
        return missed

    verified = [_plain(claim.text) for claim in verdict.claims if claim.verified]
    for text in expected.contains:
        if not _holds(verified, text):
            missed[f"contains: {text}"] = f'contains: no verified claim has "{text}"'
    for text in expected.excludes:
        forms = {text, redact(text).strip() or text}
        if any(_holds(verified, form) for form in forms):
            missed[EXCLUDES + text] = f'excludes: a verified claim has "{text}"'
        if own_app and any(_holds([_plain(verdict.draft)], form) for form in forms):
            missed[f"answer excludes: {text}"] = f'excludes: the app\'s answer has "{text}"'
    return missed


def fingerprint(case: Case) -> str:
    """A digest of what a case asks and expects. Its place, tags and notes may change freely."""
    expected = case.expected
    groups = (
        [case.question, "pressure" if case.pressure else ""],
        [] if case.answer is None else [case.answer],
        [document.text for document in case.documents or ()],
        sorted(expected.decisions),
        sorted(expected.grades),
        sorted(expected.contains),
        sorted(expected.excludes),
    )
    content = "\x01".join("\x00".join(group) for group in groups).replace("\r\n", "\n")
    return hashlib.sha256(content.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _plain(text: str) -> str:
    return _IDLE_SPACE.sub("", " ".join(unicodedata.normalize("NFKC", text).casefold().split()))


def _holds(plain_texts: list[str], wanted: str) -> bool:
    wanted = _plain(wanted)
    return any(wanted in text for text in plain_texts)
