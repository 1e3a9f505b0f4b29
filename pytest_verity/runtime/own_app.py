"""An application's own answer function: how it is called, and what it may return."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from pytest_verity.errors import EmptyDraftError
from pytest_verity.models import Document, Inquiry
from pytest_verity.runtime.evidence import to_documents

_RETURNS = 'the answer, (answer, evidence) or {"answer": ..., "evidence": ...}'


@dataclass(frozen=True, slots=True)
class Author:
    """The function, with one request's further arguments."""

    function: Callable[..., object]
    takes: frozenset[str]

    def call(self, inquiry: Inquiry, feedback: str | None = None) -> Callable[[], object]:
        """The call that asks for an answer, or with `feedback` for a better one."""
        arguments: dict[str, object] = {"question": inquiry.question}
        if "evidence" in self.takes:
            arguments["evidence"] = [document.text for document in inquiry.documents]
        if "feedback" in self.takes:
            arguments["feedback"] = feedback
        return partial(self.function, **arguments)


class OwnApp:
    """A function that takes `question` and, unless it retrieves its own, `evidence`."""

    def __init__(self, function: Callable[..., object]) -> None:
        parameters = inspect.signature(function).parameters
        self._function = function
        self._takes = set(parameters)
        if any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
            self._takes |= {"question", "evidence"}
        if "question" not in self._takes:
            name = getattr(function, "__name__", type(function).__name__)
            raise TypeError(f"{name} must have an argument called question")
        self.is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))

    def bound(self, others: Mapping[str, object], **offered: object) -> Author:
        """The function with `others`, and with those of `offered` that it names."""
        named = {name: value for name, value in offered.items() if name in self._takes}
        return Author(partial(self._function, **named, **others), frozenset(self._takes))


def read_reply(returned: object) -> tuple[str, tuple[Document, ...] | None]:
    """The answer in what the function returned, and the evidence if it retrieved its own."""
    answer, evidence = returned, None
    if isinstance(returned, Mapping) and "answer" in returned:
        answer, evidence = returned["answer"], returned.get("evidence")
    elif isinstance(returned, tuple) and len(returned) == 2:
        answer, evidence = returned
    elif hasattr(returned, "answer"):
        answer, evidence = returned.answer, getattr(returned, "evidence", None)
    if inspect.iscoroutine(answer):
        answer.close()
        raise TypeError("the answer function returned a coroutine: declare it with `async def`")
    if answer is None or (isinstance(answer, str) and not answer.strip()):
        raise EmptyDraftError("the answer function returned no text")
    if not isinstance(answer, str):
        raise TypeError(f"the answer function must return {_RETURNS}, not {type(answer).__name__}")
    return answer, None if evidence is None else to_documents(evidence)
