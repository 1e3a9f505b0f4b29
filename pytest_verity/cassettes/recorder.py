"""Runs cases through the pipeline, replaying or recording each one's cassette."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pytest_verity.cases.case import Case
from pytest_verity.cassettes.format import StaleCassetteError
from pytest_verity.cassettes.session import Session
from pytest_verity.cassettes.tape import WRITING_MODES, Mode, Tape
from pytest_verity.errors import FatalProviderError, ProviderError, SettingsError, VerityError
from pytest_verity.files import TEMPORARY_FILES, safe_name
from pytest_verity.hooks import Hooks
from pytest_verity.models import Decision, Inquiry, Run
from pytest_verity.pipeline.calls import Call, ChatCall, Reply, Steps
from pytest_verity.pipeline.flow import Style
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import BUILT_IN_MODES, Settings

# These are imported on first use. A replay of cases that have no app needs none of them.
if TYPE_CHECKING:
    from pytest_verity.cassettes.target import AppLoop, Target
    from pytest_verity.cassettes.traffic import AppNetwork
    from pytest_verity.providers import Models

T = TypeVar("T")

# Folders of their own, so that a run of the cases alone never calls these cassettes unused.
_TESTS = "tests"  # of Python tests that use the fixture
_STARTUP = "startup"  # of what an app requests while it is imported


class Spent(NamedTuple):
    """The live calls of a run, an own app's included, and their tokens."""

    calls: int = 0
    tokens: int = 0


class Recorder:
    """The cassettes under `directory`, used as `mode` says. Safe to share between threads.

    `target`, `masks` and `live_hosts` are the values of the ini options of those names; a bad one
    is a `SettingsError`. Targets are looked for under `root` too. Errors name `command` as the fix.
    """

    def __init__(
        self,
        settings: Settings,
        hooks: Hooks,
        directory: Path,
        mode: Mode,
        *,
        target: str | None = None,
        masks: Sequence[str] = (),
        live_hosts: Sequence[str] = (),
        root: Path | None = None,
        command: str = "pytest --verity-record",
    ) -> None:
        self.spent = Spent()
        self.reused = 0  # cases that took their app's traffic from another model's cassette
        self._settings = settings
        self._options = Options.of(settings, hooks)
        self._hooks = hooks
        self._masks = masks
        self._live_hosts = live_hosts
        self._folder = directory / safe_name(settings.model)
        self._mode = mode
        self._root = root
        self._command = command
        self._started = time.time()
        self._lock = threading.Lock()
        self._loop: AppLoop | None = None
        self._default_target = self._new_target(target) if target else None
        self._case_targets: dict[str, Target] = {}
        self._starting = threading.Lock()
        self._started_modules: dict[str, VerityError | None] = {}  # each with why it failed
        self._lent: set[Path] = set()  # cassettes that this replay needed in place of others
        # What the user has set up is built now, so that a fault in it shows before any case runs.
        self._has_models = mode != "replay" or settings.mode not in BUILT_IN_MODES
        if self._has_models:
            _ = self._models
        if masks or live_hosts:
            _ = self._network

    @property
    def changes(self) -> tuple[str, ...]:
        """How requests had to be changed for the provider to take them, a sentence each."""
        return self._models.changes if self._has_models else ()

    def run(
        self, name: str, inquiry: Inquiry, given: str | None = None, *, style: Style = "draft"
    ) -> Run:
        """Draft an answer, unless one is `given`, and verify it, with the cassette `name`."""
        with self._tape(self.path(name)) as tape:
            return self._session(tape).run(inquiry, given, style=style)

    def run_flow(self, name: str, flow: Steps[T]) -> T:
        """Run any flow with the cassette `name`."""
        with self._tape(self.path(name)) as tape:
            return self._session(tape).run_flow(flow)

    def run_case(self, case: Case) -> Run:
        """Verify the case's own answer, or else its target's, or else a draft."""
        documents = case.documents or ()
        inquiry = Inquiry(case.question, documents, case.pressure, case.history, case.asker)
        target = self._target_for(case)
        expected = Decision.VERIFIER_ERROR in case.expected.decisions
        with self._tape(self.path(case.id)) as tape:
            session = self._session(tape, expects_verifier_error=expected)
            if target is None:
                return session.run(inquiry, case.answer)
            app = target.app_for(case)
            try:
                return session.run(inquiry, target.recorded(app, self._network, tape))
            except StaleCassetteError:
                # Version 0.1.0 passed no `pressure`, and read less of what an app returns. If
                # that is all that has changed, its cassette still holds.
                is_old = self._mode == "replay" and tape.recorded and tape.recorded.version == 1
                requests_may_fit = tape.fault is None or (case.pressure and app.names("pressure"))
                if is_old and requests_may_fit:
                    with suppress(VerityError), self._tape(self.path(case.id)) as again:
                        old = target.recorded(replace(app, as_in_0_1=True), self._network, again)
                        return self._session(again).run(inquiry, old)
                raise

    @contextmanager
    def session(self, test: str) -> Iterator[Session]:
        """One cassette for a whole test: all that it asks, and its own HTTP traffic.

        A request that couldn't be replayed is raised by the next `run`, or else on leaving.
        """
        with self._tape(self.test_path(test)) as tape, self._network.using(tape):
            yield self._session(tape)

    def path(self, name: str) -> Path:
        """Where a case's cassette is kept."""
        return self._folder / f"{safe_name(name)}.yaml"

    def test_path(self, test: str) -> Path:
        """Where the cassette of a `session` is kept."""
        return self._folder / _TESTS / f"{safe_name(test)}.yaml"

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
        unused = _others(self._folder, names)
        if tests is not None:
            unused += _others(self._folder / _TESTS, tests)
        if targets is not None:
            modules = [target.partition(":")[0].strip() for target in targets]
            if self._default_target is not None:
                modules.append(self._default_target.module)
            unused += _others(self._folder / _STARTUP, modules)
        return [path for path in unused if path not in self._lent]

    def stop(self, reason: str = "the run was stopped") -> None:
        """Make no more live calls. Threads that are waiting for their turn give up at once."""
        if self._has_models:
            self._models.stop(ProviderError(reason))

    def close(self) -> None:
        """Close connections, and clear away the temporary files of a run that was killed."""
        if self._has_models:
            self._models.close()
        if self._loop is not None:
            self._loop.close()
        if self._mode in WRITING_MODES:
            for leftover in self._folder.rglob(TEMPORARY_FILES):
                with suppress(OSError):
                    if leftover.stat().st_mtime < self._started:
                        leftover.unlink()

    @cached_property
    def _models(self) -> Models:
        from pytest_verity.providers import Models

        return Models(self._settings, self._hooks)

    @cached_property
    def _network(self) -> AppNetwork:
        from pytest_verity.cassettes.traffic import AppNetwork

        models, redact = self._models, self._hooks.redact
        return AppNetwork(
            models, redact, self._count, masks=self._masks, live_hosts=self._live_hosts
        )

    def _new_target(self, name: str, *, of_a_case: bool = False) -> Target:
        from pytest_verity.cassettes.target import AppLoop, Target

        with self._lock:
            self._loop = self._loop or AppLoop()
        return Target(name, self._root, self._loop, of_a_case=of_a_case)

    def _target_for(self, case: Case) -> Target | None:
        """The app that answers the case, started. None where the case or our own prompt does."""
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
                path = self._folder / _STARTUP / f"{safe_name(module)}.yaml"
                try:
                    with self._tape(path) as tape, self._network.using(tape):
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

    @contextmanager
    def _tape(self, path: Path) -> Iterator[Tape]:
        tape = Tape(path, self._mode, self._command, partial(self._spares, path))
        yield tape
        tape.save(self._settings.reprompt)
        if tape.borrowed:
            with self._lock:
                if self._mode == "replay":
                    self._lent |= tape.borrowed
                elif path.parent == self._folder:
                    self.reused += 1

    def _spares(self, path: Path) -> list[Path]:
        """The cassettes that may hold the app's traffic for one that is missing, best first."""
        spares = []
        if path.parent == self._folder / _STARTUP and self._mode not in ("rerecord", "live"):
            # What two targets both import was recorded with whichever of them started first.
            spares += sorted(path.parent.glob("*.yaml"))
        if self._mode in ("record", "reverify"):
            # An app's requests are the same whichever model verifies its answers.
            name = path.relative_to(self._folder)
            found = [folder / name for folder in self._other_folders if (folder / name).is_file()]
            spares += sorted(found, key=lambda spare: spare.stat().st_mtime, reverse=True)
        return spares

    @cached_property
    def _other_folders(self) -> list[Path]:
        """Those of the other models that have been recorded."""
        return sorted(set(self._folder.parent.glob("*/")) - {self._folder})

    def _session(self, tape: Tape, *, expects_verifier_error: bool = False) -> Session:
        return Session(
            tape,
            self._settings,
            self._options,
            self._call,
            expects_verifier_error=expects_verifier_error,
        )

    def _call(self, call: Call) -> Reply:
        from pytest_verity.cassettes.interception import sending

        try:
            with sending():  # the pipeline's own call is no part of an app's traffic
                reply = self._models.reply(call)
        except FatalProviderError as error:
            self._models.stop(error)  # every call would fail alike, so stop the other threads too
            raise
        if isinstance(call, ChatCall):
            self._count(reply.tokens)
        return reply

    def _count(self, tokens: int) -> None:
        with self._lock:
            self.spent = Spent(self.spent.calls + 1, self.spent.tokens + tokens)


def _others(folder: Path, names: Iterable[str]) -> list[Path]:
    used = {f"{safe_name(name)}.yaml".lower() for name in names}
    found = (path for path in folder.glob("*.yaml") if path.name.lower() not in used)
    return sorted(path for path in found if path.is_file())
