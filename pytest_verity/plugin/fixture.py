"""The `verity` fixture: the pipeline and its recording, for tests written in Python."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Generator, Iterator
from contextlib import ExitStack, contextmanager, nullcontext

import pytest

from pytest_verity.errors import FatalProviderError, SettingsError, VerityError
from pytest_verity.gate.baseline import read_baseline
from pytest_verity.gate.notes import MOCK_NOTICE
from pytest_verity.models import Inquiry, Run
from pytest_verity.plugin.options import (
    environment_overrides,
    model_settings,
    require_mode,
    run_options,
    switch,
)
from pytest_verity.plugin.resources import RESOURCES, Resources
from pytest_verity.runtime.guard import Request
from pytest_verity.runtime.result import Result
from pytest_verity.runtime.verity import Verity

__tracebackhide__ = True  # a failure here is explained by its message and the test's own line


class _Recording:
    """What stands behind the fixture's `Verity`: one cassette for all of a test's calls."""

    def __init__(self, resources: Resources, test: pytest.Item) -> None:
        self.settings = resources.settings
        self._resources = resources
        self._test = test
        self._held = ExitStack()
        self._open = True
        self._has_passed = False
        self._reported: VerityError | None = None  # the fault that the test failed with
        self._session = self._held.enter_context(resources.recorder.session(test.nodeid))

    def run(self, request: Request) -> Result:
        try:
            return self._result(self._session.run(self._inquiry(request), request.author))
        except VerityError as error:
            raise self._plain(error) from None

    async def run_async(self, request: Request) -> Result:
        try:
            run = await self._session.run_async(self._inquiry(request), request.author)
        except VerityError as error:
            raise self._plain(error) from None
        return self._result(run)

    def stream(self, request: Request) -> Generator[str | Result, None, None]:
        yield from _as_stream(self.run(request))

    async def stream_async(self, request: Request) -> AsyncGenerator[str | Result, None]:
        for each in _as_stream(await self.run_async(request)):
            yield each

    def close(self) -> None:
        """The connections belong to the whole run, so one test doesn't close them."""

    async def aclose(self) -> None:
        """See `close`."""

    @contextmanager
    def testing(self) -> Iterator[None]:
        """Around the test's function, so that a stale request fails it and not its teardown."""
        try:
            with self._session.in_the_test():
                yield
            self._has_passed = True
        finally:
            self._reported = self._session.fault()
            if self._reported:
                raise self._plain(self._reported) from None

    def finish(self) -> None:
        """Save or check the cassette. A test that ended early may not have used all of it."""
        self._open = False
        if not self._has_passed:
            self._session.cut_short()
        try:
            self._held.close()
        except VerityError as error:
            if not self._reported:
                raise self._plain(error) from None

    def _inquiry(self, request: Request) -> Inquiry:
        if not self._open:
            raise VerityError("the verity fixture's cassette is closed once its test has run")
        return request.inquiry()

    def _result(self, run: Run) -> Result:
        return Result(run, mock=self.settings.mode == "mock")

    def _plain(self, error: VerityError) -> VerityError:
        """The error with none of our traceback. One that every test would meet ends the run."""
        if isinstance(error, FatalProviderError):
            self._resources.stop(self._test.session, error)
        return error.with_traceback(None)


def _as_stream(result: Result) -> tuple[str, Result]:
    """The first draft in one piece, and the result: a cassette is played to its end."""
    assert result.trace  # there is no policy
    return result.trace.attempts[0].draft, result


_IN_USE = pytest.StashKey[_Recording]()


class _FixtureTests:
    """Registered at the fixture's first use, so that other runs never pay for it."""

    def __init__(self, *, notice: bool) -> None:
        self._notice = notice

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        with item.stash[_IN_USE].testing() if _IN_USE in item.stash else nullcontext():
            yield

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._notice:
            terminalreporter.write_line(f"verity: {MOCK_NOTICE}", yellow=True)


def for_test(request: pytest.FixtureRequest) -> Iterator[Verity]:
    """The fixture's body."""
    config, test = request.config, request.node
    try:
        resources = config.stash.get(RESOURCES, None) or _ungated(config)
        recording = test.stash[_IN_USE] = _Recording(resources, test)
    except VerityError as error:
        raise error.with_traceback(None) from None
    if not config.pluginmanager.has_plugin("verity-fixture"):
        notice = resources.settings.mode == "mock" and not resources.options.needs_cases
        config.pluginmanager.register(_FixtureTests(notice=notice), "verity-fixture")
    yield Verity(recording)
    del test.stash[_IN_USE]
    recording.finish()


def _ungated(config: pytest.Config) -> Resources:
    options, settings = run_options(config), model_settings(config)
    if not settings.mode_is_set:
        require_mode(settings, options.cassettes, read_baseline(options.baseline))
    overrides = environment_overrides(config, settings) if settings.mode == "mock" else []
    if overrides and switch(config, "strict", default=True):
        raise SettingsError(f"the environment has {overrides[0]}. Unset it, or use --verity-mode")
    return Resources(config, options, settings)
