"""How an answer was judged, as plain data and as Markdown."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from pytest_verity.models import Claim, Grade, Run, Span, Verdict

NO_MODEL = "No model was used: only the deterministic checks judged this answer."

# Markup, and what makes a renderer turn plain text into a link or a mention.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#!$@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Trace:
    """The grade badge, its explanation and the reprompt notice, with each attempt's claims."""

    badge: str
    grade: Grade | None
    explanation: str = field(repr=False)
    reprompt_notice: str | None = None
    reprompt_reason: str | None = field(default=None, repr=False)
    model_notice: str | None = None
    attempts: tuple[Verdict, ...] = field(default=(), repr=False)
    kept: int | None = None  # the index of the attempt that the answer comes from

    def to_dict(self) -> dict[str, Any]:
        """The trace as JSON-ready data. It holds withheld drafts."""
        return {
            "badge": self.badge,
            "grade": self.grade and self.grade.value,
            "explanation": self.explanation,
            "reprompt_notice": self.reprompt_notice,
            "reprompt_reason": self.reprompt_reason,
            "model_notice": self.model_notice,
            "attempts": [_attempt_data(attempt) for attempt in self.attempts],
            "kept": self.kept,
        }

    def to_markdown(self) -> str:
        """The trace as Markdown, in which drafts and evidence stay plain text."""
        blocks = [f"**{self.badge}**: {_escape(self.explanation)}"]
        if self.model_notice:
            blocks.append(self.model_notice)
        if self.reprompt_notice:
            blocks.append(f"{self.reprompt_notice} Reason: {_escape(self.reprompt_reason or '')}")
        for index, attempt in enumerate(self.attempts):
            title = "Draft"
            if len(self.attempts) > 1:
                kept = ", kept" if index == self.kept else ""
                title = f"Attempt {index + 1} ({_badge(attempt.grade)}{kept})"
            blocks.append(f"{title}: {_escape(attempt.draft)}")
            blocks.append(f"Decision `{attempt.decision}`: {_escape(attempt.rule)}")
            if findings := _findings(attempt):
                blocks.append("\n".join(findings))
        return "\n\n".join(blocks) + "\n"


def trace_of(run: Run, *, mock: bool) -> Trace:
    """The trace of a run through the pipeline."""
    notice = None
    if len(run.attempts) > 1:
        outcome = "the second was kept" if run.improved else "the second was no better"
        notice = f"The first draft was asked for again, and {outcome}."
    return Trace(
        badge=_badge(run.verdict.grade),
        grade=run.verdict.grade,
        explanation=run.verdict.grade_reason,
        reprompt_notice=notice,
        reprompt_reason=run.reprompt_reason if notice else None,
        model_notice=NO_MODEL if mock else None,
        attempts=run.attempts,
        kept=int(run.improved),
    )


def unchecked_trace(reason: str) -> Trace:
    """The trace of an answer that the policy kept from the verifier."""
    return Trace(badge=_badge(None), grade=None, explanation=reason)


def _badge(grade: Grade | None) -> str:
    return f"{grade}: {grade.meaning}" if grade else "Not verified"


def _attempt_data(attempt: Verdict) -> dict[str, Any]:
    return {
        "draft": attempt.draft,
        "decision": attempt.decision.value,
        "rule": attempt.rule,
        "grade": attempt.grade and attempt.grade.value,
        "confidence": attempt.confidence,
        "claims": [_claim_data(claim) for claim in attempt.claims],
        "conflicts": [asdict(conflict) for conflict in attempt.conflicts],
    }


def span_data(span: Span) -> dict[str, Any]:
    """A span as JSON-ready data. `chunk` is there only where several documents share an id."""
    return {name: value for name, value in asdict(span).items() if name != "chunk" or value}


def _claim_data(claim: Claim) -> dict[str, Any]:
    return {
        "text": claim.text,
        "verified": claim.verified,
        "status": claim.status.value,
        "settled_by": claim.settled_by,
        "reason": claim.reason,
        "spans": [span_data(span) for span in claim.spans],
    }


def _findings(attempt: Verdict) -> list[str]:
    lines = []
    for claim in attempt.claims:
        status = claim.status.replace("_", " ")
        lines.append(f"- **{status}**: {_escape(claim.text)} ({_escape(claim.reason)})")
        lines.extend(map(_source, claim.spans))
    for conflict in attempt.conflicts:
        lines.append(f"- **conflict**: {_escape(conflict.reason)}")
        lines.extend(map(_source, (conflict.first, conflict.second)))
    return lines


def _source(span: Span) -> str:
    return f"  - From {_escape(span.document)}: {_escape(span.text)}"


def _escape(text: str) -> str:
    """The text on one line, safe anywhere but at the start of a line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
