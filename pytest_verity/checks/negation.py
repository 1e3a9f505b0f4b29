"""Objects to a claim that affirms what its span denies, or gives it the opposite status."""

from __future__ import annotations

from pytest_verity.checks import similarity
from pytest_verity.checks.comparison import Comparison
from pytest_verity.checks.evidence import Fact
from pytest_verity.models import Finding
from pytest_verity.text import polarity
from pytest_verity.text.values import Match, compare

_CLOSE = 0.75  # the share of the claim's terms that the span must have


def check(comparison: Comparison) -> Finding | None:
    """Refute where the span is about the very same thing; object where it nearly is."""
    claim = comparison.claim
    if not claim.english:
        return None
    opposition = [(fact, polarity.opposed(claim, fact.reading)) for fact in comparison.nearest]
    for fact, carriers in opposition:
        if carriers is None or (share := comparison.covered_by(fact, carriers)) < _CLOSE:
            continue
        # A span that agrees, and fits as well, outweighs it.
        outweighed = any(
            comparison.covered_by(other, polarity.status_terms(claim, other.reading)) >= share
            and _same_circumstances(comparison, other)
            for other, opposed in opposition
            if opposed is None
        )
        if not outweighed and _same_circumstances(comparison, fact):
            refutes = comparison.same_matter(fact, carriers) and not _limited(comparison, fact)
            return Finding(
                "refutes" if refutes else "objects", "the evidence says the opposite", (fact.span,)
            )
    return None


def _same_circumstances(comparison: Comparison, fact: Fact) -> bool:
    claim, stated = comparison.claim, fact.reading
    if similarity.rivals(claim, comparison.terms, stated, fact.keys) - polarity.STATUS_TERMS:
        return False
    values = stated.values + fact.times
    return all(
        any(compare(value, other) >= Match.COMPATIBLE for other in values) for value in claim.values
    )


def _limited(comparison: Comparison, fact: Fact) -> bool:
    """ "Closed on Sundays" doesn't refute "open"."""
    return any(
        all(
            not compare(value, other)
            for value in comparison.claim.values + comparison.question.values
        )
        for other in fact.reading.values
        if other.kind != "date" and (other.kind in ("weekday", "time") or fact.reading.negated)
    )
