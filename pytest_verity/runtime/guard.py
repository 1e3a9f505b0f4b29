"""One request's way through the policy, the pipeline and the audit trail."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass, replace
from typing import Any

from pytest_verity.documents import GivenEvidence, GivenHistory, to_inquiry
from pytest_verity.hooks import Hooks
from pytest_verity.models import Inquiry
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Meter, Steps, drive, drive_async
from pytest_verity.pipeline.options import Options
from pytest_verity.providers import Models
from pytest_verity.runtime import audit
from pytest_verity.runtime.own_app import OwnApp
from pytest_verity.runtime.policy import Policy, User, checked_user
from pytest_verity.runtime.result import Audience, Result, Unchecked
from pytest_verity.settings import Settings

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


class Guard:
    """Answers requests from live models. It keeps nothing of a request, so requests can't mix."""

    def __init__(
        self,
        settings: Settings,
        hooks: Hooks,
        policy: Policy | None,
        trail: audit.Trail,
        *,
        audit_text: bool,
    ) -> None:
        self.settings = settings
        self.options = Options.of(settings, hooks)
        self.policy = policy
        self.trail = trail
        self.audit_text = audit_text
        self._models = Models(settings, hooks)
        if refusal := self._models.trust_refusal():
            raise refusal

    def run(self, request: Request) -> Result:
        """The request's result. However it ends, one line is audited."""
        job = _Job(self, request)
        try:
            result = drive(job.steps(), self._models.reply)
        except BaseException as error:
            job.audit(error)
            raise
        job.audit()
        return result

    async def run_async(self, request: Request) -> Result:
        """Like `run`, without blocking the event loop."""
        from asyncio import to_thread

        job = _Job(self, request)
        try:
            try:
                result = await drive_async(job.steps(), self._models.reply_async)
            except Exception as error:
                await to_thread(job.audit, error)
                raise
            await to_thread(job.audit)
        except BaseException as error:
            # A cancelled task drops the work that was waiting for a thread, and may be cancelled
            # again at any `await`. So a line that is still missing is written here and now.
            job.audit(error)
            raise
        return result

    def close(self) -> None:
        """Close the connections of synchronous calls."""
        self._models.close()

    async def aclose(self) -> None:
        """Close all connections."""
        await self._models.aclose()


class _Job:
    """One request while it is being answered, and its line in the audit trail."""

    def __init__(self, guard: Guard, request: Request) -> None:
        self._guard = guard
        self._request = request
        self._started = time.monotonic()
        user, policy = checked_user(request.user, request.app), guard.policy
        self._access = policy.resolve(user, request.app) if policy else None
        self._audience = Audience(policy, user, request.app) if policy else None
        self._opening = audit.opening(guard.settings, request.user, request.app, self._access)
        self._outcome: dict[str, Any] = {}
        self._meter = Meter()
        self._audited = False
        self._lock = threading.Lock()

    def steps(self) -> Steps[Result]:
        """Verify a draft, or only get one where the policy doesn't admit the user."""
        options, access, author = self._guard.options, self._access, self._request.author
        inquiry = self._request.inquiry()
        if access is None or access.verify:
            if access:
                options = replace(options, reprompt=access.reprompt_threshold)
            run = yield from self._meter.count(flow.answer(inquiry, options, author))
            result = Result(run, mock=options.mock, audience=self._audience)
            outcome = audit.outcome(result, run)
            if self._guard.audit_text:
                outcome |= audit.texts(run.inquiry, result.draft, result.answer)
        else:
            text, inquiry = yield from self._meter.count(flow.unverified(inquiry, options, author))
            unchecked = Unchecked(text, access.verify_reason)
            result = Result(unchecked, mock=options.mock, audience=self._audience)
            outcome = audit.outcome(result, None)
            if self._guard.audit_text:
                text = options.redact(text)
                outcome |= audit.texts(inquiry, text, text)
        self._outcome = outcome
        return result

    def audit(self, error: BaseException | None = None) -> None:
        """Write the request's line, unless that has been done."""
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
            self._guard.trail.write(self._opening | cost | ending)
