"""A draft as it was written: its verbatim pieces, their plain text, and its citation markers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from pytest_verity.models import Document, Span
from pytest_verity.text import sentences, tables
from pytest_verity.text.attribution import NUMBERED_SOURCE

_NUMBERED = r"\[\^?(?:(?:source|doc|document|passage)[ _:]?)?(\d{1,3}(?:[,–-] ?\d{1,3})*)\]"
_NAMED = r"\[(?:source: ?)?([\w./-]{1,100}\.[a-z]\w{0,4})\](?!\()"
_CITATION = re.compile(
    rf" ?(?:{_NUMBERED}(?:\([^)\s]*\))?|{_NAMED}|【[^】]{{0,40}}】"
    r"|\( ?(?:see |from |per |as (?:stated|mentioned) in )?"
    r"(?:sources?|doc|documents?|passages?|spans?|ref)\b:? ?[^()]{0,40}\))",
    re.IGNORECASE,
)
_MARKER = re.compile(rf"{_NUMBERED}|【(\d{{1,3}})】|\[([^\[\]\n]{{1,100}})\](?!\()", re.IGNORECASE)
_MARKUP = re.compile(r"[\[(【*_`]")
_LINK = re.compile(r"!?\[([^\[\]]{1,200})\]\([^)\s]{1,500}\)")
_EMPHASIS = re.compile(r"\*+(?=\S)|(?<=\S)\*+|(?<!\w)_+(?=\w)|(?<=[^\W_])_+(?!\w)")
_INLINE_CODE = re.compile(r"`+([^`]*)`+")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*\n?", re.MULTILINE)
_LINE_START = re.compile(r"(?:> ?)*(?:(?:#{1,6}|[-*+•·–]|\d{1,2}[.)]|\(?[a-z]\))\s+)?")
_TABLE_RULE = re.compile(r"\s*\n[ \t]*\|?[ :]*-[-|: ]*\|")
_WORD_CHARACTER = re.compile(r"[^\W_]")


class Piece(NamedTuple):
    """A sentence, list item, heading, table row or code block of the draft."""

    start: int
    end: int
    body: str  # verbatim, less its bullet or heading marks
    text: str  # as plain text; a row's cells are named after their columns
    is_row: bool = False


def cut(draft: str) -> list[tuple[int, int]]:
    """Where each piece lies, with its bullet or number. Between them lies no word."""
    stretches: list[tuple[int, int]] = []
    done = 0
    for found in sentences.split(draft):
        start = max(done, draft.rfind("\n", done, found.start) + 1)
        if skipped := _WORD_CHARACTER.search(draft, done, start):
            start = skipped.start()
        start = found.start - len(draft[start : found.start].lstrip())
        stretches.append((start, done := found.end))
    if rest := _WORD_CHARACTER.search(draft, done):
        stretches.append((rest.start(), len(draft.rstrip())))
    return stretches


def pieces(draft: str, stretches: Iterable[tuple[int, int]]) -> Iterator[Piece]:
    """The pieces that lie at these stretches."""
    header = ""
    for start, end in stretches:
        body = without_bullet(draft[start:end])
        text = plain(body)
        if _TABLE_RULE.match(draft, end):
            header = text
            yield Piece(start, end, body, ", ".join(tables.cells(text)), is_row=True)
        elif body.startswith("|") or (header and "|" in body):
            cells = "; ".join(said for said, _ in tables.sentences(text, header))
            yield Piece(start, end, body, cells, is_row=True)
        else:
            header = ""
            yield Piece(start, end, body, text)


def without_bullet(verbatim: str) -> str:
    """A piece less the "-", "2." or "##" that opens its line."""
    opening = _LINE_START.match(verbatim)
    return verbatim[opening.end() :] if opening else verbatim


def plain(markdown: str) -> str:
    """Markdown as plain text on one line, with no citation. Code keeps its stars and brackets."""
    if markdown.startswith(("```", "~~~")):
        markdown = _FENCE.sub("", markdown)
    elif _MARKUP.search(markdown):
        # Prose and code alternate in what `split` gives.
        stretches = _INLINE_CODE.split(_LINK.sub(_link_text, markdown))
        for at in range(0, len(stretches), 2):
            prose = _CITATION.sub("", stretches[at])
            stretches[at] = _EMPHASIS.sub("", prose).replace("**", "").replace("`", "")
        markdown = "".join(stretches)
    return " ".join(markdown.split())


def _link_text(link: re.Match[str]) -> str:
    return link[0] if link[1].isdecimal() else link[1]  # [2](url) is a citation


def citations_hold(
    draft: str, documents: Sequence[Document], claims: Sequence[tuple[int, int, Sequence[Span]]]
) -> bool | None:
    """Whether each marker, such as [2] or [returns.md], names a document that supports its claim.

    `claims` gives each claim's start, end and supporting spans. A marker outside any claim, as in
    a list of sources, only has to name a document. None means that the draft has no marker.
    """
    if "[" not in draft and "【" not in draft:
        return None
    verdicts = []
    for start, end in _with_trailing_markers(draft):
        own = [spans for first, last, spans in claims if first < end and start < last]
        support = {(span.document, span.chunk) for spans in own for span in spans}
        for named in _markers(draft[start:end], documents):
            verdicts.append(bool(named & support if own else named))
    return all(verdicts) if verdicts else None


def _with_trailing_markers(draft: str) -> list[tuple[int, int]]:
    """The pieces, where one that is only a marker belongs to the piece before it."""
    stretches: list[tuple[int, int]] = []
    for start, end in cut(draft):
        same_line = bool(stretches) and "\n" not in draft[stretches[-1][1] : start]
        if same_line and not _WORD_CHARACTER.search(_MARKER.sub("", draft[start:end])):
            start = stretches.pop()[0]
        stretches.append((start, end))
    return stretches


def _markers(piece: str, documents: Sequence[Document]) -> Iterator[set[tuple[str, int]]]:
    """For each marker in a piece, the documents that it names, as their ids and chunks."""
    if piece.startswith(("```", "~~~")):
        return
    seen: Counter[str] = Counter()
    places = []
    for document in documents:
        places.append((document.id, seen[document.id]))
        seen[document.id] += 1
    for marker in _MARKER.finditer(_INLINE_CODE.sub("", piece)):
        if marker[3] is None:
            for number in _cited_numbers(marker[1] or marker[2]):
                by_id = {place for place in places if place[0] == str(number)}
                yield by_id or set(places[number - 1 : number] if number else ())
            continue
        for name in re.split(r"[,;] ?", re.sub(r"(?i)^source: ?", "", marker[3])):
            named = {place for place in places if name in (place[0], PurePosixPath(place[0]).name)}
            if named or re.fullmatch(_NAMED, f"[{name}]"):  # "[sic]" is no marker
                yield named


def _cited_numbers(marker: str) -> Iterator[int]:
    for item in marker.split(","):
        ends = [int(number) for number in re.findall(r"\d+", item)]
        yield from range(min(ends), max(ends) + 1)


def citations(markdown: str) -> list[str]:
    """What `plain` leaves out as a citation, such as "[2]" and "(Source: returns policy)"."""
    return [found[0] for found in _CITATION.finditer(markdown)]


def without_footnotes(markdown: str) -> str:
    """The words that a reader sees, less numbered markers such as [2] and "Passage 2"."""
    shown = re.sub(_NUMBERED, "", _LINK.sub(r"\1", markdown), flags=re.IGNORECASE)
    return NUMBERED_SOURCE.sub("", shown)
