"""Decides whose HTTP request a thread is making: a case's, or nobody's.

One case at a time runs the user's app in a process. The clients' patches are never taken off,
since a thread that the app started may make a request after its case has ended. They let through
all that isn't the app's.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from pytest_verity.cassettes.traffic import Traffic

Method = Callable[..., Any]
# A class, the name of its method, and what makes the method's replacement out of it.
Patch = tuple[type, str, Callable[[Method], Method]]

_one_case_at_a_time = threading.RLock()
_running: Traffic | None = None
# The case that is running in each thread, or that started it.
_works_for: WeakKeyDictionary[threading.Thread, Traffic | None] = WeakKeyDictionary()
# True while a request is really being sent. One client may be built on another.
_sending: ContextVar[bool] = ContextVar("sending", default=False)
_replacements: dict[tuple[type, str], Method] = {}


@contextmanager
def intercept(traffic: Traffic, clients: list[Patch]) -> Iterator[None]:
    """Hand the requests of the patched `clients` to `traffic`. Other cases wait their turn."""
    global _running
    with _one_case_at_a_time, _working_for(traffic):
        _install(clients + _THREAD_PATCHES)
        outer, _running = _running, traffic
        try:
            yield
        finally:
            _running = outer


def current_traffic() -> Traffic | None:
    """The traffic that a request of this thread belongs to. None lets it through."""
    if _sending.get():
        return None
    thread = threading.current_thread()
    starter = _works_for.get(thread)
    # While a worker thread runs the app, the main thread may be running unrelated tests.
    if starter is None and thread is threading.main_thread():
        return None
    return _running or starter


def is_from_earlier(traffic: Traffic) -> bool:
    """Whether this thread was started by an earlier case than `traffic`'s, or by the import."""
    return _works_for.get(threading.current_thread()) not in (None, traffic)


@contextmanager
def sending() -> Iterator[None]:
    """Let requests through every patch: the gate's own, or one that has been looked at already."""
    token = _sending.set(True)
    try:
        yield
    finally:
        _sending.reset(token)


def _install(patches: list[Patch]) -> None:
    """Apply each patch that isn't in place. A mocking library may have undone one."""
    for owner, name, replace in patches:
        method = getattr(owner, name)
        if method is not _replacements.get((owner, name)):
            _replacements[owner, name] = wraps(method)(replace(method))
            setattr(owner, name, _replacements[owner, name])


@contextmanager
def _working_for(traffic: Traffic | None) -> Iterator[None]:
    thread = threading.current_thread()
    before, _works_for[thread] = _works_for.get(thread), traffic
    try:
        yield
    finally:
        _works_for[thread] = before


def _thread_start(start: Method) -> Method:
    """A new thread works for the same case as the thread that starts it."""

    def replacement(thread: threading.Thread) -> None:
        _works_for[thread] = _works_for.get(threading.current_thread())
        start(thread)

    return replacement


def _pool_submit(submit: Method) -> Method:
    """A pool's threads serve many cases, so each task works for the case that submits it."""

    def replacement(pool: ThreadPoolExecutor, task: Method, /, *args: Any, **kwargs: Any) -> Any:
        if type(pool).__name__ == "InterpreterPoolExecutor":  # it has to pickle its tasks
            return submit(pool, task, *args, **kwargs)
        traffic = _works_for.get(threading.current_thread())

        def run() -> Any:
            with _working_for(traffic):
                return task(*args, **kwargs)

        return submit(pool, run)

    return replacement


_THREAD_PATCHES: list[Patch] = [
    (threading.Thread, "start", _thread_start),
    (ThreadPoolExecutor, "submit", _pool_submit),
]
