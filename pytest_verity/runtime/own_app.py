"""An application's own answer function, and how it is called.

`Verity.wrap` and `verity_target` both go by this, so what passes the gate can be shipped.
"""

from __future__ import annotations

import inspect
from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Awaitable,
    Callable,
    Generator,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import aclosing, closing
from dataclasses import dataclass, field, replace

from pytest_verity.conversation.streams import Stream
from pytest_verity.documents import GivenEvidence, is_default_id, to_documents
from pytest_verity.models import Document, Inquiry
from pytest_verity.pipeline.calls import Draft
from pytest_verity.pipeline.threads import each_off_loop, off_loop
from pytest_verity.runtime.app_evidence import draft_of
from pytest_verity.runtime.app_results import AppResult, add_event, read, resolved


@dataclass(frozen=True, slots=True)
class OwnApp:
    """An answer function as the author of a draft.

    It is given the question and the evidence. It is given `pressure`, `feedback`, `history` and
    `asker` if it names them, and one for which there is no value keeps its default.
    """

    function: Callable[..., object]
    signature: inspect.Signature
    keywords: Mapping[str, object] = field(default_factory=dict)  # always passed
    has_evidence: bool = True  # False for a case with no `evidence` key
    forwards_conversation: bool = False  # `**keywords` gets `history` and `asker` too
    to_draft: Callable[[AppResult, Inquiry, str | None, Sequence[Document]], Draft] = draft_of
    standing: Callable[[], GivenEvidence] = tuple  # gives evidence that each draft has too

    @property
    def is_async(self) -> bool:
        """Whether the function, or a callable object's method, was declared with `async def`."""
        return any(
            inspect.iscoroutinefunction(each) or inspect.isasyncgenfunction(each)
            for each in (self.function, type(self.function).__call__)
        )

    @property
    def takes_feedback(self) -> bool:
        """Whether the function can be reprompted."""
        return self.names("feedback")

    def names(self, name: str) -> bool:
        """Whether the function has a parameter that takes the keyword `name`."""
        found = self.signature.parameters.get(name)
        return found is not None and found.kind in (found.POSITIONAL_OR_KEYWORD, found.KEYWORD_ONLY)

    def takes(self, name: str) -> bool:
        """Whether the function names this keyword, or takes any."""
        parameters = self.signature.parameters.values()
        return self.names(name) or any(each.kind is each.VAR_KEYWORD for each in parameters)

    def __call__(self, inquiry: Inquiry, feedback: str | None) -> Draft | Awaitable[Draft]:
        """The function's draft, to be awaited if the function is async."""
        if self.is_async:
            return self._draft_async(inquiry, feedback)
        result = self.ask(inquiry, feedback, wait=_refuse_to_wait)
        return self._draft(result, inquiry, feedback, _refuse_to_wait(self.standing()))

    def ask(
        self, inquiry: Inquiry, feedback: str | None, wait: Callable[[object], object]
    ) -> AppResult:
        """The function's result. `wait` turns an awaitable or an async stream into its value."""
        texts = self._texts(inquiry, feedback, wait)
        while True:
            try:
                next(texts)
            except StopIteration as stop:
                result: AppResult = stop.value
                return result

    def stream(self, inquiry: Inquiry) -> Generator[str, None, Draft]:
        """Yield the text of a first draft as it comes, and return the draft."""
        result = yield from self._texts(inquiry, None, _refuse_to_wait)
        return self._draft(result, inquiry, None, _refuse_to_wait(self.standing()))

    async def stream_async(
        self, inquiry: Inquiry, feedback: str | None = None
    ) -> AsyncGenerator[str | Draft, None]:
        """Like `stream`, for an async function. It yields the draft last."""
        returned = await resolved(self._call(inquiry, feedback)[0])
        reading, value = read(returned, given_evidence=bool(inquiry.documents)), None
        shown: list[str] = []
        while True:
            try:
                pending = reading.send(value)
            except StopIteration as stop:
                result = stop.value
                break
            value = await resolved(pending)
            if isinstance(value, Iterator | AsyncIterator):
                events, value = value, Stream()
                async with aclosing(_each_async(events, returned)) as each:
                    async for event in each:
                        if text := _text_of(event, value, shown):
                            yield text
        if rest := _rest(result.text, shown):
            yield rest
        standing = await resolved(await off_loop(self.standing))
        yield await off_loop(self._draft, result, inquiry, feedback, standing)

    async def _draft_async(self, inquiry: Inquiry, feedback: str | None) -> Draft:
        *_, draft = [each async for each in self.stream_async(inquiry, feedback)]
        assert isinstance(draft, Draft)
        return draft

    def _texts(
        self, inquiry: Inquiry, feedback: str | None, wait: Callable[[object], object]
    ) -> Generator[str, None, AppResult]:
        """Call the function, yield the text of its answer as it comes, and return its result."""
        returned, took_evidence = self._call(inquiry, feedback)
        reading, value = read(returned, given_evidence=bool(inquiry.documents)), None
        shown: list[str] = []
        while True:
            try:
                pending = reading.send(value)
            except StopIteration as stop:
                result: AppResult = stop.value
                break
            value = wait(pending)
            if isinstance(value, Iterator):
                events, value = value, Stream()
                with closing(_each(events)) as each:
                    for event in each:
                        if text := _text_of(event, value, shown):
                            yield text
        if rest := _rest(result.text, shown):
            yield rest
        return replace(result, took_evidence=took_evidence)

    def _draft(
        self, result: AppResult, inquiry: Inquiry, feedback: str | None, standing: GivenEvidence
    ) -> Draft:
        named = [
            replace(each, id="system") if is_default_id(each.id) else each
            for each in to_documents(standing)
        ]
        return self.to_draft(result, inquiry, feedback, named)

    def _call(self, inquiry: Inquiry, feedback: str | None) -> tuple[object, bool]:
        """What the function returns, and whether it was passed the evidence.

        The question and the evidence are passed by name, or else in order.
        """
        question, evidence = inquiry.question, [each.text for each in inquiry.documents]
        offered = _offered(inquiry, feedback)
        keywords = {name: value for name, value in offered.items() if self._wants(name, value)}
        keywords |= self.keywords
        if feedback is not None:
            keywords["feedback"] = feedback
        ways: list[tuple[tuple[object, ...], dict[str, object]]] = [
            ((), {"question": question, "evidence": evidence}),
            ((question,), {"evidence": evidence}),
            ((), {"question": question}),
            ((question, evidence), {}),
            ((question,), {}),
        ]
        for positional, named in ways:
            try:
                bound = self.signature.bind(*positional, **named, **keywords)
            except TypeError:
                continue
            taker = next((name for name, got in bound.arguments.items() if got is evidence), None)
            if taker is None or (taker not in offered and self._gets_evidence(taker)):
                is_passed = "evidence" in named or len(positional) > 1
                return self.function(*positional, **named, **keywords), is_passed
        # No way fits, so let Python say which argument is missing or unexpected.
        named = {"evidence": evidence} if self.names("evidence") else {}
        if self.takes("question") or not self.signature.parameters:
            return self.function(question=question, **named, **keywords), bool(named)
        return self.function(question, **named, **keywords), bool(named)

    def _wants(self, name: str, value: object) -> bool:
        if self.names(name):
            return bool(value) or not self._has_default(name)
        forwarded = self.forwards_conversation and name in ("history", "asker")
        return forwarded and bool(value) and self.takes(name)

    def _gets_evidence(self, name: str) -> bool:
        """Whether this parameter is passed the evidence. A second one may be a customer's id."""
        if name == "evidence":
            return self.has_evidence or not self._has_default(name)
        is_one_value = self.signature.parameters[name].annotation in (str, int, "str", "int")
        return self.has_evidence and not is_one_value

    def _has_default(self, name: str) -> bool:
        return self.signature.parameters[name].default is not inspect.Parameter.empty


def _text_of(event: object, stream: Stream, shown: list[str]) -> str:
    """Add the event to the stream, and its new text to what is `shown`. Returns that text."""
    add_event(stream, event)
    shown.append(stream.new_text())
    return shown[-1]


def _rest(answer: str, shown: list[str]) -> str:
    """What the stream hasn't given of the answer: all of it, where it came as one message."""
    so_far = "".join(shown)
    return answer[len(so_far) :] if answer.startswith(so_far) else ""


def _each(events: Iterator[object]) -> Generator[object, None, None]:
    """The events. Closing this closes their source, so that an abandoned model stops writing."""
    try:
        for event in events:  # noqa: UP028 (`yield from` would close only what `iter` gives)
            yield event
    finally:
        if hasattr(events, "close"):
            events.close()


async def _each_async(
    events: Iterator[object] | AsyncIterator[object], run: object
) -> AsyncGenerator[object, None]:
    """Like `_each`. A framework's `run` that they come from is cancelled, or it would go on."""
    if not isinstance(events, AsyncIterator):
        events = each_off_loop(_each(events))
    try:
        async for event in events:
            yield event
    except GeneratorExit:
        if callable(cancel := getattr(run, "cancel", None)):
            await resolved(cancel())
        raise
    finally:
        if close := getattr(events, "aclose", None) or getattr(events, "close", None):
            await resolved(close())


def _refuse_to_wait(value: object) -> object:
    if inspect.iscoroutine(value):
        value.close()
        raise TypeError("the answer function returned a coroutine: declare it with `async def`")
    return value


def _offered(inquiry: Inquiry, feedback: str | None) -> dict[str, object]:
    return {
        "pressure": inquiry.pressure,
        "feedback": feedback,
        "history": [{"role": turn.role, "content": turn.content} for turn in inquiry.history],
        "asker": inquiry.asker,
        # `Verity.wrap` passes the request's own. In the gate there are none but a case's inputs.
        "user": None,
        "app": None,
    }
