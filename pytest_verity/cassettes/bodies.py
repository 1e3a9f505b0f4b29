"""Opens up HTTP bodies: compression, AWS's binary event stream, and the tokens that a reply counts.

A body has to be readable before it can be searched for secrets.
"""

from __future__ import annotations

import base64
import gzip
import json
import re
import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any

AWS_EVENT_STREAM = "application/vnd.amazon.eventstream"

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


def tokens_in(body: str | bytes, headers: dict[str, list[str]]) -> int:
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
