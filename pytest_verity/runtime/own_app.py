"""An application's own answer function: how it is called, and what it may return.

`Verity.wrap` and `verity_target` both go by this, so what passes the gate can be shipped.
"""

from __future__ import annotations

import inspect
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from pytest_verity.documents import to_documents
from pytest_verity.errors import EmptyDraftError
from pytest_verity.models import Document, Inquiry

Answered = tuple[str, tuple[Document, ...] | None]  # the answer, and any evidence it retrieved


def call_app(function: Callable[..., object], question: str, evidence: list[str]) -> object:
    """Pass the arguments by name, or failing that in order. `evidence` may be left out.

    A function that names `feedback` is told that there is none, unless it has some already.
    """
    signature = inspect.signature(function)
    feedback = signature.parameters.get("feedback")
    if feedback is not None and feedback.default is feedback.empty:
        return call_app(partial(function, feedback=None), question, evidence)
    ways: list[tuple[tuple[object, ...], dict[str, object]]] = [
        ((), {"question": question, "evidence": evidence}),
        ((question,), {"evidence": evidence}),
        ((), {"question": question}),
        ((question, evidence), {}),
        ((question,), {}),
    ]
    for positional, named in ways:
        try:
            signature.bind(*positional, **named)
        except TypeError:
            continue
        return function(*positional, **named)
    return function(question=question, evidence=evidence)  # Python says what doesn't fit


def unpack(returned: object) -> tuple[object, object]:
    """The answer in what the function returned, and the evidence or None."""
    if isinstance(returned, tuple | list) and len(returned) == 2:
        return returned[0], returned[1]
    if isinstance(returned, Mapping) and "answer" in returned:
        return returned["answer"], returned.get("evidence")
    return getattr(returned, "answer", returned), getattr(returned, "evidence", None)


async def awaited(value: object) -> object:
    """The value once it has been awaited, and joined if it is an async stream of texts."""
    if inspect.isawaitable(value):
        value = await value
    return "".join([piece async for piece in value]) if isinstance(value, AsyncIterator) else value


@dataclass(frozen=True, slots=True)
class OwnApp:
    """A function that `Verity.wrap` guards."""

    function: Callable[..., object]
    names: frozenset[str]  # of its arguments
    is_async: bool

    @classmethod
    def of(cls, function: Callable[..., object]) -> Self:
        """Look the function over."""
        is_async = any(
            inspect.iscoroutinefunction(each) or inspect.isasyncgenfunction(each)
            for each in (function, type(function).__call__)
        )
        return cls(function, frozenset(inspect.signature(function).parameters), is_async)

    def given(self, others: Mapping[str, object], **offered: object) -> Self:
        """The function with `others`, and with those of `offered` that it names."""
        named = {name: value for name, value in offered.items() if name in self.names}
        return replace(self, function=partial(self.function, **named, **others))

    def step(self, inquiry: Inquiry) -> Callable[[], object]:
        """A call that gives `Answered`, once awaited if the function is async."""
        texts = [document.text for document in inquiry.documents]
        call = partial(call_app, self.function, inquiry.question, texts)

        async def later() -> Answered:
            answer, evidence = unpack(await awaited(call()))
            return _answered(await awaited(answer), evidence)

        return later if self.is_async else lambda: _answered(*unpack(call()))


def _answered(answer: object, evidence: object) -> Answered:
    if isinstance(answer, Iterator):
        answer = "".join(answer)
    if inspect.iscoroutine(answer):
        answer.close()
        raise TypeError("the answer function returned a coroutine: declare it with `async def`")
    if answer is None or (isinstance(answer, str) and not answer.strip()):
        raise EmptyDraftError("the answer function returned no text")
    if not isinstance(answer, str):
        raise TypeError(
            "the answer function must return a text, or a pair of the text and its evidence, "
            f"but its answer is a {type(answer).__name__}"
        )
    return answer, None if evidence is None else to_documents(evidence)  # type: ignore[arg-type]
