"""An application's own answer function, and how it is called.

`Verity.wrap` and `verity_target` both go by this, so what passes the gate can be shipped.
"""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace

from pytest_verity.models import Inquiry
from pytest_verity.pipeline.calls import Draft
from pytest_verity.runtime.app_evidence import draft_of
from pytest_verity.runtime.app_results import AppResult, awaited, read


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
    to_draft: Callable[[AppResult, Inquiry, str | None], Draft] = draft_of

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
            return self._ask_async(inquiry, feedback)
        return self.to_draft(self.ask(inquiry, feedback, wait=_refuse_to_wait), inquiry, feedback)

    def ask(
        self, inquiry: Inquiry, feedback: str | None, wait: Callable[[object], object]
    ) -> AppResult:
        """The function's result. `wait` turns an awaitable or an async stream into its value."""
        returned, took_evidence = self._call(inquiry, feedback)
        reading, value = read(returned, given_evidence=bool(inquiry.documents)), None
        while True:
            try:
                pending = reading.send(value)
            except StopIteration as stop:
                result: AppResult = stop.value
                return replace(result, took_evidence=took_evidence)
            value = wait(pending)

    async def _ask_async(self, inquiry: Inquiry, feedback: str | None) -> Draft:
        returned, _ = self._call(inquiry, feedback)
        reading, value = read(returned, given_evidence=bool(inquiry.documents)), None
        while True:
            try:
                pending = reading.send(value)
            except StopIteration as stop:
                return self.to_draft(stop.value, inquiry, feedback)
            value = await awaited(pending)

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
            keeps_default = taker and not self.has_evidence and self._has_default(taker)
            if taker not in offered and not keeps_default:
                is_passed = "evidence" in named or len(positional) > 1
                return self.function(*positional, **named, **keywords), is_passed
        # No way fits, so let Python say which argument is missing or unexpected.
        named = {"evidence": evidence} if self.names("evidence") else {}
        return self.function(question=question, **named, **keywords), bool(named)

    def _wants(self, name: str, value: object) -> bool:
        if self.names(name):
            return bool(value) or not self._has_default(name)
        forwarded = self.forwards_conversation and name in ("history", "asker")
        return forwarded and bool(value) and self.takes(name)

    def _has_default(self, name: str) -> bool:
        return self.signature.parameters[name].default is not inspect.Parameter.empty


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
