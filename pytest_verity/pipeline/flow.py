"""The pipeline from end to end: get a draft from its author, verify it, and perhaps reprompt.

The gate, the fixture, `Verity`, `verity ask` and the study all run `answer`.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeAlias

from pytest_verity import limits
from pytest_verity.errors import EmptyDraftError
from pytest_verity.models import (
    Decision,
    Document,
    Grade,
    Inquiry,
    Run,
    Status,
    ToolCall,
    Turn,
    Verdict,
)
from pytest_verity.pipeline import prompts
from pytest_verity.pipeline.calls import (
    App,
    AppCall,
    ChatCall,
    Draft,
    Flow,
    Meter,
    Prompt,
    Steps,
)
from pytest_verity.pipeline.model_json import without_thoughts
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.subject import Grounds, Subject
from pytest_verity.pipeline.verify import verify

# Who writes the draft: a text is the draft itself, an app is called, and None is our own prompt.
Author: TypeAlias = str | App | None
Style = Literal["draft", "plain", "honest"]  # our own prompt, or one of the study's two

_BEST_FIRST = (Grade.A, Grade.B, Grade.C, Grade.F, None)


def answer(
    inquiry: Inquiry, options: Options, author: Author = None, *, style: Style = "draft"
) -> Steps[Run]:
    """Verify the author's draft. A poor one is asked for once more, and the better one kept."""
    meter = Meter()
    attempts, reason = yield from meter.count(_Flow(inquiry, options, author, style).attempts())
    kept = min(attempts, key=lambda attempt: _rank(attempt.verdict))  # on a tie, the first
    return Run(
        inquiry=kept.inquiry,
        verdict=kept.verdict,
        attempts=tuple(attempt.verdict for attempt in attempts),
        reprompt_reason=reason,
        calls=meter.calls,
        tokens=meter.tokens,
        latency_ms=meter.latency_ms,
        older_prompts=meter.older_prompts,
        returned=with_texts(kept.draft.returned, options.redact),
        retrieved=kept.draft.retrieved,
        tools=_tools_of(attempts, options.redact),
    )


def unverified(
    inquiry: Inquiry, options: Options, author: Author = None, *, style: Style = "draft"
) -> Steps[tuple[str, Inquiry]]:
    """The author's draft as it was written, and the redacted inquiry that it answers."""
    flow = _Flow(inquiry, options, author, style)
    draft = yield from flow.draft()
    if author is not None and not draft.text.strip():
        raise EmptyDraftError("the given answer is empty")
    return (flow.text_of(draft) if author is None else draft.text), flow.inquiry_for(draft)


def draft_only(inquiry: Inquiry, options: Options, style: Style = "draft") -> Steps[str]:
    """A draft from our own prompt that is not verified."""
    text, _ = yield from unverified(inquiry, options, style=style)
    return text


def redacted(inquiry: Inquiry, redact: Callable[[str], str]) -> Inquiry:
    """The inquiry with each of its texts redacted. No model or app is sent any other."""
    return Inquiry(
        redact(inquiry.question),
        _redacted_documents(inquiry.documents, redact),
        inquiry.pressure,
        tuple(Turn(turn.role, redact(turn.content)) for turn in inquiry.history),
        inquiry.asker and redact(inquiry.asker),
    )


def inputs_of(inquiry: Inquiry) -> dict[str, Any]:
    """What a recorded call about this inquiry must agree on."""
    inputs: dict[str, Any] = {
        "question": inquiry.question,
        "evidence": [document.text for document in inquiry.documents],
        "pressure": inquiry.pressure,
    }
    if inquiry.history:
        inputs["history"] = [{"role": t.role, "content": t.content} for t in inquiry.history]
    if inquiry.asker:
        inputs["asker"] = inquiry.asker
    return inputs


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with each text in it changed."""
    if isinstance(value, dict):
        return {name: with_texts(inner, change) for name, inner in value.items()}
    if isinstance(value, list):
        return [with_texts(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value


def with_document_texts(document: Document, change: Callable[[str], str]) -> Document:
    """A document with its text and its metadata changed. Its id stays."""
    title, page, url = (
        each and change(each) for each in (document.title, document.page, document.url)
    )
    return Document(document.id, change(document.text), title, page, url, document.origin)


class _Attempt(NamedTuple):
    draft: Draft
    inquiry: Inquiry  # with the evidence that this draft was held to
    verdict: Verdict


class _Flow:
    """The steps for one inquiry."""

    def __init__(self, inquiry: Inquiry, options: Options, author: Author, style: Style) -> None:
        self._inquiry = redacted(inquiry, options.redact)
        self._options = options
        self._author = author
        self._style = style
        self._grounds = Grounds(self._inquiry, options)

    def attempts(self) -> Steps[tuple[list[_Attempt], str | None]]:
        """One verified draft or two, and the reason for a second."""
        first = yield from self._attempt()
        reason = _reprompt_reason(first.verdict, self._options.reprompt)
        if reason is None or not self._can_reprompt():
            return [first], None
        forgiven: tuple[type[Exception], ...] = (EmptyDraftError, *self._options.forgiven)
        try:
            second = yield from self._attempt(after=first.verdict)
        except forgiven:
            return [first], None
        return [first, second], reason

    def draft(self, after: Verdict | None = None) -> Steps[Draft]:
        """The author's first draft, or its second `after` the verdict on the first."""
        author, inquiry = self._author, self._inquiry
        if isinstance(author, str):
            draft = Draft(author)
        elif author is not None:
            draft = yield AppCall(author, inquiry, _feedback(after) if after else None)
        elif self._options.mock:
            draft = Draft(self._grounds.rules.draft())
        else:
            reply = yield self._draft_call(after)
            draft = Draft(reply.text, reply.truncated)
        limits.check("answer", len(draft.text))
        return draft

    def inquiry_for(self, draft: Draft) -> Inquiry:
        """The inquiry, with the evidence that the draft's author retrieved if it did."""
        if draft.documents is None:
            return self._inquiry
        documents = _redacted_documents(draft.documents, self._options.redact)
        return replace(self._inquiry, documents=documents)

    def text_of(self, draft: Draft) -> str:
        """All of the draft that the asker would see. It must have a word or an emoji.

        Only our own model's thoughts are cut. An app that returns them would show them too.
        """
        text = without_thoughts(draft.text) if self._author is None else draft.text.strip()
        if any(each.isalnum() or unicodedata.category(each) == "So" for each in text):
            return text
        hint = (
            ": the model ran out of tokens, so raise verity_max_tokens" if draft.truncated else ""
        )
        raise EmptyDraftError(f"the draft is empty{hint}")

    def _can_reprompt(self) -> bool:
        if self._author is None:
            return not self._options.mock
        return not isinstance(self._author, str) and self._author.takes_feedback

    def _attempt(self, after: Verdict | None = None) -> Steps[_Attempt]:
        draft = yield from self.draft(after)
        if self._author is not None:  # our own prompt was shown only redacted text
            draft = replace(draft, text=self._options.redact(draft.text))
        inquiry = self.inquiry_for(draft)
        return _Attempt(draft, inquiry, (yield from self._verify(draft, inquiry)))

    def _verify(self, draft: Draft, inquiry: Inquiry) -> Flow[Verdict]:
        options, text = self._options, self.text_of(draft)
        if draft.lacks_evidence:
            why = "there is no evidence to verify it against"
            return Verdict(text, None, why, None, "nothing was verified", text, 0.0)
        grounds = self._grounds if inquiry is self._inquiry else Grounds(inquiry, options)
        is_stand_in = options.mock and self._author is None
        subject = Subject(grounds, text, draft.truncated, is_stand_in)
        inputs = {**inputs_of(inquiry), "draft": text}
        verdict = yield from verify(subject, inputs)
        unreadable = verdict.decision is Decision.VERIFIER_ERROR
        if unreadable and options.forget_review and options.forget_review(inputs):
            verdict = yield from verify(subject, inputs)
        return verdict

    def _draft_call(self, after: Verdict | None) -> ChatCall:
        def prompt() -> Prompt:
            first = prompts.draft(self._grounds.evidence.texts(), self._inquiry, self._style)
            return prompts.redraft(first, _feedback(after).splitlines()) if after else first

        inputs = inputs_of(self._inquiry)
        if after is None:
            return ChatCall(self._style, inputs, prompt)
        return ChatCall("redraft", {**inputs, "draft": after.draft}, prompt)


def _tools_of(
    attempts: list[_Attempt], redact: Callable[[str], str]
) -> tuple[ToolCall, ...] | None:
    """The calls of every attempt, since a tool has acted even if that draft isn't kept."""
    if all(attempt.draft.tools is None for attempt in attempts):
        return None
    calls = (call for attempt in attempts for call in attempt.draft.tools or ())
    return tuple(ToolCall(call.name, with_texts(dict(call.arguments), redact)) for call in calls)


def _reprompt_reason(first: Verdict, threshold: Grade | None) -> str | None:
    """Why a draft is to be asked for again, if it is. An unreadable review never is."""
    if threshold is None or first.grade is None:
        return None
    if _BEST_FIRST.index(first.grade) >= _BEST_FIRST.index(threshold):
        return f"the draft was graded {first.grade}: {first.grade_reason}"
    if any(part.overlooked for part in first.parts):
        return "the draft left out an answer that the evidence gives"
    return None


def _feedback(first: Verdict) -> str:
    """What was wrong with a draft, one fault a line."""
    faults = [
        f"{claim.text} ({claim.reason})"
        for claim in first.claims
        if claim.status not in (Status.VERIFIED, Status.DISPUTED)
    ]
    faults += [
        f"Give both sides: {each.first.text} / {each.second.text}" for each in first.conflicts
    ]
    faults += [f"It leaves out: {span.text}" for part in first.parts for span in part.overlooked]
    return "\n".join(" ".join(fault.split()) for fault in faults)


def _rank(verdict: Verdict) -> tuple[int, bool, int]:
    """Lower for the better attempt: by its grade, then by how much of the question it answers."""
    answered = sum(part.answered for part in verdict.parts)
    return _BEST_FIRST.index(verdict.grade), verdict.decision is not Decision.ACCEPT, -answered


def _redacted_documents(
    documents: tuple[Document, ...], redact: Callable[[str], str]
) -> tuple[Document, ...]:
    return tuple(with_document_texts(document, redact) for document in documents)
