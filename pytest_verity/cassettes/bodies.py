"""Opens up HTTP bodies: compression, streams of events, and the texts and counts in a reply.

A body has to be readable before it can be searched for secrets.
"""

from __future__ import annotations

import base64
import gzip
import json
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from pytest_verity.conversation import shapes

Body = str | bytes

AWS_EVENT_STREAM = "application/vnd.amazon.eventstream"
FORM = "application/x-www-form-urlencoded"

# A line of a streamed reply: a server-sent event, or bare JSON.
EVENT = re.compile(r"^((?:data: ?)?)(\{.*\})(\r?)$", re.MULTILINE)
JSON_TEXT = r'"(?:[^"\\]++|\\.)*+"'
_EVENT_FIELD = re.compile(r"^(?:data: ?|(?:event|id|retry):.*)", re.MULTILINE)

# Each provider's name for a reply's total, and for the parts where it gives no total.
_TOTALS = (
    "total_tokens",  # OpenAI, and the servers that copy it
    "totalTokenCount",  # Gemini
    "totalTokens",  # Bedrock's Converse
)
_PARTS = (
    # Anthropic
    ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"),
    ("inputTokenCount", "outputTokenCount"),  # Bedrock's streams
    ("x-amzn-bedrock-input-token-count", "x-amzn-bedrock-output-token-count"),  # its headers
    ("prompt_eval_count", "eval_count"),  # Ollama's own API
)
_NUMBER_FIELD = re.compile(r'"(\w+(?:okens|ount))":\s*(\d{1,12})\b')


def encoded(body: Body) -> bytes:
    """A body as it goes over the wire."""
    return body.encode("utf-8", "surrogateescape") if isinstance(body, str) else body


def parsed(text: str) -> Any:
    """The text's JSON, or None."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def decompress(body: bytes, content_encoding: str) -> bytes:
    """The body with each encoding of its `Content-Encoding` header undone.

    Raises `ValueError` for an unknown encoding, a missing library or a broken body.
    """
    for encoding in reversed(content_encoding.lower().replace(",", " ").split()):
        if body and encoding not in ("identity", "aws-chunked"):
            try:
                body = _DECOMPRESSORS[encoding](body)
            except Exception as error:  # each library has an error class of its own
                raise ValueError(encoding) from error
    return body


def _inflate(body: bytes) -> bytes:
    try:
        return zlib.decompress(body)
    except zlib.error:  # some servers leave out zlib's header
        return zlib.decompress(body, -zlib.MAX_WBITS)


def _unbrotli(body: bytes) -> bytes:
    return bytes(_installed("brotli", "brotlicffi").decompress(body))


def _unzstd(body: bytes) -> bytes:
    library = _installed("compression.zstd", "backports.zstd", "zstandard")
    if library.__name__ != "zstandard":
        return bytes(library.decompress(body))
    return bytes(library.ZstdDecompressor().stream_reader(body, read_across_frames=True).read())


def _installed(*modules: str) -> Any:
    """The first of these modules. A client offers an encoding only if it has one of them."""
    for module in modules[:-1]:
        with suppress(ImportError):
            return import_module(module)
    return import_module(modules[-1])


_DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": gzip.decompress,
    "x-gzip": gzip.decompress,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}


@dataclass(slots=True)
class AwsEvent:
    """One message of an AWS event stream, which is how Bedrock streams a reply."""

    headers: bytes
    value: Any  # its JSON
    wrapped: bool  # InvokeModel sends the model's JSON in base64, as {"bytes": ...}

    def packed(self) -> bytes:
        """The message as it goes over the wire, with its lengths and checksums."""
        payload = json.dumps(self.value).encode()
        if self.wrapped:
            payload = json.dumps({"bytes": base64.b64encode(payload).decode()}).encode()
        lengths = struct.pack(">II", 16 + len(self.headers) + len(payload), len(self.headers))
        return _with_checksum(_with_checksum(lengths) + self.headers + payload)


def _with_checksum(content: bytes) -> bytes:
    return content + struct.pack(">I", zlib.crc32(content))


def aws_events(body: bytes) -> list[AwsEvent]:
    """The messages of an event stream. Raises `ValueError` unless each holds JSON."""
    events, start = [], 0
    while start < len(body):
        # A message is two lengths and their checksum, headers, a payload and a last checksum.
        end = start + int.from_bytes(body[start : start + 4])
        headers_end = start + 12 + int.from_bytes(body[start + 4 : start + 8])
        if not headers_end + 4 <= end <= len(body):
            raise ValueError(AWS_EVENT_STREAM)
        value = json.loads(body[headers_end : end - 4])
        wrapped = isinstance(value, dict) and isinstance(value.get("bytes"), str)
        if wrapped:
            value = json.loads(base64.b64decode(value["bytes"]))
        events.append(AwsEvent(body[start + 12 : headers_end], value, wrapped))
        start = end
    return events


def events_in(body: Body) -> Any:
    """A reply's JSON, or the list of its events if it is streamed. Raises `ValueError`."""
    if isinstance(body, bytes):
        return [event.value for event in aws_events(body)]
    if (whole := parsed(body)) is not None:
        return whole
    events = [parsed(found[2]) for found in EVENT.finditer(body)]
    if not events or None in events:
        raise ValueError("its reply is neither JSON nor a stream of JSON events")
    return events


def with_replacements(body: Body, replacements: Mapping[str, str]) -> Body:
    """The body with each of these words replaced, unless it is part of a longer number."""
    if isinstance(body, bytes):
        try:
            events = aws_events(body)
        except ValueError:
            return body
        for event in events:
            event.value = json.loads(with_replacements(json.dumps(event.value), replacements))
        return b"".join(event.packed() for event in events)
    if words := "|".join(re.escape(word) for word in replacements if word in body):
        return re.sub(rf"(?<![0-9])(?:{words})(?![0-9])", lambda word: replacements[word[0]], body)
    return body


def pieces_by_field(events: list[Any]) -> dict[tuple[str, ...], list[dict[str, Any]]]:
    """The objects of a stream that hold a text in the same place, by that place's path."""
    pieces = defaultdict(list)
    for event in events:
        for path, holder in _holders(event):
            pieces[path].append(holder)
    return pieces


def _holders(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            place = item.get("index", index) if isinstance(item, dict) else index
            yield from _holders(item, (*path, str(place)))
    elif isinstance(value, dict):
        for name, item in value.items():
            if isinstance(item, str):
                yield (*path, name), value
            else:
                yield from _holders(item, (*path, name))


def texts_in(body: Body) -> Iterator[str]:
    """Each text in a reply, with those of a stream joined, and with JSON in a text opened up."""
    if isinstance(body, bytes):
        try:
            events = [event.value for event in aws_events(body)]
        except ValueError:
            yield body.decode(errors="ignore")
            return
    elif isinstance(whole := parsed(body), dict | list | str):
        yield from _texts_of(whole)
        events = whole if isinstance(whole, list) else []  # Gemini may stream as one array
    elif not (events := [parsed(found[2]) for found in EVENT.finditer(body)]) or None in events:
        yield _EVENT_FIELD.sub("", body)
        # A stream in a format of its own may still send each piece as a JSON text.
        yield "".join(parsed(literal) or "" for literal in re.findall(JSON_TEXT, body))
    for path, holders in pieces_by_field(events).items():
        yield from _texts_of("".join(holder[path[-1]] for holder in holders))


def _texts_of(value: Any) -> Iterator[str]:
    for text in shapes.texts_in(value):
        yield text
        yield from _texts_of(shapes.parsed(text))


def tokens_in(body: Body, headers: dict[str, list[str]]) -> int:
    """The tokens that a model's reply says it used, streamed or not. 0 if it doesn't say."""
    if isinstance(body, bytes):
        try:
            body = json.dumps([event.value for event in aws_events(body)])
        except ValueError:
            return 0
    # A stream repeats a count as it grows, so the last of each name stands.
    counts = {name: int(number) for name, number in _NUMBER_FIELD.findall(body)}
    counts |= {name: int(values[0]) for name, values in headers.items() if values[0].isdecimal()}
    totals = [counts.get(name, 0) for name in _TOTALS]
    sums = [sum(counts.get(name, 0) for name in names) for names in _PARTS]
    return next(filter(None, totals + sums), 0)
