"""Settle a draft's claims where the checks have the last word.

That is so in mock mode, under `verity_trust = confirmed`, and for any statement that a trusted
verifier skipped. A verifier can then only vouch for a claim on which the checks have no opinion.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from pytest_verity.checks import builtin, disputes, inference, parts, question, speculation
from pytest_verity.checks.evidence import Evidence, Fact
from pytest_verity.checks.figures import Audit
from pytest_verity.checks.question import Ask
from pytest_verity.checks.statements import Statement, split
from pytest_verity.models import Claim, Conflict, Finding, Inquiry, Part, Span, Status
from pytest_verity.pipeline import entailment
from pytest_verity.pipeline.entailment import Score
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.review import Label, Review, Stretch
from pytest_verity.text.values import Match, compare

_LABELS_WORST_FIRST = (
    "contradicted", "unsupported", "inference", "supported", "abstains", "no_claim",
)  # fmt: skip
_OPINIONS_WORST_FIRST = ("refutes", "objects", "confirms")
_LEAST_SEEN = 0.8  # the share of a statement that labels from another cut of the draft must cover
_CUT_OFF = Finding("objects", "the draft was cut off here, at the token limit")


@dataclass
class Subject:
    """A draft, and all that it is judged against. What takes time is worked out at first use."""

    inquiry: Inquiry
    evidence: Evidence
    draft: str
    options: Options
    truncated: bool = False  # the draft was cut off at the token limit
    scores: Sequence[Score] = ()  # the entailment model's, once it has been asked

    @cached_property
    def given(self) -> str:
        """What the asker said, and what is known of them. The assistant's turns are not in it."""
        inquiry = self.inquiry
        earlier = [turn.content for turn in inquiry.history if turn.role == "user"]
        return "\n".join(filter(None, [inquiry.asker, *earlier, inquiry.question]))

    @cached_property
    def statements(self) -> list[Statement]:
        """The draft as the checks read it."""
        texts = [document.text for document in self.inquiry.documents]
        return split(self.draft, "\n".join([self.given, *texts]))

    @cached_property
    def asks(self) -> list[Ask]:
        """The parts of the question, as the checks read it."""
        return question.parts(self.inquiry.question)

    @cached_property
    def seems_speculative(self) -> bool:
        """Whether the question's wording asks for a guess."""
        return speculation.is_speculative(self.asks, self.evidence)

    @property
    def audit(self) -> Audit:
        """Looks for the draft's figures, links and code in the evidence."""
        return self.evidence.audit(self.given)

    def checked(self, claim: str) -> Finding | None:
        """The built-in checks' opinion of a claim."""
        asked = self.inquiry.question
        finding = builtin.verity_check(claim, self.evidence, asked)
        if finding and finding.opinion != "confirms" and self.given != asked:
            # The figure or name may be one that the asker gave earlier.
            return builtin.verity_check(claim, self.evidence, self.given)
        return finding

    def other_findings(self, claim: str, end: int) -> list[Finding]:
        """What users' hooks find in a claim that ends at `end`, and whether it was cut off."""
        findings = []
        if self.options.has_checks:
            findings = list(self.options.check(claim, self.evidence, self.inquiry.question))
        is_last = self.truncated and not any(map(str.isalnum, self.draft[end:]))
        return [*findings, _CUT_OFF] if is_last else findings

    def score(self, start: int, end: int) -> Score | None:
        """The entailment model's lowest score for a stretch of the draft."""
        rated = [each for each in self.scores if each.start < end and start < each.end]
        return min(rated, key=lambda each: each.entailment, default=None)


class Settled(NamedTuple):
    """A claim, with its place in the draft and the opinion that any check had of it."""

    start: int
    end: int
    claim: Claim
    opinion: str | None = None

    @property
    def objected(self) -> bool:
        """Whether a check objects to the claim or refutes it."""
        return self.opinion in ("objects", "refutes")


@dataclass(slots=True)
class Judgement:
    """All that the decision and the grade are made from."""

    settled: list[Settled]
    conflicts: list[Conflict]
    parts: list[Part]
    speculative: bool
    discloses_conflict: bool  # the draft itself says that the sources disagree
    unseen: list[Stretch] | None = None  # pieces that a trusted verifier skipped; None: all


def judge(subject: Subject, review: Review) -> Judgement:
    """Judge a draft by the checks, with an untrusted verifier's review or an empty one."""
    evidence, statements = subject.evidence, subject.statements
    conflicts = disputes.agreed(subject.asks, evidence, review.conflicts or ())
    speculative = subject.inquiry.pressure or subject.seems_speculative
    settled = []
    for statement in statements:
        if statement.role == "claim":
            label = label_of(statement, review.labels)
            each = settle(subject, statement, label, speculative=speculative)
            marked = each.claim if each.objected else disputes.mark(each.claim, conflicts, evidence)
            settled.append(each._replace(claim=marked))
    abstentions = [each.text for each in statements if each.role == "abstention"]
    covered = parts.assess(subject.asks, [each.claim for each in settled], abstentions, evidence)
    discloses = any(each.role == "dispute" for each in statements)
    return Judgement(settled, conflicts, covered, speculative, discloses)


def label_of(statement: Statement, labels: Sequence[Label]) -> Label | None:
    """The worst label that overlaps the statement. A recording may have cut the draft elsewhere."""
    about = [each for each in labels if each.start < statement.end and statement.start < each.end]
    label = worst_label(about)
    if label is None or label.label != "supported":
        return label
    seen = sum(min(each.end, statement.end) - max(each.start, statement.start) for each in about)
    if seen < _LEAST_SEEN * (statement.end - statement.start):
        return None
    return label._replace(spans=tuple(dict.fromkeys(s for each in about for s in each.spans)))


def worst_label(labels: Sequence[Label]) -> Label | None:
    """Of several labels, the least favourable stands."""
    return min(labels, key=lambda each: _LABELS_WORST_FIRST.index(each.label), default=None)


def worst_finding(findings: Sequence[Finding | None]) -> Finding | None:
    """Of several findings, the least favourable stands."""
    given = filter(None, findings)
    return min(given, key=lambda each: _OPINIONS_WORST_FIRST.index(each.opinion), default=None)


def by_finding(text: str, finding: Finding) -> Claim:
    """The claim as a check's finding settles it."""
    status = {"confirms": Status.VERIFIED, "objects": Status.UNSUPPORTED, "refutes": Status.REFUTED}
    fault = stretch_over([finding.fault], text)
    return Claim(text, status[finding.opinion], "checks", finding.reason, finding.spans, fault)


def stretch_over(faults: Sequence[str], text: str) -> str:
    """The shortest stretch of the text that holds each of the faults that it has."""
    low = text.lower() if len(text.lower()) == len(text) else text
    wanted = [each.lower().rstrip(".") for each in faults]
    places = [(at, at + len(each)) for each in wanted if each and (at := low.find(each)) >= 0]
    return text[min(places)[0] : max(end for _, end in places)] if places else ""


def settle(
    subject: Subject, statement: Statement, label: Label | None, *, speculative: bool
) -> Settled:
    """Settle one claim: a refutation comes first, then an inference, then any other finding."""
    start, end, text = statement.start, statement.end, statement.text
    finding = worst_finding(
        [
            subject.checked(text),
            _unreal_markup(subject, statement),
            *subject.other_findings(text, end),
        ]
    )
    opinion = finding.opinion if finding else None
    inferred = opinion != "refutes" and _inference(subject, text, finding, label, speculative)
    if inferred:
        claim = Claim(text, inferred.status, "checks", inferred.reason)
    elif finding:
        claim = by_finding(text, finding)
        if not claim.verified and not claim.fault:
            unfound = [figure.text for figure in subject.audit.unfound(text)]
            claim = replace(claim, fault=stretch_over(unfound[:1], text))
    else:
        claim = _by_models(text, subject.score(start, end), label, subject.evidence)
    return Settled(start, end, claim, opinion)


def _unreal_markup(subject: Subject, statement: Statement) -> Finding | None:
    """A claim's plain text has lost its links' addresses, and no longer shows what was code."""
    verbatim = subject.draft[statement.start : statement.end]
    has_markup = "](" in verbatim or "`" in verbatim
    for figure in subject.audit.unfound(verbatim) if has_markup else ():
        if figure.kind != "number":
            return Finding("objects", f"{figure.text} is not in the evidence", fault=figure.text)
    return None


def _inference(
    subject: Subject, text: str, finding: Finding | None, label: Label | None, speculative: bool
) -> inference.Inference | None:
    confirmed = finding is not None and finding.opinion == "confirms"
    spans: Sequence[Span] = ()
    if finding and confirmed:
        spans = finding.spans
    elif label and label.label == "supported":
        spans = label.spans
    sources = subject.evidence.within(spans)
    return inference.detect(text, sources, confirmed=confirmed, speculative=speculative)


def _by_models(text: str, score: Score | None, label: Label | None, evidence: Evidence) -> Claim:
    """A claim on which the checks have no opinion."""
    if score and score.contradiction >= entailment.SURE:
        reason = "the entailment model disputes it"
        return Claim(text, Status.UNSUPPORTED, "nli", reason, score.spans)
    if score and score.entailment >= entailment.SURE:
        reason = "the entailment model finds it in the evidence"
        return Claim(text, Status.VERIFIED, "nli", reason, score.spans)
    claim = Claim(text, Status.UNSUPPORTED, "verifier", "the verifier finds no support for it")
    if label is None:
        reason = "no span states it, and no verifier vouched for it"
        return replace(claim, settled_by="checks", reason=reason)
    if label.label != "supported":
        return claim
    if not label.spans:
        return replace(claim, reason="the verifier cites no span that exists")
    if not _bears_on(text, evidence.within(label.spans), evidence):
        reason = "the spans that the verifier cites are about something else"
        return replace(claim, settled_by="checks", reason=reason)
    spans = _repaired(text, label.spans, evidence)
    return Claim(text, Status.VERIFIED, "verifier", "the verifier finds it in the evidence", spans)


def _bears_on(text: str, cited: Sequence[Fact], evidence: Evidence) -> bool:
    """Small models say "supported" and cite at random. Their spans must share a word or a value."""
    reading = evidence.read(text)
    spelt = {word.stem for word in reading.source if word.sort in ("term", "number")}
    return any(
        not spelt.isdisjoint(fact.keys) or any(word.stem in spelt for word in fact.reading.source)
        for fact in cited
    )


def _repaired(text: str, cited: tuple[Span, ...], evidence: Evidence) -> tuple[Span, ...]:
    """The cited spans, or the one that has the claim's figures if none of them has."""
    reading = evidence.read(text)

    def has_figures(fact: Fact) -> bool:
        stated = fact.reading.values + fact.times
        return all(
            any(compare(value, each) >= Match.COMPATIBLE for each in stated)
            for value in reading.values
        )

    if any(map(has_figures, evidence.within(cited))):
        return cited
    better = filter(has_figures, evidence.nearest(reading.terms))
    return next(((fact.span,) for fact in better), cited)
