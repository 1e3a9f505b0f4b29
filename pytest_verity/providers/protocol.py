"""What a provider is asked, and what it answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol

from pytest_verity.errors import ProviderError


@dataclass(frozen=True, slots=True)
class ChatRequest:
    """One chat request. With a `schema`, the reply should be JSON that fits it."""

    model: str
    messages: list[dict[str, str]]
    temperature: float
    max_tokens: int
    schema: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Completion:
    """A model's reply to a request."""

    text: str
    truncated: bool = False  # it was cut at the token limit
    tokens: int = 0  # of the prompt and the reply together


class Provider(Protocol):
    """What the `verity_provider` hook returns. Pacing, retries and cassettes are done for it.

    It is built in replay too, so import an SDK and read a key only inside `complete`.
    It may also have `async complete_async(request)`, `close()`, `async aclose()`, an untimed
    `prepare()` that runs before each `complete`, and `local = True` for no default rate limit.
    """

    def complete(self, request: ChatRequest, /) -> Completion:
        """Call the model once. Several threads may be in here at the same time."""
        ...


class TransientProviderError(ProviderError):
    """A failure that may pass. The call is made again, after `retry_after` seconds if given."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after
