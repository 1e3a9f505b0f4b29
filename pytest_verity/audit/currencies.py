"""Which currency an amount is marked with, and whether two marks can mean the same."""

from __future__ import annotations

import unicodedata

from pytest_verity.text.numerals import Amount
from pytest_verity.text.patterns import pattern

_COUNTRY = pattern(r"\b[A-Z]{1,3}\$")
_CODE_BEFORE = pattern(r"\b([A-Z]{3}) ?\Z")
_CODE_AFTER = pattern(r"[\d.,\W]* ?([A-Z]{3})\b")
_CODE_OF = {"€": "EUR", "£": "GBP", "₹": "INR", "chf": "CHF", "cad": "CAD", "aud": "AUD"}
# A mark that several currencies share, and how their codes end.
_SHARED = {"$": ("$", "D", "MXN"), "¥": ("JPY", "CNY", "RMB"), "kr": ("K",)}
_UNMISTAKABLE = frozenset(["US", *(code[:2] for code in _CODE_OF.values())])
_NEARBY = 4  # characters


def mark_of(text: str, amount: Amount) -> str:
    """An amount's mark, such as "CA$", "NZD" or "₩". Empty if it has none."""
    if amount.unit and amount.unit.kind != "money":
        return ""
    system, start = amount.unit.system if amount.unit else "", max(0, amount.start - _NEARBY)
    if country := _COUNTRY.search(text, start, amount.start + 1):
        return country[0]
    if system in _CODE_OF:
        return _CODE_OF[system]
    before = _CODE_BEFORE.search(text, start, amount.start)
    if code := _CODE_AFTER.match(text, amount.start, amount.end + _NEARBY + 1) or before:
        return code[1]
    beside = text[max(0, amount.start - 1) : amount.start] + text[amount.end : amount.end + 2]
    return system or next((each for each in beside if unicodedata.category(each) == "Sc"), "")


def may_be_one(ours: str, theirs: str) -> bool:
    """Whether two marks plainly can be of one currency, as "C$" and "CAD" or "$" and "USD" can."""
    short, long = sorted((ours, theirs), key=len)
    if short in _SHARED:
        return short == long or long.endswith(_SHARED[short])
    return long.startswith(short.removesuffix("$")) or short.startswith(long.removesuffix("$"))


def are_two(ours: str, theirs: str) -> bool:
    """Whether two marks are known to be of two currencies. "NIS" and "ILS" are merely unlike."""
    return ours[:2] != theirs[:2] and {ours[:2], theirs[:2]} <= _UNMISTAKABLE
