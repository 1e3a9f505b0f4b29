"""An HTTP request and its response, whichever client makes it, and who answers it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NoReturn, Protocol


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


class Handler(Protocol):
    """What replays or records the requests of one call of an app."""

    def covers(self, url: str, headers: Mapping[str, str]) -> bool:
        """Whether a request to `url` is its business. If not, the request is simply sent."""

    def look_up(self, raw: Request, *, background: bool) -> Response | Callable[[Response], None]:
        """The recorded response, or else the function to give the live one to."""

    def fail(self, error: Exception) -> NoReturn:
        """Make the error the case's, and stop the app."""
