"""Evidence as a cassette had it verified, where today's has another date or is read otherwise."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pytest_verity.cassettes import clock
from pytest_verity.cassettes.tape import Tape
from pytest_verity.cassettes.volatile import Comparison
from pytest_verity.conversation.cutting import folded
from pytest_verity.conversation.messages import is_conversation, result_text
from pytest_verity.conversation.shapes import listed, parsed
from pytest_verity.documents import METADATA, default_id
from pytest_verity.models import Document, Inquiry
from pytest_verity.pipeline.calls import App, Draft
from pytest_verity.runtime.app_evidence import draft_of, with_evidence, with_standing
from pytest_verity.runtime.app_results import AppResult
from pytest_verity.runtime.own_app import OwnApp

KEPT = "evidence_as_verified"  # in the notes of such a cassette's exchanges


def kept_evidence(
    verified: Sequence[str],
    today: Sequence[Document],
    result: AppResult,
    inquiry: Inquiry,
    redact: Callable[[str], str],
    alike: Callable[[str, str], bool] = str.__eq__,
) -> tuple[Document, ...] | None:
    """The `verified` texts as documents, unless the app or the case now gives other evidence.

    Each must still be in the case, the result or `today`'s evidence, and no document may be new.
    """

    def is_same(then: str, now: Document) -> bool:
        return alike(then, redact(now.text.partition(METADATA)[0]))

    given = [each for each in today if each.origin == "given"]
    returned = given if result.documents is None else result.documents
    found = [Document(p.name, p.text, origin="tool") for p in result.parts if p.kind == "result"]
    results = [*found, *(each for each in today if each.origin == "tool")]
    kept, is_of_messages = [], False
    for position, text in enumerate(verified, 1):
        sources = [each for each in (*returned, *inquiry.documents) if is_same(text, each)]
        gist = folded(result_text(text))
        if result.parts and (is_conversation(listed(parsed(text))) or not gist.strip()):
            sources, is_of_messages = [Document("", "")], True  # they were taken for documents
        elif result.parts:
            sources += [each for each in results if gist == folded(redact(each.text))]
        if not sources:
            return None
        name = sources[0].id or default_id(position, len(verified))
        kept.append(replace(sources[0], id=name, text=text))
    has_all = all(any(is_same(text, each) for text in verified) for each in returned)
    return tuple(kept) if has_all or is_of_messages else None


def keeping_evidence(app: App, tape: Tape, redact: Callable[[str], str]) -> App:
    """The app, which gives the evidence that its cassette keeps if the fixture has wrapped it."""
    if not isinstance(app, OwnApp):
        return app
    return replace(app, to_draft=partial(_kept_draft, tape, redact))


def _kept_draft(
    tape: Tape,
    redact: Callable[[str], str],
    result: AppResult,
    inquiry: Inquiry,
    feedback: str | None,
    standing: Sequence[Document],
) -> Draft:
    draft = draft_of(result, inquiry, feedback)
    today = inquiry.documents if draft.documents is None else draft.documents
    asked = inquiry.question, redact(draft.text).strip()
    reviews = [
        old.notes
        for old in tape.offered()
        if tuple(map(old.notes.get("inputs", {}).get, ("question", "draft"))) == asked
    ]
    for notes in () if tape.mode.reverifies else (each for each in reviews if KEPT in each):
        kept = kept_evidence(notes["inputs"]["evidence"], today, result, inquiry, redact)
        if kept is not None:
            draft = with_evidence(draft, kept, result, inquiry)
            break
    return _on_its_day(with_standing(draft, standing, inquiry), reviews, tape, redact)


def _on_its_day(
    draft: Draft, reviews: Sequence[Mapping[str, Any]], tape: Tape, redact: Callable[[str], str]
) -> Draft:
    """The draft with a recorded review's evidence, if only the clock makes today's differ."""
    documents = draft.documents or ()
    now = [redact(each.text) for each in documents]
    for notes in reviews:
        then = notes["inputs"]["evidence"]
        if documents and "clock" in notes and Comparison(notes).alike(then, now):
            tape.draft_notes = {"clock": notes["clock"]}
            pairs = zip(documents, then, strict=True)
            return replace(draft, documents=tuple(replace(each, text=text) for each, text in pairs))
    has_a_date = any(map(clock.may_show_in, now))
    tape.draft_notes = {"clock": clock.Period.so_far().note()} if has_a_date else {}
    return draft
