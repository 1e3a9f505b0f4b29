"""A target as the author of one case's drafts, with its HTTP traffic on that case's cassette."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pytest_verity.cases.case import Case
from pytest_verity.cassettes.as_verified import Today
from pytest_verity.cassettes.format import MissingCassetteError, StaleCassetteError
from pytest_verity.cassettes.forwarding import refuse_frozen_service
from pytest_verity.cassettes.model_calls import ModelCalls
from pytest_verity.cassettes.network import AppNetwork
from pytest_verity.cassettes.tape import Tape
from pytest_verity.cassettes.traffic import Traffic
from pytest_verity.conversation.evidence import Reader
from pytest_verity.conversation.messages import Part
from pytest_verity.conversation.shapes import texts_in
from pytest_verity.conversation.wire import ModelCall
from pytest_verity.errors import HookError, VerityError, closest
from pytest_verity.models import Inquiry, ToolCall
from pytest_verity.pipeline.calls import Draft, NotRecorded
from pytest_verity.pipeline.flow import redacted, with_document_texts, with_texts
from pytest_verity.runtime.app_evidence import Gathered, bare_draft, gather, with_evidence
from pytest_verity.runtime.app_results import AppResult

_MISSPELT = 0.8  # how alike two tools' names must be, from 0 to 1


@dataclass(frozen=True, slots=True)
class RecordedApp:
    """Calls `ask` for the case, and gives its draft as the verifier is to see it."""

    ask: Callable[[Inquiry, str | None], AppResult]
    takes_feedback: bool
    case: Case
    network: AppNetwork
    tape: Tape
    _first_calls: list[ModelCall] = field(default_factory=list)  # of the first attempt

    def __call__(self, inquiry: Inquiry, feedback: str | None) -> Draft:
        """The target's draft, without any secret that its traffic held."""
        tape, case_text = self.tape, _text_of(self.case)
        tape.runs_an_app = True
        if feedback is not None:
            feedback = tape.begin_second_attempt(feedback)
        try:
            ask = partial(self.ask, inquiry, feedback)
            result, traffic = self.network.call(ask, tape, inquiry.question, case_text)
        except (MissingCassetteError, StaleCassetteError):
            if tape.lacks_second_attempt:
                raise NotRecorded from None
            raise
        traffic.raise_refusal()
        wire = ModelCalls(traffic, self.network.scrubber(traffic.secrets), result.text)
        result = self._scrubbed(result, traffic, wire, case_text)
        self._refuse_second_redaction(inquiry, result.text)
        if tape.mode.uses_cassettes:
            answer = self.network.redact(result.text) if traffic.exchanges else ""
            refuse_frozen_service(answer, inquiry, traffic.exchanges, self.network.recorded_hosts)
        return self._draft(result, traffic, wire, inquiry, feedback)

    def _refuse_second_redaction(self, inquiry: Inquiry, answer: str) -> None:
        """Raise `HookError` if a placeholder that the app repeats would become another one."""
        redact = self.network.redact
        if redact(answer) != answer and redacted(inquiry, redact) != inquiry:
            raise HookError(
                "the verity_redact hook changes text that it has already redacted, so your app's "
                "answer wouldn't match its evidence. Have it leave its own placeholders as they are"
            )

    def _draft(
        self,
        result: AppResult,
        traffic: Traffic,
        wire: ModelCalls,
        inquiry: Inquiry,
        feedback: str | None,
    ) -> Draft:
        calls, has_evidence = list(wire), self.case.documents is not None
        if self.case.evidence_is_fallback and calls and not result.took_evidence:
            has_evidence, result = False, replace(result, documents=result.documents or ())
        if result.is_agent and result.documents is None and not has_evidence:
            result = replace(result, documents=())  # it may have called no tool
        draft = bare_draft(result, inquiry, calls)
        self._refuse_misspelt_tools(draft.tools or (), traffic)
        # Evidence that the target neither takes nor replaces says what the answer must rest on.
        adds = draft.retrieved or result.took_evidence or not has_evidence
        evidence = Gathered(inquiry.documents, ())
        if adds:
            reader = Reader(wire.asked(inquiry), feedback and wire.as_recorded(feedback))
            if feedback is not None:
                reader.of_calls(self._first_calls)  # what a model wrote then may come back now
            evidence = gather(result, inquiry, reader, calls)
        self._first_calls[:] = calls
        today = Today(inquiry, result, evidence, adds, feedback is not None, traffic, self.network)
        text, documents = today.as_verified()
        return replace(
            with_evidence(draft, documents, result, inquiry),
            text=text,
            lacks_evidence=not (has_evidence or draft.retrieved or calls or documents),
            tokens=traffic.tokens,
            latency_ms=traffic.latency_ms,
        )

    def _refuse_misspelt_tools(self, made: Sequence[ToolCall], traffic: Traffic) -> None:
        """Raise `VerityError` if no request offers a forbidden tool, and its like was called."""
        expected = self.case.expected
        named = {call.name for call in (*expected.tools, *expected.not_tools)}
        called = {call.name for call in made} - named
        requests = [request.as_sent.content for request in traffic.exchanges.values()]
        for name in (call.name for call in expected.not_tools if called):
            longer = (each for each in sorted(called) if name.lower() in each.lower())
            meant = closest(name, called, cutoff=_MISSPELT) or next(longer, None)
            if meant and name not in texts_in(requests):
                raise VerityError(
                    f"'not_tools' has {name!r}, which the model wasn't offered, and it called "
                    f"{meant!r}. Mend the name or, if that call is right, list it under 'tools'"
                )

    def _scrubbed(
        self, result: AppResult, traffic: Traffic, wire: ModelCalls, case_text: str
    ) -> AppResult:
        path, hide = self.network.path, traffic.secrets.hide
        is_about_the_path = path.mark(case_text) != case_text

        def clean(text: str) -> str:
            return hide(text) if is_about_the_path else path.mark(hide(text))

        def cleaned(part: Part) -> Part:
            return replace(part, text=self.network.redact(clean(wire.without_secrets(part.text))))

        parts = list(map(cleaned, result.parts))
        documents = result.documents and tuple(
            replace(with_document_texts(each, clean), id=hide(each.id)) for each in result.documents
        )
        text, others = clean(result.text), with_texts(result.others, wire.without_secrets)
        return replace(result, text=text, documents=documents, parts=parts, others=others)


def _text_of(case: Case) -> str:
    """All that the case says. Its inputs are left out, since one may be a key for the app."""
    expected = case.expected
    texts = [
        case.question,
        case.asker or "",
        *expected.contains,
        *expected.excludes,
        *expected.says,
        expected.reference or "",
        *expected.criteria,
    ]
    calls = (*expected.tools, *expected.not_tools)
    texts += [str(value) for call in calls for value in call.arguments.values()]
    texts += [turn.content for turn in case.history]
    return "\n".join([*texts, *(document.text for document in case.documents or ())])
