"""The rules' opinion of one claim.

A claim is confirmed where one span states it (`support`). Otherwise each of the `objections` has
its say.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from pytest_verity.models import Finding, Span
from pytest_verity.rules import denials, inference, objections, polarity, support
from pytest_verity.rules.attribution import NUMBERED_SOURCE
from pytest_verity.rules.index import Fact, Index
from pytest_verity.rules.reading import NOTHING, Reading, left_out, segments
from pytest_verity.rules.similarity import Comparison
from pytest_verity.rules.values import Match, compare
from pytest_verity.text.patterns import pattern

_OBJECTORS = (objections.check_values, objections.check_names, objections.check_negation)

_FENCE = pattern(r"(?:```|~~~)[\w+-]*")
# "Yes.", "No, it isn't." or the "Yes," that opens a longer answer.
_REPLY = pattern(
    r"(yes|no)(?:,? (?:it|they|you|we|there|he|she) "
    r"(?:is|are|was|were|do|does|did|can|may|will|has)(?:n?['’]t| ?not)?(?=[.!]|\Z))?"
    r"(?:\s*[,.!:;—–-]+\s*|\Z)",
    re.IGNORECASE,
)


def check(claim: str, evidence: Index, question: str) -> Finding | None:
    """What the rules make of a claim, or None if they can't tell."""
    finding = (
        _quoted_with_denial(claim, evidence)
        or _by_wording(claim, evidence, question)
        or _copied_code(claim, evidence)
    )
    if finding is None:
        return None
    if _confirms(finding):
        return _dropped_denial(claim, evidence.within(finding.spans)) or finding
    return replace(finding, fault=_as_written(finding.fault, claim))


def _quoted_with_denial(claim: str, evidence: Index) -> Finding | None:
    """Confirm a denied item that comes with its lead-in: "Never do this: Share your password"."""
    for fact in evidence.nearest(evidence.read(claim).terms) if ": " in claim else ():
        if fact.denied_by and fact.with_denial.lower().rstrip(".") == claim.lower().rstrip("."):
            return _confirmation(fact.span)
    return None


def _dropped_denial(claim: str, sources: Sequence[Fact]) -> Finding | None:
    """Object to a claim that states plainly what a lead-in or a heading denies."""
    for fact in sources:
        if fact.denied_by and not denials.is_kept(claim, fact.span.text):
            reason = f'the evidence has it under "{fact.denied_by.rstrip(":")}"'
            return Finding("objects", reason, (fact.span,))
    return None


def _as_written(fault: str, claim: str) -> str:
    """The words at fault as the claim spells them, since the rules change spaces as they read."""
    found = re.search(r"\s?".join(map(re.escape, fault.replace(" ", ""))), claim)
    return found[0] if found else ""


def _confirms(finding: Finding | None) -> bool:
    return finding is not None and finding.opinion == "confirms"


def _confirmation(*spans: Span) -> Finding:
    return Finding("confirms", "the evidence states it", spans)


def _by_wording(claim: str, evidence: Index, question: str) -> Finding | None:
    """Judge what the claim says once any opening "Yes," and any hedge are set aside."""
    for fact in evidence.worded_as(claim):
        if support.unreserved(evidence.read(claim), fact):
            return _confirmation(fact.span)
    reply = _REPLY.match(claim)
    affirms = reply is not None and reply[1].lower() == "yes"
    if reply and reply.end() == len(claim):
        return _bare_reply(evidence, question, affirms=affirms)
    asked = evidence.read(question)
    said = NUMBERED_SOURCE.sub("a source", claim[reply.end() :] if reply else claim)
    unhedged, hedged = evidence.read(inference.without_markers(said)), evidence.read(said)
    finding = _judge(unhedged, evidence, asked)
    hedges = hedged.terms - unhedged.terms
    if hedges and hedges <= evidence.vocabulary and not _confirms(finding):
        as_written = _judge(hedged, evidence, asked)  # the "probably" may be the evidence's own
        finding = as_written if _confirms(as_written) else finding
    if reply and _confirms(finding) and not _bears_out(unhedged, asked, affirms=affirms):
        return None
    return finding


def _judge(claim: Reading, evidence: Index, question: Reading) -> Finding | None:
    """The worst finding on any of the claim's segments. All must be confirmed to confirm it."""
    for fact in evidence.worded_as(claim):
        if fact.whole.terms == claim.terms and support.unreserved(claim, fact):
            return _confirmation(fact.span)
    findings: list[Finding | None] = []
    parts = segments(claim)
    for number, part in enumerate(parts):
        terms = part.terms | (left_out(parts[0], part) if number else NOTHING)
        nearest = evidence.nearest(terms if len(terms) > 1 else terms | question.terms)
        comparison = Comparison(part, claim, terms, nearest, evidence, question)
        # What one span states, another can only dispute: that is a conflict, found elsewhere.
        confirmed = support.check(comparison)
        if not terms:  # a bare "30 days" is said of what the question asks about
            comparison.terms = question.terms & evidence.vocabulary
        findings += [confirmed] if confirmed else [rule(comparison) for rule in _OBJECTORS]
    given = [finding for finding in findings if finding]
    for opinion in ("refutes", "objects"):
        for finding in given:
            if finding.opinion == opinion:
                return finding
    spans = dict.fromkeys(span for finding in given for span in finding.spans)
    # "For 2 years' service, leave is 26 days" can't take its halves from two sentences.
    is_pieced = len(spans) > 1 and not parts[0].subject
    return None if None in findings or is_pieced else _confirmation(*spans)


def _bare_reply(evidence: Index, question: str, *, affirms: bool) -> Finding | None:
    """The finding on a lone "Yes." or "No.", which affirms or denies what the question asks."""
    proposition = replace(evidence.read(question.rstrip("?？ ")), subject=NOTHING)
    if not affirms:
        terms = tuple(word.stem for word in proposition.words if word.sort == "term")
        proposition = replace(proposition, negated=() if proposition.negated else terms)
    return _judge(proposition, evidence, evidence.read(question))


def _bears_out(reading: Reading, question: Reading, *, affirms: bool) -> bool:
    """Whether a leading "Yes" or "No" adds nothing to the confirmed words after it."""
    for asked in question.values:
        if all(compare(asked, value) < Match.COMPATIBLE for value in reading.values):
            return False
    denies = polarity.opposed(reading, question) is not None or bool(reading.negated)
    return denies != affirms


def _copied_code(claim: str, evidence: Index) -> Finding | None:
    """Confirm code that is a run of whole lines from one of the evidence's code blocks."""
    code = " ".join(_FENCE.sub("", claim).split())
    nearest = evidence.nearest(evidence.read(code).terms)
    for span in dict.fromkeys(fact.span for fact in nearest if fact.kind == "code"):
        lines = [" ".join(line.split()) for line in span.text.splitlines() if line.strip()]
        for first in range(len(lines)):
            if code in accumulate(lines[first:], "{} {}".format):
                return _confirmation(span)
    return None
