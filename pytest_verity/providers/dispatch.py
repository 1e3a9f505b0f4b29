"""Answers the pipeline's calls from live models, with pacing and retries."""

from __future__ import annotations

import itertools
import re
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from pytest_verity.errors import ProviderError, SettingsError, VerityError
from pytest_verity.pipeline.calls import Call, ChatCall, EntailmentCall, Reply
from pytest_verity.providers import built_in
from pytest_verity.providers.chat_server import ChatServer
from pytest_verity.providers.connections import check_size, in_own_thread, run_within, within
from pytest_verity.providers.deadline import Deadline
from pytest_verity.providers.keys import Secrets
from pytest_verity.providers.pacing import Pacer, backoff
from pytest_verity.providers.protocol import (
    ChatRequest,
    Completion,
    TransientProviderError,
    prompt_text,
)
from pytest_verity.settings import Settings

if TYPE_CHECKING:
    from pytest_verity.hooks import Hooks
    from pytest_verity.providers.nli import Entailer

_SURROGATE = re.compile("[\ud800-\udfff]")


def request_for(call: ChatCall, settings: Settings) -> ChatRequest:
    """What a provider is asked for this call."""
    prompt = call.prompt()
    # No SDK can send a lone surrogate, which a prompt may quote from a model's earlier reply.
    messages = [
        {**message, "content": _SURROGATE.sub("\ufffd", message["content"])}
        for message in prompt.messages
    ]
    model = settings.model_for(call.kind)
    return ChatRequest(
        model,
        messages,
        settings.temperature_for(model),
        settings.max_tokens_for(call.room),
        prompt.schema,
        settings.extra_body or {},
        settings.headers or {},
    )


class Models:
    """The models that the settings name. Safe to share between threads and tasks."""

    def __init__(self, settings: Settings, hooks: Hooks) -> None:
        self._settings = settings
        self._provider: Any = None
        if settings.mode != "mock":
            self._provider = _provider(settings, hooks)
        self._pacer = Pacer.under(settings, local=getattr(self._provider, "local", False))
        self._enforces_timeout = getattr(self._provider, "enforces_timeout", False)
        self._entailer: Entailer | None = None
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._stop_reason: VerityError = ProviderError("stopped")

    @property
    def changes(self) -> tuple[str, ...]:
        """A sentence for each way that requests had to be changed before a server took them."""
        return tuple(getattr(self._provider, "request_changes", ()))

    def trust_refusal(self) -> SettingsError | None:
        """The error for verifying live, if no trust is set and this provider gets none unasked."""
        provider, settings = self._provider, self._settings
        if settings.trust or not isinstance(provider, ChatServer) or provider.is_trusted:
            return None
        return SettingsError(
            f"no trust is set for the verifier {settings.model_for('verify')} at {provider.name}. "
            "Run `verity doctor`, which tests it and recommends full or confirmed. "
            "Then set verity_trust or LLM_TRUST to that"
        )

    def reply(self, call: Call, deadline: Deadline | None = None) -> Reply:
        """The model's reply. Raises `ProviderError` where there is none by the `deadline`."""
        if deadline is None:
            return self._reply(call, None)
        with deadline.running() as seconds:
            return run_within(seconds, partial(self._reply, call, deadline))

    async def reply_async(self, call: Call, deadline: Deadline | None = None) -> Reply:
        """Like `reply`, without blocking the event loop."""
        import asyncio

        if deadline is None:
            return await self._reply_async(call, None)
        with deadline.running() as seconds:
            async with asyncio.timeout(seconds):
                return await self._reply_async(call, deadline)

    def stop(self, reason: VerityError) -> None:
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

    def _reply(self, call: Call, deadline: Deadline | None) -> Reply:
        if isinstance(call, EntailmentCall):
            return self._entail(call)
        request, failure = self._request(call), None
        if hasattr(self._provider, "prepare"):
            # Importing an SDK would count as latency, and bunch up the calls that wait for it.
            with self._as_provider_errors():
                self._provider.prepare()
        for failed in itertools.count():
            with closing(self._waits(failure, failed, deadline)) as waits:
                for seconds in waits:
                    self._sleep(seconds)
            self.raise_if_stopped()
            try:
                return self._attempt(request)
            except TransientProviderError as error:
                failure = error
        raise AssertionError("unreachable")

    async def _reply_async(self, call: Call, deadline: Deadline | None) -> Reply:
        import asyncio

        if isinstance(call, EntailmentCall):
            return await asyncio.to_thread(self._entail, call)
        request, failure = self._request(call), None
        for failed in itertools.count():
            with closing(self._waits(failure, failed, deadline)) as waits:
                for seconds in waits:
                    await asyncio.sleep(seconds)
            try:
                if hasattr(self._provider, "complete_async"):
                    return await self._attempt_async(request)
                return await asyncio.wrap_future(in_own_thread(partial(self._attempt, request)))
            except TransientProviderError as error:
                failure = error
        raise AssertionError("unreachable")

    def _waits(
        self, failure: TransientProviderError | None, failed: int, deadline: Deadline | None
    ) -> Generator[float, None, None]:
        """The seconds to sleep before an attempt: the backoff from a failure, then the pacing.

        Raises `ProviderError` at once if the attempt couldn't start before the deadline.
        """
        if deadline:
            deadline.last_failure = failure
        backoffs = [backoff(failure, failed)] if failure else []
        with closing(self._pacer.waits()) as paced:
            for seconds in itertools.chain(backoffs, paced):
                if deadline:
                    deadline.allow(seconds)
                yield seconds
        if deadline:
            deadline.allow(0)

    def _sleep(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise type(self._stop_reason)(*self._stop_reason.args)

    def _request(self, call: ChatCall) -> ChatRequest:
        if self._provider is None:
            raise SettingsError("mock mode has no model to call: set verity_mode or LLM_MODE")
        return request_for(call, self._settings)

    def _attempt(self, request: ChatRequest) -> Reply:
        def attempt() -> Reply:
            started = time.perf_counter()
            with self._as_provider_errors():
                return self._checked(self._provider.complete(request), request, started)

        if self._enforces_timeout:
            return attempt()
        try:
            return run_within(self._settings.timeout, attempt)
        except TimeoutError:
            raise self._timed_out() from None

    async def _attempt_async(self, request: ChatRequest) -> Reply:
        started = time.perf_counter()
        try:
            async with nullcontext() if self._enforces_timeout else within(self._settings.timeout):
                with self._as_provider_errors():
                    completion = await self._provider.complete_async(request)
                    return self._checked(completion, request, started)
        except TimeoutError:
            raise self._timed_out() from None

    def _timed_out(self) -> ProviderError:
        # Not retried: the call may still be running, and a second would only slow it down.
        return ProviderError(
            f"the {self._settings.mode} provider timed out after {self._settings.timeout:g} s; "
            "verity_timeout sets the limit"
        )

    def _checked(self, completion: object, request: ChatRequest, started: float) -> Reply:
        """What the provider returned, checked and with no key in it, as a `Reply`."""
        latency_ms = round((time.perf_counter() - started) * 1000)
        if not isinstance(completion, Completion) or not isinstance(completion.text, str):
            raise ProviderError(
                f"the provider returned a {type(completion).__name__}, not a Completion with a text"
            )
        text = completion.text
        check_size(len(text))
        if completion.truncated and not text.strip():  # a reasoning model thought too long
            raise ProviderError(
                f"{request.model} used up its {request.max_tokens} tokens before it answered. "
                "Raise verity_max_tokens"
            )
        text = self._secrets().hide(text, but_for=prompt_text(request))
        return Reply(text, bool(completion.truncated), int(completion.tokens), latency_ms)

    def _entail(self, call: EntailmentCall) -> Reply:
        from pytest_verity.providers.nli import Entailer

        with self._lock:
            if self._entailer is None:
                self._entailer = Entailer(self._settings.model_for(call.kind))
        with self._as_provider_errors():
            return self._entailer.reply(call)

    def _secrets(self) -> Secrets:
        """The values that a provider may use as a key: secret variables, and the headers."""
        secrets = Secrets.of_environment()
        secrets.add_headers(self._settings.headers or {})
        return secrets

    @contextmanager
    def _as_provider_errors(self) -> Iterator[None]:
        """Turn whatever a provider raises into one of our errors, with no key in its message."""
        try:
            yield
        except VerityError as error:
            if (message := self._secrets().hide(str(error))) == str(error):
                raise
            error.args = (message,)
            raise error from None
        except Exception as error:
            # Not chained: an SDK's exception may quote the key.
            problem = self._secrets().hide(f"{type(error).__name__}: {error}")
            raise ProviderError(f"the {self._settings.mode} provider raised {problem}") from None


def _provider(settings: Settings, hooks: Hooks) -> object:
    # Registered here and not with the others, so that a replay imports no provider.
    hooks.register(built_in, trylast=True)
    provider = hooks.provider(settings)
    if provider is None:
        raise SettingsError(
            f"unknown mode {settings.mode!r}: use mock, api or hf_api, "
            "or add it with a verity_provider hook"
        )
    return provider
