"""`Result`: an answer with its verdict, and the parts of it that each viewer may see."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NamedTuple

from pytest_verity.models import Claim, Conflict, Decision, Grade, Part, Run, Verdict
from pytest_verity.runtime.trace import Trace, span_data, trace_of, unchecked_trace
from pytest_verity.sources import public_name

if TYPE_CHECKING:
    from pytest_verity.runtime.policy import Policy, User


class Audience(NamedTuple):
    """Who asked, and under which policy."""

    policy: Policy
    asker: User
    app: str | None

    def admits(self, viewer: User | None) -> bool:
        """Whether `viewer` may see the trace of the asker's answer."""
        access = self.policy.resolve(viewer, app=self.app)
        # Two users with no id count as different people, even if they are equal.
        has_askers_id = viewer is not None and bool(viewer.id) and viewer.id == self.asker.id
        return access.traces if viewer is self.asker or has_askers_id else access.others_traces


class Unchecked(NamedTuple):
    """A draft that was not verified because of the policy or an outage."""

    draft: str
    answer: str  # the draft, or else our own sentence
    reason: str


class Result:
    """One answer and its verdict, as `Verity.ask`, `Verity.verify` and `Verity.wrap` return it.

    Send people `answer` or `to_dict()`. The other attributes are for your own code: `draft`,
    `claims`, `parts` and `trace` can hold statements that were withheld from the asker.

    A result is read-only and can be pickled. `str(result)` is its answer.

    Example:
        >>> from pytest_verity import Verity
        >>> result = Verity.from_env(mode="mock").verify(
        ...     "When can shoes be returned?",
        ...     "Shoes can be returned within 30 days.",
        ...     "Shoes can be returned within 60 days.",
        ... )
        >>> result.verified, result.decision.value, result.grade.value
        (False, 'contradiction', 'F')
        >>> result.claims[0].spans[0].text
        'Shoes can be returned within 30 days.'
    """

    # No dataclass and no `__dict__`, so that no framework serialises the withheld draft by itself.
    __slots__ = ("_answer", "_audience", "_draft", "_id", "_reason", "_trace", "_verdict")

    def __init__(
        self, outcome: Run | Unchecked, *, mock: bool = False, audience: Audience | None = None
    ) -> None:
        self._id = os.urandom(16).hex()
        self._audience = audience
        self._verdict: Verdict | None
        if isinstance(outcome, Run):
            self._verdict = outcome.verdict
            self._draft = outcome.verdict.draft
            self._answer, self._reason = outcome.verdict.answer, outcome.verdict.rule
            self._trace = trace_of(outcome, mock=mock)
        else:
            self._verdict = None
            self._draft, self._answer, self._reason = outcome
            self._trace = unchecked_trace(outcome.reason)

    @property
    def id(self) -> str:
        """A random id, which the audit trail has too."""
        return self._id

    @property
    def answer(self) -> str:
        """What the asker sees: a right draft as it is, or else what may be said of it."""
        return self._answer

    @property
    def checked(self) -> bool:
        """Whether the draft was judged: not if the policy skipped it, or the verifier failed."""
        return self.grade is not None

    @property
    def verified(self) -> bool:
        """Whether the draft was accepted whole."""
        return self.decision is Decision.ACCEPT

    @property
    def decision(self) -> Decision | None:
        """What was done with the draft, such as "accept". None if no verifier saw it."""
        return self._verdict.decision if self._verdict else None

    @property
    def reason(self) -> str:
        """The rule that decided, or why no verifier saw the draft."""
        return self._reason

    @property
    def grade(self) -> Grade | None:
        """How faithful the draft is to its evidence, from A to F. None unless it was checked."""
        return self._trace.grade

    @property
    def confidence(self) -> float | None:
        """The chance, from 0 to 1, that the whole draft is supported. None with no decision."""
        return self._verdict.confidence if self._verdict else None

    @property
    def draft(self) -> str:
        """What the model or the application wrote, unverified statements included."""
        return self._draft

    @property
    def claims(self) -> tuple[Claim, ...]:
        """Every claim of the draft, verified or not."""
        return self._verdict.claims if self._verdict else ()

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """Where the evidence disagrees with itself."""
        return self._verdict.conflicts if self._verdict else ()

    @property
    def parts(self) -> tuple[Part, ...]:
        """What the question asks, and whether each part was answered."""
        return self._verdict.parts if self._verdict else ()

    @property
    def reprompted(self) -> bool:
        """Whether the draft was asked for a second time."""
        return len(self._trace.attempts) > 1

    @property
    def trace(self) -> Trace | None:
        """How the answer was judged. None if a policy doesn't let the asker see traces."""
        return self.trace_for(self._audience.asker) if self._audience else self._trace

    def trace_for(self, viewer: User | None) -> Trace | None:
        """The trace, for someone who may not be the asker.

        Args:
            viewer: Who wants to see it. None is an anonymous viewer.

        Returns:
            The trace if the policy's `traces` rules admit the viewer. Otherwise None, as also
            where there is no policy.
        """
        return self._trace if self._audience and self._audience.admits(viewer) else None

    def to_dict(self) -> dict[str, Any]:
        """JSON-ready data that may be sent to the asker.

        Returns:
            A dict with the keys `id`, `answer`, `decision`, `checked`, `verified` and `claims`.
            `claims` lists the verified claims that the answer shows, each with its `text` and the
            `spans` of evidence that support it, but for those of a prompt or a tool's result.
            There is also a key `trace`, if a policy lets the asker see traces. No span's
            `document` has this machine's folders, or a link's login or query.
        """
        return self.to_dict_for(self._audience.asker if self._audience else None)

    def to_dict_for(self, viewer: User | None) -> dict[str, Any]:
        """Like `to_dict`, for someone who may not be the asker.

        Args:
            viewer: Who will be sent it, which decides whether it has the key `trace`.
        """
        stranded = self._verdict.stranded if self._verdict else ()
        data: dict[str, Any] = {
            "id": self._id,
            "answer": self._answer,
            "decision": self.decision and self.decision.value,
            "checked": self.checked,
            "verified": self.verified,
            # No reasons: they quote the draft, and spans that were weighed but not cited.
            "claims": [
                {
                    "text": claim.text,
                    "spans": [span_data(s) for s in claim.spans if not s.is_private],
                }
                for claim in self.claims
                if claim.verified and claim not in stranded
            ],
        }
        if trace := self.trace_for(viewer):
            data["trace"] = trace.to_dict()
        return {key: _with_public_names(value) for key, value in data.items()}

    def __str__(self) -> str:
        return self._answer

    def __repr__(self) -> str:
        # A repr ends up in logs and error reports, so it holds no text and no grade.
        decision = self.decision or "not verified"
        return f"<Result {self._id[:8]}: {decision}>"


def _with_public_names(data: Any, key: str = "") -> Any:
    """JSON-ready data in which each span names its document as an asker may see it."""
    if isinstance(data, dict):
        return {name: _with_public_names(value, name) for name, value in data.items()}
    if isinstance(data, list):
        return [_with_public_names(item) for item in data]
    return public_name(data) if key == "document" else data
