"""The `verity` fixture: the pipeline and its recording, for tests written in Python."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from typing import TypeVar

import pytest

from pytest_verity.documents import GivenEvidence, to_inquiry
from pytest_verity.errors import FatalProviderError, VerityError
from pytest_verity.gate.baseline import read_baseline
from pytest_verity.plugin.guard import MOCK_NOTICE, require_mode
from pytest_verity.plugin.options import model_settings, run_options
from pytest_verity.plugin.resources import RESOURCES, Resources
from pytest_verity.runtime.result import Result

T = TypeVar("T")

__tracebackhide__ = True  # a failure here is explained by its message and the test's own line


class RecordedVerity:
    """Has the four methods of `Verity` that give a result. One test's calls share a cassette."""

    def __init__(self, resources: Resources, test: pytest.Item) -> None:
        self._resources = resources
        self._test = test
        self._held = ExitStack()
        self._open = True
        self._session = self._held.enter_context(resources.recorder.session(test.nodeid))

    def ask(self, question: str, evidence: GivenEvidence, *, pressure: bool = False) -> Result:
        """Draft an answer from the evidence, and verify it."""
        return self._run(question, evidence, None, pressure)

    def verify(
        self, question: str, evidence: GivenEvidence, answer: str, *, pressure: bool = False
    ) -> Result:
        """Verify an answer that your application gave."""
        if not isinstance(answer, str):  # None would have the model answer in its place
            raise TypeError(f"the answer must be text, not {type(answer).__name__}")
        return self._run(question, evidence, answer, pressure)

    async def ask_async(
        self, question: str, evidence: GivenEvidence, *, pressure: bool = False
    ) -> Result:
        """Like `ask`, without blocking the event loop."""
        return await asyncio.to_thread(self.ask, question, evidence, pressure=pressure)

    async def verify_async(
        self, question: str, evidence: GivenEvidence, answer: str, *, pressure: bool = False
    ) -> Result:
        """Like `verify`, without blocking the event loop."""
        return await asyncio.to_thread(self.verify, question, evidence, answer, pressure=pressure)

    def _run(
        self, question: str, evidence: GivenEvidence, answer: str | None, pressure: bool
    ) -> Result:
        if not self._open:
            raise VerityError("the verity fixture's cassette is closed once its test has run")
        inquiry = to_inquiry(question, evidence, pressure=pressure)
        run = self._plainly(lambda: self._session.run(inquiry, answer))
        return Result(run, mock=self._resources.settings.mode == "mock")

    def _close(self, *, whole: bool) -> None:
        """Save or check the cassette. A test that ended early may not have used all of it."""
        if self._open:
            self._open = False
            if not whole:
                self._session.cut_short()
            self._plainly(self._held.close)

    def _plainly(self, action: Callable[[], T]) -> T:
        """Do something, and raise its error with none of our traceback."""
        try:
            return action()
        except VerityError as error:
            if isinstance(error, FatalProviderError):
                self._resources.stop(self._test.session, error)
            raise error.with_traceback(None) from None


_IN_USE = pytest.StashKey[RecordedVerity]()


class _FixtureTests:
    """Registered at the fixture's first use, so that other runs never pay for it."""

    def __init__(self, *, notice: bool) -> None:
        self._notice = notice

    # The cassette closes with the call, so that a stale one fails the test and not its teardown.
    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        try:
            yield
        except BaseException:
            if _IN_USE in item.stash:
                item.stash[_IN_USE]._close(whole=False)
            raise
        if _IN_USE in item.stash:
            item.stash[_IN_USE]._close(whole=True)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._notice:
            terminalreporter.write_line(f"verity: {MOCK_NOTICE}", yellow=True)


def for_test(request: pytest.FixtureRequest) -> Iterator[RecordedVerity]:
    """The fixture's body."""
    config, test = request.config, request.node
    try:
        resources = config.stash.get(RESOURCES, None) or _ungated(config)
        verity = test.stash[_IN_USE] = RecordedVerity(resources, test)
    except VerityError as error:
        raise error.with_traceback(None) from None
    if not config.pluginmanager.has_plugin("verity-fixture"):
        notice = resources.settings.mode == "mock" and not resources.options.needs_cases
        config.pluginmanager.register(_FixtureTests(notice=notice), "verity-fixture")
    yield verity
    del test.stash[_IN_USE]
    verity._close(whole=False)  # still open only where the test itself never ran


def _ungated(config: pytest.Config) -> Resources:
    options, settings = run_options(config), model_settings(config)
    if not settings.mode_is_set:
        require_mode(settings, options.cassettes, read_baseline(options.baseline))
    return Resources(config, options, settings)
