"""Verify one draft: get a review, audit it, judge the claims, then decide, grade and answer.

full       the review is the verifier's
mock       the review is the rules'
confirmed  the rules combine theirs with the verifier's
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pytest_verity.audit.objections import Audit
from pytest_verity.models import Decision, Grade, Verdict
from pytest_verity.pipeline import answer, confidence, decide, prompts, replies
from pytest_verity.pipeline.calls import (
    SECOND_REVIEW,
    ChatCall,
    EntailmentCall,
    Flow,
    Layout,
    Prompt,
)
from pytest_verity.pipeline.excerpt import Excerpt, excerpt
from pytest_verity.pipeline.judge import Judgement, judge
from pytest_verity.pipeline.replies import UnreadableReply
from pytest_verity.pipeline.subject import Subject
from pytest_verity.review import Review, Score, worst_label
from pytest_verity.text import markdown
from pytest_verity.text.markdown import Stretch

Inputs = Mapping[str, Any]  # what a recording of a call matches on


def verify(subject: Subject, inputs: Inputs) -> Flow[Verdict]:
    """The verdict on a draft."""
    scores: Sequence[Score] = ()
    trusted = subject.grounds.options.trusts_review(inputs)
    try:
        if trusted:
            review, audit = yield from audited_review(subject, inputs)
        else:
            review, scores = yield from _review_by_rules(subject, inputs)
            audit = subject.audit(review)
    except UnreadableReply as fault:
        rule = f"the verifier's reply can't be read: {fault}"
        error = Decision.VERIFIER_ERROR
        verdict = Verdict(subject.draft, error, rule, None, "nothing was verified", "", 0.0)
    else:
        judged = judge(subject, review, audit)
        verdict = _verdict(subject, review, audit, judged, scores, trusted=trusted)
    return replace(verdict, answer=answer.compose(verdict, subject.grounds))


def audited_review(subject: Subject, inputs: Inputs) -> Flow[tuple[Review, Audit]]:
    """A trusted verifier's review. It is asked once more about statements that fail the audit."""
    first = yield from full_review(subject, inputs)
    audit = subject.audit(first)
    failed = {
        at: objection.reason
        for at, objection in audit.objections.items()
        if first.labels[at].name != "unsupported"
    }
    if not failed or first.doubts is None:  # one without doubts answered another prompt
        return first, audit
    problems = {first.labels[at].statement.start: reason for at, reason in failed.items()}
    forgiven: tuple[type[Exception], ...] = (UnreadableReply, *subject.grounds.options.forgiven)
    try:
        second = yield from _ask(subject, _full_call(subject, inputs, problems))
    except forgiven:
        return first, audit
    labels = list(first.labels)
    for at in failed:
        place = labels[at].statement[:2]
        again = (e for e in second.labels if e.statement[:2] == place and e.name != "skipped")
        labels[at] = worst_label(again) or labels[at]
    review = replace(first, labels=tuple(labels))
    return review, subject.audit(review)


def full_review(subject: Subject, inputs: Inputs) -> Flow[Review]:
    """A trusted verifier's first review, of the whole draft. Raises `UnreadableReply`."""
    return _ask(subject, _full_call(subject, inputs))


def short_review(subject: Subject, inputs: Inputs) -> Flow[Review]:
    """A small model's review, of the clauses that the rules take for claims."""
    grounds = subject.grounds

    def prompt() -> Prompt:
        claims = [each.text for each in grounds.rules.claims(subject.draft)]
        return prompts.short_review(grounds.evidence.texts(), grounds.inquiry, claims)

    call = ChatCall("verify", inputs, prompt, lambda: _layout_of_claims(subject))
    return _ask(subject, call)


def _full_call(
    subject: Subject, inputs: Inputs, problems: Mapping[int, str] | None = None
) -> ChatCall:
    """The call to a trusted verifier. With `problems`, it is the second."""
    grounds, draft = subject.grounds, subject.draft

    @cache  # a recording needs each of these twice
    def layout() -> Layout:
        statements = tuple(markdown.cut(draft))
        doubts = grounds.finder.doubts(draft, statements)
        # Those that a document's metadata settles are stored too, but come last and aren't listed.
        doubts.sort(key=lambda each: grounds.finder.is_in_metadata(each, draft))
        return Layout(grounds.evidence.offsets(), statements, tuple(doubts))

    @cache
    def prompt() -> Prompt:
        doubts = [e for e in layout().doubts or () if not grounds.finder.is_in_metadata(e, draft)]
        request = prompts.ReviewRequest(
            grounds.inquiry, grounds.evidence.texts(), draft, layout().statements, doubts
        )
        return prompts.full_review(request, grounds.options.redact, problems or {})

    matched = {**inputs, SECOND_REVIEW: True} if problems else inputs
    room = prompts.room_for_review(draft)
    return ChatCall("verify", matched, prompt, layout, prompts.FULL_VERSION, room)


def _ask(subject: Subject, call: ChatCall) -> Flow[Review]:
    reply = yield call
    layout = reply.layout or call.layout
    assert layout is not None
    try:
        review = replies.read_review(reply, subject, layout)
    except UnreadableReply as fault:
        hint = "; raise verity_max_tokens" if reply.truncated else ""
        raise UnreadableReply(f"{fault}{hint}") from None
    # A recording may be of the short prompt, though the full one would be sent today.
    saw_only_claims = reply.prompt_version == prompts.SHORT_VERSION != call.prompt_version
    return replies.with_asides(review, subject.draft) if saw_only_claims else review


def _review_by_rules(subject: Subject, inputs: Inputs) -> Flow[tuple[Review, Sequence[Score]]]:
    grounds, draft = subject.grounds, subject.draft
    verifiers = None if grounds.options.mock else (yield from short_review(subject, inputs))
    scores: Sequence[Score] = ()
    if grounds.options.entailment:
        own = _layout_of_claims(subject)
        reply = yield EntailmentCall(inputs, lambda: grounds.rules.pairs(draft), own)
        scores = replies.read_scores(reply.text, grounds.evidence, reply.layout or own)
    review = grounds.rules.review(draft, verifiers, scores)
    return replace(review, not_asked=verifiers.not_asked) if verifiers else review, scores


def _layout_of_claims(subject: Subject) -> Layout:
    claims = subject.grounds.rules.claims(subject.draft)
    stretches: tuple[Stretch, ...] = tuple((each.start, each.end) for each in claims)
    return Layout(subject.grounds.evidence.offsets(), stretches)


def _verdict(
    subject: Subject,
    review: Review,
    audit: Audit,
    judged: Judgement,
    scores: Sequence[Score],
    *,
    trusted: bool,
) -> Verdict:
    grounds = subject.grounds
    # A small model may say the same thing again and again.
    claims = tuple({(e.claim.text, e.claim.status): e.claim for e in judged.claims}.values())
    decision, rule = decide.decision(
        claims,
        review.conflicts,
        judged.parts,
        pressure=grounds.inquiry.pressure,
        speculative=review.speculative,
    )
    grade, grade_reason = decide.grade(claims, one_sided=judged.one_sided)
    if trusted:
        chance = confidence.of_verifier(claims)
    else:
        chance = confidence.of_rules(grounds.inquiry, judged.claims, scores)
    whole = _whole(subject, review, decision, grade)
    question = grounds.inquiry.question
    shown = Excerpt(whole) if whole else excerpt(subject.draft, question, review, judged.claims)
    return Verdict(
        draft=subject.draft,
        decision=decision,
        rule=rule,
        grade=grade,
        grade_reason=grade_reason,
        answer="",
        confidence=chance,
        claims=claims,
        conflicts=review.conflicts,
        parts=tuple(judged.parts),
        citations_hold=audit.citations_hold,
        excerpt=shown.text,
        stranded=shown.stranded,
        stands_alone=bool(whole),
    )


def _whole(subject: Subject, review: Review, decision: Decision, grade: Grade) -> str:
    """The draft if it is passed on with no word of ours, or else "".

    An accepted one only loses any words that nothing examined. Any other must have an A, and no
    such words: what is left of a question or an abstention may say nothing.
    """
    is_accepted = decision is Decision.ACCEPT
    if not is_accepted and (grade is not Grade.A or subject.is_stand_in):
        return ""
    examined = review.examined() if review.examined else subject.draft
    return examined if is_accepted or examined == subject.draft else ""
