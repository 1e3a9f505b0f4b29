"""Runs the pipeline against one cassette: replaying what it has, and recording what it lacks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from pytest_verity.cassettes import matching
from pytest_verity.cassettes.tape import Fits, Tape
from pytest_verity.errors import ProviderError
from pytest_verity.models import Decision, Inquiry, Run
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import (
    SECOND_REVIEW,
    Call,
    NotRecorded,
    Reply,
    Steps,
    drive,
    drive_async,
)
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.rubric import Rubric, marked
from pytest_verity.settings import VERIFIER_KINDS, Settings

T = TypeVar("T")


class Session:
    """The pipeline's calls for one case or test.

    When recording, a recorded review that can't be read is asked for again, and a new one that
    can't be read replaces no cassette, unless the case `expects_verifier_error`.
    """

    def __init__(
        self,
        tape: Tape,
        settings: Settings,
        options: Options,
        live: Callable[[Call], Reply],
        *,
        expects_verifier_error: bool = False,
    ) -> None:
        self._tape = tape
        self._settings = settings
        self._options = options
        self._live = live
        self._calls = 0
        self._guards_the_cassette = tape.mode.writes and not expects_verifier_error
        if tape.mode.resumes and not expects_verifier_error:
            self._options = replace(options, forget_review=self._forget_unreadable)
        if settings.trust is None and not tape.mode.reverifies:
            self._options = replace(self._options, recorded_trust=self._recorded_trust)

    def run(
        self, inquiry: Inquiry, author: flow.Author = None, *, style: flow.Style = "draft"
    ) -> Run:
        """Get the author's draft, and verify it."""
        steps, reply = self._answering(inquiry, author, style)
        with self._minding_the_tape():
            return self._checked(drive(steps, reply))

    async def run_async(self, inquiry: Inquiry, author: flow.Author = None) -> Run:
        """Like `run`, without blocking the event loop."""
        from asyncio import to_thread

        steps, reply = self._answering(inquiry, author, "draft")
        with self._minding_the_tape():
            return self._checked(await drive_async(steps, lambda call: to_thread(reply, call)))

    def mark(self, run: Run, rubric: Rubric) -> Run:
        """The run, with its draft marked against a rubric."""
        return self.run_flow(marked(run, rubric, self._options))

    def run_flow(self, steps: Steps[T]) -> T:
        """Run any flow."""
        with self._minding_the_tape():
            return drive(steps, self._reply)

    def cut_short(self) -> None:
        """Say that the test failed, so that calls which it didn't get to aren't dropped."""
        self._tape.cut_short = True

    def _answering(
        self, inquiry: Inquiry, author: flow.Author, style: flow.Style
    ) -> tuple[Steps[Run], Callable[[Call], Reply]]:
        """The flow for an inquiry, and what answers its calls."""
        reply: Callable[[Call], Reply] = self._reply
        if author is None and self._options.mock and self._options.entailment:
            # Our own code writes this draft, and a new release must not make its scores stale.
            author = self._recorded_mock_draft(inquiry)
            reply = partial(self._reply, mock_draft=True)
        if callable(author):
            from pytest_verity.cassettes.kept_evidence import keeping_evidence

            author = keeping_evidence(author, self._tape, self._options.redact)
        return flow.answer(inquiry, self._options, author, style=style), reply

    def _recorded_trust(self, inputs: Mapping[str, Any]) -> str | None:
        """The trust that this verifier's review of the draft was recorded with, if there is one."""
        verifier = self._settings.model_for("verify")
        reviews = (old.notes for old in filter(_reviews_of(inputs), self._tape.offered()))
        return next((notes["trust"] for notes in reviews if notes.get("model") == verifier), None)

    def _forget_unreadable(self, inputs: Mapping[str, Any]) -> bool:
        was_recorded = self._tape.forget_replayed(_reviews_of(inputs))
        self._guards_the_cassette &= not was_recorded  # then it has no good verdict to lose
        return was_recorded

    def _checked(self, run: Run) -> Run:
        """The run, with the old cassette left as it is if a review in it can't be read."""
        tape = self._tape
        drafts = [each.draft for each in run.attempts if each.decision is Decision.VERIFIER_ERROR]
        if drafts and self._guards_the_cassette and tape.path.exists():
            tape.spoiled = True
            reviews = [each for each in tape.kept if each.notes["kind"] == "verify"]
            tape.give_back([each for each in reviews if each.notes["inputs"]["draft"] in drafts])
            if run.verdict.decision is not Decision.VERIFIER_ERROR:
                raise ProviderError(
                    "the verifier's reply to the second attempt can't be read, so the cassette "
                    "was left as it was. Record again"
                )
        return run

    @contextmanager
    def _minding_the_tape(self) -> Iterator[None]:
        """If a flow fails once it has made a call, leave the old cassette as it was."""
        self._tape.raise_fault()
        calls_before = self._calls
        try:
            yield
        except BaseException:
            self._tape.spoiled |= self._calls > calls_before
            raise

    def _reply(self, call: Call, *, mock_draft: bool = False) -> Reply:
        self._calls += 1
        tape = self._tape
        if not tape.mode.uses_cassettes:
            return self._live(call)
        if tape.mode.reverifies and call.kind in VERIFIER_KINDS:
            if not (tape.recorded or tape.has_reused or tape.has_resumed):
                raise tape.missing()
            if SECOND_REVIEW not in call.inputs:
                tape.forget(_reviews_of(call.inputs))
        elif recorded := self._recorded_reply(call):
            return recorded
        reply = self._live(call)
        exchange = matching.exchange_of(call, reply, self._settings)
        if mock_draft:
            exchange.notes["mock_draft"] = True
        exchange.notes |= tape.draft_notes
        tape.add(exchange)
        return reply

    def _recorded_reply(self, call: Call) -> Reply | None:
        """The call's recorded reply, or None if it has none and may be made live."""
        tape, key = self._tape, matching.key_of(call, self._settings)
        fits = partial(matching.answers, key=key, settings=self._settings)
        while exchange := tape.play(fits):
            try:
                return matching.reply_in(exchange)
            except ValueError:
                tape.discard(exchange)
        # The entailment model is part of verifying, and was not asked after an unreadable review.
        if tape.mode.drafts or (tape.mode.reverifies and call.kind == "entail"):
            return None
        raise self._absence(key)

    def _absence(self, key: matching.Key) -> Exception:
        tape, kind = self._tape, key["kind"]
        same_threshold = tape.recorded and tape.recorded.reprompt == self._settings.reprompt
        is_second = SECOND_REVIEW in key["inputs"] or (kind == "redraft" and same_threshold)
        if is_second or (tape.lacks_second_attempt and kind != "rubric"):
            return NotRecorded()
        others = [old.notes for old in tape.unplayed() if old.notes["kind"] == kind]
        keys = [
            {name: notes[name] for name in matching.MATCHED if name in notes} for notes in others
        ]
        candidates = [list(matching.lines_of(other)) for other in keys]
        return tape.miss(f"the {kind} call", list(matching.lines_of(key)), candidates)

    def _recorded_mock_draft(self, inquiry: Inquiry) -> str | None:
        """What mock mode drafted for this inquiry when the cassette was recorded."""
        inputs = flow.inputs_of(flow.redacted(inquiry, self._options.redact))
        for old in self._tape.recorded.exchanges if self._tape.recorded else ():
            recorded = old.notes.get("inputs", {})
            same_inquiry = recorded == inputs | {"draft": recorded.get("draft")}
            if old.notes.get("mock_draft") and same_inquiry:
                return str(recorded["draft"])
        return None


def _reviews_of(inputs: Mapping[str, Any]) -> Fits:
    """Picks out what any verifier said about the draft with these inputs, first or second."""
    either = (inputs, {**inputs, SECOND_REVIEW: True})
    return lambda old: old.notes["kind"] in VERIFIER_KINDS and old.notes.get("inputs") in either
