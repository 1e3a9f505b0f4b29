"""What to ask the local entailment model: each claim, with the spans that are closest to it."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_verity.review import Pair
from pytest_verity.rules import inference
from pytest_verity.rules.index import Index
from pytest_verity.rules.statements import DraftClause

_MOST_SPANS = 3


def pairs(claims: Sequence[DraftClause], evidence: Index, question: str) -> list[Pair]:
    """Each claim against its closest span, and any others that add some of its terms."""
    found = []
    for number, claim in enumerate(claims):
        said = inference.without_markers(claim.text)
        terms = evidence.read(said).terms
        facts = evidence.nearest(terms) or evidence.nearest(evidence.read(question).terms, 1)
        places: set[int] = set()
        for fact in facts or evidence.facts[:_MOST_SPANS]:
            if len(places) < _MOST_SPANS and (terms & fact.keys or not (places and facts)):
                # A pronoun points back to the span before.
                places.update(
                    range(fact.place - bool(fact.borrowed and fact.place), fact.place + 1)
                )
                terms -= fact.keys
        if places:
            group = tuple(sorted(places))
            found.append(
                Pair(number, group, " ".join(evidence.spans[at].text for at in group), said)
            )
    return found
