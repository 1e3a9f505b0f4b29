"""Which parts of the question the verified claims answer, as far as the rules can tell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pytest_verity.models import Claim
from pytest_verity.rules import coverage
from pytest_verity.rules.index import Fact, Index
from pytest_verity.rules.question import Ask
from pytest_verity.rules.reading import Reading, segments
from pytest_verity.rules.values import Match, Value, compare
from pytest_verity.rules.words import matched

_UNANSWERED = "no verified claim answers it"


def objection(
    number: int,
    asks: Sequence[Ask],
    claims: Sequence[Claim],
    abstentions: Sequence[str],
    evidence: Index,
) -> str:
    """Why these claims don't answer that part of the question. Empty if they do.

    A part that the draft abstains on needs a closer fit.
    """
    facts = [fact for claim in claims for fact in _as_said(claim, evidence)]
    if not facts:
        return _UNANSWERED
    doubted = any(_closest(text, asks, evidence) == number for text in abstentions)
    found = coverage.objection(asks[number], facts, evidence, doubted=doubted)
    return found.reason if found else ""


def _closest(text: str, asks: Sequence[Ask], evidence: Index) -> int:
    """The number of the part of the question that some words are about."""
    if len(asks) == 1:
        return 0
    from rapidfuzz import fuzz  # slow to import, and seldom needed

    terms = evidence.read(text).terms

    def closeness(number: int) -> tuple[int, int, float]:
        ask = asks[number]
        return (
            len(matched(ask.own, terms)),
            len(matched(ask.reading.terms, terms)),
            fuzz.token_set_ratio(text.lower(), ask.text.lower()),
        )

    return max(range(len(asks)), key=closeness)


def _as_said(claim: Claim, evidence: Index) -> list[Fact]:
    """The facts behind a claim, each with no more values than the claim passes on.

    "Shoes can be returned" rests on a span that gives 30 days, but doesn't answer "how long?".
    """
    if quoted := [span for span in claim.spans if span.text == claim.text]:
        return evidence.within(quoted)
    reading = evidence.read(claim.text)
    sources = evidence.within(claim.spans)
    if claim.settled_by == "verifier":
        sources += evidence.nearest(reading.terms, 1)  # a small model's citations are often off
    facts = []
    for said in segments(reading) if sources else ():
        source = _best_source(said, sources)
        if claim.settled_by == "nli":  # its own words are then as good as the span's
            keys = source.keys | said.terms
            facts.append(replace(source, reading=said, whole=reading, keys=keys))
        else:
            told = replace(source.reading, values=_passed_on(source, said))
            untold = (source.reading.terms | source.borrowed) - reading.terms
            facts.append(replace(source, reading=told, untold=untold))
    return facts


def _best_source(said: Reading, sources: Sequence[Fact]) -> Fact:
    return max(sources, key=lambda fact: (len(_passed_on(fact, said)), len(said.terms & fact.keys)))


def _passed_on(fact: Fact, said: Reading) -> list[Value]:
    return [
        stated
        for stated in fact.reading.values
        if any(compare(value, stated) >= Match.COMPATIBLE for value in said.values)
    ]
