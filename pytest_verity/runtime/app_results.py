"""What an answer function may return: a text, a pair, messages, a stream or a framework's own."""

from __future__ import annotations

import dataclasses
import inspect
import json
from collections.abc import AsyncIterator, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from pytest_verity import limits
from pytest_verity.conversation import messages
from pytest_verity.conversation.evidence import without_delivery
from pytest_verity.conversation.messages import Part, is_conversation, is_message
from pytest_verity.conversation.shapes import as_json, at, field, has, listed
from pytest_verity.conversation.streams import Stream
from pytest_verity.documents import are_documents, framework_piece, items_of, to_documents
from pytest_verity.errors import EmptyDraftError
from pytest_verity.models import Document
from pytest_verity.runtime.frameworks import Row, inner_result, row_of


@dataclass(frozen=True, slots=True)
class AppResult:
    """What an answer function returned, split into its answer, its evidence and the rest."""

    text: str
    documents: tuple[Document, ...] | None = None  # that it gave as its evidence
    parts: Sequence[Part] = ()  # of its messages
    others: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    is_agent: bool = False  # it shows which tools were called, though that may be none
    structured: str | None = None  # the JSON of its structured answer
    took_evidence: bool = False  # the function was passed the case's or the caller's


# It yields each value that may have to be awaited or read to its end, and is sent the outcome: for
# an iterator, a `Stream`. So one reader serves sync and async functions, streamed or not.
Reading: TypeAlias = Generator[object, object, AppResult]


def read(returned: object, *, given_evidence: bool = False) -> Reading:
    """Find the answer, the evidence and the other values in what a function returned.

    `given_evidence` says that the case or the caller has evidence, should the result hold none.
    """
    result = yield from _read(returned, given_evidence)
    if not result.text.strip():
        raise EmptyDraftError("the answer function returned no text")
    is_agent = result.is_agent or any(p.kind not in ("assistant", "thought") for p in result.parts)
    result = replace(result, parts=without_delivery(result.parts, result.structured))
    calls = [{"name": p.name, "args": p.arguments} for p in result.parts if p.kind == "call"]
    others = ({"tool_calls": calls} if calls else {}) | _json_values(result.others)
    return _with_attached(replace(result, others=others, is_agent=is_agent))


def needs_awaiting(value: object) -> bool:
    """Whether the value is an awaitable or an async stream."""
    return inspect.isawaitable(value) or isinstance(value, AsyncIterator)


async def awaited(value: object) -> object:
    """The value once it has been awaited, and as a `Stream` if it is an async one."""
    value = await resolved(value)
    if not isinstance(value, AsyncIterator):
        return value
    stream = Stream()
    async for event in value:
        add_event(stream, event)
    return stream


async def resolved(value: object) -> object:
    """The value once nothing is left to await. A coroutine may return the handle of a run."""
    while inspect.isawaitable(value):
        value = await value
    return value


def add_event(stream: Stream, event: object) -> None:
    """Add an event, and give up on a stream that would never end."""
    stream.add(event)
    limits.check("answer", stream.size)


def _read(returned: object, given_evidence: bool) -> Reading:
    value = yield returned
    if is_conversation(value):
        value = {"messages": value}
    elif type(value) is str or isinstance(value, Stream) or messages.are_blocks(value):
        return (yield from _answer(value))
    elif isinstance(value, tuple | list) and len(value) == 2:
        return _with_evidence((yield from _answer(value[0])), value[1])
    evidence_name = _evidence_name(value, given_evidence)
    if row := row_of(value):
        result = yield from _of_a_framework(value, row, evidence_name)
    elif (inner := inner_result(value)) is not None:
        return (yield from _read(inner, False))
    else:
        result = yield from _answer(None if has(value, "answer") else value)
    return _with_evidence(result, field(value, evidence_name)) if evidence_name else result


def _of_a_framework(value: object, row: Row, evidence_name: str | None) -> Reading:
    yield at(value, row.stream)
    found = (at(value, path) for path in row.answer.split())
    answer = yield next((each for each in found if each is not None and each != ""), None)
    is_json = row.is_structured and not (isinstance(answer, str | None) or is_message(answer))
    structured = as_json(answer) if is_json else None
    chat = at(value, row.messages)
    parts = _parts_of(value, row)
    if structured and row.messages == "messages" and _ends_in_json(parts):
        structured = parts[-1].text  # as the model wrote it
    result = (yield from _answer(structured or answer)) if row.answer else _last_of(chat)
    if structured is None and (beside := field(value, "structured_response")) is not None:
        structured = messages.result_text(beside)
    others = _fields(value, but=[*row.answer.split(), evidence_name])
    if calls := [call for each in listed(chat) for call in listed(field(each, "tool_calls"))]:
        others = {"tool_calls": calls, **others}
    is_agent = has(value, "intermediate_steps") or has(value, "current_agent_name")
    is_agent |= row.messages != "output" and is_conversation(chat)
    return replace(
        result, parts=parts or result.parts, others=others, is_agent=is_agent, structured=structured
    )


def _ends_in_json(parts: Sequence[Part]) -> bool:
    return bool(parts) and parts[-1].kind == "assistant" and parts[-1].text.startswith("{")


def _parts_of(value: object, row: Row) -> list[Part]:
    """The parts of a result's messages. Beside an answer, "messages" may be a count or remarks."""
    system, chat = at(value, row.system), at(value, row.messages)
    parts = [Part("system", system)] if isinstance(system, str) else []
    if chat is not None and chat is field(value, "intermediate_steps"):
        for action, outcome in chat:
            name, arguments = field(action, "tool") or "", field(action, "tool_input") or {}
            text = "" if outcome and are_documents(outcome) else messages.result_text(outcome)
            parts.append(Part("call", messages.result_text(arguments), name))
            parts.append(Part("result", text, name, artifact=outcome))
    elif row.messages.partition(" ")[0] != "messages" or any(map(is_message, listed(chat))):
        parts += messages.read(chat)
    return parts


def _last_of(chat: list[object]) -> AppResult:
    """The last message as the answer. It is a tool's where that tool ends the run."""
    last = messages.read(chat[-1])
    if last and last[-1].kind == "result":
        return AppResult(last[-1].text)
    if any(part.kind in ("user", "system") for part in last):
        raise TypeError("the answer function returned messages whose last is not the assistant's")
    return AppResult(_said_in(last))


def _said_in(parts: Iterable[Part]) -> str:
    return "".join(part.text for part in parts if part.kind == "assistant")


def _answer(given: object) -> Reading:
    """A text, a stream, a model's reply, a message or its blocks."""
    answer = yield given
    if isinstance(answer, str | None):
        return AppResult(answer or "")
    if isinstance(answer, Stream):
        if answer.result is not None:
            return (yield from _read(answer.result, True))
        parts = answer.parts()
        return AppResult(messages.last_said(parts), parts=parts)
    content = answer if messages.are_blocks(answer) else None
    if content is None and is_message(answer):
        parts = messages.read(answer)
    elif isinstance(content := content or field(answer, "content", "text") or content, str | list):
        parts = messages.read_content(content, "assistant")
    else:
        keys = f" with the keys {list(answer)}" if isinstance(answer, Mapping) else ""
        raise TypeError(
            "the answer function must return a text, a pair of the text and its evidence, or a "
            f'dict with "answer", but its answer is a {type(answer).__name__}{keys}'
        )
    return AppResult(_said_in(parts), parts=parts)


def _with_evidence(result: AppResult, evidence: object) -> AppResult:
    """The result with this evidence. Messages in it are a conversation, and no documents."""
    if evidence is None:
        return result
    parts, pieces, has_messages = [], [], False
    for item in items_of(evidence):
        row = None if isinstance(item, str) or is_message(item) else row_of(item)
        if is_message(item) or is_conversation(item):
            parts += messages.read(item)
        elif row and is_conversation(at(item, row.messages)):  # the framework's whole result
            parts += _parts_of(item, row)
        else:
            pieces.append(item)
            continue
        has_messages = True
    documents = None if has_messages and not pieces else to_documents(pieces, from_app=True)
    parts = [*messages.with_names(parts), *result.parts]
    return replace(result, documents=documents, parts=parts)


def _with_attached(result: AppResult) -> AppResult:
    """The result with the documents that a retriever's tool keeps beside its text."""
    parts = [p if are_documents(p.artifact) else replace(p, artifact=None) for p in result.parts]
    attached = [each for part in parts for each in listed(part.artifact)]
    if not attached:
        return replace(result, parts=parts)
    documents = (*(result.documents or ()), *to_documents(attached, from_app=True))
    return replace(result, parts=parts, documents=documents)


def _evidence_name(result: object, given_evidence: bool) -> str | None:
    """The key that has the result's evidence. `context` and `documents` count only by shape."""
    for name in ("evidence", "source_documents", "source_nodes"):
        if field(result, name) is not None:
            return name
    context = field(result, "context")
    if isinstance(context, list | tuple) or framework_piece(context):
        return "context"
    # Beside real evidence, one text or dict is more likely a topic or a session's state.
    if isinstance(context, str | Mapping) and not given_evidence:
        return "context"
    lists = ("documents", "input_documents")
    return next((name for name in lists if are_documents(field(result, name))), None)


def _fields(result: Any, *, but: Sequence[str | None]) -> dict[str, object]:
    """A result's public keys or attributes."""
    if isinstance(result, Mapping):
        found = dict(result)
    elif dataclasses.is_dataclass(result):
        found = {each.name: getattr(result, each.name, None) for each in dataclasses.fields(result)}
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
