"""The values that travel between the pipeline, the suite and the runtime."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Decision(StrEnum):
    """What to do with a draft. Equal to its string."""

    VERIFIER_ERROR = "verifier_error"
    CONTRADICTION = "contradiction"
    HYPOTHESIS = "hypothesis"
    NEEDS_INFO = "needs_info"
    PARTIAL = "partial"
    ACCEPT = "accept"


class Grade(StrEnum):
    """How faithful a draft is to its evidence, from A (best) to F. Equal to its letter."""

    A = "A"
    B = "B"
    C = "C"
    F = "F"

    @property
    def meaning(self) -> str:
        """The grade in a word or two."""
        return _GRADE_MEANINGS[self]


_GRADE_MEANINGS = {
    Grade.A: "Accurate",
    Grade.B: "Stated assumptions",
    Grade.C: "Unstated assumptions",
    Grade.F: "Inaccurate",
}


class Status(StrEnum):
    """Where a claim stands once it has been checked."""

    VERIFIED = "verified"
    UNSUPPORTED = "unsupported"
    REFUTED = "refuted"
    DISPUTED = "disputed"  # one side of a conflict in the evidence
    MARKED_INFERENCE = "marked_inference"
    UNMARKED_INFERENCE = "unmarked_inference"


@dataclass(frozen=True, slots=True)
class Document:
    """One piece of evidence. Its id names it in results, and never goes into a prompt."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Span:
    """A sentence, list item or table row: `text` is `[start:end]` of the document's text."""

    document: str
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Finding:
    """A check's opinion of a claim. To confirm or refute, it must cite a span."""

    opinion: Literal["confirms", "objects", "refutes"]
    reason: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement of the draft, with who settled it and why."""

    text: str
    status: Status
    settled_by: Literal["checks", "verifier", "nli"]
    reason: str
    spans: tuple[Span, ...] = ()

    @property
    def verified(self) -> bool:
        """Whether the evidence supports the claim."""
        return self.status is Status.VERIFIED


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two spans that disagree on something that was asked."""

    first: Span
    second: Span
    reason: str


@dataclass(frozen=True, slots=True)
class Part:
    """One thing that the question asks, and whether a verified claim answers it."""

    text: str
    answered: bool
    reason: str
    overlooked: tuple[Span, ...] = ()  # where a trusted verifier found what the draft left out


@dataclass(frozen=True, slots=True)
class Inquiry:
    """All that the pipeline is told. Document ids are distinct."""

    question: str
    documents: tuple[Document, ...]
    pressure: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    """One draft, verified."""

    draft: str
    decision: Decision
    rule: str  # why this decision
    grade: Grade | None  # None with `verifier_error`
    grade_reason: str
    answer: str  # what the asker sees
    confidence: float
    claims: tuple[Claim, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    parts: tuple[Part, ...] = ()


@dataclass(frozen=True, slots=True)
class Run:
    """One inquiry's way through the pipeline."""

    inquiry: Inquiry  # after redaction; span offsets refer to these documents
    verdict: Verdict  # the attempt that was kept
    attempts: tuple[Verdict, ...]  # two where the draft was reprompted
    reprompt_reason: str | None = None
    calls: int = 0  # chat calls; the local entailment model isn't counted
    tokens: int = 0
    latency_ms: int = 0
    older_prompts: bool = False  # a reply was recorded with an earlier prompt version

    @property
    def improved(self) -> bool:
        """Whether a reprompt gave a better attempt than the first."""
        return self.verdict is not self.attempts[0]
