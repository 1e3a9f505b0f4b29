"""Which parts of the question the verified claims answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from pytest_verity.checks import coverage
from pytest_verity.checks.coverage import Objection
from pytest_verity.checks.evidence import Evidence, Fact
from pytest_verity.checks.question import Ask
from pytest_verity.checks.similarity import matched
from pytest_verity.models import Claim, Part
from pytest_verity.pipeline.review import Coverage
from pytest_verity.text.english import QUESTION_WORDS
from pytest_verity.text.reading import Reading, segments
from pytest_verity.text.values import Match, Value, compare


def assess(
    asks: Sequence[Ask],
    claims: Sequence[Claim],
    abstentions: Sequence[str],
    reported: Sequence[Coverage],
    evidence: Evidence,
    *,
    trusted: bool,
) -> list[Part]:
    """One part for each thing asked. A trusted verifier may split a part further."""
    verified = [claim for claim in claims if claim.verified]
    facts = [fact for claim in verified for fact in _as_said(claim, evidence, trusted=trusted)]
    doubted = {_closest(text, asks, evidence) for text in abstentions}
    parts = []
    for number, ask in enumerate(asks):
        objection: Objection | None = Objection("no verified claim answers it", firm=True)
        if facts:
            objection = coverage.objection(ask, facts, evidence, doubted=number in doubted)
        findings = _about(number, asks, reported, evidence) if trusted else []
        for finding in findings:
            # The verifier's wording is shown only if it is the asker's own.
            own_words = evidence.read(finding.part).terms <= ask.reading.terms
            text = finding.part if len(findings) > 1 and own_words else ask.text
            parts.append(_by_verifier(text, finding, verified, objection))
        if not findings:
            parts.append(_by_checks(ask.text, objection))
    return parts


def _by_checks(text: str, objection: Objection | None) -> Part:
    if objection is None:
        return Part(text, True, "a verified claim answers it")
    return Part(text, False, objection.reason)


def _by_verifier(
    text: str, finding: Coverage, verified: Sequence[Claim], objection: Objection | None
) -> Part:
    if not finding.spans:
        return Part(text, False, "the verifier finds no answer in the evidence")
    addressed = any(span in claim.spans for claim in verified for span in finding.spans)
    if addressed:
        return _by_checks(text, objection if objection and objection.firm else None)
    if objection is None:
        return _by_checks(text, None)
    return Part(text, False, "the evidence answers it, but the draft doesn't", finding.spans)


def _closest(text: str, asks: Sequence[Ask], evidence: Evidence) -> int:
    """The part of the question that some words are about."""
    if len(asks) == 1:
        return 0
    terms = evidence.read(text).terms

    def likeness(number: int) -> tuple[int, int, float]:
        ask = asks[number]
        own = len(matched(ask.own, terms))
        return (
            own,
            len(matched(ask.reading.terms, terms)),
            fuzz.token_set_ratio(text.lower(), ask.text.lower()),
        )

    return max(range(len(asks)), key=likeness)


def _about(
    number: int, asks: Sequence[Ask], reported: Sequence[Coverage], evidence: Evidence
) -> list[Coverage]:
    found = [
        each
        for each in reported
        if _closest(each.part, asks, evidence) == number
        and _is_one_part(each, number, asks, evidence)
    ]
    if not found and len(reported) == len(asks) > 1:
        return [reported[number]]  # in words of its own, but one for each, in order
    if found or not asks[number].own:
        return found
    # The verifier may rightly take "terms and conditions" for one thing.
    return [each for each in reported if asks[number].own <= evidence.read(each.part).terms][:1]


def _is_one_part(finding: Coverage, number: int, asks: Sequence[Ask], evidence: Evidence) -> bool:
    """A verifier that lumps two questions together, or names neither, vouches for neither."""
    if len(asks) == 1 or not finding.spans or asks[number].own:
        return True
    said, ours = evidence.read(finding.part), asks[number].reading
    others = [ask.topic - ours.terms for ask in asks if ask is not asks[number]]
    lumped = any(terms and terms <= said.terms for terms in others)
    named = matched(said.terms, ours.terms) or said.lows & ours.lows & QUESTION_WORDS
    return bool(named) and not lumped


def _as_said(claim: Claim, evidence: Evidence, *, trusted: bool) -> list[Fact]:
    """The facts behind a claim, each with no more values than the claim passes on."""
    reading = evidence.read(claim.text)
    sources = evidence.within(claim.spans)
    if any(span.text == claim.text for span in claim.spans):
        return evidence.within(span for span in claim.spans if span.text == claim.text)
    vouched = claim.settled_by == "nli" or (trusted and claim.settled_by == "verifier")
    if claim.settled_by == "verifier" and not trusted:
        sources += evidence.nearest(reading.terms, 1)  # a small model's citations are often off
    facts = []
    for said in segments(reading) if sources else ():
        _, _, at = max(
            (len(_passed_on(fact, said)), len(said.terms & fact.keys), -at)
            for at, fact in enumerate(sources)
        )
        source = sources[-at]
        if vouched:
            facts.append(
                replace(source, reading=said, whole=reading, keys=source.keys | said.terms)
            )
        else:
            told = replace(source.reading, values=_passed_on(source, said))
            untold = (source.reading.terms | source.borrowed) - reading.terms
            facts.append(replace(source, reading=told, untold=untold))
    return facts


def _passed_on(fact: Fact, said: Reading) -> list[Value]:
    return [
        stated
        for stated in fact.reading.values
        if any(compare(value, stated) >= Match.COMPATIBLE for value in said.values)
    ]
