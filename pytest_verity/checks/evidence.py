"""The evidence as spans, and each span as facts: clauses that know what they are about."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import overload

from pytest_verity.checks.similarity import matched
from pytest_verity.models import Document, Span
from pytest_verity.text import attribution, clauses, sentences, tables
from pytest_verity.text.reading import (
    NOTHING,
    Reading,
    left_out,
    opens_with_pronoun,
    read,
    segments,
)
from pytest_verity.text.values import CALENDAR, Value


@dataclass(slots=True)
class Fact:
    """One clause of a span, holding one value of each kind."""

    span: Span
    place: int  # of the span, in the evidence
    text: str  # the clause, put so that it can stand alone
    reading: Reading
    whole: Reading  # the clause before it was cut at its values
    lows: frozenset[str]  # every word of the sentence: a condition anywhere in it binds this clause
    borrowed: frozenset[str]  # terms of the subject that a pronoun or an ellipsis stands for
    names: frozenset[str]  # its own and those borrowed
    heading: frozenset[str]  # terms of the nearest heading, or of the line that opens its list
    topic: frozenset[str]  # the last names that its paragraph spoke of
    keys: frozenset[str]  # every term that it may be about
    times: list[Value]  # its own dates, or else those that it stands under; and its row's values
    row: str = ""  # the first cell, in a table
    untold: frozenset[str] = NOTHING  # its terms that a claim which rests on it leaves out


@dataclass(slots=True)
class _Setting:
    """What the text so far says about the next sentence."""

    headings: list[tuple[int, Reading]] = field(default_factory=list)
    opener: Reading | None = None  # the line that introduces a list
    header: str = ""
    antecedent: frozenset[str] = NOTHING
    antecedent_names: frozenset[str] = NOTHING
    topic: frozenset[str] = NOTHING

    def frames(self) -> list[Reading]:
        return [reading for _, reading in self.headings] + ([self.opener] if self.opener else [])


class Evidence(Sequence[Span]):
    """The spans of some documents, in order. It also reads each text only once."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = tuple(documents)
        self._pieces = [sentences.split(document.text) for document in self.documents]
        self._spans = [
            Span(document.id, piece.start, piece.end, document.text[piece.start : piece.end])
            for document, pieces in zip(self.documents, self._pieces, strict=True)
            for piece in pieces
        ]
        self._readings: dict[str, Reading] = {}

    @overload
    def __getitem__(self, index: int) -> Span: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Span]: ...
    def __getitem__(self, index: int | slice) -> Span | Sequence[Span]:
        return self._spans[index]

    def __len__(self) -> int:
        return len(self._spans)

    def __iter__(self) -> Iterator[Span]:
        return iter(self._spans)

    def offsets(self) -> tuple[tuple[int, int, int], ...]:
        """Each span as its document's index, start and end."""
        return tuple(
            (number, piece.start, piece.end)
            for number, pieces in enumerate(self._pieces)
            for piece in pieces
        )

    def texts(self) -> list[list[str]]:
        """The spans' texts, document by document."""
        return [
            [document.text[piece.start : piece.end] for piece in pieces]
            for document, pieces in zip(self.documents, self._pieces, strict=True)
        ]

    def read(self, text: str) -> Reading:
        """The reading of a text from this inquiry."""
        if text not in self._readings:
            self._readings[text] = read(text)
        return self._readings[text]

    @cached_property
    def facts(self) -> list[Fact]:
        """Every clause of every span."""
        facts: list[Fact] = []
        place = 0
        for pieces in self._pieces:
            setting = _Setting()
            for piece in pieces:
                facts += self._facts_of(piece, place, setting)
                place += 1
        return facts

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The stem of every word in the evidence, those of values too."""
        found: set[str] = set()
        for fact in self.facts:
            found.update(fact.keys, [word.stem for word in fact.reading.source])
        return frozenset(found)

    def forms(self, terms: frozenset[str]) -> frozenset[str]:
        """The terms, and for any that the evidence lacks, its words with the same root."""
        roots = {term[:4] for term in terms - self.vocabulary}
        near = frozenset([each for each in self.vocabulary if each[:4] in roots] if roots else ())
        return terms | matched(near, terms - self.vocabulary) if near else terms

    def nearest(self, terms: frozenset[str], most: int = 8) -> list[Fact]:
        """The facts that share the most terms with these, the closest first."""
        scored = [
            (-shared, -len(terms & fact.reading.terms), len(fact.reading.terms), number)
            for number, fact in enumerate(self.facts)
            if (shared := len(terms & fact.keys))
        ]
        return [self.facts[score[-1]] for score in heapq.nsmallest(most, scored)]

    def within(self, spans: Iterable[Span]) -> list[Fact]:
        """The facts that these spans overlap. A recorded span may be cut otherwise than ours."""
        return [
            fact
            for span in spans
            for fact in self.facts
            if fact.span.start < span.end
            and span.start < fact.span.end
            and fact.span.document == span.document
        ]

    def _facts_of(self, piece: sentences.Piece, place: int, setting: _Setting) -> list[Fact]:
        span = self._spans[place]
        if piece.kind in ("sentence", "heading"):
            setting.header = ""
            if setting.opener and setting.opener.source[-1].low == ":" and ":" not in span.text:
                setting.opener = None
        if piece.kind == "heading":
            setting.headings = [entry for entry in setting.headings if entry[0] < piece.level]
            setting.opener, setting.topic = None, NOTHING
        if piece.kind == "header":
            setting.header = span.text
        if piece.kind == "row":
            return list(self._cells(span, place, setting))
        cited, rest = attribution.split(span.text)
        said = [f"{subject} {rest[a:b]}".lstrip() for a, b, subject in clauses.split(rest)]
        readings = [self.read(text) for text in said]
        frames = setting.frames() + ([self.read(cited)] if cited else [])
        lows = readings[0].lows.union(*[each.lows for each in (*readings[1:], *frames[-1:])])
        facts = []
        for text, whole in zip(said, readings, strict=True):
            facts += _facts(span, place, text, whole, lows, frames, setting)
            frames = frames + _opening_time(whole)
        if piece.kind == "heading":
            setting.headings.append((piece.level, readings[0]))
        elif piece.kind == "sentence" and _opens_list(span.text, readings[-1]):
            setting.opener = readings[-1]
        return facts

    def _cells(self, span: Span, place: int, setting: _Setting) -> Iterator[Fact]:
        """A row's first cell is the subject of each of the others."""
        label = self.read(tables.cells(span.text)[0])
        frames = [*setting.frames(), self.read(tables.cells(setting.header)[0])]
        for text, said in tables.sentences(span.text, setting.header):
            whole, cell = self.read(text), self.read(said)
            for fact in _facts(span, place, text, cell, whole.lows, frames, _Setting()):
                yield replace(
                    fact,
                    whole=whole,
                    borrowed=fact.borrowed | label.terms,
                    names=fact.names | label.name_terms,
                    keys=fact.keys | label.terms,
                    times=label.values + fact.times,
                    row=tables.cells(span.text)[0].casefold(),
                )


def _opens_list(text: str, reading: Reading) -> bool:
    """A line that ends in a colon, or a short title with no full stop."""
    end = text.rstrip("*_")[-1:]
    titled = end.isalnum() and len(reading.words) <= 6 and not reading.subject and ":" not in text
    return bool(reading.source) and (end in (":", "：") or (titled and not _amounts(reading)))


def _amounts(reading: Reading) -> bool:
    return any(value.kind not in CALENDAR for value in reading.values)


def _opening_time(reading: Reading) -> list[Reading]:
    """ "In 2023, …" dates the later clauses of its sentence too."""
    first = reading.values[0] if reading.values else None
    if first and first.kind in CALENDAR and first.start <= 1:
        return [read(first.text)]
    return []


def _facts(
    span: Span,
    place: int,
    text: str,
    whole: Reading,
    lows: frozenset[str],
    frames: list[Reading],
    setting: _Setting,
) -> list[Fact]:
    borrowed = names = NOTHING
    if opens_with_pronoun(whole):
        borrowed, names = setting.antecedent, setting.antecedent_names
    elif whole.subject or whole.name_terms:
        setting.antecedent = whole.subject or whole.name_terms
        setting.antecedent_names = whole.name_terms & setting.antecedent
    if whole.name_terms and (not whole.subject or whole.name_terms & whole.subject):
        setting.topic = whole.name_terms & (whole.subject or whole.name_terms)
    framed = NOTHING.union(*[frame.terms for frame in frames])
    nearest = setting.opener or (setting.headings[-1][1] if setting.headings else None)
    outer = [value for frame in (*frames, *_opening_time(whole)) for value in frame.values]
    facts = []
    parts = segments(whole)
    for number, reading in enumerate(parts):
        shared = borrowed | left_out(parts[0], reading) if number else borrowed
        own = [value for value in reading.values if value.kind in CALENDAR]
        facts.append(
            Fact(
                span=span,
                place=place,
                text=text,
                reading=reading,
                whole=whole,
                lows=lows,
                borrowed=shared,
                names=reading.name_terms | names | (whole.name_terms & shared),
                heading=nearest.terms if nearest else NOTHING,
                topic=setting.topic,
                keys=reading.terms | shared | framed,
                times=own or [value for value in outer if value.kind in CALENDAR],
            )
        )
    return facts
