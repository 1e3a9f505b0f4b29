"""Words as the rules read them: which may be verbs or names, and which share a root."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pytest_verity.text import english, listed, numerals
from pytest_verity.text import words as plain
from pytest_verity.text.patterns import pattern

ROOT = 4  # two stems of one root share at least this many first letters
_LONGEST_ENDING = 3

_AFTER_LATIN = pattern("(?<=[A-Za-z])(?=[\u3040-\u9fff])")  # a unit such as "GB" ends here
_LIGHT_VERBS = english.AUXILIARIES | listed("get gets got")
_VERBS = frozenset(english.IRREGULAR.values()) | listed(
    "accept add affect agree allow appear apply approve arrive ask attend belong carry cause "
    "charge close collect consist contain continue cost cover decline depart depend earn employ "
    "end enrol exceed exclude expect expire fail finish follow guarantee happen help include "
    "increase involve last list live maintain manage match measure need occur offer open operate "
    "owe own pass permit play prevent produce protect provide reach receive recommend reduce "
    "remain require retain return seat seem serve set ship start state stay stop suggest support "
    "travel use vary weigh work quit cut put"
)


@dataclass(slots=True)
class Word(plain.Word):
    """A token, with the two signs from which the rules guess at its part in a clause."""

    capital: bool = False
    verb: bool = False  # it may be a verb


@lru_cache(maxsize=1 << 16)
def word(text: str) -> Word:
    """Classify one token."""
    base = plain.word(text)
    verb = _may_be_verb(base.low) if base.sort == "term" else base.low in _LIGHT_VERBS
    return Word(text, base.low, base.stem, base.sort, text[0].isupper(), verb)


def _may_be_verb(low: str) -> bool:
    is_past = low.endswith("ed") and not low.endswith("eed") and len(low) > 4
    forms = (low, low.removesuffix("s"), low.removesuffix("es"), low.removesuffix("ies") + "y")
    return is_past or low in english.IRREGULAR or not _VERBS.isdisjoint(forms)


def words(text: str) -> list[Word]:
    """The text's words."""
    return list(map(word, plain.tokens(plain.normalise(text))))


def split(text: str) -> tuple[str, list[Word]]:
    """The text in its normal spelling, with single spaces and no emphasis, and its words."""
    text = " ".join(plain.normalise(text).replace("*", " ").replace("`", " ").split())
    if plain.is_unspaced(text):
        text = _numerals_apart(_AFTER_LATIN.sub(" ", text))
    return text, list(map(word, plain.tokens(text)))


def _numerals_apart(text: str) -> str:
    """Put spaces around the numerals of a script that has none, so that no word overlaps one."""
    figures = numerals.find(text, in_passing=False)
    for at in sorted({at for each in figures for at in (each.start, each.end)}, reverse=True):
        if plain.is_unspaced(text[at - 1 : at]) and plain.is_unspaced(text[at : at + 1]):
            text = f"{text[:at]} {text[at:]}"
    return text


def offsets(text: str, found: Sequence[Word]) -> list[int]:
    """Where each of the words that `split` gave starts in its text."""
    starts, at = [], 0
    overlapping = plain.is_unspaced(text)
    for each in found:
        at = text.index(each.text, at)
        starts.append(at)
        at += 1 if overlapping and plain.is_unspaced(each.text[0]) else len(each.text)
    return starts


def spelling(text: str) -> frozenset[str]:
    """The text's runs of letters, in lower case: a quick way to rule out a slow pattern."""
    return frozenset(numerals.ascii_words(text))


def matched(terms: frozenset[str], keys: frozenset[str]) -> frozenset[str]:
    """The terms that are among the keys, or share a root with one: "fund" and "funder"."""
    found = terms & keys
    roots = {term[:ROOT] for term in terms - found}
    near = [key for key in keys if key[:ROOT] in roots and len(key) >= ROOT] if roots else []
    if not near:
        return found
    return found.union(term for term in terms - found for key in near if _one_root(term, key))


def _one_root(term: str, key: str) -> bool:
    short, long = sorted((term, key), key=len)
    starts_alike = len(short) >= ROOT and long.startswith(short[: max(ROOT, len(short) - 1)])
    return starts_alike and term.isalpha() and len(long) - len(short) <= _LONGEST_ENDING
