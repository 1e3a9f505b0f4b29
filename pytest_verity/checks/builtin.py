"""The deterministic checks. Each module has one `check(comparison) -> Finding | None`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from pytest_verity.checks import inference, names, negation, support, values
from pytest_verity.checks.comparison import Comparison
from pytest_verity.checks.evidence import Evidence
from pytest_verity.models import Document, Finding, Span
from pytest_verity.text import polarity
from pytest_verity.text.attribution import NUMBERED_SOURCE
from pytest_verity.text.reading import NOTHING, Reading, left_out, segments
from pytest_verity.text.values import Match, compare

OBJECTORS = (values.check, names.check, negation.check)

_FENCE = re.compile(r"(?:```|~~~)[\w+-]*")
_REPLY = re.compile(
    r"(yes|no)(?:,? (?:it|they|you|we|there|he|she) "
    r"(?:is|are|was|were|do|does|did|can|may|will|has)(?:n?['’]t| ?not)?(?=[.!]|\Z))?"
    r"(?:\s*[,.!:;—–-]+\s*|\Z)",
    re.IGNORECASE,
)


def verity_check(claim: str, evidence: Sequence[Span], question: str) -> Finding | None:
    """The built-in checks, as one implementation of the hook."""
    if not isinstance(evidence, Evidence):
        evidence = Evidence(Document(span.document, span.text) for span in evidence)
    finding = _by_wording(claim, evidence, question)
    if finding and finding.opinion != "confirms":
        return finding
    return _unfound(claim, evidence, question) or finding or _copied_code(claim, evidence)


def _unfound(claim: str, evidence: Evidence, question: str) -> Finding | None:
    """Object to a link, an address or a name from code that the evidence doesn't have."""
    for figure in evidence.audit(question).unfound(claim):
        # The check of values knows more of amounts, but takes "Suite 400" for a name.
        is_label = figure.text in evidence.read(claim).terms
        if figure.kind != "number" or is_label:
            return Finding("objects", f"{figure.text} is not in the evidence")
    return None


def _copied_code(claim: str, evidence: Evidence) -> Finding | None:
    """Confirm code that is a run of whole lines from one of the evidence's code blocks."""
    code = " ".join(_FENCE.sub("", claim).split())
    for span in {
        fact.span: None
        for fact in evidence.nearest(evidence.read(code).terms)
        if fact.kind == "code"
    }:
        lines = [" ".join(line.split()) for line in span.text.splitlines() if line.strip()]
        for first in range(len(lines)):
            if code in accumulate(lines[first:], "{} {}".format):
                return _confirmation((span,))
    return None


def _by_wording(claim: str, evidence: Evidence, question: str) -> Finding | None:
    asked = evidence.read(question)
    for fact in evidence.worded_as(claim):
        if support.unreserved(evidence.read(claim), fact):
            return _confirmation((fact.span,))
    reply = _REPLY.match(claim)
    if reply and reply.end() == len(claim):
        return _bare_reply(reply[1].lower() == "yes", evidence, question)
    said = NUMBERED_SOURCE.sub("a source", claim[reply.end() :] if reply else claim)
    reading = evidence.read(inference.without_markers(said))
    finding = _judge(reading, evidence, asked)
    hedges = evidence.read(said).terms - reading.terms
    if hedges and hedges <= evidence.vocabulary and not (finding and finding.opinion == "confirms"):
        hedged = _judge(evidence.read(said), evidence, asked)  # the hedge may be the evidence's own
        finding = hedged if hedged and hedged.opinion == "confirms" else finding
    if reply and finding and finding.opinion == "confirms":
        return finding if _bears_out(reply[1].lower() == "yes", reading, asked) else None
    return finding


def _judge(claim: Reading, evidence: Evidence, question: Reading) -> Finding | None:
    if quoted := _verbatim(claim, evidence):
        return quoted
    findings: list[Finding | None] = []
    parts = segments(claim)
    for number, part in enumerate(parts):
        terms = part.terms | (left_out(parts[0], part) if number else NOTHING)
        nearest = evidence.nearest(terms | question.terms if len(terms) < 2 else terms)
        comparison = Comparison(part, claim, terms, nearest, evidence, question)
        # What one span states, another can only dispute: that is a conflict, found elsewhere.
        confirmed = support.check(comparison)
        if not terms:  # a bare "30 days" is said of what the question asks about
            comparison.terms = question.terms & evidence.vocabulary
        findings += [confirmed] if confirmed else [check(comparison) for check in OBJECTORS]
    given = [finding for finding in findings if finding]
    for opinion in ("refutes", "objects"):
        for finding in given:
            if finding.opinion == opinion:
                return finding
    spans = tuple(dict.fromkeys(span for finding in given for span in finding.spans))
    # "For 2 years' service, leave is 26 days" can't take its halves from two sentences.
    pieced = len(spans) > 1 and not all(part.subject or number for number, part in enumerate(parts))
    return None if None in findings or pieced else _confirmation(spans)


def _confirmation(spans: tuple[Span, ...]) -> Finding:
    return Finding("confirms", "the evidence states it", spans)


def _verbatim(claim: Reading, evidence: Evidence) -> Finding | None:
    for fact in evidence.worded_as(claim):
        if fact.whole.terms == claim.terms and support.unreserved(claim, fact):
            return _confirmation((fact.span,))
    return None


def _bare_reply(affirms: bool, evidence: Evidence, question: str) -> Finding | None:
    """ "Yes." claims what the question asks about, and "No." denies it."""
    asked = evidence.read(question)
    proposition = evidence.read(question.rstrip("?？ "))
    proposition = replace(proposition, subject=frozenset())
    if not affirms:
        negated = () if proposition.negated else tuple(_predicate_first(proposition, evidence))
        proposition = replace(proposition, negated=negated)
    return _judge(proposition, evidence, asked)


def _predicate_first(proposition: Reading, evidence: Evidence) -> list[str]:
    """The question's terms, led by the one that the closest fact says of its subject."""
    subjects = [fact.reading.subject for fact in evidence.nearest(proposition.terms, 1)]
    terms = [word.stem for word in proposition.words if word.sort == "term"]
    return sorted(terms, key=lambda term: any(term in subject for subject in subjects))


def _bears_out(affirms: bool, reading: Reading, question: Reading) -> bool:
    """Whether a leading "Yes" or "No" adds nothing to the confirmed words after it."""
    for asked in question.values:
        if all(compare(asked, value) < Match.COMPATIBLE for value in reading.values):
            return False
    opposed = polarity.opposed(reading, question) is not None or bool(reading.negated)
    return opposed != affirms
