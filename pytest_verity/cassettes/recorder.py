"""Runs cases through the pipeline, replaying or recording each one's cassette."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pytest_verity.cases.case import Case
from pytest_verity.cassettes.masks import Masks
from pytest_verity.cassettes.session import Session
from pytest_verity.cassettes.tape import Mode, Tape
from pytest_verity.errors import FatalProviderError, ProviderError, VerityError
from pytest_verity.files import TEMPORARY_FILES, safe_name
from pytest_verity.hooks import Hooks
from pytest_verity.models import Inquiry, Run
from pytest_verity.pipeline.calls import Call, ChatCall, Flow, Reply
from pytest_verity.pipeline.flow import Style
from pytest_verity.pipeline.options import Options
from pytest_verity.providers import Models
from pytest_verity.settings import Settings

if TYPE_CHECKING:
    from pytest_verity.cassettes.target import Target
    from pytest_verity.cassettes.traffic import Traffic

T = TypeVar("T")

# Folders of their own, so that a run of the cases alone never calls these cassettes unused.
_TESTS = "tests"
_STARTUP = "startup"


class Spent(NamedTuple):
    """The live calls of a run, an own app's included, and their tokens."""

    calls: int = 0
    tokens: int = 0


class Recorder:
    """The cassettes under `directory`, used as `mode` says. Safe to share between threads.

    `target` and `masks` are the values of `verity_target` and `verity_masks`; a bad one is a
    `SettingsError`. The target is looked for under `root` too. Errors name `command` as the fix.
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
        self._settings = settings
        self._hooks = hooks
        self._options = Options.of(settings, hooks)
        self._models = Models(settings, hooks)
        self._folder = directory / safe_name(settings.model)
        self._mode = mode
        self._command = command
        self._masks = Masks(masks)
        self._live_hosts = tuple(live_hosts)
        self._target: Target | None = None
        if target:
            from pytest_verity.cassettes import target as own_app

            self._target = own_app.Target(target, root)
        self._started = time.time()
        self._lock = threading.Lock()

    def run(
        self, name: str, inquiry: Inquiry, given: str | None = None, *, style: Style = "draft"
    ) -> Run:
        """Draft an answer, unless one is `given`, and verify it, with the cassette `name`."""
        with self._tape(self.path(name)) as tape:
            return self._session(tape).run(inquiry, given, style=style)

    def run_flow(self, name: str, flow: Flow[T]) -> T:
        """Run any flow with the cassette `name`."""
        with self._tape(self.path(name)) as tape:
            return self._session(tape).run_flow(flow)

    def run_case(self, case: Case) -> Run:
        """Verify the case's own answer, or else the target's, or else a draft."""
        inquiry = Inquiry(case.question, case.documents or (), case.pressure)
        if self._target is None or case.answer is not None:
            if case.documents is None:
                raise VerityError(
                    "this case has no evidence: add it, or let a verity_target retrieve it"
                )
            return self.run(case.id, inquiry, case.answer)
        self._start(self._target)
        # The app passes its arguments on to a provider, so it gets them redacted, as in production.
        redact = self._hooks.redact
        given = case.documents and tuple(replace(d, text=redact(d.text)) for d in case.documents)
        with self._tape(self.path(case.id)) as tape:
            with self._traffic(tape) as traffic:
                answer, retrieved = self._target.ask(redact(case.question), given)
            if retrieved is not None:
                documents = tuple(replace(d, text=traffic.hide(d.text)) for d in retrieved)
                inquiry = replace(inquiry, documents=documents)
            run = self._session(tape).run(inquiry, traffic.hide(answer))
        return replace(
            run, tokens=run.tokens + traffic.tokens, latency_ms=run.latency_ms + traffic.latency_ms
        )

    @contextmanager
    def session(self, test: str) -> Iterator[Session]:
        """One cassette for a whole test: all that it asks, and its own HTTP traffic.

        A request that couldn't be replayed is raised by the next `run`, or else on leaving.
        """
        with self._tape(self.test_path(test)) as tape, self._traffic(tape):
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
        """This model's cassettes that serve none of these cases, tests or targets."""
        unused = _others(self._folder, names)
        if tests is not None:
            unused += _others(self._folder / _TESTS, tests)
        if targets is not None:
            modules = [target.partition(":")[0].strip() for target in targets]
            modules += [self._target.module] if self._target else []
            unused += _others(self._folder / _STARTUP, modules)
        return unused

    def stop(self, reason: str = "the run was stopped") -> None:
        """Make no more live calls. Threads that are waiting for their turn give up at once."""
        self._models.stop(ProviderError(reason))

    def close(self) -> None:
        """Close connections, and clear away the temporary files of a run that was killed."""
        self._models.close()
        if self._target is not None:
            self._target.close()
        if self._mode in ("record", "rerecord"):
            for leftover in self._folder.rglob(TEMPORARY_FILES):
                with suppress(OSError):
                    if leftover.stat().st_mtime < self._started:
                        leftover.unlink()

    @contextmanager
    def _tape(self, path: Path) -> Iterator[Tape]:
        tape = Tape(path, self._mode, self._command)
        yield tape
        tape.save(self._settings.reprompt)

    def _session(self, tape: Tape) -> Session:
        return Session(tape, self._settings, self._options, self._call)

    def _start(self, target: Target) -> None:
        """Import the app. What it requests as it starts belongs to no case in particular."""
        if not target.loaded:
            path = self._folder / _STARTUP / f"{safe_name(target.module)}.yaml"
            with self._tape(path) as tape, self._traffic(tape):
                target.load()

    @contextmanager
    def _traffic(self, tape: Tape) -> Iterator[Traffic]:
        from pytest_verity.cassettes.interception import intercept
        from pytest_verity.cassettes.scrubbing import Scrubber
        from pytest_verity.cassettes.traffic import Traffic

        scrubber = Scrubber(self._masks, self._hooks.redact)
        traffic = Traffic(tape, scrubber, self._count, self._models.raise_if_stopped)
        with intercept(traffic), self._stopping(), traffic.judged():
            yield traffic

    @contextmanager
    def _stopping(self) -> Iterator[None]:
        """Let a failure that every call would share stop the other threads too."""
        try:
            yield
        except FatalProviderError as error:
            self._models.stop(error)
            raise

    def _call(self, call: Call) -> Reply:
        with self._stopping():
            reply = self._models.reply(call)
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
