"""The evidence of one inquiry, cut into spans."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import overload

from pytest_verity.models import Document, Span
from pytest_verity.text import records
from pytest_verity.text.sentences import Piece

Offsets = tuple[int, int, int]  # a span, as its document's index, its start and its end

# A document of this many characters is worth keeping for the next case that has it, and is not
# too large to keep.
_SHARED_SIZES = range(1_000, 250_000)
_SHARED_DOCUMENTS = 16


class Source:
    """One document, which is split when that is first needed."""

    def __init__(self, document: Document, chunk: int) -> None:
        self.document, self.chunk = document, chunk
        self.is_shared = len(document.text) in _SHARED_SIZES

    @cached_property
    def is_private(self) -> bool:
        """Whether it is a prompt or a tool's result, be that read from messages or given."""
        return self.document.origin != "given" or records.opens_with_record(self.document.text)

    @cached_property
    def pieces(self) -> list[Piece]:
        """Its sentences, list items, headings, table rows, code blocks and JSON fields."""
        return records.split(self.document.text)

    @cached_property
    def spans(self) -> list[Span]:
        """A span for each piece."""
        return [self.span(piece.start, piece.end) for piece in self.pieces]

    def span(self, start: int, end: int) -> Span:
        """The span that lies at this place."""
        text = self.document.text[start:end]
        return Span(self.document.id, start, end, text, self.chunk, self.is_private)

    def shown(self, piece: Piece) -> str:
        """A piece as a prompt shows it. A JSON field has its path."""
        text = self.document.text[piece.start : piece.end]
        return f"{piece.path}: {records.value_of(text)}" if piece.path else text

    def heading_above(self, span: Span) -> str:
        """The nearest heading before one of its spans, or an empty text."""
        above = [e for e in self.pieces if e.kind == "heading" and e.end <= span.start]
        return self.document.text[above[-1].start : above[-1].end] if above else ""


_shared_source = lru_cache(_SHARED_DOCUMENTS)(Source)


class Evidence(Sequence[Span]):
    """The spans of some documents, in order. A replay seldom needs them, so they are cut late.

    Example:
        >>> evidence = Evidence([Document("order", '{"order": {"total_cents": 12990}}')])
        >>> evidence[0].text, evidence.texts()
        ('"total_cents": 12990', [['order.total_cents: 12990']])
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = tuple(documents)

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
    def sources(self) -> list[Source]:
        """A source for each document."""
        sources = []
        chunks: Counter[str] = Counter()
        for document in self.documents:
            make = _shared_source if len(document.text) in _SHARED_SIZES else Source
            sources.append(make(document, chunks[document.id]))
            chunks[document.id] += 1
        return sources

    @cached_property
    def _spans(self) -> list[Span]:
        return [span for source in self.sources for span in source.spans]

    def offsets(self) -> tuple[Offsets, ...]:
        """Where each span lies."""
        return tuple(
            (number, piece.start, piece.end)
            for number, source in enumerate(self.sources)
            for piece in source.pieces
        )

    def span_at(self, offsets: Offsets) -> Span:
        """The span at offsets that were recorded, however the documents would be cut today."""
        number, start, end = offsets
        return self.sources[number].span(start, end)

    def source_of(self, span: Span) -> Source:
        """The source that a span is from."""
        return [each for each in self.sources if each.document.id == span.document][span.chunk]

    def texts(self) -> list[list[str]]:
        """The spans as a prompt shows them, document by document."""
        return [list(map(source.shown, source.pieces)) for source in self.sources]


def overlap(one: Span, other: Span) -> bool:
    """Whether two spans share any text. A recorded span may be cut otherwise than today's."""
    same_document = (one.document, one.chunk) == (other.document, other.chunk)
    return same_document and one.start < other.end and other.start < one.end
