"""Which conflicts stand, and which side of them a draft's claims take."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from pytest_verity.models import Claim, Conflict, Span, Status
from pytest_verity.rules import conflicts, polarity
from pytest_verity.rules.index import Fact, Index
from pytest_verity.rules.question import Ask
from pytest_verity.rules.reading import Reading
from pytest_verity.rules.values import Match, compare
from pytest_verity.text.evidence import overlap
from pytest_verity.text.numerals import numbers_in


def agreed(asks: Sequence[Ask], evidence: Index, reported: Sequence[Conflict]) -> list[Conflict]:
    """The rules' conflicts, and those of an untrusted verifier with which a rule agrees."""
    found = conflicts.find(asks, evidence)
    for first, second in ((each.first, each.second) for each in reported):
        if any({first, second} == {each.first, each.second} for each in found):
            continue
        reasons = (
            conflicts.disagreement(ask, one, other, evidence, seconded=True)
            for ask, one, other in product(
                asks, evidence.within([first]), evidence.within([second])
            )
        )
        if reason := next(filter(None, reasons), None):
            found.append(Conflict(first, second, reason))
    return found


def mark(claim: Claim, found: Sequence[Conflict], evidence: Index) -> Claim:
    """The claim, marked as disputed if it repeats a side of a conflict.

    Such a claim is neither verified nor at fault.
    """
    if claim.status in (Status.MARKED_INFERENCE, Status.UNMARKED_INFERENCE):
        return claim
    sides = tuple(dict.fromkeys(span for each in found for span in _sides(claim, each, evidence)))
    if not sides:
        return claim
    return replace(
        claim, status=Status.DISPUTED, reason="the evidence disagrees on it", spans=sides
    )


def _sides(claim: Claim, conflict: Conflict, evidence: Index) -> list[Span]:
    """The sides of the conflict that a claim gives: none, one or both."""
    both = [conflict.first, conflict.second]
    if claim.verified and claim.settled_by == "checks":
        return [span for span in both if any(overlap(span, own) for own in claim.spans)]

    reading = evidence.read(claim.text)
    cited = [span for span in both if span in claim.spans]
    first, second = (numbers_in(span.text) for span in both)
    gives_both_figures = all(
        numbers_in(claim.text) & own for own in (first - second, second - first)
    )
    if cited == both and (gives_both_figures or "both" in reading.spellings):
        return both

    # Models cite loosely, so the claim's figures, negation and names count for more.
    closest = [fact.span for fact in evidence.nearest(reading.terms, 1)]
    fits = [_fit(reading, evidence.within([span])) for span in both]
    related = any(overlap(span, own) for span in both for own in (*claim.spans, *closest))
    if not related and fits[0].values == fits[1].values:
        return []
    if fits[0] != fits[1]:
        return [both[fits.index(max(fits))]]
    return cited or [span for span in both if span in closest]


class _Fit(NamedTuple):
    """How well a claim matches one side. The first field counts most."""

    values: int
    same_polarity: bool
    names: int


def _fit(claim: Reading, facts: Sequence[Fact]) -> _Fit:
    stated = [value for fact in facts for value in fact.reading.values]
    return _Fit(
        sum(any(compare(own, each) >= Match.COMPATIBLE for each in stated) for own in claim.values),
        all(polarity.opposed(claim, fact.reading) is None for fact in facts),
        max((len(claim.name_terms & fact.keys) for fact in facts), default=0),
    )
