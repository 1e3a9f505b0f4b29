"""An app's request as a cassette stores it, and what kind of request it is."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import unquote, unquote_plus, urlsplit

from pytest_verity.cassettes.bodies import FORM, Body, parsed
from pytest_verity.cassettes.format import Exchange
from pytest_verity.cassettes.matching import lines_of
from pytest_verity.conversation.wire import Format, format_of
from pytest_verity.providers.chat_server import is_loopback

_EMBEDS = re.compile(r"(?:/embeddings|:embedContent|:batchEmbedContents)/?$")


@dataclass(frozen=True)
class AppRequest:
    """A request without its headers, and with no secret in it."""

    method: str
    uri: str
    body: Body
    content_type: str = ""
    # While it is being made: the same before scrubbing, since a mask may leave no valid JSON.
    unscrubbed: AppRequest | None = field(default=None, compare=False, repr=False)

    @property
    def as_sent(self) -> AppRequest:
        """The request as the app made it, as far as that is known. Never show or store this."""
        return self.unscrubbed or self

    @classmethod
    def of(cls, exchange: Exchange, content_type: str = "") -> AppRequest:
        """The request of a recorded exchange, which doesn't keep its content type."""
        return cls(exchange.method, exchange.uri, exchange.request, content_type)

    @cached_property
    def host(self) -> str:
        """Its host, and its port if it names one."""
        return urlsplit(self.uri).netloc

    @cached_property
    def path(self) -> str:
        """Its path, without the query."""
        return urlsplit(self.uri).path

    @cached_property
    def server(self) -> str:
        """Its host's name as it is matched. Every name of this machine is the same."""
        return "this machine" if is_loopback(self.uri) else urlsplit(self.uri).hostname or ""

    @cached_property
    def target(self) -> str:
        """Its method, path and query, with their escapes undone."""
        query = unquote_plus(urlsplit(self.uri).query)
        return f"{self.method} {unquote(self.path)}?{query}".removesuffix("?")

    @cached_property
    def content(self) -> Any:
        """The body's JSON, or else its text, with a line for each field of a form."""
        if isinstance(self.body, bytes):
            return self.body.decode("latin-1")
        text = self.body
        if FORM in self.content_type:  # it may be JSON too, since urllib calls every body a form
            text = unquote_plus(text.replace("&", "\n")).removesuffix("=")
        return text if (value := parsed(text)) is None else value

    @property
    def parts(self) -> list[Any]:
        """All of it that is compared, but for its method and host."""
        return [self.target.partition(" ")[2], self.content]

    @property
    def text(self) -> str:
        """The same as one text."""
        return f"{self.target}\n{self.body!s}"

    @property
    def title(self) -> str:
        """What a message calls it."""
        return f"the app's request {self.method} {self.path}"

    @cached_property
    def model_format(self) -> Format | None:
        """The format in which it asks a chat model, if it does."""
        return format_of(unquote(self.as_sent.path), self.as_sent.content)

    @property
    def asks_a_model(self) -> bool:
        """Whether it is in one of the formats in which a chat model is asked."""
        return self.model_format is not None

    @property
    def is_model_call(self) -> bool:
        """Whether it goes to a chat model or an embedding model."""
        return self.asks_a_model or _EMBEDS.search(self.path) is not None

    def resembles(self, other: AppRequest) -> bool:
        """Whether one may be a changed form of the other, so that a diff of the two would help."""
        if self.path == other.path:
            return True
        same_api = self.path.split("/")[:2] == other.path.split("/")[:2]
        return same_api and (self.server, self.method) == (other.server, other.method)

    def lines(self) -> list[str]:
        """The request as lines to compare."""
        return [f"host: {self.server}", self.target, *lines_of(self.content)]
