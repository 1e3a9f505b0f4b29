"""A review: what the verifier, or the rules in its place, say about a draft."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pytest_verity.models import Conflict, SettledBy, Span, Status
from pytest_verity.text.markdown import Statement, Stretch

# The labels, from the least favourable. "skipped" is ours, for a statement that got none.
LABELS = (
    "contradicted", "unsupported", "unmarked_guess", "marked_guess", "supported", "abstains",
    "no_claim", "skipped",
)  # fmt: skip
# The status that each opinion of a check gives a claim, from the weightiest.
STATUS_OF_OPINION = {
    "refutes": Status.REFUTED,
    "objects": Status.UNSUPPORTED,
    "confirms": Status.VERIFIED,
}


class Doubt(NamedTuple):
    """Words of the draft, at `[start:end]`, that the evidence doesn't plainly have.

    Its `kind` is "figure" (an amount, date or time), "sign" or "currency" (the evidence has the
    figure with another), "weekday", "wrong weekday" (not that of the date beside it),
    "quotation", "link", "address" or "code".
    """

    kind: str
    start: int
    end: int


class Account(NamedTuple):
    """The verifier's explanation of a doubt.

    Attributes:
        doubt: None for a bare line of working, which may serve any doubt of its statement.
        how: "computed", "restated", "counted", "example" or "fault".
        detail: The working, the evidence's own words, or the items that were counted.
        approximate: The draft gives the figure only roughly.
    """

    doubt: Doubt | None
    how: str
    detail: str
    approximate: bool = False


class Label(NamedTuple):
    """A review's opinion of one statement.

    Attributes:
        name: One of `LABELS`.
        spans: Those that were cited, and that exist.
        reason: Why, if the reviewer says.
        fault: The words at fault.
        by: Whose opinion it is.
        rules_opinion: "confirms", "objects" or "refutes", where the rules ran and had one.
    """

    statement: Statement
    name: str
    spans: tuple[Span, ...] = ()
    reason: str = ""
    fault: str = ""
    accounts: tuple[Account, ...] = ()
    by: SettledBy = "verifier"
    rules_opinion: str | None = None


class Coverage(NamedTuple):
    """A part of the question, the spans that answer it, and where the draft gives that answer."""

    part: str
    spans: tuple[Span, ...]
    given_in: tuple[Stretch, ...]
    reason: str = ""  # why it is unanswered, if the reviewer says
    in_own_words: bool = False  # a model wrote `part`, so it may not be what the asker said


@dataclass(frozen=True, slots=True)
class Review:
    """All that was said of a draft.

    Attributes:
        labels: One for each statement, in order.
        parts: Empty if the message asks nothing.
        speculative: The question asks for a prediction or a judgement.
        discloses_conflict: The draft says that the sources disagree, in words that have no label.
        doubts: Those that were found for the verifier's prompt. None if none were looked for.
        not_asked: The kinds of doubt, and the other duties, that this review is not held to.
        examined: Gives the draft without the words that have no label and may say something.
            None where every word has one.
    """

    labels: tuple[Label, ...] = ()
    parts: tuple[Coverage, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    speculative: bool = False
    discloses_conflict: bool = False
    doubts: tuple[Doubt, ...] | None = None
    not_asked: frozenset[str] = frozenset()
    examined: Callable[[], str] | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    """A claim and the spans to weigh it against, for the entailment model. Both count from 0."""

    statement: int
    spans: tuple[int, ...]
    premise: str
    hypothesis: str


class Score(NamedTuple):
    """The entailment model's view of a stretch of the draft, against the closest spans."""

    start: int
    end: int
    entailment: float
    contradiction: float
    spans: tuple[Span, ...]


def worst_label(labels: Iterable[Label]) -> Label | None:
    """The least favourable of several labels."""
    return min(labels, key=lambda each: LABELS.index(each.name), default=None)


def lowest_score(scores: Iterable[Score], start: int, end: int) -> Score | None:
    """The lowest of the scores for a stretch of the draft."""
    rated = (each for each in scores if each.start < end and start < each.end)
    return min(rated, key=lambda each: each.entailment, default=None)
