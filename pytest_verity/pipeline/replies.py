"""Read the verifier's reply. Forms whose meaning is plain are accepted; nothing is guessed."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pytest_verity.errors import ProviderError
from pytest_verity.models import Conflict, Span
from pytest_verity.pipeline import model_json
from pytest_verity.pipeline.calls import Layout, Reply
from pytest_verity.pipeline.prompts import HOWS
from pytest_verity.pipeline.subject import Subject
from pytest_verity.review import LABELS, Account, Coverage, Label, Review, Score, worst_label
from pytest_verity.text import markdown
from pytest_verity.text.evidence import Evidence, overlap
from pytest_verity.text.hedges import is_hedged
from pytest_verity.text.markdown import Statement, Stretch

_NUMBERS = re.compile(
    r"(?:\[?(?:statement|piece|span|doubt|s|d|#)? ?\d++\]?(?:[, ]++|\.?\Z))+", re.IGNORECASE
)
_LONGEST_NUMBERS = 60  # characters, of numbers that were given as a text
_OTHER_LABELS = {"not_supported": "unsupported", "refuted": "contradicted", "inference": "guess"}
_HOW_OF_LINE = {"as written": "restated", "count": "counted"} | {how: how for how in HOWS}
_MOST_CLOSED = 4  # broken values that are tried with a last brace
_LONGEST_REASON = 400  # characters
_SAME_WORDING = 92  # percent, where a reply names a statement by its text


class UnreadableReply(ValueError):
    """The reply has no plain meaning. The message says why."""


Fields = dict[str, Any]  # a JSON object of the reply, with its keys in lower case


def read_review(reply: Reply, subject: Subject, layout: Layout) -> Review:
    """The review in a reply, whose numbers refer to this layout. Raises `UnreadableReply`."""
    verdict = _verdict_in(model_json.mended(reply.text.strip()), reply.truncated)
    reader = _Reader(subject, layout)
    labels = reader.labels(verdict["claims"])
    return Review(
        labels,
        reader.parts(verdict, labels),
        reader.conflicts(_listed(verdict, "conflicts")),
        speculative=_is_true(verdict.get("speculative")),
        doubts=layout.doubts,
        not_asked=layout.not_asked,
    )


def with_asides(review: Review, draft: str) -> Review:
    """A reply to the short prompt as a whole review. What that left out was taken for no claim."""
    shown = [label.statement for label in review.labels]
    asides = [
        Label(each, "no_claim")
        for each in markdown.statements(draft, markdown.cut(draft))
        if not any(other.start < each.end and each.start < other.end for other in shown)
    ]
    labels = sorted([*review.labels, *asides], key=lambda label: label.statement.start)
    return replace(review, labels=tuple(labels))


def read_scores(text: str, evidence: Evidence, layout: Layout) -> list[Score]:
    """The entailment model's scores, whose numbers refer to this layout."""
    try:
        return [
            Score(
                layout.statements[entry["statement"]][0],
                layout.statements[entry["statement"]][1],
                float(entry["entailment"]),
                float(entry["contradiction"]),
                tuple(evidence.span_at(layout.spans[at]) for at in entry["spans"]),
            )
            for entry in json.loads(text)
        ]
    except (ValueError, LookupError, TypeError) as error:
        raise ProviderError(f"the entailment model's scores can't be read: {error!r}") from None


class _Reader:
    """Turns a verdict's numbers into statements, spans and doubts. Others are dropped."""

    def __init__(self, subject: Subject, layout: Layout) -> None:
        self._draft, self._grounds, self._layout = subject.draft, subject.grounds, layout
        self._statements = list(markdown.statements(subject.draft, layout.statements))

    def labels(self, claims: list[Any]) -> tuple[Label, ...]:
        named = [(entry, name) for entry in map(keys_of, claims) if (name := _label_name(entry))]
        if claims and not named:
            raise UnreadableReply("none of its claims has a known label")
        given = defaultdict(list)
        for entry, name in named:
            if (at := _place_of(entry, self._draft, self._layout.statements)) is not None:
                given[at].append(self._label(entry, name, self._statements[at]))
        return tuple(
            worst_label(given[at]) or Label(statement, "skipped")
            for at, statement in enumerate(self._statements)
        )

    def _label(self, entry: Fields, name: str, statement: Statement) -> Label:
        if name == "guess":  # the reply doesn't say whether the draft marks it as one
            name = "marked_guess" if is_hedged(statement.text) else "unmarked_guess"
        spans = self._spans(_first(entry, "spans", "span"))
        given, working = entry.get("accounts"), entry.get("working")
        accounts = (*self._accounts(given), *_working(working)) if given or working else ()
        if name in ("supported", "abstains", "no_claim"):
            return Label(statement, name, spans, accounts=accounts)
        why = " ".join(" ".join(_texts(entry.get("why"))).split())[:_LONGEST_REASON]
        fault = markdown.plain(" … ".join(_texts(entry.get("fault"))))
        return Label(statement, name, spans, why, fault, accounts)

    def _accounts(self, entries: object) -> Iterator[Account]:
        doubts = self._layout.doubts or ()
        for entry in map(keys_of, entries if isinstance(entries, list) else ()):
            how, detail = str(entry.get("how")).strip().lower(), entry.get("detail")
            detail = str(detail) if isinstance(detail, int | float) else "; ".join(_texts(detail))
            for number in _numbers(entry.get("doubt")):
                if how in HOWS and 1 <= number <= len(doubts):
                    yield Account(
                        doubts[number - 1], how, detail, _is_true(entry.get("approximate"))
                    )

    def parts(self, verdict: Fields, labels: Sequence[Label]) -> tuple[Coverage, ...]:
        listed = _listed(verdict, "parts")
        found = tuple(
            self._part(entry, labels)
            for entry in map(keys_of, listed)
            if isinstance(entry.get("part"), str) and "spans" in entry
        )
        if found or verdict.get("parts") == []:
            return found
        # Only an empty list says that nothing was asked.
        return (Coverage(self._grounds.inquiry.question, (), self._layout.statements),)

    def _part(self, entry: Fields, labels: Sequence[Label]) -> Coverage:
        spans, stretches = self._spans(entry["spans"]), self._layout.statements
        if (named := _first(entry, "statements", "pieces")) is not None:
            given_in = [stretches[n - 1] for n in _numbers(named) if 1 <= n <= len(stretches)]
        else:  # the statements that cite the answer give it
            citing = (e for e in labels if any(overlap(a, b) for a in e.spans for b in spans))
            given_in = [(label.statement.start, label.statement.end) for label in citing]
        reason = "the verifier finds no answer in the evidence"
        return Coverage(entry["part"], spans, tuple(given_in) if spans else (), reason, True)

    def conflicts(self, entries: list[Any]) -> tuple[Conflict, ...]:
        groups = [
            self._spans(keys_of(e).get("spans") if isinstance(e, dict) else e) for e in entries
        ]
        pairs = {frozenset(group[:2]): group[:2] for group in groups if len(group) >= 2}
        return tuple(
            Conflict(first, second, "the verifier finds that they disagree")
            for first, second in pairs.values()
            if first.text.split() != second.text.split()  # a chunk may be retrieved twice
        )

    def _spans(self, value: object) -> tuple[Span, ...]:
        offsets, span_at = self._layout.spans, self._grounds.evidence.span_at
        numbers = dict.fromkeys(_numbers(value))
        return tuple([span_at(offsets[n - 1]) for n in numbers if 1 <= n <= len(offsets)])


def _verdict_in(text: str, truncated: bool) -> Fields:
    """The one verdict that a reply gives. Those that its thoughts sketch don't count."""
    if not text:
        raise UnreadableReply("it is empty")
    verdicts: list[Fields] = []
    broken: list[int] = []  # where values start that can't be read, since the last verdict
    is_thinking, has_json, at = False, False, 0
    for start, end, value in (*model_json.values(text), (len(text), len(text), "")):
        prose, at = text[at:start], end
        if model_json.END_OF_THOUGHTS.search(prose):
            verdicts, broken, is_thinking = [], [], False
        elif model_json.START_OF_THOUGHTS.search(prose):
            is_thinking = True
        if is_thinking and any(map(str.isalnum, prose.replace("```json", ""))):
            verdicts = []  # the thoughts went on after it
        # A list after a break may be a fragment of what broke.
        entry = {"claims": value} if isinstance(value, list) and not broken else keys_of(value)
        has_json |= bool(value) or value == {}
        if value is None:
            broken.append(start)
        elif isinstance(entry.get("claims"), list):
            verdicts, broken = [*verdicts, entry], []
    closed = [] if truncated else [_closed(text[start:]) for start in broken[:_MOST_CLOSED]]
    if whole := next(filter(None, closed), None):
        verdicts.append(whole)
    elif broken or (is_thinking and truncated):
        raise UnreadableReply("its JSON is cut off or broken")
    if not verdicts:
        raise UnreadableReply("it has no list of claims" if has_json else "it holds no JSON")
    if any(each != verdicts[0] for each in verdicts):
        raise UnreadableReply("it holds several different verdicts")
    return verdicts[0]


def _closed(text: str) -> Fields | None:
    """The object, if all that it lacks is its last brace. Models that stop by choice do that."""
    try:
        value = keys_of(json.loads(text.rstrip("` \n") + "}", strict=False))
    except (ValueError, RecursionError):
        return None
    return value if {"claims", "parts", "conflicts"} <= value.keys() else None


def keys_of(entry: object) -> Fields:
    """A JSON object with its keys in lower case. Any other value gives an empty one."""
    return {key.lower(): value for key, value in entry.items()} if isinstance(entry, dict) else {}


def _first(entry: Fields, *keys: str) -> Any:
    """The value of the first key that the entry has. Without a schema, models pick their own."""
    for key in keys:
        if key in entry:
            return entry[key]
    return None


def _listed(reply: Fields, key: str) -> list[Any]:
    value = reply.get(key) or []
    if not isinstance(value, list):
        raise UnreadableReply(f"its {key} are not a list")
    return value


def _label_name(entry: Fields) -> str | None:
    said = str(_first(entry, "label", "verdict")).strip().lower()
    said = said.replace(" ", "_").replace("-", "_")
    return said if said in LABELS else _OTHER_LABELS.get(said)


def _is_true(value: object) -> bool:
    return str(value).lower() == "true"


def _working(value: object) -> Iterator[Account]:
    """Bare lines of working, which name no doubt: "8 * 12 = 96", or "as written: twelve"."""
    for line in (line for each in _texts(value) for line in each.splitlines()):
        form, _, rest = line.partition(":")
        how = _HOW_OF_LINE.get(form.strip().lower())
        yield Account(None, how, rest.strip()) if how else Account(None, "computed", line)


def _texts(value: object) -> list[str]:
    if not value:
        return []
    values = value if isinstance(value, list) else [value]
    return [each.strip() for each in values if isinstance(each, str) and each.strip()]


def _numbers(value: object) -> list[int]:
    if type(value) is int:
        return [value]
    if isinstance(value, list) and set(map(type, value)) <= {int}:
        return value
    if isinstance(value, list):
        return [number for each in value if not isinstance(each, list) for number in _numbers(each)]
    if isinstance(value, float) and value.is_integer():
        return [int(value)]
    if isinstance(value, str) and _NUMBERS.fullmatch(text := value[:_LONGEST_NUMBERS].strip()):
        return [int(digits) for digits in re.findall(r"\d+", text)]
    return []


def _place_of(entry: Fields, draft: str, statements: Sequence[Stretch]) -> int | None:
    """Which statement an entry is about, counted from 0. None if it isn't in the draft."""
    named = _first(entry, "statement", "piece", "number", "claim", "text")
    if numbers := _numbers(named):
        return numbers[0] - 1 if 1 <= numbers[0] <= len(statements) else None
    if not isinstance(named, str):
        return None
    from rapidfuzz import fuzz

    scores = {(a, b): fuzz.ratio(named.lower(), draft[a:b].lower()) for a, b in statements}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _SAME_WORDING:
        return None
    # A near copy with another figure is another statement: it may be the evidence's own sentence.
    has_same_figures = re.findall(r"\d+", named) == re.findall(r"\d+", draft[slice(*best)])
    return statements.index(best) if has_same_figures else None
