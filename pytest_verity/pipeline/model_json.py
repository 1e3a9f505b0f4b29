"""Find the JSON in a model's reply, past its thoughts, its prose and its slips."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pytest_verity.text.patterns import pattern

_TAGS = "think|thinking|reasoning"
# Thoughts end at a closing tag, in angle or square brackets, or where gpt-oss starts its answer.
END_OF_THOUGHTS = pattern(rf"[<\[]/(?:{_TAGS})[>\]]|final<\|message\|>|assistantfinal", re.I)
START_OF_THOUGHTS = pattern(rf"[<\[](?:{_TAGS})[>\]]|analysis<\|message\|>", re.IGNORECASE)

_THOUGHT = pattern(rf"\A.*</(?:{_TAGS})>", re.DOTALL | re.IGNORECASE)
_OPEN_THOUGHT = pattern(rf"<(?:{_TAGS})>.*\Z", re.DOTALL | re.IGNORECASE)
_JSON_START = pattern(r"""\{\s*+["}]|\[\s*+\{""")
_ESCAPE = pattern(r"\\.", re.DOTALL)
_COMMA_AT_END = pattern(r",\s*+[\]}]")
# A string's closing quote is optional, or each quote of a broken reply would be read to its end.
_TRAILING_COMMA = pattern(r'("(?:[^"\\\n]++|\\.)*+"?)|,(?=\s*+[\]}])')
_MOST_BROKEN = 200  # each broken value is read to its break, so this bounds the time


class Found(NamedTuple):
    """A JSON value at `[start:end]` of a text. A broken one is None, and has no length."""

    start: int
    end: int
    value: Any


def without_thoughts(text: str) -> str:
    """A draft of our own less a reasoning model's thoughts, finished or not."""
    # Cassettes match on a draft as this leaves it, so a change here makes some of them stale.
    return _OPEN_THOUGHT.sub("", _THOUGHT.sub("", text)).strip() if "<" in text else text.strip()


def mended(text: str) -> str:
    """The text without two slips that JSON forbids: an escaped apostrophe, and a last comma."""
    if "\\'" in text:
        text = _ESCAPE.sub(lambda found: "'" if found[0] == "\\'" else found[0], text)
    if _COMMA_AT_END.search(text):
        text = _TRAILING_COMMA.sub(lambda found: found[1] or "", text)
    return text


def values(text: str) -> Iterator[Found]:
    """Each object, and each list of objects, in order. After a broken one come those inside it.

    Example:
        >>> [each.value for each in values('Say {"a": ...}, so: {"a": {"b": 1}}')]
        [None, {'a': {'b': 1}}]
    """
    decoder, at, broken = json.JSONDecoder(strict=False), 0, 0
    while broken < _MOST_BROKEN and (opening := _JSON_START.search(text, at)):
        start = opening.start()
        try:
            value, at = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            at, broken = start + 1, broken + 1
            yield Found(start, start, None)
        else:
            yield Found(start, at, value)
