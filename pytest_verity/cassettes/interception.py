"""Routes the process's HTTP traffic to one case at a time, through vcrpy's patches."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from vcr.cassette import Cassette
from vcr.persisters.filesystem import CassetteNotFoundError

from pytest_verity.cassettes.traffic import Traffic
from pytest_verity.providers.dispatch import own_call
from pytest_verity.providers.keys import PLACEHOLDER

# SDKs refuse to start without these, although replay sends them nowhere.
_KEY_VARIABLES = (
    "ANTHROPIC_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "CO_API_KEY",
    "COHERE_API_KEY",
    "DEEPSEEK_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "GROQ_API_KEY",
    "HF_API_KEY",
    "HF_TOKEN",
    "MISTRAL_API_KEY",
    "OPENAI_API_KEY",
    "OPENROUTER_API_KEY",
    "PINECONE_API_KEY",
    "TOGETHER_API_KEY",
    "VOYAGE_API_KEY",
)

_IN_PROCESS_TRANSPORTS = (
    ("ASGITransport", "handle_async_request"),
    ("WSGITransport", "handle_request"),
    ("MockTransport", "handle_request"),
    ("MockTransport", "handle_async_request"),
)

_one_at_a_time = threading.RLock()


class _NoFile:
    """A vcrpy persister with nothing to load: the tape has the file."""

    @staticmethod
    def load_cassette(path: str, serializer: object) -> None:
        raise CassetteNotFoundError


class _Switch(Cassette):  # type: ignore[misc]
    """What vcrpy's stubs take for a cassette.

    It has no state of its own, since an app may keep a stub from one case to the next.
    """

    current: ClassVar[tuple[Traffic, threading.Thread] | None] = None

    @classmethod
    def _traffic(cls) -> Traffic | None:
        """Whose request the calling thread is making. None lets it through."""
        if (current := cls.current) is None or own_call.get():
            return None
        traffic, holder = current
        # While a worker thread runs the app, the main thread may be running unrelated tests.
        unrelated = threading.current_thread() is threading.main_thread() is not holder
        return None if unrelated else traffic

    @property
    def write_protected(self) -> bool:
        traffic = self._traffic()
        return traffic is not None and traffic.replaying

    def can_play_response_for(self, request: Any) -> bool:
        traffic = self._traffic()
        return traffic is not None and traffic.has(request)

    def play_response(self, request: Any) -> Any:
        traffic = self._traffic()
        return traffic.play(request) if traffic else None

    def filter_request(self, request: Any) -> Any:
        # The stubs ask this just before they raise an error that SDKs would wrap and retry.
        if (traffic := self._traffic()) is not None and traffic.replaying:
            traffic.refuse(request)
        return request

    def append(self, request: Any, response: Any) -> None:
        if (traffic := self._traffic()) is not None:
            traffic.record(request, response)


@contextmanager
def intercept(traffic: Traffic) -> Iterator[None]:
    """Hand every request but our own to `traffic`. Other threads that want to do so wait."""
    with _one_at_a_time, _placeholder_keys(traffic.replaying):
        outer, _Switch.current = _Switch.current, (traffic, threading.current_thread())
        try:
            with _Switch.use(path="", persister=_NoFile, custom_patches=_left_alone()):
                yield
        finally:
            _Switch.current = outer


def _left_alone() -> list[tuple[object, str, object]]:
    """vcrpy would replay calls to an app in this process too, and then its code wouldn't run."""
    return [
        (transport, method, getattr(transport, method))
        for library in ("httpx", "httpx2")
        for name, method in _IN_PROCESS_TRANSPORTS
        if (transport := getattr(sys.modules.get(library), name, None))
    ]


@contextmanager
def _placeholder_keys(wanted: bool) -> Iterator[None]:
    # CI gives a fork's pull request its secrets as empty variables.
    before = {name: os.environ.get(name) for name in _KEY_VARIABLES if wanted}
    unset = {name: value for name, value in before.items() if not value}
    os.environ.update(dict.fromkeys(unset, PLACEHOLDER))
    try:
        yield
    finally:
        for name, value in unset.items():
            if os.environ.get(name) != PLACEHOLDER:
                continue
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
