"""The evidence as the rules read it: its facts, and ways to look them up."""

from __future__ import annotations

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cache, cached_property, lru_cache

from pytest_verity.models import Span
from pytest_verity.rules import facts
from pytest_verity.rules.facts import Fact
from pytest_verity.rules.reading import Reading, once, read
from pytest_verity.rules.values import Value
from pytest_verity.rules.words import ROOT, matched
from pytest_verity.text.evidence import Evidence, Source

__all__ = ["Fact", "Index"]

_SHARED_DOCUMENTS = 16
# A look-up takes at most this many facts for one term or value. That keeps the time linear where
# a long answer repeats a long table.
_MOST_CANDIDATES = 64


@lru_cache(_SHARED_DOCUMENTS)
def _shared_facts_of(source: Source) -> list[Fact]:
    return facts.of_document(source.pieces, source.spans, cache(read))


class Index:
    """The facts of some evidence. Nothing is read until it is needed."""

    def __init__(self, evidence: Evidence) -> None:
        self.spans = evidence
        self._readings: dict[str, Reading] = {}
        self._common: dict[frozenset[str], set[int]] = {}

    def read(self, text: str) -> Reading:
        """The reading of a text, which is made only once. A claim often quotes the evidence."""
        if text not in self._readings:
            self._readings[text] = read(text)
        return self._readings[text]

    @cached_property
    def facts(self) -> list[Fact]:
        """Every clause of every span."""
        found: list[Fact] = []
        before = 0
        for source in self.spans.sources:
            if source.is_shared:
                own = _shared_facts_of(source)
                found += [replace(e, place=e.place + before) for e in own] if before else own
            else:
                found += facts.of_document(source.pieces, source.spans, self.read, before)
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
    """The keys by which a value is looked up. Another spelling of it shares at least one."""
    if value.kind == "date":
        year, month, day = value.date
        return value.date, year or value.text, (month, day) if day else value.text
    if value.kind == "weekday":
        return tuple(("weekday", day) for day in value.days)
    return value.text, value.figure, (value.kind, round(value.amount, 6))


@once
def _wording(reading: Reading) -> tuple[str, ...]:
    return tuple(word.low for word in reading.source if word.low not in ".!。")
