"""The calls of chat models in an app's traffic, as its cassette has them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pytest_verity.cassettes.app_request import AppRequest
from pytest_verity.cassettes.bodies import events_in, parsed, with_replacements
from pytest_verity.cassettes.format import CassetteError, Exchange
from pytest_verity.cassettes.kept_evidence import KEPT
from pytest_verity.cassettes.scrubbing import Scrubber
from pytest_verity.cassettes.traffic import Traffic
from pytest_verity.conversation.messages import Part
from pytest_verity.conversation.shapes import UnreadableError
from pytest_verity.conversation.wire import Format, ModelCall, read_call
from pytest_verity.models import Inquiry, Turn
from pytest_verity.pipeline.flow import with_texts


class ModelCalls:
    """Reads the traffic that led to `answer`. Nothing that it gives has a secret in it."""

    def __init__(self, traffic: Traffic, scrubber: Scrubber, answer: str) -> None:
        self._traffic = traffic
        self._scrubber = scrubber
        self._answer = answer

    def __iter__(self) -> Iterator[ModelCall]:
        """Each call that a model answered. Raises `CassetteError` for one that can't be read."""
        for exchange, request in self._traffic.exchanges.items():
            if request.model_format is None or exchange.status >= 300:
                continue
            try:
                yield self._read(exchange, request, request.model_format)
            except (UnreadableError, ValueError) as error:
                if KEPT not in exchange.notes:
                    raise CassetteError(
                        f"{request.title} asks a model, so its evidence and tool calls are read, "
                        f"but {error}. If {request.host} is your own service, add it to "
                        "verity_live_hosts"
                    ) from None

    def as_recorded(self, text: str) -> str:
        """A text as a recorded request would have it, so that it can be looked for there."""
        return self._restored(str(self._scrubber.request(text)))

    def asked(self, inquiry: Inquiry) -> Inquiry:
        """The inquiry, with the asker's words as a recorded request would have them."""
        return replace(
            inquiry,
            question=self.as_recorded(inquiry.question),
            history=tuple(Turn(t.role, self.as_recorded(t.content)) for t in inquiry.history),
            asker=inquiry.asker and self.as_recorded(inquiry.asker),
        )

    def without_secrets(self, text: str) -> str:
        """A text that didn't pass through a request, without the secrets that one would lose."""
        return self._restored(self._traffic.secrets.in_request(text))

    def _read(self, exchange: Exchange, made: AppRequest, format: Format) -> ModelCall:
        recorded = self._restored(str(exchange.request))
        request: Any = made.content if recorded == made.body else parsed(recorded)
        if not (isinstance(request, dict) and format.turns in request):  # a mask has broken it
            request = with_texts(made.as_sent.content, self.as_recorded)
        call = read_call(
            format, request, events_in(with_replacements(exchange.response, self._back))
        )
        return call._replace(reply=list(map(self._written, call.reply)))

    def _written(self, part: Part) -> Part:
        clean = self.without_secrets if part.kind == "call" else self.as_recorded
        return replace(part, text=clean(part.text))

    def _restored(self, text: str) -> str:
        return str(with_replacements(text, self._back))

    @property
    def _back(self) -> dict[str, str]:
        """What the answer has in place of words in the cassette.

        An id that the app makes up is today's there. And a value that was stored as a digest, since
        it looks like a key, is none if the answer gives it: a parcel's number, say.
        """
        suspects = self._traffic.secrets.suspects
        back = {digest: value for digest, value in suspects.items() if value in self._answer}
        return back | {old: back.get(new, new) for old, new in self._traffic.ids.items()}
