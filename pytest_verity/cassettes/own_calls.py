"""The pipeline's calls as exchanges. They match on what was asked, never on the prompt."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from pytest_verity.cassettes.format import Exchange
from pytest_verity.cassettes.text import one_line, spread
from pytest_verity.pipeline.calls import Call, ChatCall, Layout, Reply
from pytest_verity.providers.chat_server import request_body
from pytest_verity.providers.dispatch import model_for, request_for
from pytest_verity.settings import Settings

# The real host is no part of a match, and may be private.
_BASE_URL = "http://model.invalid/v1"

Key = dict[str, Any]


def key_of(call: Call, settings: Settings) -> Key:
    """All that a recording of this call must agree on."""
    key: Key = {"kind": call.kind, "model": model_for(call.kind, settings)}
    if isinstance(call, ChatCall):
        key |= {"temperature": settings.temperature, "max_tokens": settings.max_tokens}
    # Through JSON, as the recorded inputs have been.
    key["inputs"] = json.loads(json.dumps(dict(call.inputs)))
    return key


def answers(exchange: Exchange, key: Key) -> bool:
    """Whether the exchange is a recording of the call with this key."""
    return key.items() <= exchange.notes.items()


def exchange_of(call: Call, reply: Reply, settings: Settings) -> Exchange:
    """A live call, in the chat completions format whichever provider answered it."""
    notes = key_of(call, settings) | {"prompt_version": call.prompt_version}
    if (layout := reply.layout or call.layout) is not None:
        notes |= {"spans": layout.spans, "statements": layout.statements}
    notes["latency_ms"] = reply.latency_ms
    if isinstance(call, ChatCall):
        path, request = "chat/completions", spread(request_body(request_for(call, settings)), 2)
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": reply.text},
            "finish_reason": "length" if reply.truncated else "stop",
        }
        response = spread({"choices": [choice], "usage": {"total_tokens": reply.tokens}}, 3)
    else:
        path, request = "entailment", spread([asdict(pair) for pair in call.pairs()], 1)
        response = one_line({"scores": reply.text})
    headers = {"content-type": ["application/json"]}
    return Exchange(notes, "POST", f"{_BASE_URL}/{path}", request, response, headers=headers)


def reply_in(exchange: Exchange) -> Reply:
    """The reply as it was recorded. Raises `ValueError` if it was tampered with."""
    notes = exchange.notes
    try:
        body = json.loads(exchange.response)
        if notes["kind"] == "entail":
            text, truncated, tokens = body["scores"], False, 0
        else:
            choice = body["choices"][0]
            text, truncated = choice["message"]["content"], choice["finish_reason"] == "length"
            tokens = int(body["usage"]["total_tokens"])
        if not isinstance(text, str):
            raise TypeError
        layout = None
        if "spans" in notes:
            layout = Layout(
                tuple([(document, start, end) for document, start, end in notes["spans"]]),
                tuple([(start, end) for start, end in notes["statements"]]),
            )
        latency_ms, version = int(notes["latency_ms"]), int(notes["prompt_version"])
    except (LookupError, TypeError) as error:
        raise ValueError from error
    return Reply(text, truncated, tokens, latency_ms, layout, version)
