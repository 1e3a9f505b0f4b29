"""The local entailment model's second opinion: what to ask it, and how to read its scores."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from pytest_verity.errors import ProviderError
from pytest_verity.models import Span
from pytest_verity.pipeline import inference
from pytest_verity.pipeline.calls import Pair
from pytest_verity.pipeline.evidence import Evidence
from pytest_verity.pipeline.statements import Statement

SURE = 0.9  # a small model's word counts only at this probability or more
_NEAREST = 3


class Score(NamedTuple):
    """The model's view of a stretch of the draft, from the spans that best support it."""

    start: int
    end: int
    entailment: float
    contradiction: float
    spans: tuple[Span, ...]


def pairs(claims: Sequence[Statement], evidence: Evidence, question: str) -> list[Pair]:
    """Each claim against its closest span, and against the closest few together."""
    found = []
    for number, claim in enumerate(claims):
        said = inference.without_markers(claim.text)
        terms = evidence.read(said).terms
        facts = evidence.nearest(terms) or evidence.nearest(evidence.read(question).terms)
        places = list(dict.fromkeys(fact.place for fact in facts or evidence.facts))[:_NEAREST]
        if not places:
            continue
        closest = [places[0]]
        if facts and facts[0].borrowed and places[0]:
            closest.insert(0, places[0] - 1)  # its pronoun points back
        for group in dict.fromkeys((tuple(closest), tuple(sorted({*closest, *places})))):
            found.append(Pair(number, group, " ".join(evidence[at].text for at in group), said))
    return found


def scores(text: str, spans: Sequence[Span], statements: Sequence[tuple[int, int]]) -> list[Score]:
    """Read the model's reply: one score for each statement."""
    best: dict[int, Score] = {}
    try:
        for entry in json.loads(text):
            score = Score(
                *statements[entry["statement"]],
                float(entry["entailment"]),
                float(entry["contradiction"]),
                tuple(spans[at] for at in entry["spans"]),
            )
            kept = best.setdefault(entry["statement"], score)
            if kept.entailment < SURE and score.entailment > kept.entailment:
                best[entry["statement"]] = score
    except (ValueError, LookupError, TypeError) as error:
        raise ProviderError(f"the entailment model's scores can't be read: {error!r}") from None
    return list(best.values())
