"""Decides whose HTTP request a thread or a task is making: a case's, or nobody's.

A thread, a pool's task or an asyncio task works for the call of the app that starts it. That
fails for a worker that outlives its call, such as a queue's, since it may serve any case. While
one call is running, such a worker's request is that call's. While several are, nobody can tell:
those calls are *disturbed*, and each is made again alone.
"""

from __future__ import annotations

import asyncio
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet, ref

from pytest_verity.cassettes.http import Handler
from pytest_verity.cassettes.patching import Method, patch

_GRACE_SECONDS = 0.25  # for a worker that has handed over its result to end
_POLL_SECONDS = 0.01


@dataclass(eq=False)
class Invocation:
    """One call of the app, or its import, or a test that calls it."""

    handler: Handler
    for_strays: Callable[[], Handler | None]  # takes a request that may be any running call's
    is_disturbed: bool = False
    had_company: bool = False
    has_ended: bool = False
    workers: set[_Worker] = field(default_factory=set)  # its own, that made requests
    foreign_workers: set[_Worker] = field(default_factory=set)  # others', that did meanwhile


@dataclass(eq=False)
class _Worker:
    """A thread or a task, with the one that started it. A call's own thread has none."""

    call: Invocation
    starter: _Worker | None = None
    kind: str = ""  # the name of the function that it runs
    is_alive: Callable[[], bool] = lambda: True
    outlived_its_call: bool = False

    def lineage(self) -> Iterator[_Worker]:
        worker = self
        while worker.starter is not None:
            yield worker
            worker = worker.starter


class Owner(NamedTuple):
    """Who a request goes to."""

    handler: Handler
    background: bool  # it comes from a worker that an earlier call, or the import, left running


_lock = threading.Lock()
_running: list[Invocation] = []
_short_lived: set[str] = set()  # kinds of worker that have been seen to end with their call
_of_context: ContextVar[_Worker | None] = ContextVar("worker", default=None)
_of_thread: WeakKeyDictionary[threading.Thread, _Worker | None] = WeakKeyDictionary()
# True while a request is really being sent. One client may be built on another.
_sending: ContextVar[bool] = ContextVar("sending", default=False)
_started_to_send: WeakSet[threading.Thread] = WeakSet()  # as by a provider of the user's own


@contextmanager
def running(call: Invocation) -> Iterator[None]:
    """Give `call` the requests of this thread, and of all that it starts."""
    with _lock:
        patch(threading.Thread, "start", _thread_start)
        patch(ThreadPoolExecutor, "submit", _pool_submit)
        patch(asyncio.BaseEventLoop, "create_task", _create_task)
        _running.append(call)
        for each in _running:
            each.had_company |= len(_running) > 1
    try:
        with _working_as(_Worker(call)):
            yield
    finally:
        _end(call)


@contextmanager
def sending() -> Iterator[None]:
    """Let requests through every patch: the gate's own, or one that has been looked at already."""
    token = _sending.set(True)
    try:
        yield
    finally:
        _sending.reset(token)


def for_nobody() -> AbstractContextManager[None]:
    """Start threads that serve every call, and so work for none."""
    return _working_as(None)


def is_in_a_call() -> bool:
    """Whether this thread or task works for a call that is running."""
    worker = _current_worker()
    return worker is not None and not worker.call.has_ended


def is_intercepted() -> bool:
    """Whether a request from here may be an app's."""
    thread = threading.current_thread()
    if _sending.get() or (thread in _started_to_send and _of_context.get() is None):
        return False
    # While other threads run the app, the main thread may be running unrelated tests.
    is_main = thread is threading.main_thread()
    return _current_worker() is not None or (bool(_running) and not is_main)


def claim_request() -> Owner | None:
    """Who the request that is now being made goes to. None lets it through."""
    if not is_intercepted():
        return None
    worker = _current_worker()
    with _lock:
        if worker and not worker.call.has_ended:
            lineage = set(worker.lineage())
            for call in _running:
                (call.workers if call is worker.call else call.foreign_workers).update(lineage)
            return Owner(worker.call.handler, background=False)
        if not _running:
            return Owner(worker.call.handler, background=False) if worker else None
        if len(_running) == 1:
            return Owner(_running[0].handler, background=worker is not None)
        for call in _running:
            call.is_disturbed = True
        for_strays = _running[0].for_strays
    handler = for_strays()
    return Owner(handler, background=True) if handler else None


def _end(call: Invocation) -> None:
    """End the call, and find out whether a request of its may have gone to another's."""
    if call.had_company:
        deadline = time.monotonic() + _GRACE_SECONDS
        _wait_until(lambda: time.monotonic() > deadline or not _alive(call.workers))
    with _lock:
        _running.remove(call)
        for worker in call.workers if call.had_company else ():
            worker.outlived_its_call = worker.is_alive()
            if not worker.outlived_its_call:
                _short_lived.add(worker.kind)
        call.has_ended = True

    def is_clear(worker: _Worker) -> bool:
        return worker.call.has_ended or worker.kind in _short_lived

    # Only the end of another call shows whether its worker was serving this one too.
    _wait_until(lambda: all(map(is_clear, _alive(call.foreign_workers))))
    call.is_disturbed |= any(each.outlived_its_call for each in call.workers | call.foreign_workers)
    # Or each call would keep all earlier ones in memory.
    call.workers, call.foreign_workers = set(), set()


def _alive(workers: set[_Worker]) -> list[_Worker]:
    with _lock:
        return [worker for worker in workers if worker.is_alive()]


def _wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(_POLL_SECONDS)


def _current_worker() -> _Worker | None:
    worker = _of_context.get()
    if worker is None or worker.call.has_ended:
        # An event loop may run a test in a context that was copied before the test began.
        return _of_thread.get(threading.current_thread()) or worker
    return worker


@contextmanager
def _working_as(worker: _Worker | None) -> Iterator[None]:
    thread = threading.current_thread()
    before = _of_thread.get(thread), _of_context.get()
    _of_thread[thread] = worker
    _of_context.set(worker)
    try:
        yield
    finally:
        _of_thread[thread] = before[0]
        _of_context.set(before[1])


def _new_worker(kind: str) -> _Worker | None:
    starter = _current_worker()
    return starter and _Worker(starter.call, starter, kind)


def _name_of(function: object) -> str:
    return getattr(function, "__qualname__", type(function).__qualname__)


def _thread_start(start: Method) -> Method:
    def replacement(thread: threading.Thread) -> None:
        if _sending.get():
            _started_to_send.add(thread)
        # A thread's name has its number, and by default the name of its function.
        elif worker := _new_worker(_name_of(thread) + re.sub(r"\d+", "", thread.name)):
            weakly = ref(thread)
            worker.is_alive = lambda: bool((each := weakly()) and each.is_alive())
            _of_thread[thread] = worker
        start(thread)

    return replacement


def _pool_submit(submit: Method) -> Method:
    """A pool's threads serve many calls, so each task works for the one that submits it."""

    def replacement(pool: ThreadPoolExecutor, task: Method, /, *args: Any, **kwargs: Any) -> Any:
        if type(pool).__name__ == "InterpreterPoolExecutor":  # it has to pickle its tasks
            return submit(pool, task, *args, **kwargs)
        worker, is_sending = _new_worker(_name_of(task)), _sending.get()

        def run() -> Any:
            with _working_as(worker), sending() if is_sending else nullcontext():
                return task(*args, **kwargs)

        future = submit(pool, run)
        if worker:
            worker.is_alive = lambda: not future.done()
        return future

    return replacement


def _create_task(create: Method) -> Method:
    def replacement(loop: Any, coroutine: Any, **options: Any) -> Any:
        # Whoever gives a task its context has said who it works for.
        worker = None if options.get("context") is not None else _new_worker(_name_of(coroutine))
        if worker is None:
            return create(loop, coroutine, **options)
        context = copy_context()
        context.run(_of_context.set, worker)
        weakly = ref(task := create(loop, coroutine, **options | {"context": context}))
        worker.is_alive = lambda: bool((each := weakly()) and not each.done())
        return task

    return replacement


class TurnTaking:
    """Lets the cases of a run call the app together, until one has to be alone."""

    def __init__(self) -> None:
        self.one_at_a_time = False  # set for good once a call is disturbed, so that no more are
        self._changed = threading.Condition()
        self._taken = 0

    @contextmanager
    def take(self) -> Iterator[None]:
        """Wait for a turn."""
        with self._changed:
            self._changed.wait_for(lambda: not (self.one_at_a_time and self._taken))
            self._taken += 1
        try:
            yield
        finally:
            with self._changed:
                self._taken -= 1
                self._changed.notify_all()
