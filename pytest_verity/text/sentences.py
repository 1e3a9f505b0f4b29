"""Split plain text or Markdown into sentences, list items, headings, table rows and code blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import sentencex

from pytest_verity.text import english, listed, tables
from pytest_verity.text.patterns import pattern

Kind = Literal["sentence", "item", "heading", "header", "row", "code", "field"]

# Text with no sentence end at all is cut at a space, so that no span grows without bound.
LONGEST = 1200
# A line this long was probably wrapped. So was a shorter one, if the next starts in lower case.
_FULL_LINE = 60
_NARROW_LINE = 25

# No sentence ends with one of these, so a line that does was wrapped.
_UNFINISHED = english.BE | listed(
    "the a an of to in on by at for from with within than and or per your our their its"
)

_LINE = pattern(r"(?!\Z)[^\n\r\x0b\x0c\x85\u2028\u2029]*(?:\r\n|[\s\S]|\Z)")
_MARKER = pattern(
    r"[ \t\ufeff]*(?:>(?![\d=])[ \t]*)*(?:(?P<heading>#{1,6}[ \t]+)"
    r"|(?P<item>(?:[-*+•·–]|(?P<number>\d{1,2}[.)])|\(?[a-z]\))[ \t]+))?"
)
_RULE = pattern(r"[-=_*|:`~ \t+]+")
_FENCE = pattern(
    r"^[ \t>\ufeff]*+(?:(?:[-*+]|\d\d?[.)]) +)?(?P<fence>`{3,}+|~{3,}+)(?P<language>[^`\n]*+)$",
    re.MULTILINE,
)
# Markdown that closes a sentence: emphasis, and the address of a citation's link.
_CLOSING = pattern(r"(?<=\S)[*_]*+(?:(?<=\])\([^\s()]*+\))?")
# A sentence ends at a gap, or where text from a PDF has lost one. "quill.Client(" goes on.
_GAP = pattern(r"(?<=\s)|\s|(?<=[a-z]{3}\.)[A-Z][a-z]+ ")
# What misleads sentencex: a wrapped line's end, half of a character, and a marker after "。".
_MISLEADING = pattern(
    r"[\n\r\ud800-\udfff]|(?<=[。！？])(?:\[\^?\d+\])+", hint=r"[\n\r\ud800-\udfff\[]"
)
_STEP_NUMBER = pattern(r"[\s*_]*+(?:step )?\d\d?\.[\s*_]*", re.IGNORECASE)
_LABELLED = pattern(r"[^:]{1,40}:\**\s")
_ALPHANUMERIC = pattern(r"[^\W_]")


class Piece(NamedTuple):
    """A stretch of a text, without its list or heading marker."""

    start: int
    end: int
    kind: Kind  # a "header" is a table's first row; a "field" is from `records`
    block: int  # pieces of one paragraph, list item or JSON object share it
    level: int = 0  # of a heading
    numbered: bool = False  # it is in a numbered list
    path: str = ""  # of a field


def split(text: str) -> list[Piece]:
    r"""The text's pieces in order. Every word is in one of them. Takes linear time.

    A fenced code block is one piece, with its fences.

    Example:
        >>> text = "# Fees\nDr. Lee charges $5. It is due now."
        >>> [text[piece.start : piece.end] for piece in split(text)]
        ['Fees', 'Dr. Lee charges $5.', 'It is due now.']
    """
    blocks: list[Piece] = []
    at = 0
    for start, end in code_blocks(text):
        blocks += [*_blocks(text, at, start), Piece(start, end, "code", 0)]
        at = end
    blocks += _blocks(text, at, len(text))
    return [
        Piece(start, end, block.kind, number, block.level, block.numbered)
        for number, block in enumerate(blocks)
        for start, end in _stretches(text, block)
        if _ALPHANUMERIC.search(text, start, end)
    ]


def code_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Where each fenced code block starts and ends."""
    if "```" not in text and "~~~" not in text:
        return
    opening = None
    for line in _FENCE.finditer(text):
        if opening is None:
            opening = line
        elif line["fence"].startswith(opening["fence"]) and not line["language"].strip():
            yield opening.start("fence"), line.end("fence")
            opening = None
    # A lone fence with no language may close a block that began before this chunk did.
    if opening and opening["language"].strip():
        yield opening.start("fence"), len(text.rstrip())


def _blocks(text: str, first: int, last: int) -> list[Piece]:
    """The paragraphs, list items, headings and rows in a stretch that has no code block."""
    blocks: list[Piece] = []
    previous = ""  # the line before, if this one could continue it
    lines = list(_LINE.finditer(text, first, last))
    delimited = tables.delimited([line[0] for line in lines])
    for number, line in enumerate(lines):
        marker = _MARKER.match(text, line.start(), line.end())
        assert marker is not None
        body = text[marker.end() : line.end()].rstrip()
        start, end = marker.end(), marker.end() + len(body)
        if not body or _RULE.fullmatch(body):
            if previous and "-" in body and "|" in body:
                blocks[-1] = blocks[-1]._replace(kind="header")
            elif previous and body.startswith("=="):
                blocks[-1] = blocks[-1]._replace(kind="heading", level=1)
            previous = ""
            continue
        in_table = bool(blocks) and blocks[-1].kind in ("header", "row")
        if marker["heading"]:
            blocks.append(Piece(start, end, "heading", 0, marker["heading"].count("#")))
        elif "|" in body and (body[0] == "|" or in_table):
            blocks.append(Piece(start, end, "row", 0))
        elif marker["item"]:
            blocks.append(Piece(start, end, "item", 0, numbered=bool(marker["number"])))
        elif number in delimited:
            blocks.append(Piece(start, end, "row" if number - 1 in delimited else "header", 0))
        elif previous and not in_table and _continues(previous, body):
            blocks[-1] = blocks[-1]._replace(end=end)
        else:
            blocks.append(Piece(start, end, "sentence", 0))
        previous = "" if marker["heading"] else body
    return blocks


def _continues(previous: str, line: str) -> bool:
    """Whether a line break is only hard wrapping, as in text from a PDF."""
    is_title = previous.startswith("**") and previous.endswith("**")
    if is_title or previous[-1] in ":|" or " | " in line:
        return False
    is_hyphenated = previous[-1] == "-" and previous[-2:-1].isalpha()
    if is_hyphenated or previous[-20:].rsplit(None, 1)[-1] in _UNFINISHED:
        return True
    if _LABELLED.match(line):
        return False
    width = _NARROW_LINE if line[0].islower() else _FULL_LINE
    return len(previous) >= width or previous[-1] == ","


def _stretches(text: str, block: Piece) -> Iterator[tuple[int, int]]:
    if block.kind == "code":
        yield block.start, block.end
        return
    start = block.start
    if block.kind in ("sentence", "item"):
        sentences = _MISLEADING.sub(lambda found: " " * len(found[0]), text[start : block.end])
        for each in sentencex.get_sentence_boundaries("en", sentences)[:-1]:
            end = block.start + each["end_index"]
            end = closing.end() if (closing := _CLOSING.match(text, end, block.end)) else end
            has_gap = _GAP.match(text, end) or not each["text"].rstrip()[-1:].isascii()
            if start < end and has_gap and not _STEP_NUMBER.fullmatch(text, start, end):
                yield from bounded(text, start, end)
                start = end
    yield from bounded(text, start, block.end)


def bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A stretch without its outer spaces, cut at a line's or a word's end if it is too long."""
    while start < end:
        while start < end and text[start].isspace():
            start += 1
        cut = end
        if end - start > LONGEST:
            window = (start + LONGEST // 2, start + LONGEST)
            gaps = (text.rfind("\n", *window), text.rfind(" ", *window), window[1])
            cut = next(gap for gap in gaps if gap > 0)
        yield start, start + len(text[start:cut].rstrip())
        start = cut
