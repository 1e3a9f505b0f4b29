"""Account for every statement of a draft: which are claims, and which only abstain or greet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pytest_verity.checks import asides
from pytest_verity.text import attribution, clauses, sentences, tables
from pytest_verity.text.attribution import NUMBERED_SOURCE
from pytest_verity.text.reading import read

_CITATION = re.compile(
    r" ?(?:\[\^?(?:(?:source|doc|document|passage)[ _:]?)?\d{1,3}(?:[,–-] ?\d{1,3})*\]"
    r"(?:\([^)\s]*\))?|【[^】]{0,40}】"
    r"|\( ?(?:see |from |per |as (?:stated|mentioned) in )?"
    r"(?:sources?|doc|documents?|passages?|spans?|ref)\b:? ?[^()]{0,40}\))",
    re.IGNORECASE,
)
_MARKUP = frozenset("[(【*_`")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^)\s]{1,500}\)")
_EMPHASIS = re.compile(r"\*+(?=\S)|(?<=\S)\*+|`|(?<!\w)_+(?=\w)|(?<=[^\W_])_+(?!\w)")
_STEP = re.compile(r"(?:step|option|method|tip) \w{1,5}[:.)-]\s*", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:He|She|It(?! (?:is \w+ (?:to|that)|takes|seems|appears|depends)))(?= )")
_BARE_REPLY = re.compile(r"(?:yes|no)\W*", re.IGNORECASE)


class Statement(NamedTuple):
    """`start` and `end` are in the draft; `text` is cleaned, and has any subject put back."""

    start: int
    end: int
    text: str
    role: asides.Role


def split(draft: str, known: str) -> list[Statement]:
    """The draft's statements. An aside that brings in a figure not in `known` is a claim."""
    statements: list[Statement] = []
    for statement in _statements(draft, known):
        if statements and statement.role == "claim" and _BARE_REPLY.fullmatch(statements[-1].text):
            reply = statements.pop()  # "Yes." stands or falls with what follows it
            statement = statement._replace(start=reply.start, text=f"{reply.text} {statement.text}")
        elif statements and statement.role == statements[-1].role == "claim":
            statement = statement._replace(text=_resolved(statement.text, statements[-1].text))
        statements.append(statement)
    return statements


def _resolved(text: str, previous: str) -> str:
    """ "It costs $5" is a claim about whatever the statement before it named."""
    pronoun = _PRONOUN.match(text)
    subject = clauses.subject_of(previous).rpartition(", ")[2] if pronoun else ""
    if not (pronoun and subject and read(subject).name_terms):
        return text
    return _capitalised(subject) + text[pronoun.end() :]


def _statements(draft: str, known: str) -> Iterator[Statement]:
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
                yield Statement(piece.start, piece.end, said, asides.role(said, known))
        elif leads and _is_title(text):
            continue
        elif leads and following and following.kind == "item" and _runs_on(text):
            opener = attribution.without_source(text) + " "  # it is checked with each of its items
        elif text:
            yield from _clauses(raw, text, piece.start, opener, known)


def _is_title(text: str) -> bool:
    """A heading or a lead-in with no figure and no predicate of its own asserts nothing."""
    reading = read(NUMBERED_SOURCE.sub("a source", text))
    if asides.only_introduces(text):
        return all(value.weak for value in reading.values)
    return not (reading.values or reading.subject or reading.negated)


def _runs_on(text: str) -> bool:
    """Whether the items of a list finish this sentence, as in "The Pro plan includes:"."""
    reading = read(text)
    if (
        len(reading.words) < 2
        or asides.only_introduces(text)
        or asides.apparent_role(text) != "claim"
    ):
        return False
    last = reading.words[-2]
    return text.endswith(":") and (last.verb or last.sort == "function" or not reading.subject)


def _clauses(raw: str, sentence: str, offset: int, opener: str, known: str) -> Iterator[Statement]:
    apparent = asides.apparent_role(sentence)
    if (
        apparent == "claim"
        and sentence in known
        and attribution.without_source(sentence) == sentence
    ):
        found = [clauses.Clause(0, len(raw))]  # a quotation stays whole, with its conditions
    else:
        found = clauses.split(raw, eagerly=apparent in ("abstention", "dispute"))
    for start, end, subject in found:
        text = sentence if len(found) == 1 else _clean(f"{subject} {raw[start:end]}")
        role = "claim" if len(found) == 1 and apparent == "claim" else asides.role(text, known)
        if role == "claim":
            text = opener + attribution.without_source(asides.without_courtesy(text))
        if any(map(str.isalnum, text)):
            yield Statement(offset + start, offset + end, _capitalised(text), role)


def _clean(raw: str) -> str:
    if not _MARKUP.isdisjoint(raw):
        raw = _EMPHASIS.sub("", _LINK.sub(r"\1", _CITATION.sub("", raw)))
    text = " ".join(raw.split())
    return text[step.end() :] if (step := _STEP.match(text)) else text


def _capitalised(text: str) -> str:
    first = text.split(maxsplit=1)[0]
    return text[0].upper() + text[1:] if first.islower() and first.rstrip(",").isalpha() else text
