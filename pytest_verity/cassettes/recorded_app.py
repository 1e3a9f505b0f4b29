"""A target as the author of one case's drafts, with its HTTP traffic on that case's cassette."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pytest_verity.cases.case import Case
from pytest_verity.cassettes import volatile
from pytest_verity.cassettes.format import MissingCassetteError, StaleCassetteError
from pytest_verity.cassettes.forwarding import refuse_frozen_service
from pytest_verity.cassettes.network import AppNetwork
from pytest_verity.cassettes.tape import Tape
from pytest_verity.cassettes.traffic import Traffic
from pytest_verity.errors import HookError
from pytest_verity.models import Inquiry
from pytest_verity.pipeline.calls import Draft, NotRecorded
from pytest_verity.pipeline.flow import redacted, with_document_texts, with_texts


@dataclass(frozen=True, slots=True)
class RecordedApp:
    """Calls `ask` for the case, and gives its draft as the verifier is to see it."""

    ask: Callable[[Inquiry, str | None], Draft]
    takes_feedback: bool
    case: Case
    network: AppNetwork
    tape: Tape

    def __call__(self, inquiry: Inquiry, feedback: str | None) -> Draft:
        """The target's draft, without any secret that its traffic held."""
        tape, case_text = self.tape, _text_of(self.case)
        tape.runs_an_app = True
        if feedback is not None:
            feedback = tape.begin_second_attempt(feedback)
        try:
            ask = partial(self.ask, inquiry, feedback)
            draft, traffic = self.network.call(ask, tape, inquiry.question, case_text)
        except (MissingCassetteError, StaleCassetteError):
            if tape.lacks_second_attempt:
                raise NotRecorded from None
            raise
        traffic.raise_refusal()
        draft = self._scrubbed(draft, traffic, case_text)
        self._refuse_second_redaction(inquiry, draft)
        if not tape.mode.uses_cassettes:
            return draft
        answer = self.network.redact(draft.text) if traffic.exchanges else ""
        refuse_frozen_service(answer, inquiry, traffic.exchanges, self.network.recorded_hosts)
        return self._as_recorded(draft, traffic)

    def _refuse_second_redaction(self, inquiry: Inquiry, draft: Draft) -> None:
        """Raise `HookError` if a placeholder that the app repeats would become another one."""
        redact = self.network.redact
        if redact(draft.text) != draft.text and redacted(inquiry, redact) != inquiry:
            raise HookError(
                "the verity_redact hook changes text that it has already redacted, so your app's "
                "answer wouldn't match its evidence. Have it leave its own placeholders as they are"
            )

    def _scrubbed(self, draft: Draft, traffic: Traffic, case_text: str) -> Draft:
        path, hide = self.network.path, traffic.secrets.hide
        is_about_the_path = path.mark(case_text) != case_text

        def clean(text: str) -> str:
            return hide(text) if is_about_the_path else path.mark(hide(text))

        retrieved = draft.documents and tuple(
            replace(with_document_texts(each, clean), id=hide(each.id)) for each in draft.documents
        )
        return Draft(
            clean(draft.text),
            documents=retrieved,
            retrieved=draft.retrieved,
            returned=with_texts(draft.returned, hide),
            tokens=traffic.tokens,
            latency_ms=traffic.latency_ms,
        )

    def _as_recorded(self, draft: Draft, traffic: Traffic) -> Draft:
        """The draft and evidence that were verified, if today's differ only in what is volatile.

        The recorded verdict is about those very texts, and refers to places in them.
        """
        tape, redact, mark = self.tape, self.network.redact, self.network.path.mark
        now = [
            redact(draft.text).strip(),
            *(redact(d.text) for d in draft.documents or ()),
        ]
        learning, alike = volatile.learning_in(tape.mode), []
        for old in tape.offered():
            inputs: dict[str, Any] = old.notes.get("inputs", {})
            if old.notes["kind"] in ("verify", "entail") and {"draft", "evidence"} <= inputs.keys():
                then = [inputs["draft"], *(inputs["evidence"] if draft.documents else ())]
                comparison = volatile.Comparison(
                    old.notes, learning, traffic.ignores_quotes, dict(traffic.ids)
                )
                if then == now or comparison.alike(list(map(mark, then)), now):
                    alike.append((old, then, comparison))
        if not alike:
            tape.draft_notes = volatile.notes_for("\n".join(now)) if tape.mode.writes else {}
            return draft
        old, (text, *evidence), comparison = min(alike, key=lambda each: each[1] != now)
        tape.note_ids(old, comparison.new_ids)
        tape.draft_notes = {name: old.notes[name] for name in volatile.NOTES if name in old.notes}
        if [text, *evidence] == now:
            return draft
        pairs = zip(draft.documents or (), evidence, strict=True)
        documents = draft.documents and tuple(replace(d, text=recorded) for d, recorded in pairs)
        return replace(draft, text=text, documents=documents)


def _text_of(case: Case) -> str:
    """All that the case says. Its inputs are left out, since one may be a key for the app."""
    expected = case.expected
    texts = [
        case.question,
        case.asker or "",
        *expected.contains,
        *expected.excludes,
        *expected.says,
    ]
    texts += [turn.content for turn in case.history]
    return "\n".join([*texts, *(document.text for document in case.documents or ())])
