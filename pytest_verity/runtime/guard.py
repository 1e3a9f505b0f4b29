"""One request's way through the policy, the pipeline and the audit trail."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import AsyncGenerator, Generator, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from pytest_verity.documents import GivenEvidence, GivenHistory, to_documents, to_inquiry
from pytest_verity.errors import ProviderError, SettingsError
from pytest_verity.models import Inquiry, Run
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import (
    AppCall,
    Call,
    Draft,
    Meter,
    Reply,
    Steps,
    drive,
    drive_async,
)
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.threads import off_loop
from pytest_verity.providers import Models
from pytest_verity.providers.deadline import Deadline
from pytest_verity.runtime import audit
from pytest_verity.runtime.own_app import OwnApp
from pytest_verity.runtime.policy import Policy, User, checked_user
from pytest_verity.runtime.result import Audience, Result, Unchecked
from pytest_verity.runtime.telemetry import RequestSpan
from pytest_verity.settings import Settings

OnError = Literal["raise", "withhold", "pass"]

_log = logging.getLogger("pytest_verity")

_OWN_CONVERSATION = (
    "To hand `history` and `asker` to your function as they are, unredacted and unseen by the "
    "verifier, wrap it with conversation=False"
)


@dataclass(frozen=True, slots=True)
class Request:
    """A caller's arguments, as they were given."""

    question: str
    evidence: GivenEvidence
    author: flow.Author
    pressure: bool
    history: GivenHistory
    asker: str | None
    user: User | None
    app: str | None

    def inquiry(self) -> Inquiry:
        """What the pipeline is told. This reads any files, and checks the arguments."""
        inquiry = to_inquiry(self.question, self.evidence, pressure=self.pressure)
        try:
            said = to_inquiry(self.question, (), history=self.history, asker=self.asker)
        except (TypeError, ValueError) as error:
            if isinstance(self.author, OwnApp):
                error.args = (f"{error}. {_OWN_CONVERSATION}",)
            raise
        return replace(inquiry, history=said.history, asker=said.asker)


@dataclass(frozen=True, slots=True)
class Outages:
    """How long a request waits for the models, and what it does when they fail."""

    deadline: float | None = None
    on_error: OnError = "raise"

    def __post_init__(self) -> None:
        seconds = self.deadline
        is_number = isinstance(seconds, int | float) and not isinstance(seconds, bool)
        if seconds is not None and not (is_number and 0 < seconds < math.inf):
            raise SettingsError(f"deadline must be a number of seconds above 0, not {seconds!r}")
        if self.on_error not in get_args(OnError):
            raise SettingsError(f"on_error must be raise, withhold or pass, not {self.on_error!r}")


@dataclass(frozen=True, slots=True)
class Guard:
    """Answers requests from live models. It keeps nothing of a request, so requests can't mix."""

    settings: Settings
    options: Options
    models: Models
    policy: Policy | None
    outages: Outages
    trail: audit.Trail
    audit_text: bool

    def run(self, request: Request) -> Result:
        """The request's result. However it ends, one line is audited."""
        job = _Job(self, request)
        with job.audited():
            return job.finish()

    async def run_async(self, request: Request) -> Result:
        """Like `run`, without blocking the event loop."""
        job = _Job(self, request)
        with job.audited():
            return await job.finish_async()

    def stream(self, request: Request) -> Generator[str | Result, None, None]:
        """The text of a wrapped function's draft as it comes, and then the result."""
        job = _Job(self, request, is_streamed=True)
        with job.audited():
            app, inquiry = job.first_call()
            result = job.finish((yield from app.stream(inquiry)))
        yield result

    async def stream_async(self, request: Request) -> AsyncGenerator[str | Result, None]:
        """Like `stream`, for an async function."""
        job = _Job(self, request, is_streamed=True)
        with job.audited():
            app, inquiry = await off_loop(job.first_call)
            async with aclosing(app.stream_async(inquiry)) as pieces:
                async for piece in pieces:
                    if isinstance(piece, str):
                        yield piece
                    else:
                        result = await job.finish_async(piece)
        yield result

    def close(self) -> None:
        """Close the connections of synchronous calls."""
        self.models.close()

    async def aclose(self) -> None:
        """Close all connections."""
        await self.models.aclose()


class _Job:
    """One request while it is being answered, with its span and its line in the audit trail."""

    def __init__(self, guard: Guard, request: Request, *, is_streamed: bool = False) -> None:
        self._guard = guard
        self._request = request
        self._started = time.monotonic()
        user, policy = checked_user(request.user, request.app), guard.policy
        self._access = policy.resolve(user, request.app) if policy else None
        self._audience = Audience(policy, user, request.app) if policy else None
        self._opening = audit.opening(guard.settings, request.user, request.app, self._access)
        self._opening |= {"streamed": True} if is_streamed else {}
        self._outcome: dict[str, Any] = {}
        self._meter = Meter()
        self._deadline = Deadline(guard.outages.deadline) if guard.outages.deadline else None
        self._outage: tuple[ProviderError, Call] | None = None
        self._steps = self._audited_steps()
        self._audited = False
        self._lock = threading.Lock()
        self._span = RequestSpan()

    @contextmanager
    def audited(self) -> Iterator[None]:
        """Around the whole request, so that its line is written however it ends.

        A cancelled task or an abandoned stream can't wait for a thread, so it is written here.
        """
        try:
            yield
        except BaseException as error:
            self._audit(error)
            raise

    def first_call(self) -> tuple[OwnApp, Inquiry]:
        """Go as far as the wrapped function's call. `finish` must then be given its draft."""
        call = next(self._steps)
        assert isinstance(call, AppCall)
        assert isinstance(call.app, OwnApp)
        return call.app, call.inquiry

    def finish(self, draft: Draft | None = None) -> Result:
        """Run the request to its end."""
        with self._span.current():
            return drive(self._steps, self._reply, draft)

    async def finish_async(self, draft: Draft | None = None) -> Result:
        """Like `finish`, without blocking the event loop."""
        with self._span.current():
            return await drive_async(self._steps, self._reply_async, draft)

    def _reply(self, call: Call) -> Reply:
        with self._noting_outages(call):
            return self._guard.models.reply(call, self._deadline)

    async def _reply_async(self, call: Call) -> Reply:
        with self._noting_outages(call):
            return await self._guard.models.reply_async(call, self._deadline)

    @contextmanager
    def _noting_outages(self, call: Call) -> Iterator[None]:
        try:
            yield
        except ProviderError as error:
            # Another draft, such as the one that a reprompt rejects, is not there to be shown.
            error.draft = call.inputs["draft"] if call.kind in ("verify", "entail") else None
            self._outage = error, call
            raise

    def _audited_steps(self) -> Steps[Result]:
        """The request's steps. The last writes its line, which so stays off the event loop."""
        with self.audited():
            result = yield from self._answered()
        self._audit()
        return result

    def _answered(self) -> Steps[Result]:
        guard, inquiry = self._guard, self._request.inquiry()
        try:
            judged, asked = yield from self._meter.count(self._judged(inquiry))
        except ProviderError as error:
            is_an_outage = self._outage and error is self._outage[0]  # not the app's own error
            if guard.outages.on_error == "raise" or not is_an_outage:
                raise
            judged, asked = self._despite_the_outage(inquiry)
        result = Result(judged, mock=guard.options.mock, audience=self._audience)
        self._outcome = audit.outcome(result, judged if isinstance(judged, Run) else None)
        if self._outage:
            cause, _ = self._outage
            _log.warning("Request %s was answered despite an outage: %s", result.id, cause)
            self._outcome |= {"error": type(cause).__name__, "on_error": guard.outages.on_error}
        if guard.audit_text:
            # Only a draft that the policy skipped is still as its author wrote it.
            redact = str if result.decision or self._outage else guard.options.redact
            self._outcome |= audit.texts(asked, redact(result.draft), redact(result.answer))
        return result

    def _judged(self, inquiry: Inquiry) -> Steps[tuple[Run | Unchecked, Inquiry]]:
        """A verified draft, or a bare one if the policy says so, and the inquiry as redacted."""
        options, access, author = self._guard.options, self._access, self._request.author
        if access and not access.verify:
            text, inquiry = yield from flow.unverified(inquiry, options, author)
            return Unchecked(text, text, access.verify_reason), inquiry
        if access:
            options = replace(options, reprompt=access.reprompt_threshold)
        if self._guard.outages.on_error != "raise":
            # A draft that has been found at fault must not pass as one that nobody could check.
            options = replace(options, forgiven=(ProviderError,))
        run = yield from flow.answer(inquiry, options, author)
        return run, run.inquiry

    def _despite_the_outage(self, inquiry: Inquiry) -> tuple[Unchecked, Inquiry]:
        assert self._outage
        options, (error, call) = self._guard.options, self._outage
        draft, asked = error.draft or "", flow.redacted(inquiry, options.redact)
        apology = options.messages.for_draft(draft, inquiry.question)["unavailable"]
        answer = draft if draft and self._guard.outages.on_error == "pass" else apology
        asked = replace(asked, documents=to_documents(call.inputs["evidence"]))
        return Unchecked(draft, answer, f"a model could not be called: {error}"), asked

    def _audit(self, error: BaseException | None = None) -> None:
        """Write the request's line and end its span, unless that has been done."""
        with self._lock:
            if self._audited:
                return
            self._audited = True
            cost = {
                "calls": self._meter.calls,
                "tokens": self._meter.tokens,
                "duration_ms": round((time.monotonic() - self._started) * 1000),
            }
            # Of an error, the type alone, since its message may quote the text.
            ending = self._outcome if error is None else {"error": type(error).__name__}
            line = self._opening | cost | ending
            try:
                self._guard.trail.write(line)
            except audit.AuditError as failure:
                line["error"] = type(failure).__name__
                raise
            finally:
                self._span.end(line)
