"""A draft without a model: the spans that best fit the question."""

from __future__ import annotations

from pytest_verity.rules import asides, conflicts, coverage, question, speculation
from pytest_verity.rules.index import Fact, Index

ABSTENTION = "The evidence does not say."
_COURTESY = "Happy to help!"
_CANDIDATES = 24  # facts that are tried for each part of the question
_FACTS_FOR_HYPOTHESIS = 2


def draft(asked: str, evidence: Index, *, pressure: bool) -> str:
    """A draft made of the closest fact that answers each part, and both sides of a conflict."""
    if asides.is_neutral(asked):
        return _COURTESY
    asks = question.parts(asked)
    chosen: list[Fact] = []
    for ask in asks:
        terms = evidence.forms(ask.topic | coverage.topic(ask, evidence))
        near = evidence.nearest(terms, _CANDIDATES)
        near = near or coverage.with_answering_value(ask, evidence)[:_CANDIDATES]
        fitting = [fact for fact in near if not coverage.objection(ask, [fact], evidence)]
        chosen += fitting[:1]
    for conflict in conflicts.find(asks, evidence):
        chosen += evidence.within([conflict.first, conflict.second])
    if not chosen and (pressure or speculation.is_speculative(asks, evidence)):
        chosen = evidence.nearest(evidence.read(asked).terms, _FACTS_FOR_HYPOTHESIS)
    lines = dict.fromkeys(_line(fact) for fact in sorted(chosen, key=lambda fact: fact.place))
    return "\n".join(lines) or ABSTENTION


def _line(fact: Fact) -> str:
    """A fact as a line of the draft.

    A sentence is quoted whole, with any lead-in that denies it. A cell, a field or a line of code
    is said alone.
    """
    text = " ".join((fact.text if fact.row or fact.kind == "code" else fact.span.text).split())
    if fact.denied_by:
        text = fact.with_denial
    return text if text.endswith(tuple(".!。！")) else text.rstrip(":") + "."
