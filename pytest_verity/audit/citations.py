"""Check a draft's citations: `[2]`, `[^2]` and a document's name.

Markers in other styles are ids of a vendor's own, which we can't tie to a document.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from pytest_verity.review import Label
from pytest_verity.text import markdown
from pytest_verity.text.evidence import Evidence
from pytest_verity.text.patterns import pattern

_MARKER = pattern(
    rf"{markdown.NUMBERED_MARKER}|【(\d{{1,3}})】"
    rf"|\[([^\[\]\n]{{1,100}})\](?!\()|\(([^()\n]{{1,100}})\)",
    re.IGNORECASE,
)
_FILE_NAME = pattern(markdown.FILE_NAME)
_FOOTNOTE = pattern(r"^[ \t>*-]*\[\^?\d{1,3}\]:?[ \t]+\S", re.MULTILINE)
_OWN_NUMBERS = pattern(
    r"\[\^?\d{1,3}\]|^\W*(?:passage|source|document|doc|chunk) ?#?\d{1,3}\b", re.I | re.MULTILINE
)

Place = tuple[str, int]  # a document's id, and its chunk


class Citation(NamedTuple):
    """One document that a marker names, and how that stands."""

    label: int | None  # the place in the review of the statement that it belongs to
    marker: str
    exists: bool
    supports: bool


def find(draft: str, labels: Sequence[Label], evidence: Evidence) -> list[Citation]:
    """Each citation that can be checked.

    A marker vouches for its own statement, and for the unmarked ones before it on its line. One
    outside any supported statement, as in a list of sources, only has to name a document.
    """
    if not ("[" in draft or "【" in draft or "(" in draft):
        return []
    prose, found = markdown.without_code(draft), []
    earliest = done = 0
    for marker, named in _markers(prose, evidence):
        if any(map(str.isalnum, _MARKER.sub("", prose[done : marker.start()]))):
            earliest = max(done, prose.rfind("\n", 0, marker.start()))
        done = marker.end()
        covered = [
            at
            for at, label in enumerate(labels)
            if label.statement.start <= marker.start()
            and (earliest <= label.statement.start or marker.start() < label.statement.end)
        ]
        claims = [at for at in covered if labels[at].name == "supported"]
        support = {(span.document, span.chunk) for at in claims for span in labels[at].spans}
        own = max(claims or covered, default=None)
        found.append(Citation(own, marker[0], bool(named), bool(named & support or not claims)))
    return found


def _markers(prose: str, evidence: Evidence) -> Iterator[tuple[re.Match[str], set[Place]]]:
    """Each marker, once for each document that it names, with that document's chunks."""
    markers = list(_MARKER.finditer(prose))
    if not markers:
        return
    places = [(source.document.id, source.chunk) for source in evidence.sources]
    texts = [document.text for document in evidence.documents]
    numbers = [list(_numbers(marker[1] or marker[2] or "")) for marker in markers]
    counts_documents = any(numbers) and not (
        any(0 in each for each in numbers)
        or _FOOTNOTE.search(prose)
        or any(map(_OWN_NUMBERS.search, texts))
    )
    for marker, cited in zip(markers, numbers, strict=True):
        for number in cited if counts_documents else ():
            by_id = {place for place in places if place[0] == str(number)}
            yield marker, by_id or set(places[number - 1 : number])
        for name in re.split(
            r"[,;] ?", re.sub(r"(?i)^sources?: ?", "", marker[3] or marker[4] or "")
        ):
            named = {place for place in places if name in (place[0], PurePosixPath(place[0]).name)}
            is_file = bool(_FILE_NAME.fullmatch(name))
            # "[sic]" is no marker, nor is "(billing)", nor a file that the evidence speaks of.
            is_unknown_file = is_file and not any(name in text for text in texts)
            if (named or is_unknown_file) if marker[3] else (named and is_file):
                yield marker, named


def _numbers(marker: str) -> Iterator[int]:
    """The numbers of "1, 3-5"."""
    for item in filter(None, marker.split(",")):
        ends = [int(number) for number in re.findall(r"\d+", item)]
        yield from range(min(ends), max(ends) + 1)
