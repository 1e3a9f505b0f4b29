"""Which conflicts stand, and which side of them a draft's claims take."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from pytest_verity.checks import conflicts
from pytest_verity.checks.evidence import Evidence
from pytest_verity.checks.question import Ask
from pytest_verity.models import Claim, Conflict, Span, Status
from pytest_verity.text import polarity
from pytest_verity.text.values import Match, compare


def standing(
    asks: Sequence[Ask], evidence: Evidence, reported: Sequence[tuple[Span, Span]], *, trusted: bool
) -> list[Conflict]:
    """The checks' conflicts, and the verifier's if it is trusted or a check agrees."""
    found = conflicts.find(asks, evidence)
    for first, second in reported:
        if any({first, second} == {each.first, each.second} for each in found):
            continue
        agreed = (
            conflicts.disagreement(ask, one, other, evidence, seconded=True)
            for ask, one, other in product(
                asks, evidence.within([first]), evidence.within([second])
            )
        )
        reason = next(
            filter(None, agreed), "the verifier finds that they disagree" if trusted else None
        )
        if reason:
            found.append(Conflict(first, second, reason))
    return found


def mark(claim: Claim, found: Sequence[Conflict], evidence: Evidence, *, objected: bool) -> Claim:
    """A claim that repeats a side of a conflict is neither verified nor at fault."""
    if objected or claim.status in (Status.MARKED_INFERENCE, Status.UNMARKED_INFERENCE):
        return claim
    sides = tuple(dict.fromkeys(span for each in found for span in _sides(claim, each, evidence)))
    if not sides:
        return claim
    return replace(
        claim, status=Status.DISPUTED, reason="the evidence disagrees on it", spans=sides
    )


def one_sided(claims: Sequence[Claim], found: Sequence[Conflict]) -> bool:
    """Whether the claims repeat one side of some conflict and not the other."""
    taken = {span for claim in claims if claim.status is Status.DISPUTED for span in claim.spans}
    return any((each.first in taken) != (each.second in taken) for each in found) and not any(
        each.first in taken and each.second in taken for each in found
    )


def _sides(claim: Claim, conflict: Conflict, evidence: Evidence) -> list[Span]:
    both = [conflict.first, conflict.second]
    if claim.verified and claim.settled_by == "checks":
        return [span for span in both if any(_overlap(span, own) for own in claim.spans)]
    reading = evidence.read(claim.text)
    if "both" in reading.lows and all(span in claim.spans for span in both):
        return both
    closest = [fact.span for fact in evidence.nearest(reading.terms, 1)]
    fits = []
    for span in both:
        facts = evidence.within([span])
        stated = [value for fact in facts for value in fact.reading.values]
        fits.append(
            (
                sum(
                    any(compare(value, each) >= Match.COMPATIBLE for each in stated)
                    for value in reading.values
                ),
                all(polarity.opposed(reading, fact.reading) is None for fact in facts),
                max((len(reading.name_terms & fact.keys) for fact in facts), default=0),
            )
        )
    related = any(_overlap(span, own) for span in both for own in (*claim.spans, *closest))
    if not (related or fits[0][0] != fits[1][0]):
        return []
    if fits[0] != fits[1]:
        return [both[fits.index(max(fits))]]
    return [span for span in both if span in claim.spans] or [
        span for span in both if span in closest
    ]


def _overlap(one: Span, other: Span) -> bool:
    return one.document == other.document and one.start < other.end and other.start < one.end
