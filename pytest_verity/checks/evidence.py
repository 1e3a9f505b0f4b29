"""The evidence of one inquiry: its spans, its facts, and ways to look them up."""

from __future__ import annotations

import heapq
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import overload

from pytest_verity.checks import facts
from pytest_verity.checks.facts import Fact
from pytest_verity.checks.figures import Audit
from pytest_verity.models import Document, Span
from pytest_verity.text import records
from pytest_verity.text.reading import Reading, once, read
from pytest_verity.text.sentences import Piece
from pytest_verity.text.values import Value
from pytest_verity.text.words import ROOT, matched

__all__ = ["Evidence", "Fact"]

# A document of this many characters is worth keeping for the next case that has it, and is not
# too large to keep.
_SHARED_SIZES = range(4_000, 250_000)
_SHARED_DOCUMENTS = 16
# A look-up takes at most this many facts for one term or value. That keeps the time linear where
# a long answer repeats a long table.
_MOST_CANDIDATES = 64


class _Source:
    """One document, split and read when that is first needed."""

    def __init__(self, document: Document, chunk: int) -> None:
        self.document, self.chunk = document, chunk

    @cached_property
    def pieces(self) -> list[Piece]:
        return records.split(self.document.text)

    @cached_property
    def spans(self) -> list[Span]:
        name, text = self.document.id, self.document.text
        return [
            Span(name, piece.start, piece.end, text[piece.start : piece.end], self.chunk)
            for piece in self.pieces
        ]

    @cached_property
    def facts(self) -> list[Fact]:
        return facts.of_document(self.pieces, self.spans, cache(read))


_shared_source = lru_cache(_SHARED_DOCUMENTS)(_Source)


class Evidence(Sequence[Span]):
    """The spans of some documents, in order. Nothing is split or read until it is needed.

    Example:
        >>> evidence = Evidence([Document("order", '{"order": {"total_cents": 12990}}')])
        >>> evidence[0].text, evidence.texts()
        ('"total_cents": 12990', [['order.total_cents: 12990']])
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = tuple(documents)
        self._readings: dict[str, Reading] = {}
        self._audits: dict[str, Audit] = {}
        self._common: dict[frozenset[str], set[int]] = {}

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

    @cached_property
    def _sources(self) -> list[_Source]:
        sources = []
        chunks: Counter[str] = Counter()
        for document in self.documents:
            make = _shared_source if len(document.text) in _SHARED_SIZES else _Source
            sources.append(make(document, chunks[document.id]))
            chunks[document.id] += 1
        return sources

    @cached_property
    def _spans(self) -> list[Span]:
        return [span for source in self._sources for span in source.spans]

    def offsets(self) -> tuple[tuple[int, int, int], ...]:
        """Each span as its document's index, start and end."""
        return tuple(
            (number, piece.start, piece.end)
            for number, source in enumerate(self._sources)
            for piece in source.pieces
        )

    def texts(self) -> list[list[str]]:
        """The spans as a prompt shows them, document by document. A JSON field has its path."""
        return [
            [
                f"{piece.path}: {records.value_of(span.text)}" if piece.path else span.text
                for piece, span in zip(source.pieces, source.spans, strict=True)
            ]
            for source in self._sources
        ]

    def read(self, text: str) -> Reading:
        """The reading of a claim or a question, which is made only once."""
        if text not in self._readings:
            self._readings[text] = read(text)
        return self._readings[text]

    def audit(self, given: str) -> Audit:
        """The audit of figures against this evidence and what the asker said, made only once."""
        if given not in self._audits:
            self._audits[given] = Audit(self, given)
        return self._audits[given]

    @cached_property
    def facts(self) -> list[Fact]:
        """Every clause of every span."""
        found: list[Fact] = []
        before = 0
        for source in self._sources:
            found += [
                replace(fact, place=fact.place + before) if before else fact
                for fact in source.facts
            ]
            before += len(source.pieces)
        return found

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The stem of every word in the evidence, those of values too."""
        stems = {word.stem for fact in self.facts for word in fact.reading.source}
        return frozenset(stems.union(self._by_term))

    @cached_property
    def initials(self) -> str:
        """The first letters of each fact's terms, in which an acronym can be looked for."""
        return " ".join(
            "".join(word.low[0] for word in fact.reading.words if word.sort == "term")
            for fact in self.facts
        )

    def with_root(self, term: str) -> frozenset[str]:
        """The evidence's stems that start as this term does."""
        return frozenset(self._by_root.get(term[:ROOT], ()))

    def forms(self, terms: frozenset[str]) -> frozenset[str]:
        """The terms, and for any that the evidence lacks, its words with the same root."""
        lacking = terms - self.vocabulary
        return terms | matched(frozenset().union(*map(self.with_root, lacking)), lacking)

    def nearest(self, terms: frozenset[str], most: int = 8) -> list[Fact]:
        """The facts that share the most terms with these, the closest first."""

        def distance(number: int) -> tuple[int, int, int, int]:
            keys, own = self.facts[number].keys, self.facts[number].reading.terms
            return -len(terms & keys), -len(terms & own), len(own), number

        closest = heapq.nsmallest(most, self._candidates(terms), key=distance)
        return [self.facts[number] for number in closest]

    def _candidates(self, terms: frozenset[str]) -> set[int]:
        """The facts with any of the rare terms, and some with as many as may be of the others."""
        having = {term: self._by_term[term] for term in terms if term in self._by_term}
        common = frozenset(term for term in having if len(having[term]) > _MOST_CANDIDATES)
        if common not in self._common:
            best: set[int] = set()
            for term in sorted(common, key=lambda term: (len(having[term]), term)):
                best = best.intersection(having[term]) or best or set(having[term])
            shortest = sorted(best, key=lambda at: (len(self.facts[at].reading.terms), at))
            self._common[common] = set(shortest[:_MOST_CANDIDATES])
        return self._common[common].union(*[each[:_MOST_CANDIDATES] for each in having.values()])

    def with_value(self, value: Value) -> list[Fact]:
        """The facts that may give this value. In long evidence, those that give just this one."""
        if len(self.facts) <= _MOST_CANDIDATES:
            return self.facts
        found = [self._by_value.get(key, [])[:_MOST_CANDIDATES] for key in _keys(value)]
        return [self.facts[number] for number in sorted(set().union(*found))]

    def worded_as(self, claim: str | Reading) -> list[Fact]:
        """The facts whose span is just this text, or whose clause has just this reading's words."""
        wording = claim if isinstance(claim, str) else _wording(claim)
        return self._by_wording.get(wording, [])[:_MOST_CANDIDATES]

    def within(self, spans: Iterable[Span]) -> list[Fact]:
        """The facts that these spans overlap. A recorded span may be cut otherwise than ours."""
        found = []
        for span in spans:
            own = self._by_document.get((span.document, span.chunk), [])
            at = bisect_right(own, span.start, key=lambda fact: fact.span.end)
            while at < len(own) and own[at].span.start < span.end:
                found.append(own[at])
                at += 1
        return found

    @cached_property
    def _by_term(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for number, fact in enumerate(self.facts):
            for term in fact.keys:
                index[term].append(number)
        return index

    @cached_property
    def _by_root(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for stem in self.vocabulary:
            index[stem[:ROOT]].append(stem)
        return index

    @cached_property
    def _by_value(self) -> dict[Hashable, list[int]]:
        index = defaultdict(list)
        for number, fact in enumerate(self.facts):
            for value in fact.reading.values + fact.times:
                for key in _keys(value):
                    index[key].append(number)
            for name in fact.names:  # "port 22" is read as a name
                index[name].append(number)
        return index

    @cached_property
    def _by_wording(self) -> dict[Hashable, list[Fact]]:
        index: dict[Hashable, list[Fact]] = defaultdict(list)
        for fact in self.facts:
            index[fact.span.text].append(fact)
            index[_wording(fact.whole)].append(fact)
        return index

    @cached_property
    def _by_document(self) -> dict[tuple[str, int], list[Fact]]:
        index = defaultdict(list)
        for fact in self.facts:
            index[fact.span.document, fact.span.chunk].append(fact)
        return index


def _keys(value: Value) -> tuple[Hashable, ...]:
    """What another spelling of a value would share with it."""
    if value.kind == "date":
        year, month, day = value.date
        return value.date, year or value.text, (month, day) if day else value.text
    if value.kind == "weekday":
        return tuple(("weekday", day) for day in value.days)
    return value.text, value.figure, (value.kind, round(value.amount, 6))


@once
def _wording(reading: Reading) -> tuple[str, ...]:
    return tuple(word.low for word in reading.source if word.low not in ".!。")
