"""An app's draft, with the evidence and the tool calls in its result and its calls of models."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pytest_verity import limits
from pytest_verity.conversation.cutting import PHRASE, size
from pytest_verity.conversation.evidence import Reader, added, tools_in_calls, tools_in_result
from pytest_verity.conversation.wire import ModelCall
from pytest_verity.documents import METADATA
from pytest_verity.models import Document, Inquiry
from pytest_verity.pipeline.calls import Draft
from pytest_verity.runtime.app_results import AppResult


class Gathered(NamedTuple):
    """A draft's evidence, by where it is from."""

    own: tuple[Document, ...]  # the inquiry's, or what the app returned
    shown: tuple[Document, ...]  # what its calls of models add to that


def draft_of(
    result: AppResult, inquiry: Inquiry, feedback: str | None, standing: Sequence[Document] = ()
) -> Draft:
    """The draft of an app whose traffic isn't seen."""
    own, _ = gather(result, inquiry, Reader(inquiry, feedback))
    draft = with_evidence(bare_draft(result, inquiry), own, result, inquiry)
    return with_standing(draft, standing, inquiry)


def bare_draft(result: AppResult, inquiry: Inquiry, calls: Sequence[ModelCall] = ()) -> Draft:
    """The draft with all but its evidence."""
    tools = tools_in_calls(calls, result.text) or tools_in_result(result.parts, inquiry.question)
    return Draft(
        result.text,
        retrieved=replaces_evidence(result),
        tools=tuple(tools) if calls or result.is_agent else None,
        returned=result.others,
    )


def with_evidence(
    draft: Draft, documents: tuple[Document, ...], result: AppResult, inquiry: Inquiry
) -> Draft:
    """The draft with this as its whole evidence."""
    limits.check("evidence", sum(len(document.text) for document in documents))
    if documents == inquiry.documents and result.documents is None:
        return replace(draft, documents=None, retrieved=False)
    return replace(draft, documents=documents)


def with_standing(draft: Draft, standing: Sequence[Document], inquiry: Inquiry) -> Draft:
    """The draft, with standing evidence after its own. That counts as a part of its prompt."""
    own = inquiry.documents if draft.documents is None else draft.documents
    prompts = [replace(each, origin="system") for each in standing]
    # An app may return its whole prompt as evidence, which must not make that quotable.
    private = [each.text.strip() for each in standing if size(each.text) >= PHRASE]
    marked = (
        replace(each, origin="system") if any(text in each.text for text in private) else each
        for each in own
    )
    documents = (*marked, *added(prompts, _texts(own)))
    limits.check("evidence", sum(len(document.text) for document in documents))
    return replace(draft, documents=documents) if standing else draft


def replaces_evidence(result: AppResult) -> bool:
    """Whether the app returned documents or tools' results, in place of any that it was given."""
    return result.documents is not None or any(part.kind == "result" for part in result.parts)


def gather(
    result: AppResult, inquiry: Inquiry, reader: Reader, calls: Sequence[ModelCall] = ()
) -> Gathered:
    """The evidence in a result and in the calls that led to it.

    What both have is taken from the calls, which are the same in every replay.
    """
    shown = reader.of_calls(calls)
    own = list(inquiry.documents)
    if replaces_evidence(result):
        own = reader.unwritten(result.documents or ())
    results = [p for call in calls for p in (*call.shown, *call.reply) if p.kind == "result"]
    sent = {part.id for part in results if part.id} | {part.text for part in results}
    unsent = [
        part
        for part in result.parts
        if part.kind != "result" or not (part.artifact or {part.id, part.text} & sent)
    ]
    own += added(reader.of_result(unsent, prompts=not calls), _texts(own))
    return Gathered(tuple(own), tuple(added(shown, _texts(own))))


def _texts(documents: Sequence[Document]) -> list[str]:
    return [text for document in documents for text in document.text.split(METADATA)]
