"""What the two SDKs' providers share: the request's body, and what each reply means."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Any
from urllib.parse import urlsplit

from pytest_verity.errors import FatalProviderError, ProviderError, SettingsError
from pytest_verity.providers.keys import Secrets, read_key
from pytest_verity.providers.protocol import ChatRequest, Completion, TransientProviderError
from pytest_verity.providers.replies import HttpReply, read_completion, too_long

Body = dict[str, Any]

# The parameters that some servers refuse, and the words with which they do.
_REFUSALS = {
    "max_tokens": r"max_completion_tokens",
    "temperature": r"temperature.{0,80}(?:support|deprecated)|unsupported.{0,40}temperature",
    "response_format": r"response.format|json.schema|json.object|structured.output|grammar",
}


def request_body(request: ChatRequest, refused: frozenset[str] = frozenset()) -> Body:
    """The request in the chat completions format, without the parameters that were `refused`."""
    body: Body = {"model": request.model, "messages": request.messages}
    if "temperature" not in refused:
        body["temperature"] = request.temperature
    body["max_completion_tokens" if "max_tokens" in refused else "max_tokens"] = request.max_tokens
    if request.schema is not None and "response_format" not in refused:
        strict = request.schema.get("additionalProperties") is False
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": strict, "schema": request.schema},
        }
    return body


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
    """A server that speaks chat completions. It learns which parameters each model refuses."""

    def __init__(self, url: str | None, timeout: float, *key_variables: str) -> None:
        try:
            parts = urlsplit(url or "")
            self._name = f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
        except ValueError:
            self._name = None
        if url and not self._name:
            raise SettingsError("the base URL has no usable host and port")
        self._name = self._name or "the provider"
        self.local = is_loopback(url)
        self._url = url
        self._timeout = timeout
        self._key_variables = " or ".join(key_variables)
        self._key = read_key(*key_variables)
        self._secrets = Secrets([self._key])
        self._secrets.add_url(url or "")
        self._refused: dict[str, frozenset[str]] = {}
        self._lock = threading.Lock()

    @property
    def changes(self) -> tuple[str, ...]:
        """A sentence for each way that requests had to be changed."""
        with self._lock:
            return tuple(
                f"{model} refused {parameter}, so requests were sent without it."
                for model, refused in self._refused.items()
                for parameter in sorted(refused)
            )

    @abstractmethod
    def _post(self, body: Body) -> HttpReply:
        """Send the body once. Raises `_unreachable` where no reply came."""

    @abstractmethod
    async def _post_async(self, body: Body) -> HttpReply:
        """Like `_post`, on the running event loop."""

    def complete(self, request: ChatRequest) -> Completion:
        """Call the model."""
        exchange = self._exchange(request)
        step = next(exchange)
        while not isinstance(step, Completion):
            step = exchange.send(self._post(step))
        return step

    async def complete_async(self, request: ChatRequest) -> Completion:
        """Call the model without blocking the event loop."""
        exchange = self._exchange(request)
        step = next(exchange)
        while not isinstance(step, Completion):
            step = exchange.send(await self._post_async(step))
        return step

    def _exchange(self, request: ChatRequest) -> Generator[Body | Completion, HttpReply, None]:
        """Yield bodies until the server takes one, and then its completion."""
        self._check_key()
        refused = self._refused.get(request.model, frozenset())
        while True:
            body = request_body(request, refused)
            reply = yield body
            reply = reply._replace(text=self._secrets.hide(reply.text))
            if reply.status == 200:
                break
            if (parameter := _refused_parameter(reply, body)) is None:
                raise self._failure(reply, request.model)
            refused |= {parameter}
        with self._lock:
            self._refused[request.model] = refused | self._refused.get(request.model, refused)
        yield read_completion(reply, request)

    def _check_key(self) -> None:
        if self._key is None and self._url is None:
            raise FatalProviderError(
                f"there is no key to call a model with: set {self._key_variables}"
            )
        if self._key and not (self._key.isascii() and self._key.isprintable()):
            raise FatalProviderError(
                f"the key in {self._key_variables} has a line break or a character that isn't ASCII"
            )

    def _failure(self, reply: HttpReply, model: str) -> ProviderError:
        answered = f"{self._name} answered {reply.status}"
        if reply.quota_is_spent:
            return FatalProviderError(f"the quota is spent: {answered}: {reply.explanation}")
        if reply.status in (401, 403):
            # The body is left out: servers quote the key in it, whole or in part.
            problem = "the key was refused" if self._key else "a key is needed"
            return FatalProviderError(
                f"{problem}: {answered}. Set {self._key_variables} to a key that may use {model}"
            )
        if reply.status == 404:
            return FatalProviderError(
                f"{answered}: {reply.explanation}. Check the base URL, and the model name {model}"
            )
        if reply.prompt_is_too_long:
            return too_long(model, f"{answered}: {reply.explanation}")
        if reply.may_pass:
            return TransientProviderError(f"{answered}: {reply.explanation}", reply.retry_after)
        return ProviderError(f"{answered}: {reply.explanation}")

    def _unreachable(self, cause: BaseException, *, timed_out: bool) -> TransientProviderError:
        if timed_out:
            return TransientProviderError(
                f"{self._name} timed out after {self._timeout:g} s; verity_timeout sets the limit"
            )
        detail = self._secrets.hide(str(cause) or type(cause).__name__)
        return TransientProviderError(f"the connection to {self._name} failed: {detail}")


def _refused_parameter(reply: HttpReply, body: Body) -> str | None:
    """The parameter to do without, if that might get the request through."""
    if reply.status not in (400, 422, 500, 501) or reply.prompt_is_too_long or reply.quota_is_spent:
        return None
    for parameter, words in _REFUSALS.items():
        if parameter in body and reply.mentions(words):
            return parameter
    # Some servers don't say what they object to. The guess is only remembered if it works.
    return "response_format" if "response_format" in body and reply.status < 500 else None
