"""One request's way through the policy, the pipeline and the audit trail."""

from __future__ import annotations

import time
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from pytest_verity.documents import GivenEvidence, to_inquiry
from pytest_verity.errors import EmptyDraftError
from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry, Run
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import ChatCall, Reply
from pytest_verity.pipeline.options import Options
from pytest_verity.runtime import audit
from pytest_verity.runtime.drivers import Step, Steps
from pytest_verity.runtime.own_app import OwnApp
from pytest_verity.runtime.policy import Policy, User, asker
from pytest_verity.runtime.result import Audience, Result, Unchecked
from pytest_verity.settings import Settings

T = TypeVar("T")
Stage = Generator[Step, Any, T]


class Request(NamedTuple):
    """A caller's arguments, as they were given."""

    question: str
    evidence: GivenEvidence
    pressure: bool
    user: User | None
    app: str | None
    source: str | OwnApp | None = None  # the answer, or who writes it; None: our own draft prompt


@dataclass(frozen=True, slots=True)
class Guard:
    """All that a `Verity` knows. It keeps nothing of a request, so requests can't mix."""

    settings: Settings
    hooks: Hooks
    policy: Policy | None
    trail: audit.Trail
    audit_text: bool

    def answer(self, request: Request) -> Steps:
        """The steps that answer a request. However they end, one line is audited."""
        started = time.monotonic()
        inquiry = to_inquiry(request.question, request.evidence, pressure=request.pressure)
        user = asker(request.user, request.app)
        access = self.policy.resolve(user, request.app) if self.policy else None
        options = Options.of(self.settings, self.hooks)
        line = audit.opening(self.settings, request.user, request.app, access)
        outcome: Run | Unchecked
        try:
            if access is None or access.verify:
                if access:
                    options = replace(options, reprompt=access.reprompt_threshold)
                outcome = yield from _metered(_verified(inquiry, request.source, options), line)
            else:
                draft, inquiry = yield from _metered(_plain(inquiry, request.source, options), line)
                outcome = Unchecked(draft, access.verify_reason)
            audience = Audience(self.policy, user, request.app) if self.policy else None
            result = Result(outcome, mock=options.mock, audience=audience)
            line |= audit.outcome(result, outcome if isinstance(outcome, Run) else None)
            if self.audit_text and isinstance(outcome, Run):
                line |= audit.texts(outcome.inquiry, result.draft, result.answer)
            elif self.audit_text:
                draft = options.redact(result.draft)
                line |= audit.texts(_redacted(inquiry, options), draft, draft)
        except BaseException as error:
            # The type alone, since a message may quote the text.
            # A request that was cancelled between two steps is just closed.
            line["error"] = type(error).__name__.replace("GeneratorExit", "CancelledError")
            raise
        finally:
            line["duration_ms"] = round((time.monotonic() - started) * 1000)
            self.trail.write(line)
        return result


def _verified(inquiry: Inquiry, source: str | OwnApp | None, options: Options) -> Stage[Run]:
    if not isinstance(source, OwnApp):
        return (yield from flow.answer(inquiry, options, source))
    first = yield from _own_attempt(inquiry, source, options)
    reprompting = options.reprompt and "feedback" in source.names
    if not reprompting or not (reason := flow.wants_reprompt(first.verdict, options.reprompt)):
        return first
    try:
        second = yield from _own_attempt(inquiry, source, options, flow.feedback(first.verdict))
    except EmptyDraftError:
        return first
    kept = first if flow.better(first.verdict, second.verdict) is first.verdict else second
    return replace(kept, attempts=(first.verdict, second.verdict), reprompt_reason=reason)


def _own_attempt(
    inquiry: Inquiry, author: OwnApp, options: Options, feedback: str | None = None
) -> Stage[Run]:
    draft, inquiry = yield from _own_draft(inquiry, author, options, feedback)
    return (yield from flow.answer(inquiry, options, draft))


def _own_draft(
    inquiry: Inquiry, author: OwnApp, options: Options, feedback: str | None = None
) -> Stage[tuple[str, Inquiry]]:
    # The function will send what it is given to a provider of its own.
    draft, retrieved = yield author.given({}, feedback=feedback).step(_redacted(inquiry, options))
    return draft, inquiry if retrieved is None else replace(inquiry, documents=retrieved)


def _plain(
    inquiry: Inquiry, source: str | OwnApp | None, options: Options
) -> Stage[tuple[str, Inquiry]]:
    if isinstance(source, OwnApp):
        return (yield from _own_draft(inquiry, source, options))
    if source is None:
        return (yield from flow.draft_only(inquiry, options)), inquiry
    if not source.strip():
        raise EmptyDraftError("the given answer is empty")
    return source, inquiry


def _redacted(inquiry: Inquiry, options: Options) -> Inquiry:
    documents = tuple(Document(each.id, options.redact(each.text)) for each in inquiry.documents)
    return Inquiry(options.redact(inquiry.question), documents, inquiry.pressure)


def _metered(stage: Stage[T], line: dict[str, Any]) -> Stage[T]:
    """The stage, with its model calls and tokens counted even if it fails."""
    outcome = None
    while True:
        try:
            step = stage.send(outcome)
        except StopIteration as stop:
            result: T = stop.value
            return result
        outcome = yield step
        if isinstance(step, ChatCall) and isinstance(outcome, Reply):
            line["calls"] += 1
            line["tokens"] += outcome.tokens
