"""Verify one draft: ask the models, settle its claims, then decide, grade and answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from pytest_verity.checks import disputes, statements
from pytest_verity.checks.draft import citations_hold, cut
from pytest_verity.checks.evidence import Evidence
from pytest_verity.models import Claim, Decision, Inquiry, Span, Status, Verdict
from pytest_verity.pipeline import answer, claims, confidence, entailment, prompts, rules, trusted
from pytest_verity.pipeline.calls import ChatCall, EntailmentCall, Flow, Layout, Prompt
from pytest_verity.pipeline.claims import Judgement, Subject
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.review import Review, Stretch, Unreadable, parse


def verify(
    inquiry: Inquiry,
    evidence: Evidence,
    draft: str,
    inputs: Mapping[str, Any],
    options: Options,
    *,
    truncated: bool = False,
) -> Flow[Verdict]:
    """The verdict on a draft. `inputs` is what a recording of its calls matches on."""
    subject = Subject(inquiry, evidence, draft, options, truncated)
    review, pieces = Review(), None
    if not options.mock:
        try:
            review, pieces = yield from ask_verifier(subject, inputs)
        except Unreadable as fault:
            return _unverified(draft, str(fault))
    if options.entailment:
        subject.scores = yield from _second_opinion(subject, inputs)
    if options.trusted and not options.mock:
        return _verdict(subject, trusted.judge(subject, review, pieces))
    return _verdict(subject, claims.judge(subject, review))


def ask_verifier(
    subject: Subject, inputs: Mapping[str, Any]
) -> Flow[tuple[Review, Sequence[Stretch] | None]]:
    """The review, and the pieces of the draft if it saw them whole. Raises `Unreadable`."""
    call = _review_call(subject, inputs)
    reply = yield call
    layout = reply.layout or call.layout
    assert layout is not None
    spans = _Numbered(layout, subject.inquiry)
    try:
        review = parse(
            reply.text, subject.draft, spans, layout.statements, truncated=reply.truncated
        )
    except Unreadable as fault:
        hint = "; raise verity_max_tokens" if reply.truncated else ""
        raise Unreadable(f"{fault}{hint}") from None
    # A recording may be of the other prompt than the one that would be sent today.
    whole = (reply.prompt_version or call.prompt_version) >= prompts.FULL_VERSION
    return review, layout.statements if whole else None


def _review_call(subject: Subject, inputs: Mapping[str, Any]) -> ChatCall:
    """The call to the verifier: the whole draft for a trusted one, and else its claims alone."""
    inquiry, evidence, draft = subject.inquiry, subject.evidence, subject.draft

    @cache  # a recording needs it twice
    def full() -> Prompt:
        stretches = cut(draft)
        pieces = [draft[start:end] for start, end in stretches]
        doubts = list(trusted.doubts(subject, stretches))
        return prompts.full_review(evidence.texts(), inquiry, pieces, doubts)

    def short() -> Prompt:
        said = [claim.text for claim in _claims(subject)]
        return prompts.short_review(evidence.texts(), inquiry, said)

    if subject.options.trusted:
        layout = partial(_layout_of_pieces, subject)
        return ChatCall("verify", inputs, full, layout, prompts.FULL_VERSION)
    layout = partial(_layout_of_claims, subject)
    return ChatCall("verify", inputs, short, layout, prompts.SHORT_VERSION)


def _claims(subject: Subject) -> list[statements.Statement]:
    return [statement for statement in subject.statements if statement.role == "claim"]


def _layout_of_pieces(subject: Subject) -> Layout:
    return Layout(subject.evidence.offsets(), tuple(cut(subject.draft)))


def _layout_of_claims(subject: Subject) -> Layout:
    stretches = tuple((claim.start, claim.end) for claim in _claims(subject))
    return Layout(subject.evidence.offsets(), stretches)


def _second_opinion(subject: Subject, inputs: Mapping[str, Any]) -> Flow[list[entailment.Score]]:
    inquiry, own = subject.inquiry, _layout_of_claims(subject)
    reply = yield EntailmentCall(
        inputs, lambda: entailment.pairs(_claims(subject), subject.evidence, inquiry.question), own
    )
    layout = reply.layout or own
    return entailment.scores(reply.text, _Numbered(layout, inquiry), layout.statements)


class _Numbered(Sequence[Span]):
    """The spans as they were numbered for a reply. Only those that it cites are made."""

    def __init__(self, layout: Layout, inquiry: Inquiry) -> None:
        self._offsets = layout.spans
        self._documents = inquiry.documents
        ids = [document.id for document in inquiry.documents]
        self._chunks = [ids[:at].count(name) for at, name in enumerate(ids)]

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, index: Any) -> Any:
        at, start, end = self._offsets[index]
        document = self._documents[at]
        return Span(document.id, start, end, document.text[start:end], self._chunks[at])


def _unverified(draft: str, why: str) -> Verdict:
    rule = f"the verifier's reply can't be read: {why}"
    reason = "nothing was verified"
    return Verdict(draft, Decision.VERIFIER_ERROR, rule, None, reason, answer.REFUSAL, 0.0)


def _verdict(subject: Subject, judged: Judgement) -> Verdict:
    inquiry, draft = subject.inquiry, subject.draft
    # A small model may say the same thing again and again.
    said = list(
        {(each.claim.text, each.claim.status): each.claim for each in judged.settled}.values()
    )
    decision, rule = rules.decide(
        said,
        judged.conflicts,
        judged.parts,
        pressure=inquiry.pressure,
        speculative=judged.speculative,
    )
    one_sided = not judged.discloses_conflict and disputes.one_sided(said, judged.conflicts)
    grade, grade_reason = rules.grade(said, one_sided=one_sided)
    support = [(each.start, each.end, _support(each.claim)) for each in judged.settled]
    verdict = Verdict(
        draft=draft,
        decision=decision,
        rule=rule,
        grade=grade,
        grade_reason=grade_reason,
        answer=_passed_on(subject, judged) if decision is Decision.ACCEPT else "",
        confidence=confidence.estimate(subject, judged.settled),
        claims=tuple(said),
        conflicts=tuple(judged.conflicts),
        parts=tuple(judged.parts),
        citations_hold=citations_hold(draft, inquiry.documents, support),
    )
    return verdict if verdict.answer else replace(verdict, answer=answer.compose(verdict))


def _support(claim: Claim) -> tuple[Span, ...]:
    return claim.spans if claim.status in (Status.VERIFIED, Status.DISPUTED) else ()


def _passed_on(subject: Subject, judged: Judgement) -> str:
    """An accepted draft: unchanged, but for any words that nobody examined."""
    if judged.unseen == []:
        return subject.draft
    verified = [
        statements.Statement(each.start, each.end, each.claim.text, "claim")
        for each in judged.settled
    ]
    sources = [f"{each.id}\n{each.text}" for each in subject.inquiry.documents]
    unseen = cut(subject.draft) if judged.unseen is None else judged.unseen
    return statements.examined(subject.draft, verified, unseen, [subject.given, *sources])
