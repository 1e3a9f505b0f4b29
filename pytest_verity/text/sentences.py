"""Split plain text or Markdown into sentences, list items, headings and table rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pytest_verity.text import listed

Kind = Literal["sentence", "item", "heading", "header", "row"]

# Text with no sentence end at all is cut at a space, so that no span grows without bound.
LONGEST = 1200

# A full stop after these never ends a sentence.
_TITLES = listed(
    "mr mrs ms mx dr prof sr sra st mt ft gen gov sen rep rev hon capt lt col sgt messrs mme mlle "
    "e.g i.e vs v cf viz approx ca incl excl esp z.b bzw ggf"
)
# These don't end a sentence before a number.
_BEFORE_NUMBERS = listed(
    "no nos nr fig figs art sec sect ch vol p pp para ext tel ref est max min op rs jan feb mar "
    "apr jun jul aug sep sept oct nov dec"
)
# These end a sentence only before a word that plainly starts one.
_SHORT_FORMS = listed("inc ltd co corp bros jr dept ave rd blvd etc al assn univ")
_OPENERS = listed(
    "a an the it its this that these those they their there he she his her we our you your i in "
    "on at for if but however all each no some after before when as by to please"
)

_LINE = re.compile(r"(?!\Z)[^\n\r\x0b\x0c\x85\u2028\u2029]*(?:\r\n|[\s\S]|\Z)")
_MARKER = re.compile(
    r"[ \t\ufeff]*(?:>[ \t]*)*"
    r"(?:(?P<heading>#{1,6}[ \t]+)|(?P<item>(?:[-*+•·–]|\d{1,2}[.)]|\(?[a-z]\))[ \t]+))?"
)
_RULE = re.compile(r"[-=_*|: \t+]+|(?:```|~~~)[\w+-]*")
# It starts with one class of characters, which lets the search skip ahead quickly.
_END = re.compile(
    r"[.!?…。！？؟।](?:(?<=[。！？؟।])[。！？]*+[」』”’）)]*+"
    r"|(?<![.!?…]{2})[.!?…]*+[\"'”’)\]*_]*+(?: ?\[\d{1,3}(?:, ?\d{1,3})*\])*(?=\s)"
    r"|(?<=[a-z]{3}\.)(?=[A-Z][a-z]+ ))"
)
_WORD_BEFORE = re.compile(r"[\w.]*\Z")
_WORD_AFTER = re.compile(r"\s*+[\"'“‘(\[*_¿¡]*+(\w*)(\.?)")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]|[a-z]")
_LABELLED = re.compile(r"[^:]{1,40}:\s")
_ALPHANUMERIC = re.compile(r"[^\W_]")


class Piece(NamedTuple):
    """A stretch of a text. Pieces with the same `block` share a paragraph or a list item."""

    start: int
    end: int
    kind: Kind
    block: int
    level: int = 0  # of a heading


def split(text: str) -> list[Piece]:
    """The text's pieces in order, without their list or heading markers. Takes linear time."""
    pieces = []
    for number, (start, end, kind, level) in enumerate(_blocks(text)):
        stretches = _sentences(text, start, end) if kind in ("sentence", "item") else [(start, end)]
        for stretch in stretches:
            for left, right in _bounded(text, *stretch):
                if _ALPHANUMERIC.search(text, left, right):
                    pieces.append(Piece(left, right, kind, number, level))
    return pieces


def _blocks(text: str) -> list[tuple[int, int, Kind, int]]:
    blocks: list[tuple[int, int, Kind, int]] = []
    previous = ""  # the line before, if this one could continue it
    for line in _LINE.finditer(text):
        marker = _MARKER.match(text, line.start(), line.end())
        assert marker is not None
        body = text[marker.end() : line.end()].rstrip()
        start, end = marker.end(), marker.end() + len(body)
        kind: Kind = "item" if marker["item"] else "sentence"
        if not body or _RULE.fullmatch(body):
            if previous and "-" in body and "|" in body:
                blocks[-1] = (*blocks[-1][:2], "header", 0)
            elif previous and body.startswith("=="):
                blocks[-1] = (*blocks[-1][:2], "heading", 1)
            previous = ""
            continue
        if marker["heading"]:
            blocks.append((start, end, "heading", marker["heading"].count("#")))
        elif "|" in body and (body[0] == "|" or (blocks and blocks[-1][2] in ("header", "row"))):
            blocks.append((start, end, "row", 0))
        elif kind == "sentence" and previous and _continues(previous, body):
            blocks[-1] = (blocks[-1][0], end, *blocks[-1][2:])
        else:
            blocks.append((start, end, kind, 0))
        previous = body if blocks[-1][2] != "heading" else ""
    return blocks


def _continues(previous: str, line: str) -> bool:
    """Whether a line break is only hard wrapping."""
    if previous[-1] in ":|" or _LABELLED.match(line):
        return False
    last = previous[-20:].rsplit(None, 1)[-1]
    if last in ("the", "a", "an", "of", "to", "in", "on", "by", "at", "for", "and", "is", "within"):
        return True
    wrapped = len(previous) >= 60 or (len(previous) >= 25 and line[0].islower())
    return wrapped or previous[-1] == ","


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _END.finditer(text, start, end):
        if stop[0][0] != "." or _ends_sentence(text, start, stop):
            yield start, stop.end()
            start = stop.end()
    yield start, end


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    last = text[max(start, stop.start() - 8) : stop.start()].rpartition(" ")[2]
    if len(last) > 6 and last.isalpha() and stop[0] == ".":
        return True  # too long for an abbreviation
    before = _WORD_BEFORE.search(text, max(start, stop.start() - 12), stop.start())
    after = _WORD_AFTER.match(text, stop.end(), stop.end() + 40)
    assert before is not None
    assert after is not None
    word, following = before[0].lower(), after[1]
    if word in _TITLES and not (word in ("ms", "ft", "v", "st") and following.lower() in _OPENERS):
        return False
    if word in _BEFORE_NUMBERS and following[:1].isdigit():
        return False
    if word in _SHORT_FORMS or _DOTTED.fullmatch(word):
        if not following[:1].isupper() or (len(following) == 1 and after[2]):
            return False
        return following.lower() in _OPENERS or _is_no_initial(text, start, before)
    if word.isdigit() and len(word) <= 2 and not text[start : before.start()][-20:].strip():
        return False  # the number of a step
    return not (stop[0].startswith("..") and following[:1].islower())


def _is_no_initial(text: str, start: int, word: re.Match[str]) -> bool:
    """Tell "at 5 p.m. Doors…", "4 °C. Buffer…" and "line B. Both…" from "J. Smith"."""
    if word[0].lower() in ("a.m", "p.m", "etc"):
        return True
    lead = text[max(start, word.start() - 12) : word.start()].lower()
    labels = ("line ", "plan ", "type ", "grade ", "zone ", "block ", "vitamin ", "schedule ")
    return len(word[0]) == 1 and (
        lead.rstrip()[-1:] in tuple("°0123456789") or lead.endswith(labels)
    )


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        while start < end and text[start].isspace():
            start += 1
        cut = end
        if end - start > LONGEST:
            cut = text.rfind(" ", start + LONGEST // 2, start + LONGEST)
            cut = cut if cut > 0 else start + LONGEST
        yield start, start + len(text[start:cut].rstrip())
        start = cut
