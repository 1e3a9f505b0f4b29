"""Check a draft's citations: `[2]`, `[^2]` and a document's name.

Markers in other styles are ids of a vendor's own, which we can't tie to a document.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_verity.models import Document
from pytest_verity.review import Label
from pytest_verity.text import markdown
from pytest_verity.text.evidence import Evidence, Source
from pytest_verity.text.patterns import pattern

_MARKER = pattern(
    rf"(?<!\bis )(?<!\bare )(?<!= ){markdown.NUMBERED_MARKER}|【(\d{{1,3}})】"
    r"|\[([^\[\]\n]{1,100})\](\([^()\s]*\))?|\(([^()\n]{1,100})\)",
    re.IGNORECASE,
)
_FILE_NAME = pattern(rf"{markdown.FILE_NAME}\b")
_NAME_IN_CODE = pattern(rf"(?<=[\[(])`({markdown.FILE_NAME})`")
# A draft may say what its own numbers stand for: "[^1]: …", "[1](link)", or "1. returns.md".
_OWN_FOOTNOTE = pattern(
    r"^[ \t>*-]*\[\^?\d{1,3}\]\**:?[ \t]+\S|\[\^?\d{1,3}\]\]?\("
    rf"|(?:\[\d{{1,3}}\]|^\W*\d{{1,3}}[.)])[ *`\[]{{1,4}}(?:{markdown.FILE_NAME}\b|https?://)",
    re.MULTILINE,
)
_GOES_ON = pattern(r" [a-z]")
_OWN_NUMBERS = pattern(
    r"\[\^?\d{1,3}\]|^\W*(?:passage|source|document|doc|chunk) ?#?\d{1,3}\b", re.I | re.MULTILINE
)

_LONGEST_RANGE = 20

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
    prose, found = markdown.without_code(_NAME_IN_CODE.sub(r" \1 ", draft)), []
    starts = [label.statement.start for label in labels]
    earliest = done = 0
    for marker, documents in _markers(prose, evidence):
        if any(map(str.isalnum, _MARKER.sub("", prose[done : marker.start()]))):
            earliest = max(done, prose.rfind("\n", 0, marker.start()))
        done = marker.end()
        # In "[2] says that…", the statement may start only after its marker.
        last = bisect_right(starts, done + 1 if _GOES_ON.match(prose, done) else marker.start())
        first = bisect_left(starts, min(earliest, starts[last - 1])) if last else 0
        claims = [at for at in range(first, last) if labels[at].name == "supported"]
        support = {(span.document, span.chunk) for at in claims for span in labels[at].spans}
        own = max(claims or range(first, last), default=None)
        found += [
            Citation(own, marker[0], bool(named), bool(named & support or not claims))
            for named in documents
        ]
    return found


def _markers(prose: str, evidence: Evidence) -> Iterator[tuple[re.Match[str], list[set[Place]]]]:
    """Each marker, and for each document that it names, that document's chunks."""
    markers = list(_MARKER.finditer(prose))
    numbers = [list(_numbers(each[1] or each[2] or "")) for each in markers]
    # How an app numbered what is in its prompts can't be known.
    given = [each for each in evidence.sources if each.document.origin == "given"]
    # A prompt's "[1]" is more likely how to cite than a passage's number.
    passages = [each for each in evidence.documents if each.origin in ("given", "tool")]
    counts_documents = any(numbers) and not (
        (evidence.documents and not given)
        or any(0 in each for each in numbers)
        or _OWN_FOOTNOTE.search(prose)
        or any(_OWN_NUMBERS.search(each.text) for each in passages)
    )
    for marker, cited in zip(markers, numbers, strict=True):
        if cited:
            documents = [_numbered(each, given) for each in cited] if counts_documents else []
        else:
            documents = list(_named(marker, evidence))
        if documents:
            yield marker, documents


def _numbered(number: int, given: Sequence[Source]) -> set[Place]:
    with_that_id = [each for each in given if each.document.id == str(number)]
    return _places(with_that_id or given[number - 1 : number])


def _named(marker: re.Match[str], evidence: Evidence) -> Iterator[set[Place]]:
    """The documents that brackets or parentheses name. "[sic]" and "(billing)" name none."""
    inside, is_in_brackets = marker[3] or marker[5], bool(marker[3] and not marker[4])
    names = _FILE_NAME.findall(inside)
    if is_in_brackets and not names:
        names = re.split(r"[,;] ?", re.sub(r"(?i)^sources?: ?", "", inside))
    for name in filter(None, names):
        sources = [each for each in evidence.sources if name in _names_of(each.document)]
        # A file that the evidence speaks of is no missing document.
        is_file = is_in_brackets and _FILE_NAME.fullmatch(name)
        if sources or (is_file and not any(name in each.text for each in evidence.documents)):
            yield _places(sources)


def _names_of(document: Document) -> tuple[str, ...]:
    return document.id, document.id.rpartition("/")[2], document.title


def _places(sources: Sequence[Source]) -> set[Place]:
    return {(each.document.id, each.chunk) for each in sources}


def _numbers(marker: str) -> Iterator[int]:
    """The numbers of "1, 3-5"."""
    for item in filter(None, marker.split(",")):
        ends = [int(number) for number in re.findall(r"\d+", item)]
        yield from {*ends, *range(min(ends), max(ends))[:_LONGEST_RANGE]}
