"""The base class of the built-in providers: the request's body, and the steps of one attempt."""

from __future__ import annotations

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from pytest_verity.errors import FatalProviderError, ProviderError, SettingsError
from pytest_verity.providers import vendors
from pytest_verity.providers.connections import LoopClients, check_size, run_within, within
from pytest_verity.providers.failures import KEY_REFUSED, Action, Change, Failure, classify
from pytest_verity.providers.keys import Secrets, read_key
from pytest_verity.providers.protocol import (
    ChatRequest,
    Completion,
    TransientProviderError,
    prompt_text,
)
from pytest_verity.providers.replies import HttpReply, read_completion
from pytest_verity.settings import Settings

RequestBody = dict[str, Any]

_log = logging.getLogger("pytest_verity")


def request_body(request: ChatRequest, changes: frozenset[Change] = frozenset()) -> RequestBody:
    """The request in the chat completions format, with the `changes` that a server needs."""
    body: RequestBody = {"model": request.model, "messages": request.messages}
    if Change.TEMPERATURE not in changes:
        body["temperature"] = request.temperature
    token_limit = "max_completion_tokens" if Change.TOKEN_LIMIT in changes else "max_tokens"
    body[token_limit] = request.max_tokens
    if (schema := request.schema) is not None and Change.SCHEMA not in changes:
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {
                "name": "reply",
                "strict": schema.get("additionalProperties") is False,
                "schema": _unlimited(schema) if Change.ARRAY_LIMITS in changes else schema,
            },
        }
    return body | dict(request.extra_body)


def _unlimited(schema: Any) -> Any:
    """The JSON Schema without its limits on the length of arrays."""
    if isinstance(schema, list):
        return [_unlimited(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _unlimited(value)
        for key, value in schema.items()
        if not (key in ("minItems", "maxItems") and isinstance(value, int))
    }


def is_loopback(url: str | None) -> bool:
    """Whether the URL names this machine."""
    import ipaddress

    host = urlsplit(url or "").hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


class ChatServer(ABC):
    """A server that speaks chat completions. It learns which changes each model needs."""

    enforces_timeout = True  # it hangs up on a late reply, so the call can be tried again
    hosted: str  # the address where no base URL is set
    is_trusted = False  # whether its models get `full` trust where none is set

    def __init__(self, url: str, settings: Settings) -> None:
        self.name = _host_and_port(url)
        self.local = is_loopback(url)
        vendors.require_https(url)
        self._url = url
        self._timeout = settings.timeout
        self._headers = dict(settings.headers or {})
        self._key_variables = vendors.key_variables(url)
        self._key_places = " or ".join(self._key_variables)
        self._key = read_key(*self._key_variables)
        self._secrets = Secrets([self._key])
        self._secrets.add_url(url)
        self._secrets.add_headers(self._headers)
        self._async_clients = LoopClients(self._make_async_client)
        self._changes: dict[str, frozenset[Change]] = {}  # by model
        self._took_a_schema: set[str] = set()
        self._lock = threading.Lock()

    @abstractmethod
    def prepare(self) -> None:
        """Import the SDK ahead of a call, so that the import doesn't count as latency."""

    @abstractmethod
    def _make_async_client(self) -> Any:
        """The SDK's client for one event loop."""

    @abstractmethod
    def _post(self, body: RequestBody) -> HttpReply:
        """Send the body once. Where no reply came, raises as `_as_our_failures` does."""

    @abstractmethod
    async def _post_async(self, client: Any, body: RequestBody) -> HttpReply:
        """Like `_post`, on the running event loop."""

    @property
    def request_changes(self) -> tuple[str, ...]:
        """A sentence for each way that requests had to be changed."""
        with self._lock:
            return tuple(
                sentence
                for model, changes in self._changes.items()
                for sentence in _sentences(model, changes)
            )

    def complete(self, request: ChatRequest) -> Completion:
        """Call the model."""

        def attempt() -> Completion:
            exchange = self._exchange(request)
            step = next(exchange)
            while not isinstance(step, Completion):
                step = exchange.send(self._post(step))
            return step

        try:
            return run_within(self._timeout, attempt)
        except TimeoutError:
            raise self._timed_out() from None

    async def complete_async(self, request: ChatRequest) -> Completion:
        """Call the model without blocking the event loop."""
        client = await self._async_clients.get()
        try:
            async with within(self._timeout):
                exchange = self._exchange(request)
                step = next(exchange)
                while not isinstance(step, Completion):
                    step = exchange.send(await self._post_async(client, step))
                return step
        except TimeoutError:
            raise self._timed_out() from None

    async def aclose(self) -> None:
        """Close the running event loop's connections."""
        await self._async_clients.aclose()

    def _exchange(
        self, request: ChatRequest
    ) -> Generator[RequestBody | Completion, HttpReply, None]:
        """The steps of one attempt, with no I/O, so that sync and async calls share them.

        It yields a body to post and is sent the reply, until the server takes one. Then it yields
        the completion.
        """
        self._check_key()
        model, prompt = request.model, prompt_text(request)
        if not self.local:
            # The limits keep a small local model from repeating itself. Hosted ones refuse them.
            request = replace(request, schema=_unlimited(request.schema))
        changes = self._changes.get(model, frozenset())
        while True:
            body = request_body(request, changes)
            reply = yield body
            check_size(len(reply.text))
            reply = replace(reply, text=self._secrets.hide(reply.text, but_for=prompt))
            if reply.error_status == 200:
                break
            possible = [each for each in Change if request_body(request, changes | {each}) != body]
            failure = classify(reply, possible, guess=model not in self._took_a_schema)
            if failure.change is None:
                raise self._error(failure, reply, model)
            changes |= {failure.change}
        # Only now is a change known to help, so only now is it kept for later calls.
        self._remember(model, changes)
        if "response_format" in body:
            self._took_a_schema.add(model)
        yield read_completion(reply, request)

    def _remember(self, model: str, changes: frozenset[Change]) -> None:
        with self._lock:
            known = self._changes.get(model, frozenset())
            self._changes[model] = known | changes
        for sentence in _sentences(model, changes - known):
            _log.warning(sentence)

    def _check_key(self) -> None:
        if self._key is None and self._url == self.hosted:
            raise FatalProviderError(
                f"there is no key to call a model with: set {self._key_places}"
            )
        if self._key and not (self._key.isascii() and self._key.isprintable()):
            raise FatalProviderError(
                f"the key in {self._key_places} has a line break or a character that isn't ASCII"
            )

    def _error(self, failure: Failure, reply: HttpReply, model: str) -> ProviderError:
        cause = failure.cause.format(model=model)
        message = f"{self.name} answered {reply.error_status}"
        if cause != KEY_REFUSED:  # then the body may quote a part of the key
            message += f": {reply.explanation}"
        elif self._key is None and not self._headers:
            cause = "a key is needed"
        if cause:
            message = f"{cause}: {message}"
        if failure.advice:
            advice = failure.advice.format(model=model, key_variables=self._key_places)
            if cause == KEY_REFUSED and self._headers:
                advice += ", or check LLM_HEADERS"
            message = f"{message.rstrip('.')}. {advice}"
        if failure.action is Action.RETRY:
            return TransientProviderError(message, reply.retry_after)
        if failure.action is Action.STOP:
            return FatalProviderError(message)
        return ProviderError(message)

    def _timed_out(self) -> TransientProviderError:
        return TransientProviderError(
            f"{self.name} timed out after {self._timeout:g} s; verity_timeout sets the limit"
        )

    @contextmanager
    def _as_our_failures(self) -> Iterator[None]:
        """Turn the HTTP library's errors into `TimeoutError`, or a failure that may pass."""
        try:
            yield
        except Exception as error:
            # By name, since that library is httpx or httpx2, depending on the SDK's version.
            kinds = {kind.__name__ for kind in type(error).__mro__}
            if kinds & {"TimeoutError", "TimeoutException"}:
                raise TimeoutError from None
            if kinds.isdisjoint({"RequestError", "OSError"}):
                raise
            detail = self._secrets.hide(str(error) or type(error).__name__)
            raise TransientProviderError(
                f"the connection to {self.name} failed: {detail}"
            ) from None


def _host_and_port(url: str) -> str:
    """The server's name in messages. The rest of its URL may hold a secret."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host:
        raise SettingsError("the base URL has no usable host and port")
    return f"{host}:{port}" if port else host


def _sentences(model: str, changes: frozenset[Change]) -> list[str]:
    if Change.SCHEMA in changes:  # the whole schema was dropped, its limits included
        changes -= {Change.ARRAY_LIMITS}
    return [f"{model} refused {change.value}." for change in Change if change in changes]
