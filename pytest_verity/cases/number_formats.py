"""A spreadsheet's number, date or time, as its cell's format shows it.

A cell that shows "15%" holds 0.15, and one that shows "£1,325.00" holds 1325. As a reference, the
bare number would be wrong. Separators and the names of months are the English ones.
"""

from __future__ import annotations

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

# A quoted text, an escaped or padding character, a bracket, or a run of one code.
_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|AM/PM|E[+-]0+|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
# Excel shows these two in the form of the computer that opens the file, so none is the right one.
_LOCAL_FORMATS = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_NAMED = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "yy": "%y", "yyyy": "%Y"}
_DIGITS = ("0", "#", "?")


def as_shown(value: Any, code: str) -> str:
    """A cell's value in the format `code`, such as `0.0%` or `d mmmm yyyy`."""
    if isinstance(value, bool):
        return str(value).upper()
    sections: list[list[str]] = [[]]  # for a positive number, a negative one, and zero
    for token in _TOKEN.findall(_LOCAL_FORMATS.get(code, code)):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if not isinstance(value, int | float):
        return _moment(value, sections[0]).strip()
    number = Decimal(f"{value:.15g}")  # all the digits that a spreadsheet keeps
    if re.search(r"\[[<>=]|[?#0]/[?#\d]", code):  # a condition or a fraction: the value is right
        return f"{number:f}"
    if number < 0 and len(sections) > 1:
        return _number(-number, sections[1])
    tokens = sections[2] if number == 0 and len(sections) > 2 else sections[0]
    return "-" * (number < 0) + _number(abs(number), tokens)


def _literal(token: str) -> str:
    """What a token that is no code shows. Of a bracket, that is only a currency: `[$€-407]`."""
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) > 1 and token[0] in "_*":
        return ""
    return token.strip('"') if token.startswith('"') else token.removeprefix("\\")


def _number(number: Decimal, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        whole = ("general", "@")
        return "".join(f"{number:f}" if t.lower() in whole else _literal(t) for t in tokens).strip()
    before, digits, after = (
        tokens[: places[0]],
        tokens[places[0] : places[-1] + 1],
        tokens[places[-1] + 1 :],
    )
    if before[-1:] == ["."]:
        digits.insert(0, before.pop())
    number *= 100 ** tokens.count("%")
    while after[:1] == [","]:  # shows thousands, or millions
        number, after = number / 1000, after[1:]
    point = digits.index(".") if "." in digits else len(digits)
    decimals = [token for token in digits[point:] if token in _DIGITS]
    if after and after[0].upper().startswith(("E+", "E-")):
        return f"{float(number):.{len(decimals)}E}"
    with localcontext(rounding=ROUND_HALF_UP):
        units, _, fraction = f"{number:.{len(decimals)}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    text = _units(units, digits[:point]) + ("." + fraction if fraction else "")
    return "".join([*map(_literal, before), text, *map(_literal, after)]).strip()


def _units(units: str, tokens: list[str]) -> str:
    """The digits before the point, put into a pattern such as `#,##0` or `000-0000`."""
    if "," in tokens:
        return f"{int(units):,}"
    left, shown = list(units.lstrip("0").zfill(tokens.count("0"))), ""
    for token in reversed(tokens):
        shown = ("".join(left[-1:]) if token in _DIGITS else _literal(token)) + shown
        left = left[:-1] if token in _DIGITS else left
    return "".join(left) + shown


def _moment(value: date | time | timedelta, tokens: list[str]) -> str:
    if isinstance(value, timedelta):
        moment, elapsed = datetime.min + abs(value), round(value.total_seconds())
    elif isinstance(value, time):
        moment, elapsed = datetime.combine(date.min, value), 0
    else:
        moment, elapsed = datetime.fromisoformat(value.isoformat()), 0
    codes = [token.lower() for token in tokens]
    units = [
        (at, code.strip("[")[0]) for at, code in enumerate(codes) if re.match(r"\[?[ymdhs]", code)
    ]
    if not units:
        return str(value)
    # An `m` is the month, unless it follows the hour or comes before the second.
    letters = "".join(letter for _, letter in units)
    minutes = {units[found.start()][0] for found in re.finditer("(?<=h)m|m(?=s)", letters)}
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in codes else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    numbers |= {"[h": elapsed // 3600, "[m": elapsed // 60, "[s": elapsed}

    def shown(at: int, code: str) -> str:
        if code == "am/pm":
            return "AM" if moment.hour < 12 else "PM"
        if named := _NAMED.get(code[:4]):
            return moment.strftime(named)
        number = numbers.get(code[:2] if code.startswith("[") else code[0])
        if number is None:
            return _literal(tokens[at])
        return str(moment.minute if at in minutes and code[0] == "m" else number).zfill(
            len(code.strip("[]"))
        )

    return "".join(shown(at, code) for at, code in enumerate(codes))
