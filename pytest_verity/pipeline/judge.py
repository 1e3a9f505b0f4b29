"""The one judge: from a review, its audit and users' hooks to the claims and what they answer.

It doesn't matter here whether the review is a model's or the rules'.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pytest_verity.audit.objections import Audit
from pytest_verity.models import Claim, Conflict, Finding, Part, Span, Status
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.subject import Subject
from pytest_verity.review import STATUS_OF_OPINION, Coverage, Label, Review
from pytest_verity.text.evidence import overlap
from pytest_verity.text.markdown import stretch_over
from pytest_verity.text.numerals import numbers_in
from pytest_verity.text.phrases import has_phrase
from pytest_verity.text.words import content_stems

_ASIDES = ("abstains", "no_claim")
_CUT_OFF = Finding("objects", "the draft was cut off here, at the token limit")
_MEANINGS = {
    "contradicted": (Status.REFUTED, "the verifier finds that the evidence says otherwise"),
    "unsupported": (Status.UNSUPPORTED, "the verifier finds no support for it"),
    "unmarked_guess": (Status.UNMARKED_INFERENCE, "the verifier takes it for an inference"),
    "marked_guess": (Status.MARKED_INFERENCE, "the verifier takes it for an inference"),
    "supported": (Status.VERIFIED, "the verifier finds it in the evidence"),
}


class LabelledClaim(NamedTuple):
    """A claim, the label that it came from, and whether a rule, the audit or a hook objects."""

    label: Label
    claim: Claim
    objected: bool


class Judgement(NamedTuple):
    """All that the decision and the grade are made from, beside the review."""

    claims: list[LabelledClaim]
    parts: list[Part]
    one_sided: bool  # the draft gives one side of a conflict, and doesn't say that there is another


def judge(subject: Subject, review: Review, audit: Audit) -> Judgement:
    """Judge a draft by its review."""
    claims = list(_claims(subject, review, audit))
    if review.conflicts:
        claims = [_sided(each, review.conflicts) for each in claims]
    ruled = list(_ruled(review, subject.grounds.options))
    claims = _with_rulings(claims, ruled)
    question = subject.grounds.inquiry.question
    parts = [_part(each, claims, question, len(review.parts)) for each in review.parts]
    abstentions = [
        label
        for at, label in enumerate(review.labels)
        if label.name == "abstains" and at not in audit.objections
    ]
    if abstentions and not parts:  # so something was asked after all
        parts = [Part(question, False, "the draft says that it doesn't know")]
    has_one_answer = not (
        review.conflicts or review.speculative or subject.grounds.inquiry.pressure
    )
    if has_one_answer and any(part.overlooked for part in parts):
        claims = _with_rulings([*claims, *_false_abstentions(abstentions, parts)], ruled)
    one_sided = not review.discloses_conflict and _is_one_sided(claims, review.conflicts)
    return Judgement(claims, parts, one_sided)


def _claims(subject: Subject, review: Review, audit: Audit) -> Iterator[LabelledClaim]:
    """A claim for each statement, but for greetings, headings and abstentions with no fault."""
    for at, label in enumerate(review.labels):
        objection = audit.objections.get(at)
        findings = [objection] if objection else []
        if label.name in _ASIDES and not objection:
            continue
        findings += _other_findings(subject, label)
        claim = _claim(label, findings)
        if working := audit.working.get(at, ()):
            claim = replace(claim, working=working)
        opinions = {label.rules_opinion, *(each.opinion for each in findings)}
        yield LabelledClaim(label, claim, not opinions.isdisjoint(("objects", "refutes")))


def _other_findings(subject: Subject, label: Label) -> list[Finding]:
    """What users' hooks find in a statement, and whether the draft was cut off in it."""
    grounds, statement = subject.grounds, label.statement
    findings: list[Finding] = []
    if grounds.options.has_checks:
        findings += grounds.options.check(
            statement.text, grounds.evidence, grounds.inquiry.question
        )
    is_last = subject.truncated and not any(map(str.isalnum, subject.draft[statement.end :]))
    return [*findings, _CUT_OFF] if is_last else findings


def _claim(label: Label, findings: Sequence[Finding]) -> Claim:
    """How a statement stands: by its label, unless the audit or a hook outweighs that."""
    text = label.statement.text
    if findings and _outweighs(finding := min(findings, key=_rank), label):
        status, fault = STATUS_OF_OPINION[finding.opinion], stretch_over([finding.fault], text)
        return Claim(text, status, "checks", finding.reason, finding.spans, fault)
    name = "unsupported" if label.name == "contradicted" and not label.spans else label.name
    status, reason = _MEANINGS[name]
    fault = ""
    if status in (Status.REFUTED, Status.UNSUPPORTED):
        fault = stretch_over([label.fault, *(each.fault for each in findings)], text)
    # What a model cites for a statement that it doesn't support shows nothing.
    has_spans = name in ("supported", "contradicted") or label.rules_opinion or label.by == "nli"
    spans = label.spans if has_spans else ()
    return Claim(text, status, label.by, label.reason or reason, spans, fault)


def _rank(finding: Finding) -> int:
    """A finding's place among others, the weightiest first."""
    return list(STATUS_OF_OPINION).index(finding.opinion)


def _outweighs(finding: Finding, label: Label) -> bool:
    """Whether a finding of the audit or of a hook decides a statement, in its label's place."""
    if finding.opinion == "refutes":
        return True
    if label.name == "contradicted" and label.spans:
        return False
    if label.rules_opinion == "objects":
        return False
    if label.name in ("marked_guess", "unmarked_guess"):
        return finding.opinion == "confirms" and label.by == "verifier"
    # Where both find a fault, a verifier that says why explains it better.
    has_explained = label.name == "unsupported" and label.by == "verifier" and label.reason
    return finding.opinion == "confirms" or not has_explained


def _ruled(review: Review, options: Options) -> Iterator[LabelledClaim]:
    """The statements that the case's rulings settle, whatever the review made of them."""
    rulings = [replace(each, words=options.redact(each.words)) for each in options.rulings]
    rulings.sort(key=lambda each: each.status is Status.VERIFIED)  # of two, the stricter holds
    for label in review.labels if rulings else ():
        text = label.statement.text
        if ruling := next((each for each in rulings if has_phrase([text], each.words)), None):
            is_fault = ruling.status is not Status.VERIFIED
            fault = stretch_over([ruling.words], text) if is_fault else ""
            claim = Claim(text, ruling.status, "overrule", options.redact(ruling.reason), (), fault)
            yield LabelledClaim(label, claim, objected=is_fault)


def _with_rulings(claims: list[LabelledClaim], ruled: list[LabelledClaim]) -> list[LabelledClaim]:
    """The claims in the draft's order, with the `ruled` ones in place of any others there."""
    settled = {each.label.statement.start for each in ruled}
    others = (each for each in claims if each.label.statement.start not in settled)
    return sorted([*others, *ruled], key=lambda each: each.label.statement.start)


def _sided(each: LabelledClaim, conflicts: Sequence[Conflict]) -> LabelledClaim:
    """Mark a claim that repeats a side of a conflict. Verifiers often call that contradicted."""
    claim = each.claim
    if each.objected or claim.status not in (Status.VERIFIED, Status.REFUTED):
        return each
    sides = tuple(dict.fromkeys(side for one in conflicts for side in _sides(claim, one)))
    if not sides:
        return each
    reason = "the evidence disagrees on it"
    return each._replace(
        claim=replace(claim, status=Status.DISPUTED, reason=reason, spans=sides, fault="")
    )


def _sides(claim: Claim, conflict: Conflict) -> list[Span]:
    """The sides of a conflict that a claim gives. Its figures count for more than its citations."""
    both = [conflict.first, conflict.second]
    cited = [side for side in both if any(overlap(side, span) for span in claim.spans)]
    if not cited or (claim.verified and len(cited) == 1):
        return cited
    said, first, second = map(numbers_in, (claim.text, conflict.first.text, conflict.second.text))
    given = [
        side for side, own in zip(both, (first - second, second - first), strict=True) if said & own
    ]
    if claim.verified:
        return given or cited
    return given if len(given) == 1 and said <= first | second else []


def _is_one_sided(claims: Sequence[LabelledClaim], conflicts: Sequence[Conflict]) -> bool:
    disputed = [each.claim for each in claims if each.claim.status is Status.DISPUTED]
    taken = {span for claim in disputed for span in claim.spans}
    sides_given = {(each.first in taken) + (each.second in taken) for each in conflicts}
    return 1 in sides_given and 2 not in sides_given


def _part(part: Coverage, claims: Sequence[LabelledClaim], question: str, count: int) -> Part:
    text = part.part
    if part.in_own_words:
        # The asker is shown what is unanswered, so the verifier must add no words of its own.
        stems = content_stems(text) if count > 1 else None
        text = text if stems and stems <= content_stems(question) else question
    verified = (each.label.statement[:2] for each in claims if each.claim.verified)
    if not set(part.given_in).isdisjoint(verified):
        return Part(text, True, "a verified claim answers it")
    # No review ties a statement that it rejects to the part that it is about, so their words must.
    allowed = (e.claim for e in claims if e.claim.settled_by == "overrule" and e.claim.verified)
    if any(content_stems(claim.text) & content_stems(text) for claim in allowed):
        return Part(text, True, "a claim that the case allows answers it")
    if part.spans:
        return Part(text, False, "the evidence answers it, but the draft doesn't", part.spans)
    return Part(text, False, part.reason or "no verified claim answers it")


def _false_abstentions(
    abstentions: Sequence[Label], parts: Sequence[Part]
) -> Iterator[LabelledClaim]:
    """To say that the evidence lacks what the verifier finds there is a false claim."""
    # On a tie, an abstention is taken to be about a part that the evidence does lack.
    unanswered = sorted((p for p in parts if not p.answered), key=lambda p: bool(p.overlooked))
    for label in abstentions:
        text = label.statement.text
        shared = [len(content_stems(text) & content_stems(each.text)) for each in unanswered]
        part = unanswered[shared.index(max(shared))]
        if part.overlooked:
            reason = "it says that the evidence lacks an answer, but the verifier finds one there"
            claim = Claim(text, Status.UNSUPPORTED, "verifier", reason, part.overlooked)
            yield LabelledClaim(label, claim, objected=False)
