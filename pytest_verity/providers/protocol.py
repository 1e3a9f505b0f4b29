"""The `Provider` protocol, with its request, its completion and its error."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from pytest_verity.errors import ProviderError


@dataclass(frozen=True, slots=True)
class ChatRequest:
    """One request to a chat model, as a `Provider` gets it.

    Attributes:
        model: The model's name: the verifier's for a verification, or else the drafting model's.
        messages: The prompt, as `{"role": ..., "content": ...}` dicts.
        temperature: The sampling temperature.
        max_tokens: The most tokens that the reply may have.
        schema: A JSON Schema that the reply should fit, or None for plain text. The prompt asks
            for the same form, so a provider that can't enforce a schema may leave it out.
        extra_body: The fields of `verity_extra_body`, to add to the request.
        headers: The headers of `LLM_HEADERS`. Their values are secrets.
    """

    model: str
    messages: list[dict[str, str]]
    temperature: float
    max_tokens: int
    schema: dict[str, Any] | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


def prompt_text(request: ChatRequest) -> str:
    """The text of the request's messages, joined."""
    return " ".join(message["content"] for message in request.messages)


@dataclass(frozen=True, slots=True)
class Completion:
    """A model's reply, as a `Provider` returns it.

    Attributes:
        text: What the model wrote.
        truncated: Whether it was cut at the token limit. Such a reply is never taken as whole.
        tokens: The tokens of the prompt and the reply together, for the reports.

    Example:
        Completion("Shoes can be returned within 30 days.", tokens=212)
    """

    text: str
    truncated: bool = False
    tokens: int = 0


class Provider(Protocol):
    """What the `verity_provider` hook returns. Pacing, retries and cassettes are done for it.

    It may be built in replay too, so import an SDK and read a key only inside `complete`.
    It may also have any of these:

    - `async complete_async(request)`, for async callers.
    - `close()` and `async aclose()`, to release connections.
    - `prepare()`, which runs untimed before a synchronous caller's `complete`.
    - `local = True`, for no default rate limit.
    - `enforces_timeout = True`, if it ends its own calls after `settings.timeout`.
    - `request_changes`, a sentence for each way that it had to change requests, for the summary.

    Example:
        class Acme:
            def complete(self, request):
                return Completion(acme.chat(request.model, request.messages))

        def verity_provider(mode):
            return Acme() if mode == "acme" else None
    """

    def complete(self, request: ChatRequest, /) -> Completion:
        """Call the model once. Several threads may be in here at once.

        Unless the provider `enforces_timeout`, the caller gets a `ProviderError` after
        `settings.timeout`, and this call is left to end.

        Raises:
            TransientProviderError: To have the call made again. Any other exception reaches the
                caller as a `ProviderError`.
        """
        ...


class TransientProviderError(ProviderError):
    """Raised by a `Provider` for a failure that may pass. The call is tried four times in all.

    Args:
        message: What went wrong. It is shown if the last attempt fails too.
        retry_after: The seconds to wait, up to 120. Without it, the wait doubles from 0.5 s.

    Example:
        raise TransientProviderError("Acme is busy", retry_after=2)
    """

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after
