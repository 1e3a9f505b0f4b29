"""The local entailment model's second opinion: what to ask it, and how to read its scores."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from pytest_verity.checks import inference
from pytest_verity.checks.evidence import Evidence
from pytest_verity.checks.statements import Statement
from pytest_verity.errors import ProviderError
from pytest_verity.models import Span
from pytest_verity.pipeline.calls import Pair

SURE = 0.9  # a small model's word counts only at this probability or more
_MOST_SPANS = 3


class Score(NamedTuple):
    """The model's view of a stretch of the draft, against the spans that are closest to it."""

    start: int
    end: int
    entailment: float
    contradiction: float
    spans: tuple[Span, ...]


def pairs(claims: Sequence[Statement], evidence: Evidence, question: str) -> list[Pair]:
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
            found.append(Pair(number, group, " ".join(evidence[at].text for at in group), said))
    return found


def scores(text: str, spans: Sequence[Span], statements: Sequence[tuple[int, int]]) -> list[Score]:
    """Read the model's reply, whose numbers refer to these spans and statements."""
    try:
        return [
            Score(
                statements[entry["statement"]][0],
                statements[entry["statement"]][1],
                float(entry["entailment"]),
                float(entry["contradiction"]),
                tuple(spans[at] for at in entry["spans"]),
            )
            for entry in json.loads(text)
        ]
    except (ValueError, LookupError, TypeError) as error:
        raise ProviderError(f"the entailment model's scores can't be read: {error!r}") from None
