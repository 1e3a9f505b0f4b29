"""Matches the pipeline's calls to recorded exchanges, and shows how a stale one differs.

A call matches on what was asked (the question, the evidence, the model), never on the prompt. So
a release with a new prompt leaves users' cassettes usable.
"""

from __future__ import annotations

import json
import os.path
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from pytest_verity.cassettes.format import Exchange, one_line, spread
from pytest_verity.pipeline.calls import Call, ChatCall, Layout, Reply
from pytest_verity.pipeline.prompts import SHORT_VERSION
from pytest_verity.review import Doubt
from pytest_verity.settings import Settings

# The real host is no part of a match, and may be private.
_BASE_URL = "http://model.invalid/v1"

# A prompt is stored for people to read, and nothing matches on it. Most of a long one is the
# evidence, which the notes hold whole, so only its start and end are kept.
_LONGEST_MESSAGE = 6000
_KEPT_AT_EACH_END = 1000

_MOST_LINES = 30
_LONGEST_LINE = 160
# Comparing lines takes quadratic time at worst, and only the first changes are shown.
_MOST_COMPARED = 1000

Key = dict[str, Any]
# The notes of an exchange that a key may have.
MATCHED = ("kind", "model", "temperature", "max_tokens", "extra_body", "inputs")


def key_of(call: Call, settings: Settings) -> Key:
    """All that a recording of this call must agree on."""
    key: Key = {"kind": call.kind, "model": settings.model_for(call.kind)}
    if isinstance(call, ChatCall):
        key["temperature"] = settings.temperature_for(key["model"])
        key["max_tokens"] = settings.max_tokens
        if settings.extra_body:
            key["extra_body"] = _without_keys(settings.extra_body)
    key["inputs"] = _as_stored(dict(call.inputs))
    return key


def _without_keys(value: Any, name: str = "") -> Any:
    """Extra fields as they are stored. A gateway may take a provider's key among them."""
    from pytest_verity.providers.credentials import is_credential  # most replays need no provider
    from pytest_verity.providers.keys import HIDDEN

    if isinstance(value, Mapping):
        return {key: _without_keys(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_keys(item, name) for item in value]
    return HIDDEN if isinstance(value, str) and is_credential(name, value) else value


def _as_stored(value: Any) -> Any:
    """The value as it comes back from JSON, without the cost of taking long texts through it."""
    if isinstance(value, dict):
        return {name: _as_stored(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_stored(item) for item in value]
    return value


def answers(exchange: Exchange, key: Key, settings: Settings) -> bool:
    """Whether the exchange is a recording of the call with this key."""
    notes = exchange.notes
    differing = {name for name in MATCHED if notes.get(name) != key.get(name)}
    if differing - {"temperature", "max_tokens"}:
        return False
    # Zero was the default for every model before a vendor's advice was followed.
    had_the_default = notes.get("temperature") == 0 and not settings.temperature
    if "temperature" in differing and not had_the_default:
        return False
    return "max_tokens" not in differing or _ended_within(exchange, key["max_tokens"])


def _ended_within(exchange: Exchange, max_tokens: int) -> bool:
    """Whether the reply ended by itself, under a limit that was no higher than this one."""
    try:
        return bool(exchange.notes["max_tokens"] <= max_tokens and not reply_in(exchange).truncated)
    except (ValueError, LookupError, TypeError):
        return False


def exchange_of(call: Call, reply: Reply, settings: Settings) -> Exchange:
    """A live call, in the chat completions format whichever provider answered it."""
    from pytest_verity.providers.chat_server import request_body  # a replay needs no provider
    from pytest_verity.providers.dispatch import request_for

    key = key_of(call, settings)
    notes = key | {"prompt_version": call.prompt_version}
    if call.kind == "verify":
        notes["trust"] = "confirmed" if call.prompt_version == SHORT_VERSION else "full"
    if (layout := reply.layout or call.layout) is not None:
        notes |= {"spans": layout.spans, "statements": layout.statements}
        notes |= {} if layout.doubts is None else {"doubts": layout.doubts}
    notes["latency_ms"] = reply.latency_ms
    if isinstance(call, ChatCall):
        body = request_body(request_for(call, settings))
        messages = [each | {"content": _shortened(each["content"])} for each in body["messages"]]
        body |= {**key.get("extra_body", {}), "messages": messages}
        path, request = "chat/completions", spread(body, 2)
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


def _shortened(message: str) -> str:
    if len(message) <= _LONGEST_MESSAGE:
        return message
    middle = message[_KEPT_AT_EACH_END:-_KEPT_AT_EACH_END]
    # The checksum keeps two requests apart that differ only in the middle.
    gap = f"[{len(middle)} characters left out, CRC-32 {zlib.crc32(middle.encode()):08x}]"
    return f"{message[:_KEPT_AT_EACH_END]}\n{gap}\n{message[-_KEPT_AT_EACH_END:]}"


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
                tuple([Doubt(*each) for each in notes["doubts"]]) if "doubts" in notes else None,
                frozenset(notes.get("not_asked", ())),
            )
        latency_ms, version = int(notes["latency_ms"]), int(notes["prompt_version"])
    except (LookupError, TypeError) as error:
        raise ValueError from error
    return Reply(text, truncated, tokens, latency_ms, layout, version)


def lines_of(value: object, name: str = "") -> Iterator[str]:
    """Nested data as `name: text` lines, with a long text split into its sentences."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from lines_of(item, str(key))
    elif isinstance(value, list) and value:
        for item in value:
            yield from lines_of(item, name)
    else:
        for line in str(value).split("\n"):
            long = len(line) > _LONGEST_LINE
            for piece in re.split(r"(?<=[.!?] )|(?<=。)", line) if long else [line]:
                yield f"{name}: {piece}" if name else piece


def nearest_diff(recordings: Iterable[list[str]], now: list[str]) -> str:
    """The diff from whichever recording is most like `now`."""
    import difflib  # a run with no stale cassette doesn't need it

    recorded = min(recordings, key=lambda lines: len(set(lines) ^ set(now)))
    same = next((i for i, (a, b) in enumerate(zip(recorded, now, strict=False)) if a != b), None)
    start = max(0, (min(len(recorded), len(now)) if same is None else same) - 1)
    old, new = recorded[start : start + _MOST_COMPARED], now[start : start + _MOST_COMPARED]
    lines = []
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(1):
        for change, old_start, old_end, new_start, new_end in group:
            removed, added = old[old_start:old_end], new[new_start:new_end]
            if change == "equal":
                lines += [_shown(" ", line) for line in removed]
                continue
            shared = len(os.path.commonprefix(removed + added))  # noqa: RUF071
            lines += [_shown("-", line, shared if added else 0) for line in removed]
            lines += [_shown("+", line, shared if removed else 0) for line in added]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"  … and {len(lines) - _MOST_LINES} more lines"]
    return "\n".join(["--- recorded", "+++ now", *lines])


def _shown(mark: str, line: str, shared: int = 0) -> str:
    """The line, cut to the place where it starts to differ, with nothing invisible in it."""
    if len(line) > _LONGEST_LINE and shared > _LONGEST_LINE // 2:
        line = "…" + line[shared - _LONGEST_LINE // 4 :]
    if len(line) > _LONGEST_LINE:
        line = line[:_LONGEST_LINE] + "…"
    return f"{mark} " + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
