"""The values that travel between the pipeline, the gate and the runtime."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

SettledBy = Literal["checks", "verifier", "nli", "overrule"]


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
    """One piece of evidence.

    Args:
        id: Names it in results, and in a draft's citations.
        text: What it says, as prose, Markdown, JSON or text taken from a PDF.
        title, page, url: Where it comes from. A draft may cite these too.
        origin: "given" by a case, a caller or an app's result. Otherwise it was read from an app's
            conversation: its "system" prompt, a "tool" result, or text in its "prompt".

    Example:
        >>> Document("returns.md", "Shoes can be returned within 30 days.").id
        'returns.md'
    """

    id: str
    text: str
    title: str = ""
    page: str = ""
    url: str = ""
    origin: Literal["given", "system", "tool", "prompt"] = "given"


@dataclass(frozen=True, slots=True)
class Span:
    """A sentence, list item, table row or JSON field of the evidence.

    Attributes:
        document: The id of its document.
        start, end: Where it lies: `text` is `[start:end]` of the document's text.
        chunk: Retrieved chunks of one page share its id. This says which one, counted from 0.
        is_private: It is of an app's prompt or a tool's result, which only a trace may quote.
    """

    document: str
    start: int
    end: int
    text: str
    chunk: int = 0
    is_private: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Finding:
    """A check's opinion of a claim, as the `verity_check` hook returns it.

    Args:
        opinion: "confirms" verifies the claim, "objects" keeps it from being verified, and
            "refutes" says that the evidence gives something else.
        reason: What reports show beside the claim.
        spans: The spans of `evidence` that show it. Only an objection may cite none.
        fault: The words of the claim that are at fault, for reports to mark.

    Example:
        >>> Finding("objects", "we never promise a delivery date").opinion
        'objects'
    """

    opinion: Literal["confirms", "objects", "refutes"]
    reason: str
    spans: tuple[Span, ...] = ()
    fault: str = ""


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement of the draft, with who settled it and why.

    Attributes:
        text: The statement as plain text, with no Markdown or citation.
        status: Where it stands, such as "verified" or "refuted".
        settled_by: "checks" (the audit, a word rule or a hook), "verifier", "nli" for the local
            entailment model, or "overrule" for a case's own ruling.
        reason: Why it has that status.
        spans: The evidence that supports or refutes it.
        fault: The words of `text` that are wrong or unsupported, where they are known.
        working: How the verifier explains what the evidence doesn't spell out, such as
            "40 + 25 + 8 = 73" or "restated: a fortnight".
    """

    text: str
    status: Status
    settled_by: SettledBy
    reason: str
    spans: tuple[Span, ...] = ()
    fault: str = ""
    working: tuple[str, ...] = ()

    @property
    def verified(self) -> bool:
        """Whether the evidence supports the claim."""
        return self.status is Status.VERIFIED


@dataclass(frozen=True, slots=True)
class Ruling:
    """A case's own word on each claim that has these `words`: verified or unsupported."""

    words: str
    status: Status
    reason: str


@dataclass(frozen=True, slots=True)
class Mark:
    """How a draft did on one fact of its case's reference answer, or on one of its criteria."""

    key: Literal["reference", "criteria"]
    text: str
    met: bool
    reason: str
    quote: str = ""  # the draft's words that show it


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
class Turn:
    """An earlier message of the conversation."""

    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A tool that an app's model called, with the JSON arguments that it gave."""

    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Inquiry:
    """All that the pipeline is told. Retrieved chunks of one page may share a document id."""

    question: str
    documents: tuple[Document, ...]
    pressure: bool = False
    history: tuple[Turn, ...] = ()
    asker: str | None = None  # what is known of the asker, which the verifier takes as given

    @property
    def given(self) -> str:
        """What the asker said, and what is known of them. The assistant's turns are not in it."""
        earlier = [turn.content for turn in self.history if turn.role == "user"]
        return "\n".join(filter(None, [self.asker, *earlier, self.question]))


@dataclass(frozen=True, slots=True)
class Verdict:
    """One draft, verified."""

    draft: str
    decision: Decision | None  # None where there was no source of evidence to verify it against
    rule: str  # why this decision
    grade: Grade | None  # None then too, and with `verifier_error`
    grade_reason: str
    answer: str  # what the asker sees
    confidence: float
    claims: tuple[Claim, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    parts: tuple[Part, ...] = ()
    # Whether each marker, such as [2], names a document that supports its statement.
    citations_hold: bool | None = None  # None: the draft has no marker
    excerpt: str = ""  # as much of the draft as the asker may see
    stranded: tuple[Claim, ...] = ()  # verified, but not in it: they depend on a withheld line
    stands_alone: bool = False  # the excerpt is the whole answer, with no word of ours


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
    retrieved: bool = False  # the evidence is what an app returned, not what it was given
    # The JSON values that an app returned beside its answer and its evidence, by name.
    returned: Mapping[str, Any] = field(default_factory=dict)
    marks: tuple[Mark, ...] = ()
    tools: tuple[ToolCall, ...] | None = None  # of every attempt; None: no call could be seen

    @property
    def improved(self) -> bool:
        """Whether a reprompt gave a better attempt than the first."""
        return self.verdict is not self.attempts[0]
