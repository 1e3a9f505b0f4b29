"""Runs cases on threads ahead of their turn, so that calls to a live model overlap.

pytest still reports them one by one, in order.
"""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from itertools import islice

import pytest

from pytest_verity.cases.case import Case
from pytest_verity.errors import FatalProviderError
from pytest_verity.models import Run
from pytest_verity.plugin.collection import CaseItem
from pytest_verity.plugin.options import is_worker
from pytest_verity.plugin.resources import Resources

_MAY_NOT_RUN = frozenset({"skip", "skipif", "xfail"})  # such a case is never started early
_POLL_SECONDS = 0.2  # waits are short, because on Windows Ctrl-C can't break into one
_QUEUED_PER_THREAD = 4  # enough to keep a thread busy while pytest waits for a slow case


class Scheduler:
    """Runs the case that pytest asks for, and starts the following ones in the background."""

    def __init__(self, resources: Resources) -> None:
        self._config = config = resources.config
        self._recorder = resources.recorder
        # Each xdist worker takes its share of `verity_concurrency`.
        workers = getattr(config, "workerinput", {}).get("workercount", 1)
        self._share = math.ceil(resources.settings.concurrency / workers)
        self._pool = _CasePool(resources.recorder.run_samples, self._share)
        self._places: dict[pytest.Item, int] = {}
        self._interrupted = False
        self._next: pytest.Item | None = None
        config.pluginmanager.register(self, "verity-schedule")

    def run(self, item: CaseItem) -> list[Run]:
        """The runs of the item's samples, started now if they weren't earlier."""
        stops_early = bool(self._config.option.maxfail or self._config.getoption("stepwise", False))
        if stops_early or item.case not in self._pool or is_worker(self._config):
            # A run that stops at a failure must not have paid for the rest of the suite by then.
            following = islice(self._following(item), self._share - 1 if stops_early else None)
            self._pool.submit([item.case, *following])
        return self._pool.result(item.case)

    def _following(self, item: CaseItem) -> Iterator[Case]:
        """The cases to start early. They end at the next ordinary test, which must run alone."""
        for later in self._queue(item):
            if not isinstance(later, CaseItem):
                return
            if _MAY_NOT_RUN.isdisjoint(mark.name for mark in later.iter_markers()):
                yield later.case

    def _queue(self, item: CaseItem) -> Iterator[pytest.Item]:
        """The items that this process is known to run after this one."""
        items = item.session.items
        if not is_worker(self._config):
            self._places = self._places or {each: place for place, each in enumerate(items)}
            yield from islice(items, self._places.get(item, len(items)) + 1, None)
        elif self._next is not None:
            yield self._next
            yield from (items[place] for place in self._assigned())

    def _assigned(self) -> list[int]:
        """The indexes of the items that xdist has sent this worker, beyond the next one.

        xdist has no public way to ask. Without its queue, a worker has at most two cases under
        way, so `-n 2` with a concurrency of 16 would record at a quarter of that. If xdist
        changes, recording only gets slower.
        """
        if self._config.getoption("dist", None) == "worksteal":
            return []  # another worker may yet take them, and both would pay
        for plugin in self._config.pluginmanager.get_plugins():
            if type(plugin).__name__ == "WorkerInteractor":
                with suppress(AttributeError, TypeError), plugin.torun.lock() as queue:
                    soonest = islice(queue, _QUEUED_PER_THREAD * self._share)
                    return [each for each in soonest if type(each) is int]
        return []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        self._next = nextitem
        if not isinstance(item, CaseItem):
            self._pool.stop(wait=True)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        try:
            return (yield)
        except session.Failed:
            self._pool.stop(wait=True)  # so that those cases are confirmed with the others
            raise

    def pytest_keyboard_interrupt(self) -> None:
        self._interrupted = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        with suppress(KeyboardInterrupt):  # Ctrl-C ends the wait, and the summary still shows
            self._pool.stop(wait=not self._interrupted)
        self._recorder.stop()


class _CasePool:
    """Runs cases on daemon threads. An executor's would hold up Ctrl-C until calls return."""

    def __init__(self, run: Callable[[Case], list[Run]], concurrency: int) -> None:
        self._run = run
        self._concurrency = concurrency
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Case, Future[list[Run]]]] = deque()
        self._futures: dict[str, Future[list[Run]]] = {}
        self._threads = 0
        # The cases that `result` waits for. One stays here if a test's time-out ends the wait.
        self._awaited: set[Future[list[Run]]] = set()
        self._fatal: FatalProviderError | None = None

    def __contains__(self, case: Case) -> bool:
        return case.id in self._futures

    def submit(self, cases: Iterable[Case]) -> None:
        """Queue those of the cases that aren't under way already."""
        with self._changed:
            for case in cases:
                if case not in self:
                    self._futures[case.id] = Future()
                    self._waiting.append((case, self._futures[case.id]))
            for _ in range(min(self._concurrency - self._threads, len(self._waiting))):
                self._threads += 1
                threading.Thread(target=self._work, name="verity", daemon=True).start()

    def result(self, case: Case) -> list[Run]:
        """Wait for a submitted case. Another case's fatal error ends the wait at once."""
        future = self._futures.pop(case.id)
        self._awaited.add(future)
        with self._changed:
            while not (future.done() or self._fatal):
                self._changed.wait(timeout=_POLL_SECONDS)
            if self._fatal and not future.done():
                raise self._fatal
        self._awaited.discard(future)
        return future.result()

    def stop(self, *, wait: bool) -> None:
        """Start no more cases. With `wait`, let those under way finish: they are paid for."""
        with self._changed:
            for case, _ in self._waiting:
                self._futures.pop(case.id, None)
            self._waiting.clear()
            while wait and self._is_busy():
                self._changed.wait(timeout=_POLL_SECONDS)

    def _is_busy(self) -> bool:
        """Whether any thread is running a case whose result is still wanted."""
        given_up = sum(not future.done() for future in self._awaited)
        return self._threads > given_up and not self._fatal

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.notify_all()
                if self._fatal or not self._waiting:
                    self._threads -= 1
                    return
                case, future = self._waiting.popleft()
            try:
                future.set_result(self._run(case))
            except BaseException as error:  # raised again on pytest's thread, in the case's turn
                future.set_exception(error)
                if isinstance(error, FatalProviderError):
                    self._fatal = self._fatal or error
