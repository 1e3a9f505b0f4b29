"""A draft as the rules read it: which statements are claims, and which only abstain or greet.

With no model to read the context, a sentence is cut into clauses, and each gets its subject back.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_verity.rules import asides, attribution, clauses, denials
from pytest_verity.rules.attribution import NAMES_SOURCE, NUMBERED_SOURCE
from pytest_verity.rules.reading import read
from pytest_verity.text import markdown, sentences, tables
from pytest_verity.text.markdown import as_sentence, plain
from pytest_verity.text.patterns import pattern
from pytest_verity.text.words import normalise

_STEP = pattern(r"(?:step|option|method|tip) \w{1,5}[:.)-]\s*", re.IGNORECASE)
_PRONOUN = pattern(r"(?:He|She|It(?! (?:is \w+ (?:to|that)|takes|seems|appears|depends)))(?= )")
_BLANK_LINES = pattern(r"[ \t]*\n(?:[ \t]*\n)+")
_CHOICE = pattern(r"(?:do|did) you mean\b", re.IGNORECASE)
_BARE_REPLY = pattern(r"(?:yes|no)\W*", re.IGNORECASE)


class DraftClause(NamedTuple):
    """A clause of the draft, at `[start:end]`. `text` is plain, and has any subject put back."""

    start: int
    end: int
    text: str
    role: asides.Role


def split(draft: str, known: str) -> list[DraftClause]:
    """The draft's statements. An aside that brings in a figure not in `known` is a claim."""
    statements: list[DraftClause] = []
    for statement in _statements(draft, known):
        if statements and statement.role == "claim" and _BARE_REPLY.fullmatch(statements[-1].text):
            reply = statements.pop()  # "Yes." stands or falls with what follows it
            statement = statement._replace(start=reply.start, text=f"{reply.text} {statement.text}")
        elif statements and statement.role == statements[-1].role == "claim":
            statement = statement._replace(text=_resolved(statement.text, statements[-1].text))
        statements.append(statement)
    return statements


def _resolved(text: str, previous: str) -> str:
    """Replace an opening pronoun, as in "It costs $5", with the subject of the claim before."""
    pronoun = _PRONOUN.match(text)
    subject = clauses.subject_of(previous).rpartition(", ")[2] if pronoun else ""
    if not (pronoun and subject and read(subject).name_terms):
        return text
    return _capitalised(subject) + text[pronoun.end() :]


def _statements(draft: str, known: str) -> Iterator[DraftClause]:
    pieces = sentences.split(draft)
    header = opener = ""  # the first row of the present table; the line that opens the present list
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        raw = draft[piece.start : piece.end]
        text = _clean(raw)
        if piece.kind != "item":
            opener = ""
        leads = following and (piece.kind == "heading" or text.endswith((":", "：")))
        if piece.kind == "code":
            yield DraftClause(piece.start, piece.end, plain(raw), "claim")
        elif piece.kind == "header":
            header = text
        elif piece.kind == "row":
            for said, _ in tables.sentences(text, header):
                yield DraftClause(piece.start, piece.end, said, asides.role(said, known))
        elif leads and following and following.kind == "item" and _denies_items(text):
            opener = denials.with_colon(attribution.without_source(text)) + " "
        elif leads and _is_title(text):
            continue
        elif leads and following and following.kind == "item" and _runs_on(text):
            opener = attribution.without_source(text) + " "  # it is checked with each of its items
        elif text:
            yield from _clauses(raw, text, piece.start, opener, known)


def _denies_items(text: str) -> bool:
    """Whether a lead-in forbids or denies its items. "I couldn't find these:" only abstains."""
    return denials.denies(text) and asides.apparent_role(text) == "claim"


def _is_title(text: str) -> bool:
    """Whether a heading or a lead-in asserts nothing, having no figure and no predicate."""
    reading = read(NUMBERED_SOURCE.sub("a source", text))
    if asides.only_introduces(text):
        return all(value.weak for value in reading.values)
    return not (reading.values or reading.subject or reading.negated)


def _runs_on(text: str) -> bool:
    """Whether the items of a list finish this sentence, as in "The Pro plan includes:"."""
    reading = read(text)
    is_aside = asides.only_introduces(text) or asides.apparent_role(text) != "claim"
    if is_aside or len(reading.words) < 2:
        return False
    last = reading.words[-2]  # the word before the colon
    return text.endswith(":") and (last.verb or last.sort == "function" or not reading.subject)


def _clauses(
    raw: str, sentence: str, offset: int, opener: str, known: str
) -> Iterator[DraftClause]:
    apparent = asides.apparent_role(sentence)
    is_quotation = apparent == "claim" and sentence in known
    if is_quotation and attribution.without_source(sentence) == sentence:
        found = [clauses.Clause(0, len(raw))]  # a quotation stays whole, with its conditions
    else:
        found = clauses.split(raw, eagerly=apparent in ("abstention", "dispute"))
    for start, end, subject in found:
        text = sentence if len(found) == 1 else _clean(f"{subject} {raw[start:end]}")
        role = "claim" if len(found) == 1 and apparent == "claim" else asides.role(text, known)
        if role == "claim":
            text = opener + attribution.without_source(asides.without_courtesy(text))
        if any(map(str.isalnum, text)):
            yield DraftClause(offset + start, offset + end, _capitalised(text), role)


def _clean(raw: str) -> str:
    text = plain(raw)
    return text[step.end() :] if (step := _STEP.match(text)) else text


def _capitalised(text: str) -> str:
    first = text.split(maxsplit=1)[0]
    return text[0].upper() + text[1:] if first.islower() and first.rstrip(",").isalpha() else text


def examined(
    draft: str, verified: Sequence[DraftClause], given: str, sources: Sequence[str]
) -> str:
    """A draft with no fault, less any words that nothing examined.

    A sentence stays as it is if each of its words is neutral or in a verified claim. Of any other,
    only the plain claims stay. The words of the asker (`given`) and of the evidence (`sources`) may
    name a source or a table's column.
    """
    changes, known = [], [given, *sources]
    for piece in markdown.statements(draft, markdown.cut(draft)):
        own = [each for each in verified if each.start < piece.end and piece.start < each.end]
        if _is_examined(piece, own, verified, draft, known):
            continue
        if not own and _only_asks_or_abstains(piece, given, known):
            continue
        if piece.is_row:  # half a table is no table
            return "\n".join(as_sentence(each.text) for each in verified)
        kept = [as_sentence(each.text) for each in own if each.end <= piece.end]
        start = piece.end - len(piece.body) if kept else piece.start
        changes.append((start, piece.end, " ".join(kept)))
    for start, end, text in reversed(changes):
        rest = draft[end:] if text else draft[end:].lstrip(" ")
        draft = draft[:start] + text + rest
    return _BLANK_LINES.sub("\n\n", draft).strip() if changes else draft


def _is_examined(
    piece: markdown.Statement,
    own: Sequence[DraftClause],
    verified: Sequence[DraftClause],
    draft: str,
    known: Sequence[str],
) -> bool:
    if not any(map(str.isalnum, draft)):
        return False  # an emoji alone may say "yes"
    if not own and "](" in piece.body:
        return False  # nothing has looked at where the link leads
    if not own and (piece.is_row or piece.leads_in(draft)):
        # A table's header and a line such as "The plan includes:" are checked with what follows.
        own = [each for each in verified if each.start >= piece.end][:1]
        opener = attribution.without_source(piece.text)[1:]  # its capital may have changed
        own = [each for each in own if piece.is_row or opener in each.text]
    said = piece.text if piece.is_row else _without_footnotes(piece.body)
    left = _words(said) - _words(" ".join(each.text for each in own)) - asides.NEUTRAL_WORDS
    left = {word for word in left if not NAMES_SOURCE.fullmatch(word)}
    if not left or not own:
        return not left or asides.is_neutral(piece.text)
    # What else stands beside a claim may only name its source: "According to the returns policy".
    citations = [found[0] for found in markdown.CITATION.finditer(piece.body)]
    beside = " ".join([attribution.split(piece.text)[0], *citations])
    return left <= _words(" ".join(known)) and (piece.is_row or left <= _words(beside))


def _only_asks_or_abstains(piece: markdown.Statement, given: str, known: Sequence[str]) -> bool:
    """Whether a statement is a question or an abstention in which no promise could hide.

    An abstention may name what the asker asked, and "Do you mean...?" what the evidence has.
    """
    left = _words(piece.body) - asides.NEUTRAL_WORDS - asides.ASIDE_WORDS
    left = {word for word in left if not NAMES_SOURCE.fullmatch(word)}
    if asides.apparent_role(piece.text) == "abstention":
        return left <= _words(given)
    offers_a_choice = _CHOICE.match(piece.text) and left <= _words(" ".join(known))
    return piece.text.endswith("?") and bool(offers_a_choice or not left)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", normalise(text).lower()))


def _without_footnotes(text: str) -> str:
    """The words that a reader sees, less markers such as [2] and "Passage 2"."""
    return NUMBERED_SOURCE.sub("", markdown.MARKER.sub("", markdown.LINK.sub(r"\1", text)))
