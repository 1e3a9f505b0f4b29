"""An application's own answer function: how it is called, and what it may return.

`Verity.wrap` and `verity_target` both go by this, so what passes the gate can be shipped.
"""

from __future__ import annotations

import dataclasses
import inspect
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from pytest_verity import limits
from pytest_verity.documents import field, framework_piece, role_of, text_of, to_documents
from pytest_verity.errors import EmptyDraftError
from pytest_verity.models import Inquiry
from pytest_verity.pipeline.calls import Draft

# Where a result keeps its answer and its evidence, as a key or an attribute. The first one wins.
_ANSWER_NAMES = (
    "answer",
    "response_gen",  # LlamaIndex, streaming
    "response",  # LlamaIndex
    "result",  # LangChain's RetrievalQA
    "output_text",  # LangChain's document chains; OpenAI's Responses
    "output",  # LangChain's agents
    "generation",  # LangGraph
    "data",  # Haystack's GeneratedAnswer
)
_EVIDENCE_NAMES = ("evidence", "context", "source_documents", "source_nodes")
_DOCUMENT_LISTS = ("documents", "input_documents")  # evidence only if they hold such documents


@dataclass(frozen=True, slots=True)
class OwnApp:
    """An answer function as the author of a draft.

    It is given the question and the evidence. It is given `pressure`, `feedback`, `history` and
    `asker` if it names them, and one for which there is no value keeps its default.
    """

    function: Callable[..., object]
    signature: inspect.Signature
    keywords: Mapping[str, object] = dataclasses.field(default_factory=dict)  # always passed
    has_evidence: bool = True  # False for a case with no `evidence` key
    forwards_conversation: bool = False  # `**keywords` gets `history` and `asker` too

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
        return self.ask(inquiry, feedback, wait=_refuse_to_wait)

    def ask(
        self, inquiry: Inquiry, feedback: str | None, wait: Callable[[object], object]
    ) -> Draft:
        """The function's draft. `wait` turns an awaitable or an async stream into its value."""
        result = _unpack(wait(self._call(inquiry, feedback)))
        return self._draft(wait(result.answer), result)

    async def _ask_async(self, inquiry: Inquiry, feedback: str | None) -> Draft:
        result = _unpack(await awaited(self._call(inquiry, feedback)))
        return self._draft(await awaited(result.answer), result)

    def _call(self, inquiry: Inquiry, feedback: str | None) -> object:
        """Pass the question and the evidence by name, or failing that in order."""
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
                return self.function(*positional, **named, **keywords)
        # No way fits, so let Python say which argument is missing or unexpected.
        named = {"evidence": evidence} if self.names("evidence") else {}
        return self.function(question=question, **named, **keywords)

    def _wants(self, name: str, value: object) -> bool:
        if self.names(name):
            return bool(value) or not self._has_default(name)
        forwarded = self.forwards_conversation and name in ("history", "asker")
        return forwarded and bool(value) and self.takes(name)

    def _has_default(self, name: str) -> bool:
        return self.signature.parameters[name].default is not inspect.Parameter.empty

    def _draft(self, answer: object, result: _Result) -> Draft:
        text, evidence = _answer_text(answer), result.evidence
        if evidence is None and result.is_agent and not self.has_evidence:
            evidence = ()  # it called no tool, so nothing supports what it says
        documents = None if evidence is None else to_documents(evidence, any_json=True)
        return Draft(text, documents=documents, returned=_json_values(result.others))


def needs_awaiting(value: object) -> bool:
    """Whether the value is an awaitable or an async stream."""
    return inspect.isawaitable(value) or isinstance(value, AsyncIterator)


async def awaited(value: object) -> object:
    """The value once it has been awaited, and joined if it is an async stream of texts."""
    if inspect.isawaitable(value):
        value = await value
    if not isinstance(value, AsyncIterator):
        return value
    stream = _Stream()
    async for chunk in value:
        stream.add(chunk)
    return stream.text()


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


class _Result(NamedTuple):
    """What a function returned, taken apart."""

    answer: object
    evidence: object = None
    others: Mapping[str, object] = {}
    is_agent: bool = False  # its evidence is what its tools returned, and it may have used none


def _unpack(returned: object) -> _Result:
    if type(returned) is str or isinstance(returned, Iterator):
        return _Result(returned)
    if _is_conversation(returned):
        returned = {"messages": returned}
    elif isinstance(returned, tuple | list) and len(returned) == 2:
        return _Result(returned[0], returned[1])
    answer_name = _first_name(returned, _ANSWER_NAMES)
    if answer_name is None and (inner := _haystack_result(returned)) is not None:
        return _unpack(inner)
    evidence_name = _evidence_name(returned)
    evidence = field(returned, evidence_name) if evidence_name else None
    others = _fields(returned, but=(answer_name, evidence_name))
    if answer_name is not None:
        answer = field(returned, answer_name)
        if evidence is None and (steps := field(returned, "intermediate_steps")) is not None:
            results = [_tool_evidence(field(action, "tool"), result) for action, result in steps]
            return _Result(answer, results or None, others, is_agent=True)
        return _Result(answer, evidence, others)
    if _is_conversation(messages := field(returned, "messages")):
        return _from_messages(messages, evidence, others)
    has_no_answer = isinstance(returned, Mapping) and "answer" in returned
    return _Result(None if has_no_answer else getattr(returned, "answer", returned), evidence)


def _first_name(result: object, names: Sequence[str]) -> str | None:
    return next((name for name in names if field(result, name) is not None), None)


def _evidence_name(result: object) -> str | None:
    for name in (*_EVIDENCE_NAMES, *_DOCUMENT_LISTS):
        value = field(result, name)
        if value is not None and (name in _EVIDENCE_NAMES or _are_documents(value)):
            return name
    return None


def _are_documents(value: object) -> bool:
    return isinstance(value, list | tuple) and all(map(framework_piece, value))


def _is_conversation(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(map(role_of, value))


def _from_messages(messages: list[object], evidence: object, others: dict[str, object]) -> _Result:
    """An agent's messages: the last is its answer, and what its tools returned is its evidence."""
    if role_of(messages[-1]) != "assistant":
        raise TypeError("the answer function returned messages whose last is not the assistant's")
    results = []
    for message in messages:
        if role_of(message) == "tool":
            artifact = field(message, "artifact")  # where LangChain's retriever tools keep theirs
            content = text_of(message) or field(message, "content")
            result = artifact if artifact and _are_documents(artifact) else content
            results.append(_tool_evidence(field(message, "name"), result))
    if calls := [call for message in messages for call in field(message, "tool_calls") or ()]:
        others = {"tool_calls": calls, **others}
    if evidence is None:
        evidence = results or None
    return _Result(messages[-1], evidence, others, is_agent=True)


def _tool_evidence(tool: str | None, result: object) -> object:
    """A tool's result, named after the tool unless it is documents that have names already."""
    is_named_already = result and _are_documents(result)
    return result if tool is None or is_named_already else {"id": tool, "text": result}


def _haystack_result(outputs: object) -> object:
    """The answer in a Haystack pipeline's output, which has a dict for each component."""
    if not isinstance(outputs, Mapping):
        return None
    merged = dict(outputs)
    for component in outputs.values():
        if isinstance(component, Mapping):
            merged |= component
    answers, replies = merged.get("answers"), merged.get("replies")
    if isinstance(answers, list) and answers:
        return answers[0]
    if isinstance(replies, list) and replies:
        return {"answer": replies[0], "documents": merged.get("documents")}
    return None


def _fields(result: Any, *, but: Sequence[str | None]) -> dict[str, object]:
    """A result's public keys or attributes."""
    if isinstance(result, Mapping):
        found = dict(result)
    elif dataclasses.is_dataclass(result):
        found = {each.name: getattr(result, each.name) for each in dataclasses.fields(result)}
    else:
        found = result._asdict() if hasattr(result, "_asdict") else getattr(result, "__dict__", {})
    return {
        name: value
        for name, value in found.items()
        if isinstance(name, str) and not name.startswith("_") and name not in but
    }


def _json_values(values: Mapping[str, object]) -> dict[str, Any]:
    """Copies of the values that are JSON. The others, such as a client, are left out."""
    kept = {}
    for name, value in values.items():
        with suppress(TypeError, ValueError, RecursionError):
            kept[name] = json.loads(json.dumps(value, allow_nan=False))
    return kept


def _answer_text(answer: object) -> str:
    if isinstance(answer, Iterator):
        stream = _Stream()
        for chunk in answer:
            stream.add(chunk)
        answer = stream.text()
    text = "" if answer is None else _as_text(answer)
    if not text.strip():
        raise EmptyDraftError("the answer function returned no text")
    return text


def _as_text(answer: object) -> str:
    """A text, or the text of a chat message or of its content blocks."""
    if isinstance(answer, str):
        return answer
    are_blocks = isinstance(answer, list) and all(field(block, "type") for block in answer)
    text = text_of({"content": answer} if are_blocks else answer)
    if text is None:
        keys = f" with the keys {list(answer)}" if isinstance(answer, Mapping) else ""
        raise TypeError(
            "the answer function must return a text, a pair of the text and its evidence, or a "
            f'dict with "answer", but its answer is a {type(answer).__name__}{keys}'
        )
    return text


class _Stream:
    """Joins a streamed answer, and gives up on one that would never end."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._size = 0

    def add(self, chunk: object) -> None:
        self._texts.append(_as_text(chunk))
        self._size += len(self._texts[-1])
        limits.check("answer", self._size)

    def text(self) -> str:
        return "".join(self._texts)
