"""Read the verifier's reply. Forms whose meaning is plain are accepted; nothing is guessed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from pytest_verity.models import Span
from pytest_verity.pipeline.prompts import LABELS

_THOUGHT = re.compile(r"\A.*</(?:think|thinking|reasoning)>", re.DOTALL | re.IGNORECASE)
_OPEN_THOUGHT = re.compile(r"<(?:think|thinking|reasoning)>.*\Z", re.DOTALL | re.IGNORECASE)
_JSON_START = re.compile(r"""\{\s*["}]|\[\s*\{""")
_COMMA_AT_END = re.compile(r",\s*+[\]}]")
_TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*[\]}])')
_NUMBERS = re.compile(r"(?:\[?(?:statement|span|s|#)? ?\d++\]?(?:[, ]++|\.?\Z))+", re.IGNORECASE)
_OTHER_LABELS = {"not_supported": "unsupported", "refuted": "contradicted"}


class Unreadable(ValueError):
    """The reply has no plain meaning. The message says why."""


class Label(NamedTuple):
    """The verifier's word on a stretch of the draft. `spans` holds only those that exist."""

    start: int
    end: int
    label: str
    spans: tuple[Span, ...]


class Coverage(NamedTuple):
    """A part of the question, and the spans in which the verifier finds its answer."""

    part: str
    spans: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Review:
    """All that the verifier said."""

    labels: tuple[Label, ...] = ()
    parts: tuple[Coverage, ...] = ()
    conflicts: tuple[tuple[Span, Span], ...] = ()


def without_thoughts(text: str) -> str:
    """The text less a reasoning model's thoughts, finished or not."""
    # Cassettes match on a draft as this leaves it, so a change here makes some of them stale.
    return _OPEN_THOUGHT.sub("", _THOUGHT.sub("", text)).strip() if "<" in text else text.strip()


def parse(
    text: str, draft: str, spans: Sequence[Span], statements: Sequence[tuple[int, int]]
) -> Review:
    """Read a reply whose numbers refer to these spans and statements."""
    reply = _reply(without_thoughts(text))
    entries = [_keys(entry) for entry in reply["claims"] if isinstance(entry, dict)]
    labelled = [(entry, label) for entry in entries if (label := _label(entry))]
    if reply["claims"] and not labelled:
        raise Unreadable("none of its claims has a known label")
    labels = [
        Label(*stretch, label, _cited(entry.get("spans", entry.get("span")), spans))
        for entry, label in labelled
        if (stretch := _anchor(entry, draft, statements))
    ]
    parts = [
        Coverage(entry["part"], _cited(entry["spans"], spans))
        for entry in map(_keys, _listed(reply, "parts"))
        if isinstance(entry.get("part"), str) and "spans" in entry
    ]
    pairs = [
        _cited(_keys(entry).get("spans") if isinstance(entry, dict) else entry, spans)
        for entry in _listed(reply, "conflicts")
    ]
    return Review(tuple(labels), tuple(parts), tuple((p[0], p[1]) for p in pairs if len(p) >= 2))


def _reply(text: str) -> dict[str, Any]:
    if not text:
        raise Unreadable("it is empty")
    values = list(_json_values(text))
    replies = [{"claims": each} if isinstance(each, list) else _keys(each) for each in values]
    replies = [reply for reply in replies if isinstance(reply.get("claims"), list)]
    if not replies:
        raise Unreadable("it has no list of claims" if values else "it holds no JSON")
    if any(reply != replies[0] for reply in replies):
        raise Unreadable("it holds several different verdicts")
    return replies[0]


def _json_values(text: str) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(strict=False), 0
    if _COMMA_AT_END.search(text):
        text = _TRAILING_COMMA.sub(lambda found: found[1] or "", text)
    while start := _JSON_START.search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # Looking further would find an inner object, and take a fragment for the whole.
            raise Unreadable("its JSON is cut off or broken") from None
        yield value


def _keys(entry: object) -> dict[str, Any]:
    return {key.lower(): value for key, value in entry.items()} if isinstance(entry, dict) else {}


def _listed(reply: dict[str, Any], key: str) -> list[Any]:
    value = reply.get(key) or []
    if not isinstance(value, list):
        raise Unreadable(f"its {key} are not a list")
    return value


def _label(entry: dict[str, Any]) -> str | None:
    said = re.sub("[ -]", "_", str(entry.get("label", entry.get("verdict"))).strip().lower())
    return said if said in LABELS else _OTHER_LABELS.get(said)


def _numbers(value: object) -> list[int]:
    if type(value) is int:
        return [value]
    if isinstance(value, list):
        return [number for each in value if not isinstance(each, list) for number in _numbers(each)]
    if isinstance(value, float) and value.is_integer():
        return [int(value)]
    if isinstance(value, str) and _NUMBERS.fullmatch(text := value[:60].strip()):
        return [int(digits) for digits in re.findall(r"\d+", text)]
    return []


def _cited(value: object, spans: Sequence[Span]) -> tuple[Span, ...]:
    return tuple(spans[n - 1] for n in dict.fromkeys(_numbers(value)) if 1 <= n <= len(spans))


def _anchor(
    entry: dict[str, Any], draft: str, statements: Sequence[tuple[int, int]]
) -> tuple[int, int] | None:
    """The statement that an entry is about. One that isn't in the draft is dropped."""
    named = entry.get("statement", entry.get("claim", entry.get("text")))
    if numbers := _numbers(named):
        return statements[numbers[0] - 1] if 1 <= numbers[0] <= len(statements) else None
    if not isinstance(named, str):
        return None
    scores = {(a, b): fuzz.ratio(named.lower(), draft[a:b].lower()) for a, b in statements}
    best = max(scores, key=scores.__getitem__, default=None)
    # A near copy with another figure is another statement: it may be the evidence's own sentence.
    same_figures = best and re.findall(r"\d+", named) == re.findall(r"\d+", draft[slice(*best)])
    return best if best and same_figures and scores[best] >= 92 else None
