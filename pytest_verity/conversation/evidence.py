"""The evidence in a conversation: what the model was shown, less the asker's words and its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from pytest_verity.conversation import messages
from pytest_verity.conversation.cutting import (
    LONG,
    PHRASE,
    Cut,
    folded,
    in_each_text,
    sentences,
    shared,
    size,
    without,
    words,
)
from pytest_verity.conversation.messages import Kind, Part
from pytest_verity.conversation.shapes import parsed, texts_in
from pytest_verity.conversation.wire import ModelCall
from pytest_verity.models import Document, Inquiry, ToolCall

_ORIGINS: dict[Kind, Literal["system", "tool", "prompt"]] = {
    "system": "system",
    "result": "tool",
    "user": "prompt",
    "document": "prompt",
}
_WRITTEN = ("assistant", "thought", "call")
# How a framework marks the tool through which a model gives its structured answer.
_ANSWERING_TOOL = "final_result"  # the start of its name in pydantic-ai
_RECEIPT = "Returning structured response:"  # the start of its result in LangChain


class Reader:
    """Reads one case's conversation in order, since who wrote a text depends on who had it first.

    `feedback` is what the app was told of its first attempt, which quotes that.
    """

    def __init__(self, inquiry: Inquiry, feedback: str | None = None) -> None:
        self._inquiry = inquiry
        self._earlier: dict[str, list[str]] = {"user": [], "assistant": []}
        for turn in inquiry.history:
            self._earlier[turn.role].append(turn.content)
        self._asked = [inquiry.question, *self._earlier["user"], *filter(None, [inquiry.asker])]
        self._feedback = [Cut(line) for line in (feedback or "").splitlines()]
        self._replies: list[str] = []  # the words of all that a model wrote
        # Its whole answers, each with the tool that it was given to, if it was.
        self._said: dict[str, str | None] = {}
        self._written: list[Cut] = []  # what it wrote before it was shown it
        self._names: dict[str, str] = {}
        self._is_altered = False  # the app has shortened or masked the question
        self._read: dict[tuple[str, str], str] = {}  # what is left of each text, by kind and text

    @cached_property
    def _facts(self) -> list[str]:
        """The words of all the evidence so far."""
        return [folded(document.text) for document in self._inquiry.documents]

    def of_calls(self, calls: Sequence[ModelCall]) -> list[Document]:
        """The evidence in these calls of models."""
        sent = (folded(part.text) for call in calls for part in call.shown)
        self._is_altered = not _among(folded(self._inquiry.question), sent)
        found = []
        for call in calls:
            shown = messages.with_names(call.shown, self._names)
            apart = {folded(part.text) for part in shown if part.kind in ("user", "assistant")}
            for part in self._without_examples(shown):
                found += self._evidence(part, apart)
            reply = messages.with_names(call.reply, self._names)
            found += self._in_order(reply, apart, must_call=call.must_call)
        return found

    def of_result(self, parts: Sequence[Part], *, prompts: bool) -> list[Document]:
        """The evidence in a result's messages: its tools' results, and perhaps its `prompts`.

        Of the user's messages only the one with the question counts, as the others may be history.
        """
        apart = {folded(part.text) for part in parts if part.kind in ("user", "assistant")}
        asked = _place_of(self._inquiry.question, parts)
        kept = [
            part
            for place, part in enumerate(parts)
            if part.kind == "result" or prompts
            if part.kind != "user" or place == asked
            if part.kind not in _WRITTEN or place > asked
        ]
        return self._in_order(kept, apart)

    def unwritten(self, documents: Iterable[Document]) -> list[Document]:
        """An app's own documents, less what a model wrote in the calls that have been read."""
        if not self._replies:
            return list(documents)
        kept = []
        for document in documents:
            text = in_each_text(document.text, lambda each: self._not_written(each, [], True))
            if text or not document.text:
                kept.append(replace(document, text=text))
        return kept

    def _in_order(
        self, parts: Iterable[Part], apart: set[str], *, must_call: bool = False
    ) -> list[Document]:
        found = []
        for part in parts:
            if part.kind in _WRITTEN:
                self._note_written(part)
                if part.kind == "assistant" or (part.kind == "call" and must_call):
                    for text in (part.text, *texts_in(parsed(part.text))):
                        self._said[folded(text)] = part.name or None
            else:
                found += self._evidence(part, apart)
        return found

    def _without_examples(self, parts: Sequence[Part]) -> Iterator[Part]:
        """The parts, less each earlier exchange whose reply is neither a model's nor history."""
        starts = [place for place, part in enumerate(parts) if part.kind == "user"]
        known = [*self._replies, *map(words, self._earlier["assistant"])]
        for start, end in zip([0, *starts], [*starts, len(parts)], strict=True):
            turn = parts[start:end]
            replies = [words(part.text) for part in turn if part.kind in ("assistant", "call")]
            is_staged = any(text.strip() and not _among(text, known) for text in replies)
            is_example = is_staged and end < len(parts) and turn[0].kind == "user"
            yield from (p for p in turn if not is_example or p.kind in ("system", "document"))

    def _evidence(self, part: Part, apart: set[str]) -> list[Document]:
        """The part as a document, if anything is left of it. `apart` are its request's turns."""
        if part.kind not in _ORIGINS or _is_receipt(part):
            return []
        key = part.kind, part.text
        if key not in self._read:  # a text that is sent again is what it was the first time
            self._read[key] = self._left_of(part, apart)
            self._facts.append(folded(self._read[key]))
        origin, text = _ORIGINS[part.kind], self._read[key]
        name = part.name or origin
        return [Document(name, text, part.title, "", part.url, origin)] if text.strip() else []

    def _left_of(self, part: Part, apart: set[str]) -> str:
        is_template, whole = part.kind in ("system", "user"), folded(part.text)
        cuts = [Cut(text) for text in self._asked if size(text) >= PHRASE]
        # A short turn, or the assistant's, may be what the evidence says too. It is looked for only
        # where the app must have put it: in a transcript, or for want of a message of its own.
        is_transcript = any(
            size(text) >= PHRASE and folded(text) in whole for text in self._earlier["user"]
        )
        for text in (*self._asked, *self._earlier["assistant"]):
            if part.kind == "user" and folded(text) == whole:
                return ""
            if (is_template and folded(text) not in apart) or is_transcript:
                cuts.append(Cut(text, once=True))
        if is_template and self._is_altered:
            cuts += shared(self._inquiry.question, part.text)
        cuts = list({cut.text: cut for cut in reversed(cuts)}.values())

        if self._is_passed_on(part):
            return ""
        return in_each_text(part.text, lambda text: self._not_written(text, cuts, not is_template))

    def _is_passed_on(self, part: Part) -> bool:
        """Whether all of a part is a model's answer, such as a sub-agent's. It may have a label."""
        value = parsed(part.text)
        only = list(value.values()) if isinstance(value, dict) and len(value) == 1 else []
        keys = [folded(text) for text in (part.text, *only) if isinstance(text, str)]
        return any(key.strip() and self._said.get(key, part.name) != part.name for key in keys)

    def _not_written(self, text: str, cuts: list[Cut], is_page: bool) -> str:
        """The text without `cuts`, a model's sentences, or pieces of them."""
        # A router's "billing" or a guard's "Yes" is as likely a record's own word.
        written = [
            cut for cut in self._written if not (is_page and cut.text.isalpha() and cut.once)
        ]
        text = without(text, [*cuts, *self._feedback, *written], is_page=is_page)
        pieces = [
            Cut(sentence)
            for sentence in (sentences(text) if self._replies else ())
            if size(sentence) >= LONG - 1 and _among(words(sentence).rstrip(), self._replies)
            if not _among(folded(sentence), self._facts)
        ]
        return without(text, pieces, is_page=is_page)

    def _note_written(self, part: Part) -> None:
        self._replies.append(words(part.text))
        value = part.arguments if part.kind == "call" else parsed(part.text)
        texts = [] if part.kind == "call" else [part.text]
        # In JSON, a name or an id is only passed on. A tool's result that has it must keep it.
        for text in [part.text] if value is None else texts_in(value):
            pieces = (text, *sentences(text))
            texts += [each for each in pieces if size(each) >= PHRASE and not each.istitle()]
        asked = list(map(folded, self._asked))
        for text in dict.fromkeys(texts):
            is_the_askers_term = size(text) < LONG - 1 and _among(folded(text), asked)
            if not (is_the_askers_term or _among(folded(text), self._facts)):
                self._written.append(Cut(text, once=size(text) < PHRASE))


def added(documents: Iterable[Document], known: Sequence[str]) -> list[Document]:
    """The documents, less what they repeat of one another or of the `known` texts."""
    texts, found = list(map(Cut, known)), []
    for document in dict.fromkeys(documents):
        if document.origin == "tool":  # it stays whole, since two results may differ in one sign
            found += [] if _repeats(document.text, known) else [document]
        elif (rest := _new_in(document.text, texts)) and not any(
            rest in each.text for each in texts
        ):
            found.append(replace(document, text=rest))
        texts.append(Cut(document.text))
    return found


def _new_in(text: str, known: Sequence[Cut]) -> str:
    return without(text, [each for each in known if size(each.text) >= PHRASE])


def _repeats(result: str, known: Sequence[str]) -> bool:
    """Whether a tool's result is a known document, or several of them put together."""
    if (value := parsed(result)) is not None:
        return any(parsed(messages.result_text(text)) == value for text in known)
    return result in known or not _new_in(result, [Cut(text) for text in known if text in result])


def tools_in_calls(calls: Sequence[ModelCall], answer: str) -> list[ToolCall]:
    """The tools that the models called, but for a call that only delivers the answer."""
    results = [part for call in calls for part in call.shown if part.kind == "result"]
    answered = {part.id for part in results if not _is_receipt(part)}
    return [
        ToolCall(part.name, part.arguments)
        for call in calls
        for part in call.reply
        if part.kind == "call" and not part.name.startswith(_ANSWERING_TOOL)
        if not (call.must_call and part.id not in answered and _delivers(part, answer))
    ]


def tools_in_result(parts: Sequence[Part], question: str) -> list[ToolCall]:
    """The tools that were called since the question was asked. A thread may have earlier ones."""
    since = parts[_place_of(question, parts) + 1 :]
    return [ToolCall(part.name, part.arguments) for part in since if part.kind == "call"]


def without_delivery(parts: Sequence[Part], structured: str | None) -> list[Part]:
    """A result's parts, less the call that delivered its `structured` answer, and the receipt."""
    names = {part.name for part in parts if _is_receipt(part)}
    last = next((part for part in reversed(parts) if part.kind in ("call", "assistant")), None)
    if last and last.kind == "call" and structured and _delivers(last, structured):
        names.add(last.name)
    return [part for part in parts if not (part.name in names and part.kind in ("call", "result"))]


def _is_receipt(part: Part) -> bool:
    return part.name.startswith(_ANSWERING_TOOL) or part.text.startswith(_RECEIPT)


def _delivers(call: Part, answer: str) -> bool:
    """Whether most of the answer is the call's arguments, or one of them."""
    if isinstance(whole := parsed(answer), dict):
        return call.arguments.keys() <= whole.keys() and len(call.text) * 2 > len(answer)
    said = folded(answer)
    return any(folded(t) in said and len(t) * 2 > len(answer) for t in texts_in(call.arguments))


def _place_of(question: str, parts: Sequence[Part]) -> int:
    """Where the last of the user's messages that has the question is, or -1."""
    places = (
        at for at, p in enumerate(parts) if p.kind == "user" and folded(question) in folded(p.text)
    )
    return max(places, default=-1)


def _among(text: str, others: Iterable[str]) -> bool:
    return any(text in other for other in others)
