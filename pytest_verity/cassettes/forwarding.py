"""Refuses to freeze the service under test.

If a target only hands the question to a service and returns its answer, a cassette would replay
that answer for ever, whatever became of the service.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pytest_verity.cassettes.app_request import AppRequest
from pytest_verity.cassettes.bodies import texts_in
from pytest_verity.cassettes.format import CassetteError, Exchange
from pytest_verity.cassettes.hosts import Hosts
from pytest_verity.conversation.cutting import without_marks
from pytest_verity.models import Inquiry

# The fields of the five formats that hold what a model is told, and those in them that don't.
_PROMPT_FIELDS = (
    "messages", "input", "contents", "instructions", "prompt", "system", "systemInstruction",
    "system_instruction", "tools", "toolConfig", "cachedContent",
)  # fmt: skip
_LABELS = ("role", "type", "status", "cache_control")

_PIECE = 12  # letters of an answer that are looked for together
_SHORTEST_SENTENCE = 20  # letters
_SENTENCE_ENDS = tuple(".!?。！？")
_TAG = re.compile(r"<[^<>]*>")


def refuse_frozen_service(
    answer: str, inquiry: Inquiry, requests: Mapping[Exchange, AppRequest], recorded_hosts: Hosts
) -> None:
    """Raise `CassetteError` if the answer came back in a reply that may not be a model's."""
    allowed = [
        exchange
        for exchange, request in requests.items()
        if request.as_sent.uri in recorded_hosts or _prompts_a_model(request, inquiry)
    ]
    others = (exchange for exchange in requests if exchange not in allowed)
    source = next((each for each in others if _gave(each, answer, inquiry)), None)
    if source is None or any(_gave(each, answer, inquiry) for each in reversed(allowed)):
        return
    host = requests[source].host
    raise CassetteError(
        f"the answer came back from {host}, in reply to {requests[source].title}, which is no "
        "prompt of the app's own to a model. A recording would freeze that service, and the gate "
        f"would pass whatever it said later.\nIf it is the service under test, add {host} to "
        "verity_live_hosts: it is then asked for real, in replay too.\nIf its replies are only "
        f"data for your app, or it is a model, add {host} to verity_recorded_hosts: they are then "
        "recorded."
    )


def _prompts_a_model(request: AppRequest, inquiry: Inquiry) -> bool:
    """Whether the request tells a model more than the question and the history."""
    if not request.asks_a_model:
        return False
    told = "\n".join(_texts([request.as_sent.content.get(name) for name in _PROMPT_FIELDS]))
    rest = _letters(told)
    asked = [_letters(inquiry.question), *(_letters(turn.content) for turn in inquiry.history)]
    for text in sorted(asked, key=len, reverse=True):
        rest = rest.replace(text, "")
    return bool(rest)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = [inner for name, inner in value.items() if name not in _LABELS]
    if isinstance(value, list):
        for inner in value:
            yield from _texts(inner)
    elif isinstance(value, str):
        yield value


def _gave(exchange: Exchange, answer: str, inquiry: Inquiry) -> bool:
    """Whether the reply has most of the answer, or the answer a whole sentence of the reply.

    A target may trim what it gets, or add a greeting and a disclaimer to it.
    """
    said, asked = _letters(answer), _letters(inquiry.question)
    as_sent = [text.strip() for text in texts_in(exchange.response)]
    if any(text.endswith(_SENTENCE_ENDS) and answer.startswith(text) for text in as_sent):
        return True
    as_shown = [html.unescape(_TAG.sub("", text)) for text in as_sent if "<" in text]
    texts = [text for text in map(_letters, as_sent + as_shown) if text != asked]
    if any(len(text) >= _SHORTEST_SENTENCE and text in said for text in texts):
        return True
    whole = " ".join(texts)
    starts = range(0, max(len(said) - _PIECE, 0) + 1, _PIECE // 2)
    return bool(said) and sum(said[at : at + _PIECE] in whole for at in starts) > len(starts) / 2


def _letters(text: str) -> str:
    return without_marks(text).replace(" ", "").casefold()
