"""What the asker sees when a draft isn't accepted: its settled claims, under headings of ours."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from pytest_verity.models import Claim, Decision, Part, Span, Status, Verdict
from pytest_verity.sources import public_name
from pytest_verity.text.markdown import as_sentence

REFUSAL = "I can't answer this now: the answer could not be verified."
THE_DRAFT = "the draft"

_GUESSES = (Status.MARKED_INFERENCE, Status.UNMARKED_INFERENCE)

Meaning = Literal["states", "guesses", "withholds", "disputes", "declines", "nothing"]


class Item(NamedTuple):
    """A line under a heading. A quotation has a `source`: a document's name, or `THE_DRAFT`."""

    text: str
    source: str | None = None

    def __str__(self) -> str:
        return self.text if self.source is None else f'"{self.text}" ({self.source})'


class Section(NamedTuple):
    """A heading and its items. `meaning` says how the asker is to take them."""

    meaning: Meaning
    heading: str
    items: Sequence[Item] = ()

    def __str__(self) -> str:
        # Further lines of an item, as in a code block, are indented to stay inside its bullet.
        bullets = ["- " + str(item).replace("\n", "\n  ") for item in self.items]
        return "\n".join([self.heading, *bullets])


def compose(verdict: Verdict) -> str:
    """The answer for any decision but `accept`, which passes the draft on."""
    return "\n\n".join(map(str, sections(verdict)))


def sections(verdict: Verdict) -> list[Section]:
    """The parts of the verdict's answer. An accepted one is a single section with no heading."""
    decision, claims = verdict.decision, verdict.claims
    if decision is Decision.VERIFIER_ERROR:
        return [Section("nothing", REFUSAL)]
    if decision is Decision.ACCEPT:
        return [Section("states", "", [Item(verdict.answer)])]
    if decision is Decision.CONTRADICTION:
        return _both_sides(verdict)

    unanswered = _questions(part for part in verdict.parts if not part.answered)
    facts = _statements(claim for claim in claims if claim.verified)
    verified = [Section("states", "What I can verify:", facts)] if facts else []
    if decision is Decision.HYPOTHESIS:
        needed = "To settle it, I need a source that directly answers:"
        questions = unanswered or _questions(verdict.parts)
        return [*verified, _guesses(claims), Section("withholds", needed, questions)]
    if decision is Decision.PARTIAL:
        # Plain text, so that a link which couldn't be verified isn't there to be clicked.
        unverified = [Item(as_sentence(claim.text)) for claim in claims if not claim.verified]
        return [*verified, Section("withholds", "What I cannot verify:", unanswered + unverified)]

    overlooked = dict.fromkeys(span for part in verdict.parts for span in part.overlooked)
    if quotations := _quotations(overlooked):
        heading = "I couldn't give a verified answer, but the evidence may have one:"
        return [Section("declines", heading, quotations)]
    if overlooked or not unanswered:  # it may not be quoted, or else nothing was asked
        return [Section("nothing", REFUSAL)]
    heading = "The evidence doesn't say. I need a source that answers:"
    return [Section("withholds", heading, unanswered)]


def _guesses(claims: Sequence[Claim]) -> Section:
    guesses = [Item(as_sentence(claim.text)) for claim in claims if claim.status in _GUESSES]
    if guesses:
        heading = "Low-confidence guess, which the evidence doesn't establish:"
        return Section("guesses", heading, guesses)
    return Section("withholds", "The evidence doesn't settle this, and I have no guess to offer.")


def _both_sides(verdict: Verdict) -> list[Section]:
    conflicts = [
        Section("disputes", "The sources disagree:", _quotations((each.first, each.second)))
        for each in verdict.conflicts
    ]
    refutations = [
        Section(
            "states",
            "The evidence contradicts the drafted answer:",
            [Item(claim.text, THE_DRAFT), *_quotations(claim.spans)],
        )
        for claim in verdict.claims
        if claim.status is Status.REFUTED
    ]
    return conflicts + refutations


def _statements(claims: Iterable[Claim]) -> list[Item]:
    return [Item(as_sentence(claim.quote or claim.text)) for claim in claims]


def _questions(parts: Iterable[Part]) -> list[Item]:
    return list(dict.fromkeys(Item(part.text[:1].upper() + part.text[1:]) for part in parts))


def _quotations(spans: Iterable[Span]) -> list[Item]:
    shown = (span for span in spans if not span.is_private)
    return [Item(" ".join(span.text.split()), public_name(span.document)) for span in shown]
