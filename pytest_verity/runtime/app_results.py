"""What an answer function may return: a text, a pair, a stream, or a framework's result.

Results are recognised by their shape, so no framework is imported.
"""

from __future__ import annotations

import dataclasses
import inspect
import json
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pytest_verity import limits
from pytest_verity.documents import field, framework_piece, role_of, text_of, to_documents
from pytest_verity.errors import EmptyDraftError
from pytest_verity.pipeline.calls import Draft

# Where a result keeps its answer, as a key or an attribute. The first one wins.
_ANSWER_NAMES = (
    "answer",
    "response",  # LlamaIndex
    "response_gen",  # LlamaIndex, streaming
    "result",  # LangChain's RetrievalQA
    "output_text",  # LangChain's document chains; OpenAI's Responses
    "output",  # LangChain's agents
    "generation",  # LangGraph
)
_CHAT_ROLES = frozenset({"user", "assistant", "tool", "system", "developer"})


class AppResult(NamedTuple):
    """What an answer function returned, split into its answer, its evidence and the rest."""

    answer: object  # it may yet have to be awaited
    evidence: object = None
    others: Mapping[str, object] = {}
    is_agent: bool = False  # its evidence is what its tools returned, and it may have used none

    def draft(self, answer: object, *, has_evidence: bool) -> Draft:
        """The draft, given the awaited answer and whether the app was given any evidence."""
        text, evidence = _answer_text(answer), self.evidence
        if evidence is None and self.is_agent and not has_evidence:
            evidence = ()  # it called no tool, so nothing supports what it says
        documents = None if evidence is None else to_documents(evidence, from_app=True)
        return Draft(
            text,
            documents=documents,
            retrieved=documents is not None,
            returned=_json_values(self.others),
        )


def unpack(returned: object, *, given_evidence: bool = False) -> AppResult:
    """Find the answer, the evidence and the other values in what a function returned.

    `given_evidence` says that the case or the caller has evidence, should the result hold none.
    """
    if _is_conversation(returned):
        returned = {"messages": returned}
    elif type(returned) is str or isinstance(returned, Iterator) or _are_blocks(returned):
        return AppResult(returned)
    elif isinstance(returned, tuple | list) and len(returned) == 2:
        return AppResult(returned[0], returned[1])
    answer_name = _first_name(returned, _ANSWER_NAMES)
    evidence_name = _evidence_name(returned, given_evidence)
    answer = field(returned, answer_name) if answer_name else None
    if answer_name == "response" and not answer:  # a chat engine's is empty until it has streamed
        answer = field(returned, "response_gen")
    evidence = field(returned, evidence_name) if evidence_name else None
    messages = field(returned, "messages")
    # In an agent's state, a key such as `result` may hold anything.
    has_plain_answer = answer_name == "answer" or isinstance(answer, str)
    if _is_conversation(messages) and not has_plain_answer:
        return _from_messages(messages, evidence, _fields(returned, but=[evidence_name]))
    if answer_name is None:
        if (inner := _haystack_result(returned)) is not None:
            return unpack(inner)
        is_empty = isinstance(returned, Mapping) and "answer" in returned
        return AppResult(None if is_empty else getattr(returned, "answer", returned), evidence)
    others = _fields(returned, but=[answer_name, evidence_name])
    steps = field(returned, "intermediate_steps") if answer_name == "output" else None
    if evidence is None and steps is not None:
        results = [_tool_evidence(field(action, "tool"), result) for action, result in steps]
        return AppResult(answer, results or None, others, is_agent=True)
    return AppResult(answer, evidence, others)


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


def _first_name(result: object, names: Sequence[str]) -> str | None:
    return next((name for name in names if field(result, name) is not None), None)


def _evidence_name(result: object, given_evidence: bool) -> str | None:
    """The key that has the result's evidence. `context` and `documents` count only by shape."""
    if name := _first_name(result, ("evidence", "source_documents", "source_nodes")):
        return name
    context = field(result, "context")
    is_list = isinstance(context, list | tuple) and not _is_conversation(context)
    if is_list or framework_piece(context):
        return "context"
    # Beside real evidence, one text or dict is more likely a topic or a session's state.
    if isinstance(context, str | Mapping) and not given_evidence:
        return "context"
    lists = ("documents", "input_documents")
    return next((name for name in lists if _are_documents(field(result, name))), None)


def _are_documents(value: object) -> bool:
    return isinstance(value, list | tuple) and all(map(framework_piece, value))


def _is_conversation(value: object) -> bool:
    roles = {role_of(message) for message in value} if isinstance(value, list) else set()
    return bool(roles) and roles <= _CHAT_ROLES


def _are_blocks(value: object) -> bool:
    """Whether this is a message's content as a list, such as [{"type": "text", "text": ...}]."""
    return isinstance(value, list) and all(field(block, "type") for block in value)


def _from_messages(
    messages: list[object], evidence: object, others: dict[str, object]
) -> AppResult:
    """An agent's result: its last message is the answer, and its tools' output the evidence."""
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
    return AppResult(messages[-1], evidence, others, is_agent=True)


def _tool_evidence(tool: str | None, result: object) -> object:
    """A tool's result, named after the tool unless it is documents that have names already."""
    is_named_already = result and _are_documents(result)
    return result if tool is None or is_named_already else {"id": tool, "text": result}


def _haystack_result(outputs: Any) -> object:
    """The result in a Haystack `GeneratedAnswer`, or in a pipeline's dict for each component."""
    if not isinstance(outputs, Mapping):
        is_generated_answer = hasattr(outputs, "data") and hasattr(outputs, "documents")
        return (
            {"answer": outputs.data, "context": outputs.documents} if is_generated_answer else None
        )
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
    """A text, or the text of a chat completion, a chat message or its content blocks."""
    if isinstance(answer, str):
        return answer
    if isinstance(choices := field(answer, "choices"), list):  # a stream's chunk may have no text
        return (text_of(field(choices[0], "message", "delta")) or "") if choices else ""
    text = text_of({"content": answer} if _are_blocks(answer) else answer)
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
