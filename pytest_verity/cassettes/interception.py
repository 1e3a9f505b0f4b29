"""Decides whose HTTP request a thread is making: a case's, or nobody's.

One case at a time runs the user's app in a process. The clients' patches are never taken off,
since a thread that the app started may make a request after its case has ended. They let through
all that isn't the app's.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, Self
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


@dataclass(frozen=True, slots=True)
class Request:
    """An HTTP request as a client is about to send it. Header names are in lower case."""

    method: str
    url: str
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True, slots=True)
class Response:
    """An HTTP response with its body still encoded. Header names are in lower case."""

    status: int
    reason: str
    headers: dict[str, list[str]]
    body: bytes

    def header_pairs(self) -> list[tuple[str, str]]:
        """Each header's name and value, with a name repeated for each of its values."""
        return [(name, value) for name, values in self.headers.items() for value in values]


class Refused(ConnectionRefusedError):
    """A request that can't be replayed, in the form that a background thread can expect."""


class Relay:
    """One request's way from a client to its case's traffic.

    An exception inside the `with` block is a fault of ours, and so the case's error, whatever the
    app makes of it. What the network or the app's own code raises belongs in `passing_on`.
    """

    def __init__(self) -> None:
        self._traffic = current_traffic()
        self._sent: Any = None
        self._passed_on: Exception | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        is_ours = isinstance(error, Exception) and error is not self._passed_on
        if self._traffic and is_ours and not isinstance(error, Refused):
            self._traffic.fail(error)

    def takes(self, url: str, headers: Mapping[str, str]) -> bool:
        """Whether the request is to be replayed or recorded. If not, it is simply sent."""
        return self._traffic is not None and self._traffic.covers(url, headers)

    def replay(self, request: Request) -> Response | None:
        """The recorded response, or None if the request is to be sent and then recorded."""
        assert self._traffic is not None
        found = self._traffic.look_up(request, background=is_from_earlier(self._traffic))
        self._sent = found
        return found if isinstance(found, Response) else None

    def record(self, response: Response) -> None:
        """Keep the response to the request that `replay` had none for."""
        assert self._traffic is not None
        self._traffic.record(self._sent, response)

    @contextmanager
    def passing_on(self) -> Iterator[None]:
        """Run the client's own code. Its requests are sent, and its exceptions reach the app."""
        try:
            with sending():
                yield
        except Exception as error:
            self._passed_on = error
            raise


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
