"""Cut a question into the separate things that it asks."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from pytest_verity.text import english, foreign, sentences
from pytest_verity.text.reading import NOTHING, read
from pytest_verity.text.words import normalise, word

REQUEST = r"tell|give|list|explain|state|describe|name|show|summari[sz]e|compare|provide|find"

_PREPOSITION = r"(?:at|in|on|by|for|from|to|up to|until|with|under)"
_WH = rf"(?:{_PREPOSITION} )?(?:what|which|who|whom|whose|when|where|why|how)"
_VERB = "|".join([*sorted(english.AUXILIARIES), REQUEST])
_ASKS = re.compile(rf"(?:please )?(?:{_WH}|{_VERB})\b", re.IGNORECASE)
_NEXT = re.compile(
    rf"(?:[,;]? (?:and|or|also|plus)(?: also)?(?:,? if so,?)?|[,;]) "
    rf"(?=(?:{_WH}|whether)\b|(?:{_VERB})\b(?! not\b))"
    rf"|,? (?:{foreign.CONJUNCTION}) (?=(?:{foreign.OPENERS})(?!\w))"
    r"|[,、](?=[^ -ɏ])"  # in scripts that put no space after a comma
)
_AND = re.compile(r",? and |, ")
_ONE_THING = re.compile(r"\b(?:between|difference|if|when I|both)\b")
_MOST = 12


class Subquestion(NamedTuple):
    """Of "the price and weight", `own` has the terms that this one doesn't share with the other."""

    text: str
    own: frozenset[str] = NOTHING


def split(question: str) -> list[Subquestion]:
    """At least one. Sentences that only set the scene are left out."""
    said = [question[piece.start : piece.end] for piece in sentences.split(question)]
    said = [" ".join(normalise(text).split()).replace(" as well as ", " and ") for text in said]
    asking = [text for text in said if text.endswith("?") or _ASKS.match(text)] or said
    found = [each for text in asking for clause in _clauses(text) for each in _conjuncts(clause)]
    if len(found) > _MOST:
        found[_MOST:] = [Subquestion(" ".join(each.text for each in found[_MOST:]))]
    return found or [Subquestion(question)]


def _clauses(sentence: str) -> list[str]:
    sentence = sentence.rstrip("?.! ")
    found: list[str] = []
    start = 0
    for joint in _NEXT.finditer(sentence):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        relative = joint[0] == ", " and right.startswith(("which", "who")) and " and " not in right
        if _ASKS.match(left) or foreign.ASKS.search(left):
            if not relative:
                found.append(left)
                start = joint.end()
        elif joint[0] in (", ", "; ") and not _narrows(left):
            start = joint.end()  # "Come on, will it…?"
    found.append(sentence[start:])
    # "When and where is it held?"
    for at in range(len(found) - 2, -1, -1):
        if found[at].lower() in english.QUESTION_WORDS and " " in found[at + 1]:
            found[at] += " " + found[at + 1].split(" ", 1)[1]
    return found


def _narrows(lead: str) -> bool:
    """Whether the words before a question say what it is about: "For students, …"."""
    reading = read(lead)
    return bool(reading.name_terms or reading.values or lead.lower().startswith("for "))


def _conjuncts(clause: str) -> list[Subquestion]:
    """ "The price and weight of X" asks for two things."""
    whole = [Subquestion(clause)]
    if " and " not in clause or _ONE_THING.search(clause):
        return whole
    pieces = [piece.split() for piece in _AND.split(clause)]
    if not all(pieces) or any(_one_name(before, after) for before, after in pairwise(pieces)):
        return whole
    first, *middle, last = pieces
    if last[0].lower() in ("i", "we", "you", "it", "they", "then"):
        return whole
    if last[0].lower() in english.DETERMINERS:
        end = len(last)
        cut = next((at for at, each in enumerate(first) if each.lower() in english.DETERMINERS), 1)
    else:
        end = _content_words(last, 3)
        cut = len(first) - _content_words(first[::-1], end)
    items = [first[cut:], *middle, last[:end]]
    readings = [read(" ".join(["the", *item])) for item in items]
    if not all(each.terms or each.values for each in readings) or any(len(m) > 4 for m in middle):
        return whole
    common = frozenset.intersection(*(each.terms for each in readings))
    return [
        Subquestion(" ".join(first[:cut] + item + last[end:]), reading.terms - common)
        for item, reading in zip(items, readings, strict=True)
    ]


def _one_name(before: list[str], after: list[str]) -> bool:
    """ "Pride and Prejudice" is one name; "the Basic and Pro plans" are two."""
    titled = before[-1].istitle() and after[0].istitle() and len(after[0]) > 1
    return (
        titled
        and not read(f"on {after[0]}").values
        and (len(after) == 1 or after[1].istitle() or not _is_content(after[1]))
    )


def _is_content(text: str) -> bool:
    return word(text).sort in ("term", "number") or text == "A"


def _content_words(tokens: list[str], most: int) -> int:
    """How many content words these tokens start with, up to a possessive."""
    count = 0
    while count < min(most, len(tokens)) and _is_content(tokens[count]):
        if count and tokens[count].endswith(("'", "'s")):
            break
        count += 1
    return count
