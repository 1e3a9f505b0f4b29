"""Verify one draft: ask the verifier and any entailment model, then judge."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pytest_verity.checks import statements
from pytest_verity.checks.evidence import Evidence
from pytest_verity.models import Inquiry, Span, Verdict
from pytest_verity.pipeline import entailment, prompts, review, verdict
from pytest_verity.pipeline.calls import ChatCall, EntailmentCall, Flow, Layout, Reply
from pytest_verity.pipeline.options import Options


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
    asked = inquiry.question
    said = statements.split(draft, "\n".join([asked, *(each.text for each in inquiry.documents)]))
    claims = [statement for statement in said if statement.role == "claim"]
    layout = Layout(evidence.offsets(), tuple((claim.start, claim.end) for claim in claims))
    reviewed = review.Review()
    if not options.mock:
        reply = yield ChatCall(
            "verify",
            inputs,
            lambda: prompts.verify(evidence.texts(), asked, [claim.text for claim in claims]),
            layout,
        )
        try:
            reviewed = review.parse(reply.text, draft, *_numbered(reply, layout, evidence))
        except review.Unreadable as fault:
            hint = "; raise verity_max_tokens" if reply.truncated else ""
            return verdict.unverified(draft, f"{fault}{hint}")
    scores = []
    if options.entailment:
        reply = yield EntailmentCall(
            inputs, lambda: entailment.pairs(claims, evidence, asked), layout
        )
        scores = entailment.scores(reply.text, *_numbered(reply, layout, evidence))
    return verdict.judge(
        inquiry, evidence, draft, said, reviewed, scores, options, truncated=truncated
    )


def _numbered(
    reply: Reply, own: Layout, evidence: Evidence
) -> tuple[list[Span], tuple[tuple[int, int], ...]]:
    """The spans and statements as they were numbered when the reply was given."""
    layout, documents = reply.layout or own, evidence.documents
    if layout.spans == own.spans:
        return list(evidence), layout.statements
    spans = [
        Span(documents[at].id, start, end, documents[at].text[start:end])
        for at, start, end in layout.spans
    ]
    return spans, layout.statements
