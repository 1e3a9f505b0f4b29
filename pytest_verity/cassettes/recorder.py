"""Runs cases through the pipeline, replaying or recording each one's cassette."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pytest_verity.cases.case import Case
from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.cassettes.ledger import Ledger, Spent
from pytest_verity.cassettes.modes import Mode
from pytest_verity.cassettes.session import Session
from pytest_verity.cassettes.shelf import SAMPLES, STARTUP, TESTS, Shelf
from pytest_verity.cassettes.tape import Tape
from pytest_verity.display import counted
from pytest_verity.errors import (
    EmptyDraftError,
    FatalProviderError,
    ProviderError,
    SettingsError,
    TargetError,
    VerityError,
)
from pytest_verity.hooks import Hooks
from pytest_verity.models import Decision, Inquiry, Ruling, Run
from pytest_verity.pipeline.calls import Call, ChatCall, Reply, Steps
from pytest_verity.pipeline.flow import Style
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.rubric import Rubric
from pytest_verity.settings import BUILT_IN_MODES, Settings

# These are imported on first use. A replay of cases that have no app needs none of them.
if TYPE_CHECKING:
    from pytest_verity.cassettes.fixture_session import FixtureSession
    from pytest_verity.cassettes.network import AppNetwork
    from pytest_verity.cassettes.target import AppLoop, Target
    from pytest_verity.providers import Models

T = TypeVar("T")


class Recorder:
    """Runs cases with the cassettes under `directory`, as `mode` says. Safe for threads.

    A bad option in `app` is a `SettingsError`. Errors name `command` as the fix.
    """

    def __init__(
        self,
        settings: Settings,
        hooks: Hooks,
        directory: Path,
        mode: Mode,
        app: AppOptions | None = None,
        *,
        command: str = "pytest --verity-record",
        ledger: Ledger | None = None,
    ) -> None:
        self.ledger = ledger or Ledger()
        self._settings = settings
        self._mode = mode
        self._options = Options.of(settings, hooks)
        self._hooks = hooks
        self._app = app = app or AppOptions()
        self._shelf = Shelf(directory, settings.model, mode, command, self.ledger)
        self._lock = threading.Lock()
        self._loop: AppLoop | None = None
        self._default_target = self._new_target(app.target) if app.target else None
        self._case_targets: dict[str, Target] = {}
        self._starting = threading.Lock()
        self._started_modules: dict[str, VerityError | None] = {}  # each with why it failed
        # What the user has set up is built now, so that a fault in it shows before any case runs.
        self._has_models = mode.is_live or settings.mode not in BUILT_IN_MODES
        if self._has_models:
            _ = self._models
        if app.masks or app.live_hosts or app.recorded_hosts:
            _ = self._network

    @property
    def spent(self) -> Spent:
        """The number of live calls so far, and their tokens."""
        return self.ledger.spent

    @property
    def changes(self) -> tuple[str, ...]:
        """How requests had to be changed for the provider to take them, a sentence each."""
        return self._models.changes if self._has_models else ()

    def run(
        self, name: str, inquiry: Inquiry, given: str | None = None, *, style: Style = "draft"
    ) -> Run:
        """Draft an answer, unless one is `given`, and verify it, with the cassette `name`."""
        self._require_trust(path := self.path(name))
        return self._run(path, lambda tape: self._session(tape).run(inquiry, given, style=style))

    def run_flow(self, name: str, flow: Steps[T]) -> T:
        """Run any flow with the cassette `name`."""
        with self._tape(self.path(name)) as tape:
            return self._session(tape).run_flow(flow)

    def run_case(self, case: Case) -> Run:
        """Verify the case's own answer, or else its target's, or else a draft."""
        self._require_trust(self.path(case.id))
        return self._run(self.path(case.id), partial(self._answer, case, self._target_for(case)))

    def run_samples(self, case: Case) -> list[Run]:
        """Like `run_case`, for each of the case's samples, and with its rubric marked too."""
        paths, needed = self.sample_paths(case), case.expected.min_passes or 1
        if needed > len(paths):
            raise VerityError(
                f"'min_passes' is {needed}, but the case has {counted(len(paths), 'sample')}"
            )
        if case.expected.has_rubric and self._options.mock:
            raise VerityError(
                "'reference' and 'criteria' need a model to judge them, and the mode is mock. "
                "Set verity_mode and verity_model"
            )
        self._require_trust(paths[0])
        answer = partial(self._answer_and_mark, case, self._target_for(case))
        return [self._run(path, answer) for path in paths]

    def sample_paths(self, case: Case) -> list[Path]:
        """Where the cassette of each of a case's samples is kept."""
        numbers = range(1, (case.samples or self._settings.samples) + 1)
        return [self._shelf.sample_path(case.id, number) for number in numbers]

    @contextmanager
    def session(self, test: str) -> Iterator[FixtureSession]:
        """A session with one cassette for a whole test: its model calls and its HTTP traffic.

        A request that couldn't be replayed is raised by the next `run`, or else on leaving.
        """
        from pytest_verity.cassettes.fixture_session import FixtureSession

        self._require_trust(self.test_path(test))
        with self._tape(self.test_path(test)) as tape:
            with self._network.using(traffic := self._network.traffic(tape)):
                yield FixtureSession(self._session(tape), traffic, self._network.recorded_hosts)
            tape.runs_an_app = bool(traffic.exchanges)

    def path(self, name: str) -> Path:
        """Where a case's cassette is kept."""
        return self._shelf.path(name)

    def test_path(self, test: str) -> Path:
        """Where the cassette of a `session` is kept."""
        return self._shelf.path(test, TESTS)

    def unused(
        self,
        names: Iterable[str],
        tests: Iterable[str] | None = None,
        *,
        targets: Iterable[str] | None = None,
    ) -> list[Path]:
        """This model's cassettes for other cases than `names`.

        Given `tests`, also those of other tests. Given the cases' own `targets`, also those of
        starting a module that neither they nor `verity_target` name.
        """
        names = list(names)
        unused = self._shelf.unused(names) + self._shelf.unused(names, SAMPLES)
        if tests is not None:
            unused += self._shelf.unused(tests, TESTS)
        if targets is not None:
            modules = [target.partition(":")[0].strip() for target in targets]
            if self._default_target is not None:
                modules.append(self._default_target.module)
            unused += self._shelf.unused(modules, STARTUP)
        return unused

    def stop(self, reason: str = "the run was stopped") -> None:
        """Make no more live calls. Threads that are waiting for their turn give up at once."""
        if self._has_models:
            self._models.stop(ProviderError(reason))

    def close(self) -> None:
        """Save what interrupted cases paid for, and close connections."""
        self._shelf.close()
        if self._has_models:
            self._models.close()
        if self._loop is not None:
            self._loop.close()

    @cached_property
    def _models(self) -> Models:
        from pytest_verity.providers import Models

        return Models(self._settings, self._hooks)

    @cached_property
    def _network(self) -> AppNetwork:
        from pytest_verity.cassettes.network import AppNetwork

        return AppNetwork(self._shelf, self._app, self._hooks.redact, self._models)

    def _require_trust(self, cassette: Path) -> None:
        """Where a live verifier lacks its trust, let nothing be paid for: no draft, no app's call.

        A recording may still replay a `cassette` that it has, up to the first call that is missing.
        """
        mode = self._mode
        if mode.is_live and (refusal := self._models.trust_refusal()):
            self._models.stop(refusal)
            if mode.reverifies or not (mode.reads and cassette.exists()):
                raise refusal

    def _run(self, path: Path, answer: Callable[[Tape], Run]) -> Run:
        """Call `answer` with this cassette, and once more if a resumed recording fails."""
        try:
            with self._tape(path) as tape:
                return answer(tape)
        except (TargetError, EmptyDraftError):
            if not (tape.has_resumed and tape.mode.drafts):
                raise
        # The replies that a failed recording left may be the very cause, so they get one chance.
        tape.drop_unfinished()
        return self._run(path, answer)

    def _answer_and_mark(self, case: Case, target: Target | None, tape: Tape) -> Run:
        run, expected = self._answer(case, target, tape), case.expected
        if not expected.has_rubric:
            return run
        return self._session(tape).mark(run, Rubric(expected.reference, expected.criteria))

    def _answer(self, case: Case, target: Target | None, tape: Tape) -> Run:
        inquiry = case.inquiry
        expected = Decision.VERIFIER_ERROR in case.expected.decisions
        session = self._session(tape, expects_verifier_error=expected, rulings=case.overrule)
        if target is None:
            return session.run(inquiry, case.answer)
        from pytest_verity.cassettes.recorded_app import RecordedApp

        app = target.app_for(case)
        ask = partial(target.ask, app)
        return session.run(inquiry, RecordedApp(ask, app.takes_feedback, case, self._network, tape))

    def _new_target(self, name: str, *, of_a_case: bool = False) -> Target:
        from pytest_verity.cassettes.target import AppLoop, Target

        with self._lock:
            self._loop = self._loop or AppLoop()
        return Target(name, self._app.root, self._loop, of_a_case=of_a_case)

    def _target_for(self, case: Case) -> Target | None:
        """The case's app, started. None if the answer is given, or our own prompt drafts it."""
        target = self._default_target if case.answer is None else None
        if case.target and case.answer is None:
            named = self._new_target(case.target, of_a_case=True)
            target = self._case_targets.setdefault(named.name, named)
        if target is not None:
            self._start(target, case)
        elif case.documents is None:
            raise VerityError(
                "this case has no evidence: add it, or let a verity_target retrieve it"
            )
        elif case.inputs and case.answer is None:
            raise VerityError(
                "this case has inputs, but no app to give them to: set its target or verity_target"
            )
        return target

    def _start(self, target: Target, case: Case) -> None:
        """Import the app, once. What it requests as it starts belongs to no case in particular."""
        module = target.module
        with self._starting:
            if module not in self._started_modules:
                path, network = self._shelf.path(module, STARTUP), self._network
                try:
                    with self._tape(path) as tape, network.starting(network.traffic(tape)):
                        target.load()
                except (SettingsError, FatalProviderError):
                    raise  # these stop the whole run
                except VerityError as error:
                    # The whole story, which may be a long diff, is told for this case alone.
                    brief = f"{module} did not start; the error of the case {case.id} says why"
                    self._started_modules[module] = type(error)(brief)
                    raise
                self._started_modules[module] = None
            if failure := self._started_modules[module]:
                raise type(failure)(*failure.args)

    def _tape(self, path: Path) -> AbstractContextManager[Tape]:
        return self._shelf.tape(path, self._settings.reprompt)

    def _session(
        self, tape: Tape, *, expects_verifier_error: bool = False, rulings: Sequence[Ruling] = ()
    ) -> Session:
        return Session(
            tape,
            self._settings,
            replace(self._options, rulings=rulings) if rulings else self._options,
            self._call,
            expects_verifier_error=expects_verifier_error,
        )

    def _call(self, call: Call) -> Reply:
        from pytest_verity.cassettes.ownership import sending

        try:
            with sending():  # the pipeline's own call is no part of an app's traffic
                reply = self._models.reply(call)
        except FatalProviderError as error:
            self._models.stop(error)  # every call would fail alike, so stop the other threads too
            raise
        if isinstance(call, ChatCall):
            self.ledger.count(reply.tokens)
        return reply
