"""Turn text into words, each with the stem that it is matched by and its class."""

from __future__ import annotations

import re
import sys
import threading
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pytest_verity.text import english, foreign
from pytest_verity.text.patterns import pattern

if sys.version_info < (3, 15):
    from Stemmer import Stemmer as stemmer
else:
    from snowballstemmer import stemmer  # the same algorithm, where PyStemmer has no wheel

Sort = Literal["term", "function", "negator", "number", "mark"]

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"  # scripts without word gaps
_LETTER = rf"(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0981-\u0de3])"
_TOKEN = pattern(
    rf"""
    [ ]?+( [A-Za-z]++(?=[ ,]|\.?\Z) | [,;:]
    | \d{{4}}-\d\d-\d\d(?!\d) | \d{{1,2}}[/.]\d{{1,2}}[/.]\d{{4}}(?!\d)
    | \d{{1,2}}:\d\d(?::\d\d)? | \d/\d{{1,2}}(?![\d/])
    | (?<=\d)'s\b
    | \d{{1,3}}(?:[ ]\d{{3}}){{1,4}}(?!\d|[.,]\d{{3}}) | \d++(?:[.,]\d++)*+ | (?<![\w.])\.\d++
    | [{_UNSPACED}]++ | https?://\S*[\w/] | [\w.+-]{{1,64}}+@[\w-]++(?:\.[\w-]++)+
    | [apAP]\.[mM]\b\.? | (?:[A-Z]\.){{2,}}+
    | (?:USD|EUR|GBP|JPY|INR)(?=\d) | (?:[A-Z]{{1,5}}-|[A-Za-z]++)\d[A-Za-z\d]*+(?:\.\d++)*+
    | {_LETTER}++(?:'s\b)? | \S )
    """,
    re.VERBOSE,
)
_UNSPACED_RUN = pattern(f"[{_UNSPACED}]")
_HIRAGANA = pattern("[\u3040-\u309f]+")
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "‐": "-", "⁄": "/", "º": "°"}
    | dict.fromkeys("\u200b\u200e\u200f\ufeff\u00ad")
    | {fraction: f" {fraction}" for fraction in "½¼¾⅓⅔"}
)
_MINUS = pattern(r"(?<![^\s(:=|])(?<!\d )-(?=[$€£]?\d)")
_CONTRACTION = pattern(
    r"\b(?:can't|cannot|won't|(?:it|that|there|what|who|where|when|how|here|he|she)'s)\b"
    r"|n't\b|'(?:re|ve|ll|d|m)\b",
    re.IGNORECASE,
)
_EXPANSIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"} | {
    "'re": " are", "'ve": " have", "'ll": " will", "'d": " would", "'m": " am",
}  # fmt: skip

_stemmer = stemmer("english")
_stemmer_lock = threading.Lock()  # a stemmer keeps state between words


@dataclass(slots=True)
class Word:
    """One token. Equal tokens share one `Word`, so don't change it."""

    text: str
    low: str
    stem: str
    sort: Sort


def normalise(text: str) -> str:
    """One spelling for quotes, widths, minus signs and contractions."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY)).replace("⁄", "/")
    if "-" in text:
        text = _MINUS.sub("−", text)
    if "'" in text or "annot" in text:
        text = _CONTRACTION.sub(_expand, text)
    return text


def _expand(found: re.Match[str]) -> str:
    low = found[0].lower()
    return _EXPANSIONS.get(low) or found[0][:-2] + " is"


def words(text: str) -> list[Word]:
    """The text's words."""
    return list(map(word, tokens(normalise(text))))


def tokens(text: str) -> list[str]:
    """Cut up normalised text. A script without gaps gives overlapping pairs of characters."""
    found: list[str] = _TOKEN.findall(text)
    if is_unspaced(text):
        found = [pair for token in found for pair in _pairs(token)]
    if "*" in text or "_" in text or "`" in text:
        found = [token for token in found if token not in "*_`"]
    return found


def is_unspaced(text: str) -> bool:
    """Whether any of the text is in a script that puts no gaps between words."""
    return not text.isascii() and bool(_UNSPACED_RUN.search(text))


def content_stems(text: str) -> frozenset[str]:
    """The stems of the words that carry a text's meaning, and its numbers."""
    return frozenset(word.stem for word in words(text) if word.sort in ("term", "number"))


def _pairs(token: str) -> list[str]:
    if not _UNSPACED_RUN.match(token):
        return [token]
    runs = foreign.UNSPACED_GRAMMAR.sub(" ", token).split()
    return [run[at : at + 2] for run in runs for at in range(max(1, len(run) - 1))]


@lru_cache(maxsize=1 << 16)
def word(text: str) -> Word:
    """Classify one token."""
    low = text.casefold()
    if text[0].isdecimal() or (text[0] == "." and len(text) > 1):
        return Word(text, low, low, "number" if "@" not in text else "term")
    if not text[0].isalnum():
        return Word(text, low, low, "mark")
    low = low.removesuffix("'s")
    if low.endswith(".") or low in ("a.m", "p.m"):
        low = low.replace(".", "")
    if low in english.NEGATORS:
        return Word(text, low, low, "negator")
    acronym = text.isupper() and low in ("us", "it", "who")
    if (low in english.FUNCTION_WORDS and not acronym) or _HIRAGANA.fullmatch(low):
        return Word(text, low, low, "function")
    return Word(text, low, stem(low), "term")


def stem(low: str) -> str:
    """The form by which a lower-case word is matched."""
    if not low.isalpha():
        return low.replace("-", "")
    with _stemmer_lock:
        return str(_stemmer.stemWord(english.IRREGULAR.get(low, low)))


def stems(text: str) -> frozenset[str]:
    """The stems of a list of words, for word lists that are matched against terms."""
    return frozenset(map(stem, text.split()))
