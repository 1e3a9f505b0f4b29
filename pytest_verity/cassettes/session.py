"""Runs the pipeline against one cassette: replaying what it has, and recording what it lacks."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from pytest_verity.cassettes import own_calls
from pytest_verity.cassettes.format import Exchange
from pytest_verity.cassettes.tape import Tape
from pytest_verity.errors import HookError
from pytest_verity.models import Inquiry, Run
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Call, Flow, NotRecorded, Reply, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings

T = TypeVar("T")


class _DraftedOtherwise(Exception):
    """Mock mode drafted another text for these inputs when the cassette was recorded."""


class Session:
    """The pipeline's calls for one case or test."""

    def __init__(
        self, tape: Tape, settings: Settings, options: Options, live: Callable[[Call], Reply]
    ) -> None:
        self._tape = tape
        self._settings = settings
        self._options = options
        self._live = live

    def run(
        self, inquiry: Inquiry, given: str | None = None, *, style: flow.Style = "draft"
    ) -> Run:
        """Draft an answer, unless one is `given`, and verify it."""
        mock_draft = self._options.mock and given is None
        steps = flow.answer(inquiry, self._options, given, style=style)
        try:
            return self.run_flow(steps, mock_draft=mock_draft)
        except _DraftedOtherwise as recorded:
            return self.run_flow(flow.answer(inquiry, self._options, recorded.args[0]))

    def run_flow(self, steps: Flow[T], *, mock_draft: bool = False) -> T:
        """Run any flow. If it fails once it has made a call, an old cassette stays as it was."""
        made = []

        def reply(call: Call) -> Reply:
            made.append(call)
            return self._reply(call, mock_draft)

        self._tape.raise_fault()
        try:
            return drive(steps, reply)
        except BaseException as error:
            if made and not isinstance(error, _DraftedOtherwise):
                if isinstance(error, HookError):
                    self._tape.salvage()
                self._tape.spoiled = True
            raise

    def cut_short(self) -> None:
        """Say that the test failed, so that calls which it didn't get to aren't dropped."""
        self._tape.cut_short = True

    def _reply(self, call: Call, mock_draft: bool) -> Reply:
        if self._tape.mode == "live":
            return self._live(call)
        key = own_calls.key_of(call, self._settings)
        while exchange := self._tape.play(lambda old: own_calls.answers(old, key), again=True):
            try:
                return own_calls.reply_in(exchange)
            except ValueError:
                self._tape.discard(exchange)
        others = [old for old in self._tape.unplayed() if old.notes["kind"] == call.kind]
        if mock_draft:
            _insist_on_recorded_draft(key, others)
        if self._tape.mode == "replay":
            raise self._absence(key, others)
        reply = self._live(call)
        exchange = own_calls.exchange_of(call, reply, self._settings)
        if mock_draft:
            exchange.notes["mock_draft"] = True
        self._tape.add(exchange)
        return reply

    def _absence(self, key: own_calls.Key, others: list[Exchange]) -> Exception:
        recorded = self._tape.recorded
        if key["kind"] == "redraft" and recorded and recorded.reprompt == self._settings.reprompt:
            return NotRecorded()
        from pytest_verity.cassettes.diff import lines_of

        keys = [{name: old.notes.get(name) for name in key} for old in others]
        candidates = [list(lines_of(other)) for other in keys]
        return self._tape.miss(f"the {key['kind']} call", list(lines_of(key)), candidates)


def _insist_on_recorded_draft(key: own_calls.Key, others: list[Exchange]) -> None:
    # Our own code writes mock mode's draft, and a new release must not make a cassette stale.
    for old in others:
        if old.notes.get("mock_draft"):
            draft = old.notes.get("inputs", {}).get("draft")
            if own_calls.answers(old, key | {"inputs": key["inputs"] | {"draft": draft}}):
                raise _DraftedOtherwise(draft)
