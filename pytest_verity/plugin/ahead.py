"""Run cases on threads ahead of their turn, while pytest reports them one by one, in order."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future

from pytest_verity.cases.case import Case
from pytest_verity.errors import FatalProviderError
from pytest_verity.models import Run


class Ahead:
    """A pool of daemon threads. An executor's threads would hold up Ctrl-C until calls return."""

    def __init__(self, run: Callable[[Case], Run], concurrency: int) -> None:
        self._run = run
        self._concurrency = concurrency
        self._changed = threading.Condition()
        self._waiting: deque[tuple[Case, Future[Run]]] = deque()
        self._futures: dict[str, Future[Run]] = {}
        self._threads = 0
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

    def result(self, case: Case) -> Run:
        """Wait for a submitted case. Another case's fatal error ends the wait at once."""
        future = self._futures.pop(case.id)
        with self._changed:
            # In short waits, because Ctrl-C can't break into one on Windows.
            while not self._changed.wait_for(lambda: future.done() or self._fatal, timeout=0.2):
                pass
            if self._fatal and not future.done():
                raise self._fatal
        return future.result()

    def stop(self, *, wait: bool) -> None:
        """Start no more cases. With `wait`, let those under way finish: they are paid for."""
        with self._changed:
            for case, _ in self._waiting:
                self._futures.pop(case.id, None)
            self._waiting.clear()
            while wait and self._threads and not self._fatal:
                self._changed.wait(timeout=0.2)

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
