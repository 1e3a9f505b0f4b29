"""A team's documents, cut into passages and facts for `verity generate` to ask about."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import TypeVar

from pytest_verity.models import Document
from pytest_verity.text.sentences import Piece, split
from pytest_verity.text.words import content_stems

T = TypeVar("T")

# A passage is a case's evidence: about what a retriever returns, and quick for a person to review.
_SHORTEST_PASSAGE = 300  # characters; a shorter section is joined to the next
_LONGEST_PASSAGE = 1500
_FEWEST_TERMS = 3  # a sentence with fewer says too little to ask about

# A number that stands alone. The 20 in "D20" is part of a name.
FIGURE = re.compile(r"(?<![A-Za-z\d.,:/#-])\d{1,15}(?:[.,:]\d+)*(?!\d)")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_CODE_BLOCK = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.DOTALL | re.MULTILINE)
_ONLY_A_MARKER = re.compile(r"[\s>]*(?:[-*+•]|\d+[.)])?\s*")


@dataclass(frozen=True, slots=True)
class Passage:
    """One or a few sections of a document, under the document's title."""

    source: str
    text: str
    pieces: tuple[Piece, ...]

    def text_of(self, piece: Piece) -> str:
        return self.text[piece.start : piece.end]

    @property
    def statements(self) -> list[Piece]:
        """Its sentences, list items and table rows: all but the headings."""
        return [piece for piece in self.pieces if piece.kind not in ("heading", "header")]

    def without(self, removed: Iterable[Piece]) -> str:
        """The text with these pieces taken out, and no gap or bare bullet to give that away."""
        text = self.text
        for piece in sorted(removed, reverse=True):
            before, after = text[: piece.start], text[piece.end :].lstrip(" ")
            line_start = before.rfind("\n") + 1
            rest_of_line, _, later_lines = after.partition("\n")
            if _ONLY_A_MARKER.fullmatch(before[line_start:] + rest_of_line):
                text = before[:line_start] + later_lines
            else:
                text = (before if rest_of_line else before.rstrip(" ")) + after
        return re.sub(r"\n{3,}", "\n\n", text).strip()


@dataclass(frozen=True, slots=True)
class PassageFact:
    """A statement in a passage, for a question to be written about."""

    passage: Passage
    piece: Piece

    @property
    def text(self) -> str:
        return self.passage.text_of(self.piece)

    @property
    def headings(self) -> str:
        """The document's title and the fact's section, as "Handbook > Annual leave"."""
        above = [self.passage.text_of(piece) for piece in self._above if piece.kind == "heading"]
        return " > ".join(dict.fromkeys(above[:1] + above[-1:])) or self.passage.source

    @property
    def lead_in(self) -> str:
        """What it takes to understand the fact: a row's header, or the sentence before."""
        wanted = "header" if self.piece.kind == "row" else "sentence"
        for piece in reversed(self._above):
            if piece.kind == "heading":
                break
            if piece.kind == wanted:
                return self.passage.text_of(piece)
        return ""

    @property
    def neighbours(self) -> list[PassageFact]:
        """The other facts of the passage."""
        return [fact for fact in _facts_of(self.passage) if fact.piece != self.piece]

    @property
    def _above(self) -> list[Piece]:
        return [piece for piece in self.passage.pieces if piece.start < self.piece.start]


def spread_facts(documents: Iterable[Document]) -> list[PassageFact]:
    """Every fact, ordered so that the first few cover as many documents and passages as they can.

    The order is the same on every run, which is what lets an interrupted one resume.
    """
    by_document = [
        _in_turn([_facts_of(passage) for passage in _shuffled(_passages(document))])
        for document in sorted(documents, key=lambda document: _scatter(document.id))
    ]
    return _in_turn(by_document)


def _in_turn(groups: Sequence[Sequence[T]]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    return [item for item in chain.from_iterable(zip_longest(*groups)) if item is not None]


def _shuffled(passages: Iterable[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: _scatter(passage.text))


def _scatter(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _passages(document: Document) -> Iterator[Passage]:
    text = _FRONT_MATTER.sub("", document.text)
    pieces = _prose(text)
    # A passage that starts in mid-section gets that section's heading, and its table's header.
    title = heading = table_header = opening = ""
    start = 0
    for number, piece in enumerate(pieces):
        line_start = text.rfind("\n", 0, piece.start) + 1
        starts_block = number == 0 or piece.block != pieces[number - 1].block
        cut = line_start if starts_block else piece.start
        is_heading, size = piece.kind == "heading", cut - start
        if size >= (_SHORTEST_PASSAGE if is_heading else _LONGEST_PASSAGE):
            yield _passage(document.id, opening + text[start:cut])
            opening = title + ("" if is_heading else heading)
            opening += table_header if piece.kind == "row" else ""
            start = cut
        if is_heading and number == 0:
            title = f"# {text[piece.start : piece.end]}\n\n"
        elif is_heading:
            heading = f"## {text[piece.start : piece.end]}\n\n"
        elif piece.kind == "header" and number + 1 < len(pieces):
            table_header = text[line_start : text.rfind("\n", 0, pieces[number + 1].start) + 1]
    yield _passage(document.id, opening + text[start:])


def _passage(source: str, text: str) -> Passage:
    text = text.strip()
    return Passage(source, text, tuple(_prose(text)))


def _prose(text: str) -> list[Piece]:
    """The text's pieces outside its code blocks, which stay whole and aren't asked about."""
    return split(_CODE_BLOCK.sub(lambda code: "\n" * len(code[0]), text))


def _facts_of(passage: Passage) -> list[PassageFact]:
    """Those with a figure come first, since they make the clearest questions."""
    facts = [PassageFact(passage, piece) for piece in passage.statements]
    worth_asking = [
        fact
        for fact in facts
        if len(content_stems(fact.text)) >= _FEWEST_TERMS and not fact.text.endswith((":", "?"))
    ]
    return sorted(worth_asking, key=lambda fact: not FIGURE.search(fact.text))
