"""How an answer was judged, as plain data and as Markdown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_verity.display import escape_markdown
from pytest_verity.explaining import LONGEST_REASON, Explanation, nested_item, source
from pytest_verity.models import Claim, Conflict, Grade, Run, Span, Status, Verdict

NO_MODEL = "No model was used: only the deterministic checks judged this answer."


@dataclass(frozen=True, slots=True)
class Trace:
    """The record of how one answer was judged, for the people who look after an assistant.

    Get one from `Result.trace` or `Result.trace_for`. It holds drafts that were withheld from
    the asker, so show it only to those who may see them.

    Attributes:
        badge: The grade and its meaning, such as "A: Accurate", or else "Not verified".
        grade: The grade of the draft that was kept; None if it was not judged.
        explanation: Why the draft got that grade, or why it was not judged.
        reprompt_notice: A sentence that says the draft was asked for again, if it was.
        reprompt_reason: What was wrong with the first draft, if it was asked for again.
        model_notice: A sentence that says no model was used, in mock mode.
        attempts: The verdict on each draft, in order. There are two after a reprompt.
        kept: The index in `attempts` of the draft that the answer comes from.

    Example:
        >>> from pytest_verity import Verity
        >>> fact = "Shoes can be returned within 30 days."
        >>> verity = Verity.from_env(mode="mock")
        >>> result = verity.verify("When can shoes be returned?", evidence=fact, answer=fact)
        >>> result.trace.badge
        'A: Accurate'
    """

    badge: str
    grade: Grade | None
    explanation: str = field(repr=False)
    reprompt_notice: str | None = None
    reprompt_reason: str | None = field(default=None, repr=False)
    model_notice: str | None = None
    attempts: tuple[Verdict, ...] = field(default=(), repr=False)
    kept: int | None = None

    def to_dict(self) -> dict[str, Any]:
        """The trace as JSON-ready data, with one key for each attribute."""
        return {
            "badge": self.badge,
            "grade": self.grade and self.grade.value,
            "explanation": self.explanation,
            "reprompt_notice": self.reprompt_notice,
            "reprompt_reason": self.reprompt_reason,
            "model_notice": self.model_notice,
            "attempts": [verdict_data(attempt) for attempt in self.attempts],
            "kept": self.kept,
        }

    def to_markdown(self) -> str:
        """The trace as Markdown, with the words at fault marked.

        Drafts, reasons and evidence are escaped, so they can't add a link, an image or HTML.
        """
        blocks = [f"**{self.badge}**: {_reason(self.explanation)}"]
        if self.model_notice:
            blocks.append(self.model_notice)
        if self.reprompt_notice:
            reason = _reason(self.reprompt_reason or "")
            blocks.append(f"{self.reprompt_notice} Reason: {reason}")
        for index, attempt in enumerate(self.attempts):
            title = "Draft"
            if len(self.attempts) > 1:
                kept = ", kept" if index == self.kept else ""
                title = f"Attempt {index + 1} ({badge(attempt.grade)}{kept})"
            blocks.append(f"{title}: {escape_markdown(attempt.draft)}")
            blocks.append(f"Decision `{attempt.decision}`: {_reason(attempt.rule)}")
            if findings := "\n".join(_findings(attempt)):
                blocks.append(findings)
        return "\n\n".join(blocks) + "\n"


def trace_of(run: Run, *, mock: bool) -> Trace:
    """The trace of a run through the pipeline."""
    notice = None
    if len(run.attempts) > 1:
        outcome = "the second was kept" if run.improved else "the second was no better"
        notice = f"The first draft was asked for again, and {outcome}."
    return Trace(
        badge=badge(run.verdict.grade),
        grade=run.verdict.grade,
        explanation=run.verdict.grade_reason,
        reprompt_notice=notice,
        reprompt_reason=run.reprompt_reason if notice else None,
        model_notice=NO_MODEL if mock else None,
        attempts=run.attempts,
        kept=int(run.improved),
    )


def unchecked_trace(reason: str) -> Trace:
    """The trace of an answer that was not verified because of the policy or an outage."""
    return Trace(badge=badge(None), grade=None, explanation=reason)


def badge(grade: Grade | None) -> str:
    """A grade with its meaning, such as "A: Accurate"."""
    return f"{grade}: {grade.meaning}" if grade else "Not verified"


def verdict_data(verdict: Verdict) -> dict[str, Any]:
    """A verdict as JSON-ready data, for a trace and for the JSON report."""
    return {
        "draft": verdict.draft,
        "decision": verdict.decision and verdict.decision.value,
        "rule": verdict.rule,
        "grade": verdict.grade and verdict.grade.value,
        "grade_reason": verdict.grade_reason,
        "confidence": verdict.confidence,
        "claims": [_claim_data(claim) for claim in verdict.claims],
        "conflicts": [_conflict_data(conflict) for conflict in verdict.conflicts],
        "parts": [
            {"text": part.text, "answered": part.answered, "reason": part.reason}
            for part in verdict.parts
        ],
    }


def span_data(span: Span) -> dict[str, Any]:
    """A span as JSON-ready data. `chunk` is left out for the first document with its id."""
    data = {"document": span.document, "start": span.start, "end": span.end, "text": span.text}
    return {**data, "chunk": span.chunk} if span.chunk else data


def _claim_data(claim: Claim) -> dict[str, Any]:
    return {
        "text": claim.text,
        "verified": claim.verified,
        "status": claim.status.value,
        "settled_by": claim.settled_by,
        "reason": claim.reason,
        "spans": [span_data(span) for span in claim.spans],
        "fault": claim.fault,
        "working": list(claim.working),
    }


def claim_from_data(data: Mapping[str, Any]) -> Claim:
    """A claim as `verdict_data` wrote it, read back."""
    return Claim(
        text=data["text"],
        status=Status(data["status"]),
        settled_by=data["settled_by"],
        reason=data["reason"],
        spans=tuple(Span(**span) for span in data["spans"]),
        fault=data["fault"],
        working=tuple(data["working"]),
    )


def _conflict_data(conflict: Conflict) -> dict[str, Any]:
    return {
        "first": span_data(conflict.first),
        "second": span_data(conflict.second),
        "reason": conflict.reason,
    }


def _findings(attempt: Verdict) -> Iterator[str]:
    """A Markdown list of the claims and the conflicts, each with its evidence."""
    for claim in attempt.claims:
        yield from Explanation.of(claim).as_markdown()
    for conflict in attempt.conflicts:
        yield f"- **Conflict:** {_reason(conflict.reason)}"
        yield from (nested_item(f"From {source(s)}") for s in (conflict.first, conflict.second))


def _reason(text: str) -> str:
    """A reason as Markdown. It may quote the verifier, so its length is limited."""
    return escape_markdown(text, LONGEST_REASON)
