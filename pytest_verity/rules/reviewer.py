"""The rules as a reviewer: alone in mock mode, or with a small model under `confirmed`.

The rules have the last word on meaning. A model can only vouch for a claim on which they have no
opinion.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pytest_verity.models import Claim, Conflict, Finding, Inquiry, Span, Status
from pytest_verity.review import (
    STATUS_OF_OPINION,
    Coverage,
    Label,
    Pair,
    Review,
    Score,
    lowest_score,
    worst_label,
)
from pytest_verity.rules import (
    asides,
    builtin,
    disputes,
    entailment,
    inference,
    mock,
    parts,
    question,
    speculation,
    statements,
)
from pytest_verity.rules.index import Fact, Index
from pytest_verity.rules.question import Ask
from pytest_verity.rules.statements import DraftClause
from pytest_verity.rules.values import Match, compare
from pytest_verity.text.evidence import Evidence
from pytest_verity.text.markdown import Statement

_SURE = 0.9  # the entailment model's word counts only at this probability or more
_LEAST_SEEN = 0.8  # the share of a clause that labels from another cut of the draft must cover
_LABEL_OF = {
    Status.VERIFIED: "supported",
    Status.DISPUTED: "supported",  # by the sides that it gives, which are its spans
    Status.UNSUPPORTED: "unsupported",
    Status.REFUTED: "contradicted",
    Status.MARKED_INFERENCE: "marked_guess",
    Status.UNMARKED_INFERENCE: "unmarked_guess",
}


class _Weighed(NamedTuple):
    """A clause that claims something, how it stands, and the rules' own opinion of it."""

    clause: DraftClause
    claim: Claim
    opinion: str | None


class Reviewer:
    """Reviews drafts for one inquiry. The evidence and each draft are read only once."""

    def __init__(self, inquiry: Inquiry, evidence: Evidence) -> None:
        self._inquiry = inquiry
        self._index = Index(evidence)
        self._clauses: dict[str, list[DraftClause]] = {}

    def draft(self) -> str:
        """Mock mode's own draft: the spans that best fit the question."""
        return mock.draft(self._inquiry.question, self._index, pressure=self._inquiry.pressure)

    def claims(self, draft: str) -> list[Statement]:
        """The clauses that claim something, which are all that a small model is asked about."""
        return [_statement(each) for each in self._read(draft) if each.role == "claim"]

    def pairs(self, draft: str) -> list[Pair]:
        """What the entailment model is to score."""
        claims = [each for each in self._read(draft) if each.role == "claim"]
        return entailment.pairs(claims, self._index, self._inquiry.question)

    def review(
        self, draft: str, verifiers: Review | None = None, scores: Sequence[Score] = ()
    ) -> Review:
        """The rules' review, combined with a small model's and with the entailment scores."""
        inquiry, clauses, theirs = self._inquiry, self._read(draft), verifiers or Review()
        asks = [] if asides.is_neutral(inquiry.question) else question.parts(inquiry.question)
        conflicts = disputes.agreed(asks, self._index, theirs.conflicts)
        speculative = inquiry.pressure or speculation.is_speculative(asks, self._index)
        weighed, labels = [], []
        for clause in clauses:
            if clause.role == "claim":
                label = _label_of(clause, theirs.labels)
                score = lowest_score(scores, clause.start, clause.end)
                weighed.append(self._weigh(clause, label, score, conflicts, speculative))
                labels.append(_as_label(weighed[-1]))
            else:
                name = "abstains" if clause.role == "abstention" else "no_claim"
                labels.append(Label(_statement(clause), name, by="checks"))
        abstentions = [each.text for each in clauses if each.role == "abstention"]
        return Review(
            tuple(labels),
            tuple(self._coverage(at, asks, weighed, abstentions) for at in range(len(asks))),
            tuple(conflicts),
            speculative,
            discloses_conflict=any(each.role == "dispute" for each in clauses),
            examined=partial(self._examined, draft, [each.clause for each in weighed]),
        )

    def _read(self, draft: str) -> list[DraftClause]:
        if draft not in self._clauses:
            texts = [document.text for document in self._inquiry.documents]
            self._clauses[draft] = statements.split(draft, "\n".join([self._inquiry.given, *texts]))
        return self._clauses[draft]

    def _examined(self, draft: str, claims: Sequence[DraftClause]) -> str:
        sources = [f"{each.id}\n{each.text}" for each in self._inquiry.documents]
        return statements.examined(draft, claims, self._inquiry.given, sources)

    def _check(self, claim: str) -> Finding | None:
        asked, given = self._inquiry.question, self._inquiry.given
        finding = builtin.check(claim, self._index, asked)
        if finding and finding.opinion != "confirms" and given != asked:
            # The figure or name may be one that the asker gave earlier.
            return builtin.check(claim, self._index, given)
        return finding

    def _weigh(
        self,
        clause: DraftClause,
        label: Label | None,
        score: Score | None,
        conflicts: Sequence[Conflict],
        speculative: bool,
    ) -> _Weighed:
        """How a claim stands.

        A refutation counts first, then an inference, then any other finding, then the models.
        """
        text, finding = clause.text, self._check(clause.text)
        opinion = finding.opinion if finding else None
        if opinion != "refutes" and (guess := self._guess(text, finding, label, speculative)):
            claim = Claim(text, guess.status, "checks", guess.reason)
        elif finding:
            status = STATUS_OF_OPINION[finding.opinion]
            claim = Claim(text, status, "checks", finding.reason, finding.spans, finding.fault)
        else:
            claim = _by_models(text, score, label, self._index)
        if opinion in (None, "confirms"):
            claim = disputes.mark(claim, conflicts, self._index)
        return _Weighed(clause, claim, opinion)

    def _guess(
        self, text: str, finding: Finding | None, label: Label | None, speculative: bool
    ) -> inference.Inference | None:
        confirmed = finding is not None and finding.opinion == "confirms"
        spans: Sequence[Span] = ()
        if finding and confirmed:
            spans = finding.spans
        elif label and label.name == "supported":
            spans = label.spans
        sources = self._index.within(spans)
        return inference.detect(text, sources, confirmed=confirmed, speculative=speculative)

    def _coverage(
        self, at: int, asks: Sequence[Ask], weighed: Sequence[_Weighed], abstentions: Sequence[str]
    ) -> Coverage:
        """Which claims answer a part of the question.

        The audit or a hook may yet reject one of them, or a hook confirm one that is undecided.
        """

        def objection(*claims: Claim) -> str:
            return parts.objection(at, asks, claims, abstentions, self._index)

        answering = [each for each in weighed if each.claim.verified]
        if reason := objection(*(each.claim for each in answering)):
            answering = [
                each
                for each in weighed
                if each.opinion is None
                and each.claim.status is Status.UNSUPPORTED
                and not objection(replace(each.claim, settled_by="verifier"))
            ]
        elif len(answering) > 1:
            answering = [each for each in answering if not objection(each.claim)] or answering
        given_in = tuple((each.clause.start, each.clause.end) for each in answering)
        return Coverage(asks[at].text, (), given_in, reason)


def _statement(clause: DraftClause) -> Statement:
    return Statement(clause.start, clause.end, clause.text, clause.text)


def _as_label(weighed: _Weighed) -> Label:
    clause, claim, opinion = weighed
    name = _LABEL_OF[claim.status]
    return Label(
        _statement(clause),
        name,
        claim.spans,
        claim.reason,
        claim.fault,
        (),
        claim.settled_by,
        opinion,
    )


def _label_of(clause: DraftClause, labels: Sequence[Label]) -> Label | None:
    """The worst label that overlaps the clause. A recording may have cut the draft elsewhere."""

    def shared(label: Label) -> int:
        return min(label.statement.end, clause.end) - max(label.statement.start, clause.start)

    about = [each for each in labels if shared(each) > 0 and each.name != "skipped"]
    label = worst_label(about)
    if label is None or label.name != "supported":
        return label
    if sum(map(shared, about)) < _LEAST_SEEN * (clause.end - clause.start):
        return None
    return label._replace(spans=tuple(dict.fromkeys(s for each in about for s in each.spans)))


def _by_models(text: str, score: Score | None, label: Label | None, evidence: Index) -> Claim:
    """The models' verdict on a claim on which the rules have no opinion."""
    if score and score.contradiction >= _SURE:
        reason = "the entailment model disputes it"
        return Claim(text, Status.UNSUPPORTED, "nli", reason, score.spans)
    if score and score.entailment >= _SURE:
        reason = "the entailment model finds it in the evidence"
        return Claim(text, Status.VERIFIED, "nli", reason, score.spans)
    claim = Claim(text, Status.UNSUPPORTED, "verifier", "the verifier finds no support for it")
    if label is None:
        reason = "no span states it, and no verifier vouched for it"
        return replace(claim, settled_by="checks", reason=reason)
    if label.name != "supported":
        return claim
    if not label.spans:
        return replace(claim, reason="the verifier cites no span that exists")
    if not _bears_on(text, evidence.within(label.spans), evidence):
        reason = "the spans that the verifier cites are about something else"
        return replace(claim, settled_by="checks", reason=reason)
    spans = _repaired(text, label.spans, evidence)
    return Claim(text, Status.VERIFIED, "verifier", "the verifier finds it in the evidence", spans)


def _bears_on(text: str, cited: Sequence[Fact], evidence: Index) -> bool:
    """Whether the cited facts share a word or a value with the claim.

    Small models say "supported" and cite at random.
    """
    reading = evidence.read(text)
    spelt = {word.stem for word in reading.source if word.sort in ("term", "number")}
    return any(
        not spelt.isdisjoint(fact.keys) or any(word.stem in spelt for word in fact.reading.source)
        for fact in cited
    )


def _repaired(text: str, cited: tuple[Span, ...], evidence: Index) -> tuple[Span, ...]:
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
