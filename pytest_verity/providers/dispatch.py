"""Answers the pipeline's calls from live models, with pacing and retries."""

from __future__ import annotations

import itertools
import re
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from pytest_verity.errors import HookError, ProviderError, SettingsError, VerityError
from pytest_verity.pipeline.calls import Call, ChatCall, EntailmentCall, Reply
from pytest_verity.providers.chat_server import ChatServer
from pytest_verity.providers.connections import check_size
from pytest_verity.providers.hf_api import HuggingFaceProvider
from pytest_verity.providers.keys import Secrets
from pytest_verity.providers.openai_api import OpenAIProvider
from pytest_verity.providers.pacing import Pacer, backoff
from pytest_verity.providers.protocol import ChatRequest, Completion, TransientProviderError
from pytest_verity.settings import Settings

if TYPE_CHECKING:
    from pytest_verity.hooks import Hooks
    from pytest_verity.providers.nli import Entailer

# True while a model is being called for the pipeline, which is no part of an app's traffic.
own_call: ContextVar[bool] = ContextVar("own_call", default=False)

# Neither imports its SDK before its first call, so a replay loads none.
_BUILT_IN = {"api": OpenAIProvider, "hf_api": HuggingFaceProvider}

_SURROGATE = re.compile("[\ud800-\udfff]")


def model_for(kind: str, settings: Settings) -> str:
    """The name of the model that answers calls of this kind."""
    if kind == "entail":
        return settings.nli_model or ""
    if kind == "verify":
        return settings.verifier_model or settings.model
    return settings.model


def request_for(call: ChatCall, settings: Settings) -> ChatRequest:
    """What a provider is asked for this call."""
    prompt = call.prompt()
    # A lone surrogate has no UTF-8 form, so no SDK could send it.
    messages = [
        {**message, "content": _SURROGATE.sub("\ufffd", message["content"])}
        for message in prompt.messages
    ]
    model = model_for(call.kind, settings)
    return ChatRequest(model, messages, settings.temperature, settings.max_tokens, prompt.schema)


class Models:
    """The models that the settings name. Safe to share between threads and tasks."""

    def __init__(self, settings: Settings, hooks: Hooks) -> None:
        self._settings = settings
        self._provider: Any = None
        if settings.mode != "mock":
            self._provider = _provider(settings, hooks)
        self._pacer = Pacer.under(settings, local=getattr(self._provider, "local", False))
        self._entailer: Entailer | None = None
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._stop_reason = ProviderError("stopped")

    @property
    def changes(self) -> tuple[str, ...]:
        """A sentence for each way that requests had to be changed before a server took them."""
        return self._provider.changes if isinstance(self._provider, ChatServer) else ()

    def reply(self, call: Call) -> Reply:
        """The model's reply. Raises `ProviderError` where there is none."""
        if isinstance(call, EntailmentCall):
            return self._entail(call)
        request = self._request(call)
        if hasattr(self._provider, "prepare"):
            # Importing an SDK would count as latency, and bunch up the calls that wait for it.
            with self._calling():
                self._provider.prepare()
        for attempt in itertools.count(1):
            with closing(self._pacer.waits()) as waits:
                for seconds in waits:
                    self._sleep(seconds)
            self.raise_if_stopped()
            try:
                with self._calling() as started:
                    return _reply(self._provider.complete(request), request, started)
            except TransientProviderError as failure:
                self._sleep(backoff(failure, attempt))
        raise AssertionError("unreachable")

    async def reply_async(self, call: Call) -> Reply:
        """Like `reply`, without blocking the event loop."""
        import asyncio

        if isinstance(call, EntailmentCall):
            return await asyncio.to_thread(self._entail, call)
        request = self._request(call)
        for attempt in itertools.count(1):
            with closing(self._pacer.waits()) as waits:
                for seconds in waits:
                    await asyncio.sleep(seconds)
            try:
                with self._calling() as started:
                    if hasattr(self._provider, "complete_async"):
                        completion = await self._provider.complete_async(request)
                    else:
                        completion = await asyncio.to_thread(self._provider.complete, request)
                    return _reply(completion, request, started)
            except TransientProviderError as failure:
                await asyncio.sleep(backoff(failure, attempt))
        raise AssertionError("unreachable")

    def stop(self, reason: ProviderError) -> None:
        """Make each `reply` that is waiting for its turn, and each later one, raise `reason`."""
        with self._lock:
            if not self._stopped.is_set():
                self._stop_reason = reason
                self._stopped.set()

    def raise_if_stopped(self) -> None:
        """Raise the reason that `stop` was given, if it was called."""
        self._sleep(0)

    def close(self) -> None:
        """Close the connections of synchronous calls."""
        if hasattr(self._provider, "close"):
            self._provider.close()

    async def aclose(self) -> None:
        """Close all connections."""
        if hasattr(self._provider, "aclose"):
            await self._provider.aclose()
        self.close()

    def _sleep(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise type(self._stop_reason)(*self._stop_reason.args)

    def _request(self, call: ChatCall) -> ChatRequest:
        if self._provider is None:
            raise SettingsError("mock mode has no model to call: set verity_mode or LLM_MODE")
        return request_for(call, self._settings)

    def _entail(self, call: EntailmentCall) -> Reply:
        from pytest_verity.providers.nli import Entailer

        with self._lock:
            if self._entailer is None:
                self._entailer = Entailer(model_for(call.kind, self._settings))
        with self._calling():
            return self._entailer.reply(call)

    @contextmanager
    def _calling(self) -> Iterator[float]:
        token = own_call.set(True)
        try:
            yield time.perf_counter()
        except VerityError:
            raise
        except Exception as error:
            # Not chained: an SDK's exception may quote the key.
            problem = Secrets.of_environment().hide(f"{type(error).__name__}: {error}")
            raise ProviderError(f"the {self._settings.mode} provider raised {problem}") from None
        finally:
            own_call.reset(token)


def _provider(settings: Settings, hooks: Hooks) -> object:
    provider = hooks.provider(settings)
    if provider is None and settings.mode in _BUILT_IN:
        return _BUILT_IN[settings.mode](settings)
    if provider is None:
        raise SettingsError(
            f"unknown mode {settings.mode!r}: use mock, api or hf_api, "
            "or add it with a verity_provider hook"
        )
    if not callable(getattr(provider, "complete", None)):
        raise HookError(
            f"the verity_provider hook returned a {type(provider).__name__}, "
            "which has no complete(request) method"
        )
    return provider


def _reply(completion: object, request: ChatRequest, started: float) -> Reply:
    if not isinstance(completion, Completion) or not isinstance(completion.text, str):
        raise ProviderError(
            f"the provider returned a {type(completion).__name__}, not a Completion with a text"
        )
    check_size(len(completion.text))
    if completion.truncated and not completion.text.strip():  # a reasoning model thought too long
        raise ProviderError(
            f"{request.model} used up its {request.max_tokens} tokens before it answered. "
            "Raise verity_max_tokens"
        )
    latency_ms = round((time.perf_counter() - started) * 1000)
    return Reply(completion.text, bool(completion.truncated), int(completion.tokens), latency_ms)
