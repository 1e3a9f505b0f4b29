"""The pipeline from end to end, as generators of model calls: draft, verify, reprompt."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

from pytest_verity.checks import mock
from pytest_verity.checks.evidence import Evidence
from pytest_verity.errors import EmptyDraftError
from pytest_verity.models import Decision, Document, Grade, Inquiry, Run, Status, Verdict
from pytest_verity.pipeline import prompts, review
from pytest_verity.pipeline.calls import (
    Call,
    ChatCall,
    Flow,
    NotRecorded,
    Prompt,
    Reply,
)
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.verify import verify

Style = Literal["draft", "plain", "honest"]

_BEST_FIRST = (Grade.A, Grade.B, Grade.C, Grade.F, None)


def answer(
    inquiry: Inquiry, options: Options, given: str | None = None, *, style: Style = "draft"
) -> Flow[Run]:
    """Verify the `given` answer, or draft one first. Only our own draft is ever reprompted."""
    steps = _Steps(inquiry, options)
    drafted = Reply(options.redact(given)) if given is not None else (yield from steps.draft(style))
    attempts = [(yield from steps.verify(drafted))]
    reason = (
        None if given is not None or options.mock else wants_reprompt(attempts[0], options.reprompt)
    )
    if reason:
        try:
            drafted = yield from steps.redraft(attempts[0])
        except NotRecorded:
            reason = None
        else:
            attempts.append((yield from steps.verify(drafted)))
    return Run(
        inquiry=steps.inquiry,
        verdict=better(attempts[0], attempts[-1]),
        attempts=tuple(attempts),
        reprompt_reason=reason,
        calls=len(steps.replies),
        tokens=sum(reply.tokens for reply in steps.replies),
        latency_ms=sum(reply.latency_ms for reply in steps.replies),
        older_prompts=steps.older_prompts,
    )


def draft_only(inquiry: Inquiry, options: Options, style: Style = "draft") -> Flow[str]:
    """A draft that is not verified."""
    return _text((yield from _Steps(inquiry, options).draft(style)))


def wants_reprompt(first: Verdict, threshold: Grade | None) -> str | None:
    """Why a draft is to be asked for again, if it is. An unreadable review never is."""
    if threshold is None or first.grade is None:
        return None
    if _BEST_FIRST.index(first.grade) >= _BEST_FIRST.index(threshold):
        return f"the draft was graded {first.grade}: {first.grade_reason}"
    if any(part.overlooked for part in first.parts):
        return "the draft left out an answer that the evidence gives"
    return None


def feedback(first: Verdict) -> str:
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


def better(first: Verdict, second: Verdict) -> Verdict:
    """The attempt with the better grade, or that answers more. On a tie, the first."""

    def rank(attempt: Verdict) -> tuple[int, bool, int]:
        answered = sum(part.answered for part in attempt.parts)
        return _BEST_FIRST.index(attempt.grade), attempt.decision is not Decision.ACCEPT, -answered

    return min(first, second, key=rank)


def _text(drafted: Reply) -> str:
    text = review.without_thoughts(drafted.text)
    if not any(map(str.isalnum, text)):
        hint = (
            ": the model ran out of tokens, so raise verity_max_tokens" if drafted.truncated else ""
        )
        raise EmptyDraftError(f"the draft is empty{hint}")
    return text


class _Steps:
    """The calls for one inquiry."""

    def __init__(self, inquiry: Inquiry, options: Options) -> None:
        redact = options.redact
        documents = tuple(Document(each.id, redact(each.text)) for each in inquiry.documents)
        self.inquiry = replace(inquiry, question=redact(inquiry.question), documents=documents)
        self.replies: list[Reply] = []
        self.older_prompts = False
        self._options = options
        self._evidence = Evidence(documents)
        self._inputs: dict[str, Any] = {
            "question": self.inquiry.question,
            "evidence": [document.text for document in documents],
            "pressure": inquiry.pressure,
        }

    def draft(self, style: Style) -> Flow[Reply]:
        if self._options.mock:
            asked = self.inquiry
            return Reply(mock.draft(asked.question, self._evidence, pressure=asked.pressure))
        return (yield from self._chat(ChatCall(style, self._inputs, lambda: self._prompt(style))))

    def redraft(self, first: Verdict) -> Flow[Reply]:
        def prompt() -> Prompt:
            return prompts.redraft(self._prompt("draft"), feedback(first).splitlines())

        return self._chat(ChatCall("redraft", {**self._inputs, "draft": first.draft}, prompt))

    def verify(self, drafted: Reply) -> Flow[Verdict]:
        draft = _text(drafted)
        inputs = {**self._inputs, "draft": draft}
        steps = verify(
            self.inquiry, self._evidence, draft, inputs, self._options, truncated=drafted.truncated
        )
        try:
            call = next(steps)
            while True:
                call = steps.send((yield from self._chat(call)))
        except StopIteration as stop:
            found: Verdict = stop.value
            return found

    def _chat(self, call: Call) -> Flow[Reply]:
        reply = yield call
        if isinstance(call, ChatCall):
            self.replies.append(reply)
            self.older_prompts |= reply.prompt_version not in (None, call.prompt_version)
        return reply

    def _prompt(self, style: Style) -> Prompt:
        return prompts.draft(self._evidence.texts(), self.inquiry, style)
