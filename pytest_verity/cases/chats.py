"""A logged chat as the fields of a case: its last question, and what came before and after."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pytest_verity.cases import layouts
from pytest_verity.cases.yaml_tree import typed
from pytest_verity.conversation import messages
from pytest_verity.conversation.evidence import Reader, added
from pytest_verity.conversation.messages import Part
from pytest_verity.conversation.shapes import UnreadableError, field, listed
from pytest_verity.models import Document, Inquiry, Turn


class CutChat(NamedTuple):
    """A chat, cut at the user's last message."""

    history: tuple[Turn, ...]
    question: str
    answer: str


def read_chat(values: dict[str, Any]) -> dict[str, Any]:
    """A row's fields, with `messages` made the question, the history, the answer and the evidence.

    Raises `ValueError` for a chat that can't be read.
    """
    values = dict(values)
    whole_chat = values.pop("messages", None)
    chat = listed(whole_chat or values.pop("history", None))
    if not chat:
        return values
    try:
        parts = messages.read(list(map(_typed, chat)))
    except UnreadableError as error:
        wanted = 'a chat must be a list of {"role": ..., "content": ...}'
        raise ValueError(f"{wanted}, but {error}") from None
    history, question, answer = last_exchange(parts)
    if whole_chat and not question:
        raise ValueError("the chat has no message from the user, and so no question")
    if not whole_chat or values.setdefault("question", question) != question:
        history, answer = _turns(parts), ""  # all of it led up to another column's question
    reader = Reader(Inquiry(str(values.get("question")), (), history=history))
    evidence = [
        *as_cells(added(reader.of_result(parts, prompts=True), [])),
        *(each for one in chat for each in listed(field(one, *layouts.MESSAGE_EVIDENCE) or None)),
    ]
    if evidence:
        values["evidence"] = [*evidence, *listed(values.get("evidence"))]
    if answer:
        values.setdefault("answer", answer)
    return values | {"history": [{"role": turn.role, "content": turn.content} for turn in history]}


def last_exchange(parts: Sequence[Part]) -> CutChat:
    """The user's last message, the turns before it, and the assistant's last words after it."""
    turns = _turns(parts)
    asked = max((at for at, turn in enumerate(turns) if turn.role == "user"), default=None)
    if asked is None:
        return CutChat((), "", "")
    answer = turns[-1].content if asked < len(turns) - 1 else ""
    return CutChat(turns[:asked], turns[asked].content.strip(), answer)


def as_cells(documents: Iterable[Document]) -> list[dict[str, str]]:
    """The documents, as a case file has them."""
    return [
        {"id": each.id, "text": each.text, "title": each.title, "page": each.page, "url": each.url}
        for each in documents
    ]


def _turns(parts: Sequence[Part]) -> tuple[Turn, ...]:
    # An answer may come as two messages in a row.
    said = (part for part in messages.joined(parts, "assistant", "\n\n") if part.text.strip())
    return tuple(
        Turn("user" if part.kind == "user" else "assistant", part.text)
        for part in said
        if part.kind in ("user", "assistant")
    )


def _typed(message: Any) -> Any:
    """A message whose tool's result or arguments have their numbers. Its own text stays a text."""
    if not isinstance(message, dict):
        raise UnreadableError.of("a message", message)
    return {
        key: value if isinstance(value, str) else typed(value) for key, value in message.items()
    }
