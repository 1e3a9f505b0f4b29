"""What the pipeline asks of a model, and what it gets back.

The pipeline is a generator that yields calls and is sent replies. So one implementation serves
threads, asyncio and cassettes.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Layout:
    """What the numbers in a reply refer to. A cassette keeps it, so that splitters may change."""

    spans: tuple[tuple[int, int, int], ...]  # document index, start, end
    statements: tuple[tuple[int, int], ...]  # start and end in the draft


@dataclass(frozen=True, slots=True)
class Prompt:
    """Chat messages, and the JSON Schema of the reply where it has one."""

    messages: list[dict[str, str]]
    schema: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class ChatCall:
    """A request to a chat model: the verifier for `verify`, the drafting model otherwise."""

    kind: Literal["draft", "redraft", "verify", "plain", "honest"]
    inputs: Mapping[str, Any]  # question, evidence, pressure, draft: what a recording matches on
    prompt: Callable[[], Prompt]  # built on demand, since replay never needs it
    layout: Layout | None = None
    prompt_version: int = 1  # raised with a change to this call's prompt


@dataclass(frozen=True, slots=True)
class Pair:
    """A statement and the spans to weigh it against. Indexes are into the call's layout."""

    statement: int
    spans: tuple[int, ...]
    premise: str
    hypothesis: str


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


class NotRecorded(Exception):
    """Raised by a replay in answer to a `redraft` that was not needed when it was recorded.

    The pipeline then keeps its first attempt: a stricter check must not make a cassette stale.
    """


Flow = Generator[Call, Reply, T]


@dataclass(slots=True)
class Meter:
    """What the calls of a flow have cost so far."""

    calls: int = 0
    tokens: int = 0
    latency_ms: int = 0

    def count(self, flow: Flow[T]) -> Flow[T]:
        """The same flow, with each reply added to this meter."""
        try:
            call = next(flow)
            while True:
                reply = yield call
                if isinstance(call, ChatCall):
                    self.calls += 1
                    self.tokens += reply.tokens
                    self.latency_ms += reply.latency_ms
                call = flow.send(reply)
        except StopIteration as stop:
            result: T = stop.value
            return result


def drive(flow: Flow[T], reply: Callable[[Call], Reply]) -> T:
    """Run a flow to its end, answering each of its calls with `reply`."""
    try:
        call = next(flow)
        while True:
            try:
                answer = reply(call)
            except NotRecorded as absent:
                call = flow.throw(absent)
            else:
                call = flow.send(answer)
    except StopIteration as stop:
        result: T = stop.value
        return result
