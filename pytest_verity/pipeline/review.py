"""Read the verifier's reply. Forms whose meaning is plain are accepted; nothing is guessed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pytest_verity.models import Span
from pytest_verity.pipeline.prompts import LABELS

Stretch = tuple[int, int]  # a start and an end in the draft

_THOUGHT = re.compile(r"\A.*</(?:think|thinking|reasoning)>", re.DOTALL | re.IGNORECASE)
_OPEN_THOUGHT = re.compile(r"<(?:think|thinking|reasoning)>.*\Z", re.DOTALL | re.IGNORECASE)
_JSON_START = re.compile(r"""\{\s*+["}]|\[\s*+\{""")
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_COMMA_AT_END = re.compile(r",\s*+[\]}]")
# A string's closing quote is optional, or each quote of a broken reply would be read to its end.
_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])')
_NUMBERS = re.compile(
    r"(?:\[?(?:statement|piece|span|s|#)? ?\d++\]?(?:[, ]++|\.?\Z))+", re.IGNORECASE
)
_LONGEST_NUMBERS = 60  # characters, of numbers that were given as a text
_OTHER_LABELS = {"not_supported": "unsupported", "refuted": "contradicted"}
_SAME_WORDING = 92  # percent, where a reply names a statement by its text


class Unreadable(ValueError):
    """The reply has no plain meaning. The message says why."""


class Label(NamedTuple):
    """The verifier's word on a stretch of the draft. `spans` holds only those that exist."""

    start: int
    end: int
    label: str
    spans: tuple[Span, ...]
    fault: str = ""
    working: tuple[str, ...] = ()


class Coverage(NamedTuple):
    """A part of the question, the spans that answer it, and where the draft gives that answer."""

    part: str
    spans: tuple[Span, ...]
    given_in: tuple[Stretch, ...] | None = None  # None: the reply doesn't say


@dataclass(frozen=True, slots=True)
class Review:
    """All that the verifier said. A field is None where the reply left it out."""

    labels: tuple[Label, ...] = ()
    parts: tuple[Coverage, ...] = ()
    conflicts: tuple[tuple[Span, Span], ...] | None = None
    speculative: bool | None = None


def without_thoughts(text: str) -> str:
    """The text less a reasoning model's thoughts, finished or not."""
    # Cassettes match on a draft as this leaves it, so a change here makes some of them stale.
    return _OPEN_THOUGHT.sub("", _THOUGHT.sub("", text)).strip() if "<" in text else text.strip()


def parse(
    text: str,
    draft: str,
    spans: Sequence[Span],
    statements: Sequence[Stretch],
    *,
    truncated: bool = False,
) -> Review:
    """Read a reply whose numbers refer to these spans and statements. Raises `Unreadable`."""
    reply = _reply(without_thoughts(text), truncated)
    entries = [_keys(entry) for entry in reply["claims"]]
    labelled = [(entry, label) for entry in entries if (label := _label(entry))]
    if entries and not labelled:
        raise Unreadable("none of its claims has a known label")
    labels = [
        Label(
            *stretch,
            label,
            _cited(_first(entry, "spans", "span"), spans),
            " … ".join(_texts(entry.get("fault"))),
            tuple(line for each in _texts(entry.get("working")) for line in each.splitlines()),
        )
        for entry, label in labelled
        if (stretch := _statement(entry, draft, statements))
    ]
    parts = [
        Coverage(entry["part"], _cited(entry["spans"], spans), _given_in(entry, statements))
        for entry in map(_keys, _listed(reply, "parts"))
        if isinstance(entry.get("part"), str) and "spans" in entry
    ]
    groups = [
        _cited(_keys(entry).get("spans") if isinstance(entry, dict) else entry, spans)
        for entry in _listed(reply, "conflicts")
    ]
    conflicts = tuple((group[0], group[1]) for group in groups if len(group) >= 2)
    speculative = {"true": True, "false": False}.get(str(reply.get("speculative")).lower())
    return Review(
        tuple(labels), tuple(parts), conflicts if "conflicts" in reply else None, speculative
    )


def _reply(text: str, truncated: bool) -> dict[str, Any]:
    if not text:
        raise Unreadable("it is empty")
    values = list(_json_values(_mended(text), truncated))
    replies = [{"claims": each} if isinstance(each, list) else _keys(each) for each in values]
    replies = [reply for reply in replies if isinstance(reply.get("claims"), list)]
    if not replies:
        raise Unreadable("it has no list of claims" if values else "it holds no JSON")
    if any(reply != replies[0] for reply in replies):
        raise Unreadable("it holds several different verdicts")
    return replies[0]


def _mended(text: str) -> str:
    """The text without two slips that JSON forbids: an escaped apostrophe, and a last comma."""
    if "\\'" in text:
        text = _ESCAPE.sub(lambda found: "'" if found[0] == "\\'" else found[0], text)
    if _COMMA_AT_END.search(text):
        text = _TRAILING_COMMA.sub(lambda found: found[1] or "", text)
    return text


def _json_values(text: str, truncated: bool) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(strict=False), 0
    while start := _JSON_START.search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # Looking further would find an inner object, and take a fragment for the whole.
            value, at = None if truncated else _closed(text[start.start() :]), len(text)
            if value is None:
                raise Unreadable("its JSON is cut off or broken") from None
        yield value


def _closed(text: str) -> dict[str, Any] | None:
    """The object, if all that it lacks is its last brace. Models that stop by choice do that."""
    try:
        value = _keys(json.loads(text.rstrip("` \n") + "}", strict=False))
    except (ValueError, RecursionError):
        return None
    return value if {"claims", "parts", "conflicts"} <= value.keys() else None


def _keys(entry: object) -> dict[str, Any]:
    return {key.lower(): value for key, value in entry.items()} if isinstance(entry, dict) else {}


def _first(entry: dict[str, Any], *keys: str) -> Any:
    """The value of the first key that the entry has. Without a schema, models pick their own."""
    for key in keys:
        if key in entry:
            return entry[key]
    return None


def _listed(reply: dict[str, Any], key: str) -> list[Any]:
    value = reply.get(key) or []
    if not isinstance(value, list):
        raise Unreadable(f"its {key} are not a list")
    return value


def _label(entry: dict[str, Any]) -> str | None:
    said = str(_first(entry, "label", "verdict")).strip().lower()
    said = said.replace(" ", "_").replace("-", "_")
    return said if said in LABELS else _OTHER_LABELS.get(said)


def _texts(value: object) -> list[str]:
    if not value:
        return []
    values = value if isinstance(value, list) else [value]
    return [each.strip() for each in values if isinstance(each, str) and each.strip()]


def _numbers(value: object) -> list[int]:
    if type(value) is int:
        return [value]
    if isinstance(value, list) and all(type(each) is int for each in value):
        return value
    if isinstance(value, list):
        return [number for each in value if not isinstance(each, list) for number in _numbers(each)]
    if isinstance(value, float) and value.is_integer():
        return [int(value)]
    if isinstance(value, str) and _NUMBERS.fullmatch(text := value[:_LONGEST_NUMBERS].strip()):
        return [int(digits) for digits in re.findall(r"\d+", text)]
    return []


def _cited(value: object, spans: Sequence[Span]) -> tuple[Span, ...]:
    count = len(spans)
    return tuple([spans[n - 1] for n in dict.fromkeys(_numbers(value)) if 1 <= n <= count])


def _given_in(entry: dict[str, Any], statements: Sequence[Stretch]) -> tuple[Stretch, ...] | None:
    named = _first(entry, "statements", "pieces")
    if named is None:
        return None
    return tuple(statements[n - 1] for n in _numbers(named) if 1 <= n <= len(statements))


def _statement(entry: dict[str, Any], draft: str, statements: Sequence[Stretch]) -> Stretch | None:
    """The statement that an entry is about. One that isn't in the draft is dropped."""
    named = _first(entry, "statement", "piece", "number", "claim", "text")
    if numbers := _numbers(named):
        return statements[numbers[0] - 1] if 1 <= numbers[0] <= len(statements) else None
    if not isinstance(named, str):
        return None
    from rapidfuzz import fuzz

    scores = {(a, b): fuzz.ratio(named.lower(), draft[a:b].lower()) for a, b in statements}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _SAME_WORDING:
        return None
    # A near copy with another figure is another statement: it may be the evidence's own sentence.
    return best if re.findall(r"\d+", named) == re.findall(r"\d+", draft[slice(*best)]) else None
