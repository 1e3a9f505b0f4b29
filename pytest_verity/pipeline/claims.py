"""Settle each claim from the verifier's label, the checks' findings and any second opinion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pytest_verity.checks import inference
from pytest_verity.checks.evidence import Evidence, Fact
from pytest_verity.checks.statements import Statement
from pytest_verity.models import Claim, Finding, Span, Status
from pytest_verity.pipeline import entailment
from pytest_verity.pipeline.review import Label
from pytest_verity.text.values import Match, compare

_WORST_FIRST = ("contradicted", "unsupported", "inference", "supported", "no_claim")


@dataclass(slots=True)
class Opinions:
    """All that was said of one claim."""

    text: str
    finding: Finding | None
    label: Label | None
    score: entailment.Score | None

    @property
    def confirmed(self) -> bool:
        """Whether the checks found it in the evidence."""
        return self.finding is not None and self.finding.opinion == "confirms"


def gather(
    statement: Statement,
    findings: Sequence[Finding],
    labels: Sequence[Label],
    scores: Sequence[entailment.Score],
) -> Opinions:
    """Of several findings or labels, the least favourable stands."""
    ranks = ("refutes", "objects", "confirms")
    finding = min(findings, key=lambda each: ranks.index(each.opinion), default=None)
    # A recording may have cut the draft elsewhere, so labels are found by where they lie.
    about = [each for each in labels if each.start < statement.end and statement.start < each.end]
    label = min(about, key=lambda each: _WORST_FIRST.index(each.label), default=None)
    covered = sum(min(each.end, statement.end) - max(each.start, statement.start) for each in about)
    if label and label.label == "supported":
        spans = tuple(dict.fromkeys(span for each in about for span in each.spans))
        label = (
            label._replace(spans=spans)
            if covered >= 0.8 * (statement.end - statement.start)
            else None
        )
    rated = [each for each in scores if each.start < statement.end and statement.start < each.end]
    return Opinions(
        statement.text, finding, label, min(rated, key=lambda s: s.entailment, default=None)
    )


def claims_nothing(opinions: Opinions, evidence: Evidence, question: str) -> bool:
    """Whether the verifier's "no claim" can be taken: there is no figure or name to hide."""
    if opinions.finding or not opinions.label or opinions.label.label != "no_claim":
        return False
    reading = evidence.read(opinions.text)
    asked = evidence.read(question)
    figures = {value.text for value in reading.values if not value.weak}
    return reading.name_terms <= asked.terms and figures <= {value.text for value in asked.values}


def settle(opinions: Opinions, evidence: Evidence, *, trusted: bool, speculative: bool) -> Claim:
    """The claim's standing, by the first of these that holds."""
    text, finding, label = opinions.text, opinions.finding, opinions.label
    said, cited = (label.label, label.spans) if label else ("", ())

    def claim(
        status: Status,
        by: Literal["checks", "verifier", "nli"],
        reason: str,
        spans: tuple[Span, ...],
    ) -> Claim:
        return Claim(text, status, by, reason, spans)

    if finding and finding.opinion == "refutes":
        return claim(Status.REFUTED, "checks", finding.reason, finding.spans)
    if trusted and said == "contradicted" and cited:
        return claim(
            Status.REFUTED, "verifier", "the verifier finds that the evidence says otherwise", cited
        )
    if inferred := _inference(opinions, evidence, trusted=trusted, speculative=speculative):
        status = Status.MARKED_INFERENCE if inferred.marked else Status.UNMARKED_INFERENCE
        return claim(
            status,
            "verifier" if inferred.reason == _VERIFIER_INFERS else "checks",
            inferred.reason,
            (),
        )
    if finding:
        status = Status.VERIFIED if opinions.confirmed else Status.UNSUPPORTED
        return claim(status, "checks", finding.reason, finding.spans)
    if score := opinions.score:
        if score.contradiction >= entailment.SURE:
            return claim(Status.UNSUPPORTED, "nli", "the entailment model disputes it", score.spans)
        if score.entailment >= entailment.SURE and not (trusted and said == "unsupported"):
            return claim(
                Status.VERIFIED, "nli", "the entailment model finds it in the evidence", score.spans
            )
    if said != "supported":
        if not label:
            return claim(
                Status.UNSUPPORTED,
                "checks",
                "no span states it, and no verifier vouched for it",
                (),
            )
        return claim(Status.UNSUPPORTED, "verifier", "the verifier finds no support for it", ())
    if not cited:
        return claim(Status.UNSUPPORTED, "verifier", "the verifier cites no span that exists", ())
    if not (trusted or _bears_on(text, evidence.within(cited), evidence)):
        return claim(
            Status.UNSUPPORTED,
            "checks",
            "the spans that the verifier cites are about something else",
            (),
        )
    spans = cited if trusted else _repaired(text, cited, evidence)
    return claim(Status.VERIFIED, "verifier", "the verifier finds it in the evidence", spans)


_VERIFIER_INFERS = "the verifier takes it for an inference"


def _inference(
    opinions: Opinions, evidence: Evidence, *, trusted: bool, speculative: bool
) -> inference.Inference | None:
    text, label = opinions.text, opinions.label
    said = label.label if label else ""
    if opinions.finding and opinions.confirmed:
        sources = evidence.within(opinions.finding.spans)
    else:
        sources = evidence.within(label.spans) if label and said == "supported" else []
    if found := inference.detect(text, sources, confirmed=opinions.confirmed):
        return found
    if opinions.confirmed:
        return None
    marked = inference.is_marked(text)
    if (
        speculative
        and inference.judges(text)
        and not (sources and trusted and not text.startswith(("Yes", "No")))
    ):
        return inference.Inference("it gives the judgement that was asked for", marked)
    if trusted and said == "inference":
        return inference.Inference(_VERIFIER_INFERS, marked)
    return None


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
    return next(
        ((fact.span,) for fact in evidence.nearest(reading.terms) if has_figures(fact)), cited
    )


def _bears_on(text: str, cited: Sequence[Fact], evidence: Evidence) -> bool:
    """Small models say "supported" and cite at random. Their spans must share a word or a value."""
    reading = evidence.read(text)
    spelt = {word.stem for word in reading.source if word.sort in ("term", "number")}
    return any(
        not spelt.isdisjoint(fact.keys) or any(word.stem in spelt for word in fact.reading.source)
        for fact in cited
    )
