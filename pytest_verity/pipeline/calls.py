"""What the pipeline asks of a model or an app, what it gets back, and the loops that run it.

The pipeline is a generator, called a flow, that yields calls and is sent their replies. So one
implementation serves threads, asyncio and cassettes.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Generator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, cast

from pytest_verity.models import Document, Inquiry, ToolCall
from pytest_verity.pipeline.threads import off_loop
from pytest_verity.review import Doubt, Pair
from pytest_verity.text.evidence import Offsets
from pytest_verity.text.markdown import Stretch

T = TypeVar("T")

SECOND_REVIEW = "second_review"  # among the inputs of the call that asks the verifier once more


@dataclass(frozen=True, slots=True)
class Layout:
    """What the numbers in a reply refer to. A cassette keeps it, so that splitters may change."""

    spans: tuple[Offsets, ...]
    statements: tuple[Stretch, ...]
    doubts: tuple[Doubt, ...] | None = None  # None: the prompt numbered none
    not_asked: frozenset[str] = frozenset()  # see `Review`


@dataclass(frozen=True, slots=True)
class Prompt:
    """Chat messages, and the JSON Schema of the reply where it has one."""

    messages: list[dict[str, str]]
    schema: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class ChatCall:
    """A request to a chat model: the verifier for `VERIFIER_KINDS`, else the drafting model."""

    kind: Literal["draft", "redraft", "verify", "rubric", "plain", "honest"]
    inputs: Mapping[str, Any]  # question, evidence, pressure, draft: what a recording matches on
    # These two are built on demand, since replay never needs them.
    prompt: Callable[[], Prompt]
    make_layout: Callable[[], Layout] | None = None
    prompt_version: int = 1  # raised with a change to this call's prompt
    room: int | None = None  # the tokens that its reply needs, where that is more than usual

    @property
    def layout(self) -> Layout | None:
        """What the prompt numbers, if it numbers anything."""
        return self.make_layout() if self.make_layout else None


@dataclass(frozen=True, slots=True)
class EntailmentCall:
    """A request to the local entailment model."""

    inputs: Mapping[str, Any]
    pairs: Callable[[], list[Pair]]
    layout: Layout
    kind: Literal["entail"] = "entail"
    prompt_version: int = 1


Call = ChatCall | EntailmentCall


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's reply, live or recorded."""

    text: str
    truncated: bool = False  # it was cut at the token limit
    tokens: int = 0
    latency_ms: int = 0
    layout: Layout | None = None  # as recorded; None means the call's own
    prompt_version: int | None = None  # likewise


@dataclass(frozen=True, slots=True)
class Draft:
    """An answer that is yet to be verified, with all that its author gave beside it."""

    text: str
    truncated: bool = False
    documents: tuple[Document, ...] | None = None  # the whole evidence, unless it is the inquiry's
    retrieved: bool = False  # an app returned documents, in place of any that it was given
    lacks_evidence: bool = False  # there is no source of evidence at all, so nothing is verified
    tools: tuple[ToolCall, ...] | None = None  # in order; None where no call could be seen
    returned: Mapping[str, Any] = field(default_factory=dict)  # an app's other JSON values
    tokens: int = 0  # an app's own, where its traffic is recorded
    latency_ms: int = 0


class App(Protocol):
    """An application that writes the drafts."""

    @property
    def takes_feedback(self) -> bool:
        """Whether it can be told what was wrong with a draft, and so be reprompted."""

    def __call__(self, inquiry: Inquiry, feedback: str | None) -> Draft | Awaitable[Draft]:
        """Its answer to an inquiry that has been redacted."""


@dataclass(frozen=True, slots=True)
class AppCall:
    """A request to an app for a draft. The drivers make this call themselves."""

    app: App
    inquiry: Inquiry
    feedback: str | None = None


class NotRecorded(Exception):
    """Raised by a replay for a second attempt or a second review that its cassette lacks.

    The pipeline then keeps the first: a stricter check must not make a cassette stale.
    """


Flow = Generator[Call, Reply, T]  # one that calls only models
Steps: TypeAlias = Generator[Call | AppCall, Any, T]  # one that may call an app too


def drive(flow: Steps[T], reply: Callable[[Call], Reply], draft: Draft | None = None) -> T:
    """Run a flow to its end, with `reply` answering for the models.

    A call that fails is raised inside the flow, which may recover from it. A flow that has already
    asked its app for a draft goes on with that `draft`.
    """
    step = _resume(flow.send, draft)
    while not isinstance(step, _Finished):
        try:
            outcome = _ask(step) if isinstance(step, AppCall) else reply(step)
        except Exception as error:
            step = _resume(flow.throw, error)
        else:
            step = _resume(flow.send, outcome)
    return cast(T, step.result)


async def drive_async(
    flow: Steps[T], reply: Callable[[Call], Awaitable[Reply]], draft: Draft | None = None
) -> T:
    """Like `drive`. No thread waits for a model, and the event loop runs no check or hook."""
    step = await off_loop(_resume_with_prompt, flow.send, draft)
    while not isinstance(step, _Finished):
        try:
            pending = _ask(step) if isinstance(step, AppCall) else reply(step)
            outcome = pending if isinstance(pending, Draft) else await pending
        except Exception as error:
            step = await off_loop(_resume_with_prompt, flow.throw, error)
        else:
            step = await off_loop(_resume_with_prompt, flow.send, outcome)
    return cast(T, step.result)


@dataclass(slots=True)
class Meter:
    """What the calls of a flow have cost so far. It can be read after a failure too."""

    calls: int = 0  # to chat models; neither an app nor the local entailment model is counted
    tokens: int = 0
    latency_ms: int = 0
    older_prompts: bool = False  # a reply was recorded with an earlier version of its prompt

    def count(self, flow: Steps[T]) -> Steps[T]:
        """The same flow, with each reply added to this meter."""
        step = _resume(flow.send, None)
        while not isinstance(step, _Finished):
            try:
                outcome = yield step
            except Exception as error:
                step = _resume(flow.throw, error)
            else:
                self._add(step, outcome)
                step = _resume(flow.send, outcome)
        return cast(T, step.result)

    def _add(self, step: Call | AppCall, outcome: Any) -> None:
        if not isinstance(step, EntailmentCall):
            self.tokens += outcome.tokens
            self.latency_ms += outcome.latency_ms
        if isinstance(step, ChatCall):
            self.calls += 1
            self.older_prompts |= outcome.prompt_version not in (None, step.prompt_version)


@dataclass(slots=True)
class _Finished:
    result: object


def _resume(resume: Callable[[Any], Call | AppCall], value: object) -> Call | AppCall | _Finished:
    """A flow's next call, or its result. `StopIteration` itself can't cross from a thread."""
    try:
        return resume(value)
    except StopIteration as stop:
        return _Finished(stop.value)


def _resume_with_prompt(
    resume: Callable[[Any], Call | AppCall], value: object
) -> Call | AppCall | _Finished:
    """Like `_resume`, but a call's prompt is built already, so the event loop won't have to."""
    step = _resume(resume, value)
    if not isinstance(step, ChatCall):
        return step
    prompt = step.prompt()
    return replace(step, prompt=lambda: prompt)


def _ask(call: AppCall) -> Draft | Awaitable[Draft]:
    return call.app(call.inquiry, call.feedback)
