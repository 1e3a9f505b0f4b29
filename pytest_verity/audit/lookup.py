"""Whether a text has some words to the letter: a figure, a quotation, a link or a name."""

from __future__ import annotations

import html
import re
import unicodedata
from urllib.parse import unquote

from pytest_verity.text import markdown
from pytest_verity.text.patterns import pattern

_JOINED_BEFORE = pattern(r"(?:\w|\d[.,:/-]|[.])\Z")
_JOINED_AFTER = pattern(r"\w|[.,:/-]\d")
# In a script with no gap between words, each character counts as one.
_TOKEN = pattern(
    r"\d+(?:\.\d+)*|[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]|[^\W\d_\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]+"
)
# "25" is not in "25,000". Between the cells of a row or the items of a list, a comma is a gap.
_GROUPED = pattern(r"(?<![\d,.\[-])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)")
_OMISSION = pattern(r"\.{3}|…|\[[^\[\]]*\]")
_LINK_WORD = pattern(r"[^\s\"'`|()\[\]]++")
_BLANK = pattern(r"\{+[\w-]+\}+|<[\w-]+>|(?<=/):[a-z_]+")
_TRACKING = pattern(r"(?<=[?&])utm_\w+=[^&#]*&?")
_TRIES = 8  # a figure with more near misses than this is left to the reader of numbers
_PHONE_DIGITS = 10  # any more are a country's code, which either side may leave out


class Wording:
    """A text's words, in which a quotation is looked for. Case and punctuation don't count.

    Example:
        >>> Wording("Returns are *free*, for 30 days.").has("returns are free … 30 days")
        True
    """

    def __init__(self, text: str) -> None:
        shown = html.unescape(markdown.LINK.sub(r"\1", text)).replace("-\n", "")
        self._words = " | ".join(
            f" {' '.join(tokens(each))} " for each in dict.fromkeys([text, shown])
        )

    def has(self, quotation: str) -> bool:
        """Whether the text has the quotation. An ellipsis or brackets may stand for any words."""
        unbracketed = quotation.replace("[", "").replace("]", "")  # as in "[w]e close"
        for parts in ([quotation], _OMISSION.split(unbracketed), _OMISSION.split(quotation)):
            wanted = [" ".join(words) for words in map(tokens, parts) if words]
            if wanted and all(f" {each} " in self._words for each in wanted):
                return True
        return False


def tokens(text: str) -> list[str]:
    """A text's words and numbers, in lower case."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return _TOKEN.findall(_GROUPED.sub(lambda number: number[0].replace(",", ""), text))


def has_literal(text: str, spelling: str) -> bool:
    """Whether the text has just these characters, and not as part of a longer number or word."""
    at = -1
    for _ in range(_TRIES):
        at = text.find(spelling, at + 1)
        if at < 0:
            break
        joined = _JOINED_BEFORE.search(text, max(0, at - 2), at)
        if not (joined or _JOINED_AFTER.match(text, at + len(spelling))):
            return True
    return False


def has_identifier(lowered: str, kind: str, words: str) -> bool:
    """Whether a text in lower case has this "link", "address" or name from "code"."""
    low = words.lower()
    if kind == "link":
        link = _TRACKING.sub("", low).rstrip("?&")
        spellings = dict.fromkeys([link, unquote(link), link.replace("&", "&amp;")])
        return any(_has_link(lowered, each) for each in spellings)
    if kind == "code":
        return _has_name(lowered, low)
    if "@" in low:
        return _stands_alone(lowered, low.strip("_"), r"[\w.+-]", r"[\w-]|\.\w")
    national = re.sub(r"\A\+\d{1,3}\b|\D", "", low)[-_PHONE_DIGITS:]
    digits = national.lstrip("0") or national
    return bool(re.search(r"[^\w,;\n]{0,2}".join(digits) + r"(?!\d)", lowered))


def fills_a_template(lowered: str, link: str) -> bool:
    """Whether a link is one of the text's, with a value for each "{placeholder}".

    Example:
        >>> fills_a_template("see a.example/v2, at /orders/{id}.", "https://a.example/v2/orders/7")
        True
    """
    link = _without_scheme(link.lower())
    for template in {word.rstrip(".,;:") for word in _LINK_WORD.findall(lowered) if "/" in word}:
        fixed = _BLANK.split(_without_scheme(template))
        # A value ends where the next fixed part starts, so there is only one way to match.
        steps = [f"[^/?&#{re.escape(part[:1])}]*+{re.escape(part)}" for part in fixed[1:]]
        found = steps and re.search(re.escape(fixed[0]) + "".join(steps) + r"\Z", link)
        if found and (not found.start() or _has_link(lowered, link[: found.start()])):
            return True
    return False


def _without_scheme(link: str) -> str:
    """A link without its "https://www." and its last slash."""
    return re.sub(r"\A(?:https?://)?(?:www\.)?", "", link).rstrip("/") or link


def _has_name(text: str, name: str) -> bool:
    if name.startswith("-"):
        return _stands_alone(text, name, r"[\w-]", r"[\w-]")
    if _stands_alone(text, name, r"[^\W_]", r"[^\W_]"):
        return True
    if any(map(str.isdigit, name)):  # "W-200" and "W 200" are "W200", and "v1.2.3" is "1.2.3"
        runs = re.findall(r"[a-z]+|[\d.]+", re.sub(r"\Av(?=\d)", "", name))
        if not all(run in text for run in runs):
            return False  # which saves compiling a pattern
        loosely = "[ _-]?".join(map(re.escape, runs))
        return bool(re.search(rf"(?<![^\W_v]){loosely}(?![^\W_])", text))
    # "order.status" names a field of a JSON record.
    return "." in name and all(f'"{key}"' in text for key in name.split("."))


def _stands_alone(text: str, name: str, joins_before: str, joins_after: str) -> bool:
    """Whether the text has the name with nothing that would continue it on either side."""
    at = text.find(name) if name else -1
    while at >= 0:
        end = at + len(name)
        before, after = text[max(0, at - 1) : at], text[end : end + 2]
        if not (re.match(joins_before, before, re.A) or re.match(joins_after, after, re.A)):
            return True
        at = text.find(name, end)
    return False


def _has_link(text: str, link: str) -> bool:
    """A link must be whole, but may lose its "https://www." or be cut down to its site."""
    link = _without_scheme(link)
    site, _, path = link.partition("/")
    if not path:
        return _stands_alone(text, site, r"[\w-]", r"[\w-]|\.\w")
    continues = r"[\w-]|[./=]\w"
    text = text.replace("www.", "")
    if _stands_alone(text, link, r"[\w.-]", continues):
        return True
    # An API's manual gives its base address once, and each path alone.
    return any(
        _stands_alone(text, link[: slash.start()], r"[\w.-]", continues)
        and _stands_alone(text, link[slash.start() :], r"[\w/]", continues)
        for slash in re.finditer("/", link)
        if slash.start()
    )
