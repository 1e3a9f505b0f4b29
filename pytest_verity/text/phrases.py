"""Finding a phrase of `contains`, `excludes` or `says` in an answer, as a reader would."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from pytest_verity.text.patterns import pattern

_TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛ʼ′", "'"),
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys("\u00ad\u200b\u2060\ufeff"),  # invisible, so they are dropped
    }
)
# Emphasis, code marks and Markdown's escapes. "2*3" and "snake_case" keep theirs.
_MARK = pattern(
    r"(?<!\d)\*|\*(?!\d)|`|~~|(?<!\w)_+|(?<!_)_++(?!\w)|\\(?=[^\w\s]|_)|</?(?:b|i|em|strong)>"
)
_MARKED_WORDS = pattern(r"(\*+|_+|`+|~~)([^\s*_`~].*?)\1")
_LINK = pattern(r"\[([^\[\]]*)\]\([^()]*\)")
# Chinese writes no space after its comma, so "30，5" is two numbers. "1，000" is still one.
_WIDE_COMMA = pattern(r"，(?!\d{3}(?!\d))")
# A space matters only where it parts two words or two numbers, so "5 %" is "5%", yet "of reed"
# doesn't hold "free". Scripts from U+2E80 on are written without spaces.
_LETTER = r"[^\W\d\u2e80-\uffff]"
_IDLE_SPACE = pattern(rf" (?!(?<={_LETTER} ){_LETTER}|(?<=\d )\d|(?<=\d[.,] )\d)")
# What makes a number part of a longer one: "130", "2.30", "300" and "30.5", but not "30.00".
_NUMBER_BEFORE = pattern(r"\d[.,]?\Z")
_NUMBER_AFTER = pattern(r"\d|,(?!00\b)\d|\.0*[1-9]")
# After "3.11", a further point starts no decimals: "3.11.4" is a version of it.
_ENDS_IN_DECIMALS = pattern(r"\d\.\d\d?\Z")
# Digits in groups: 1,325 and 1,00,000, 1'325 and 1 325, and 1.325 where it can't be a decimal.
_GROUPED = pattern(
    r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[' ]\d{3})+|(?:\.\d{3})+(?=,\d)"
    r"|(?:\.\d{3}){2,})(?!\d)"
)


def has_phrase(texts: Iterable[str], phrase: str) -> bool:
    """Whether any of the texts has the phrase, with its numbers whole, grouped or not.

    A mark that emphasises nothing in the phrase is meant as it stands, as in "_id" or "**".
    """
    wanted = comparable(phrase)
    words = _MARKED_WORDS.sub(r"\2", _folded(phrase)).split()
    verbatim = [word for word in words if _MARK.search(word)]
    if not wanted and not verbatim:
        return False
    return any(
        (not wanted or _has_in_any_grouping(comparable(text), wanted))
        and all(word in _folded(text) for word in verbatim)
        for text in texts
    )


def readings(draft: str) -> set[str]:
    """A draft with and without its links' addresses. A phrase may be in one, or run past one."""
    return {draft, _LINK.sub(r"\1", draft)}


@lru_cache(maxsize=256)  # each of a case's phrases is looked for in the same claims
def comparable(text: str) -> str:
    """The text without what a reader would overlook: case, spacing, typography and emphasis."""
    return _IDLE_SPACE.sub("", " ".join(_MARK.sub("", _folded(text)).split()))


def _folded(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _WIDE_COMMA.sub(", ", text)).translate(_TYPOGRAPHY)
    return text.casefold()


def _has_in_any_grouping(text: str, wanted: str) -> bool:
    # As it stands first, since "in 2 500 ml bottles" may be two numbers.
    return _has_whole(text, wanted) or _has_whole(_ungrouped(text), _ungrouped(wanted))


def _ungrouped(text: str) -> str:
    return _GROUPED.sub(lambda number: "".join(filter(str.isdigit, number[0])), text)


def _has_whole(text: str, wanted: str) -> bool:
    start = text.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        cut_before = wanted[0].isdigit() and _NUMBER_BEFORE.search(text[:start][-2:])
        cut_after = wanted[-1].isdigit() and _NUMBER_AFTER.match(text, end)
        if cut_after and text[end] == "." and _ENDS_IN_DECIMALS.search(wanted):
            cut_after = False
        if not cut_before and not cut_after:
            return True
        start = text.find(wanted, start + 1)
    return False
