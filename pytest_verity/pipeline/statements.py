"""Account for every statement of a draft: which are claims, and which only abstain or greet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pytest_verity.pipeline import asides
from pytest_verity.pipeline.text import attribution, clauses, sentences, tables
from pytest_verity.pipeline.text.reading import read

_CITATION = re.compile(
    r" ?(?:\[\^?(?:(?:source|doc|document|passage)[ _:]?)?\d{1,3}(?:[,–-] ?\d{1,3})*\](?:\([^)\s]*\))?"
    r"|【[^】]{0,40}】"
    r"|\((?:see |from |per |as (?:stated|mentioned) in )?"
    r"(?:sources?|doc|documents?|passages?|spans?|ref)\b:? ?[^()]{0,40}\))",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^)\s]{1,500}\)")
_EMPHASIS = re.compile(r"\*+(?=\S)|(?<=\S)\*+|`|(?<!\w)_+(?=\w)|(?<=[^\W_])_+(?!\w)")
_STEP = re.compile(r"(?:step|option|method|tip) \w{1,5}[:.)-]\s*", re.IGNORECASE)
_BARE_REPLY = re.compile(r"(?:yes|no)\W*", re.IGNORECASE)


class Statement(NamedTuple):
    """`start` and `end` are in the draft; `text` is cleaned, and has any subject put back."""

    start: int
    end: int
    text: str
    role: Literal["claim", "abstention", "dispute", "courtesy"]


def split(draft: str, known: str) -> list[Statement]:
    """The draft's statements. An aside that brings in a figure not in `known` is a claim."""
    statements: list[Statement] = []
    for start, end, text in _stretches(draft):
        role = asides.role(text, known)
        if statements and role == "claim" and _BARE_REPLY.fullmatch(statements[-1].text):
            reply = statements.pop()  # "Yes." stands or falls with what follows it
            start, text = reply.start, f"{reply.text} {text}"
        statements.append(Statement(start, end, text, role))
    return statements


def _stretches(draft: str) -> Iterator[tuple[int, int, str]]:
    pieces = sentences.split(draft)
    header = opener = ""
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        raw = draft[piece.start : piece.end]
        text = _clean(raw)
        if piece.kind != "item":
            opener = ""
        leads = following and (piece.kind == "heading" or text.endswith((":", "：")))
        if piece.kind == "header":
            header = text
        elif piece.kind == "row":
            for said, _ in tables.sentences(text, header):
                yield piece.start, piece.end, said
        elif leads and _is_title(text):
            continue
        elif leads and following and following.kind == "item" and _runs_on(text):
            opener = attribution.split(text)[1] + " "  # it is checked with each of its items
        elif text:
            yield from _clauses(raw, piece.start, opener)


def _is_title(text: str) -> bool:
    """A heading or a lead-in with no figure and no predicate of its own asserts nothing."""
    reading = read(text)
    if asides.only_introduces(text):
        return all(value.weak for value in reading.values)
    return not (reading.values or reading.subject or reading.negated)


def _runs_on(text: str) -> bool:
    """Whether the items of a list finish this sentence, as in "The Pro plan includes:"."""
    if not text.endswith(":") or asides.only_introduces(text) or asides.mentions_aside(text):
        return False
    reading = read(text)
    last = reading.words[-2]
    return last.verb or last.sort == "function" or not reading.subject


def _clauses(raw: str, offset: int, opener: str) -> Iterator[tuple[int, int, str]]:
    found = clauses.split(raw, eagerly=asides.mentions_aside(raw))
    for start, end, subject in found:
        text = _clean(f"{subject} {raw[start:end]}")
        if asides.role(text, text) == "claim":
            text = opener + attribution.split(asides.without_courtesy(text))[1]
        if any(map(str.isalnum, text)):
            yield offset + start, offset + end, _capitalised(text)


def _clean(raw: str) -> str:
    text = _EMPHASIS.sub("", _LINK.sub(r"\1", _CITATION.sub("", raw)))
    text = " ".join(text.split())
    return text[step.end() :] if (step := _STEP.match(text)) else text


def _capitalised(text: str) -> str:
    first = text.split(maxsplit=1)[0]
    return text[0].upper() + text[1:] if first.islower() and first.rstrip(",").isalpha() else text
