"""Read an amount from words: its number, magnitude, unit and rate."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pytest_verity.text import listed
from pytest_verity.text.dates import year_of
from pytest_verity.text.english import NUMBERS
from pytest_verity.text.units import MAGNITUDES, PERIODS, UNITS, Unit
from pytest_verity.text.values import Value
from pytest_verity.text.words import Word

_TIMES = {"once": 1, "twice": 2}
_ARTICLE_LEADS = listed(
    "for within about than after takes lasts is of to around over under in has have"
)
_DAY_KINDS = {"business": "business", "working": "business", "calendar": "natural"}
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(,)\d{2,3})*(?:,\d{3})(?:\.\d+)?")
_GROUPED_WITH_DOTS = re.compile(r"[1-9]\d{0,2}(?:(?:\.\d{3}){2,}(?:,\d+)?|\.\d{3},\d+)")

OPENERS = frozenset([*NUMBERS, *_TIMES, "a", "an", "half", "free"])


def read(words: Sequence[Word], lows: Sequence[str], at: int) -> Value | None:
    """The amount whose number starts at this word. `lows` is padded with blanks."""
    if lows[at] == "free":
        return _free(words, lows, at)
    if lows[at] in _TIMES:
        value = Value("number", at, at + 1, _TIMES[lows[at]], _TIMES[lows[at]], noun="time")
        _rate(value, lows)
        return value if value.per or lows[at] == "twice" else None
    digits = words[at].sort == "number"
    number = _digits(lows, at) if digits else _spelt(lows, at)
    if number is None:
        return None
    figure, step, end = number
    start, unit = at, UNITS.get(lows[at - 1])
    if unit and unit.kind == "money" and len(lows[at - 1]) <= 3 and not _follows_number(lows, at):
        start -= 1 + (lows[at - 2] == "us")
    else:
        unit = None
    if lows[start - 1] in ("minus", "−"):
        figure, start = -figure, start - 1
    scale = 1.0
    while (size := _magnitude(words, lows, end, money=unit is not None)) and scale < 1e15:
        scale, end = scale * size, end + 1
    figure *= scale
    slack = step * scale / 2 if scale >= 1000 else 0.0
    named, after = _unit(lows, end)
    if named and (unit is None or named.kind == "money"):
        unit, end = named, after
    if unit:
        value = Value(
            unit.kind, start, end, figure * unit.size + unit.zero, figure, slack * unit.size
        )
        value.system = unit.system
    elif (year := year_of(lows[at])) and end == at + 1 and _is_year(words, lows, at):
        return Value("date", at, end, figure=year, date=(year, 0, 0))
    elif lows[at] in ("a", "an", "half") and scale == 1:
        return None
    else:
        value = Value("number", start, end, figure, figure, slack, noun=_noun(words, end))
        if lows[at] == "one" and end == at + 1 and not value.noun:
            return None
    value.weak = not digits and (figure <= 1 or (unit is None and figure <= 10))
    _rate(value, lows)
    return value


def _free(words: Sequence[Word], lows: Sequence[str], at: int) -> Value | None:
    """ "Free" is a price of nothing, in any currency. "Sugar-free" and "free to go" aren't."""
    charge = lows[at + 1] == "of" and lows[at + 2] in ("charge", "cost")
    named = at > 0 and words[at].capital and lows[at - 1] != ":"
    other = lows[at - 1] in ("-", "feel", "of") or lows[at + 1] in (
        "to",
        "from",
        "of",
        "-",
        "space",
        "time",
    )
    if named or (other and not charge):
        return None
    return Value("money", at, at + 1 + 2 * charge, weak=True)


def _follows_number(lows: Sequence[str], at: int) -> bool:
    """Whether the currency before this number belongs to the number before that: "5 € 10 €"."""
    return lows[at - 2][:1].isdigit() and lows[at + 1] == lows[at - 1]


def _digits(lows: Sequence[str], at: int) -> tuple[float, float, int] | None:
    text = lows[at].replace(" ", "")
    if len(text) > 24:
        return None
    if _GROUPED.fullmatch(text):
        text = text.replace(",", "")
    elif _GROUPED_WITH_DOTS.fullmatch(text):
        text = text.replace(".", "")
    text = text.replace(",", ".")
    try:
        figure = _fraction(text) if "/" in text else float(text)
        if "/" in lows[at + 1] and lows[at + 1][0].isdigit() and text.isdecimal():
            return figure + _fraction(lows[at + 1]), 0.0, at + 2
    except (ValueError, ZeroDivisionError):
        return None
    return figure, 10.0 ** -len(text.partition(".")[2]), at + 1


def _fraction(text: str) -> float:
    above, below = text.split("/")
    return int(above) / int(below)


def _spelt(lows: Sequence[str], at: int) -> tuple[float, float, int] | None:
    if lows[at] == "half":
        return 0.5, 0.0, at + 1 + (lows[at + 1] in ("a", "an"))
    if lows[at] in ("a", "an"):
        unit = UNITS.get(lows[at + 1])
        lasts = unit and unit.kind == "duration" and lows[at + 1] not in ("second", "day", "night")
        counts = lows[at + 1] in MAGNITUDES or (lasts and lows[at - 1] in _ARTICLE_LEADS)
        return (1.0, 0.0, at + 1) if counts else None
    if lows[at] not in NUMBERS:
        return None
    total, group, end = 0.0, 0.0, at
    while True:
        low = lows[end]
        if low in NUMBERS and (group % 100 == 0 or (group % 10 == 0 and 0 < NUMBERS[low] < 10)):
            group += NUMBERS[low]
        elif low == "hundred" and group < 100:
            group *= 100
        elif low in ("thousand", "million", "billion") and group:
            total, group = total + group * MAGNITUDES[low], 0
        else:
            break
        end += 1
        joins = lows[end] == "-" or (lows[end] == "and" and low not in NUMBERS)
        end += joins and lows[end + 1] in NUMBERS and NUMBERS.get(low, 100) >= 20
    if tuple(lows[end : end + 3]) == ("and", "a", "half"):
        group, end = group + 0.5, end + 3
    return total + group, 0.0, end


def _magnitude(words: Sequence[Word], lows: Sequence[str], at: int, *, money: bool) -> float:
    if lows[at] in ("m", "b") and (money or words[at].capital):
        return 1e6 if lows[at] == "m" else 1e9
    return MAGNITUDES.get(lows[at], 0)


def _unit(lows: Sequence[str], at: int) -> tuple[Unit | None, int]:
    at += lows[at] == "-" and lows[at + 1] in UNITS
    low, following = lows[at], lows[at + 1]
    if low == "per" and following == "cent":
        return UNITS["%"], at + 2
    if low == "percentage" and following.startswith("point"):
        return UNITS["pp"], at + 2
    if low in ("°", "degree", "degrees"):
        scale = UNITS.get(following)
        if scale and scale.kind == "temperature":
            return scale, at + 2
        return Unit("number", 1), at + 1
    unit = UNITS.get(following)
    if low in ("square", "sq") and unit and unit.kind == "length":
        return Unit("area", unit.size**2, unit.system), at + 2
    if low in _DAY_KINDS and unit and unit.kind == "duration":
        return unit._replace(system=unit.system or _DAY_KINDS[low]), at + 2
    if low in ("us", "more", "additional", "extra", "full", "consecutive") and unit:
        return unit, at + 2
    if low in ("c", "f") and lows[at - 1].count("/"):
        return None, at  # "1/4 c." is a cup
    return UNITS.get(low), at + 1


def _is_year(words: Sequence[Word], lows: Sequence[str], at: int) -> bool:
    if lows[at - 1] in ("in", "since", "the", "until", "during", "year", "fiscal", "fy"):
        return True
    following = words[at + 1] if at + 1 < len(words) else None
    counts = following and following.sort == "term" and following.low.endswith(("s", "people"))
    return int(lows[at]) >= 1500 and not counts


def _noun(words: Sequence[Word], at: int) -> str:
    """What a number counts: the first plural after it, or else the phrase's last word."""
    run: list[Word] = []
    for following in words[at : at + 3]:
        if following.sort != "term" or (run and (following.verb or following.low.endswith("ly"))):
            break
        if following.low.endswith("s"):
            return following.stem
        run.append(following)
    return run[-1].stem if run and not run[-1].verb else ""


def _rate(value: Value, lows: Sequence[str]) -> None:
    at = value.end
    if lows[at] in PERIODS and lows[at] != "annual":
        value.per, value.end = PERIODS[lows[at]], at + 1
        return
    at += bool(value.noun) and lows[at] not in ("per", "a", "an", "each", "every", "/")
    unit = UNITS.get("month" if lows[at + 1] == "mo" else lows[at + 1])
    if lows[at] in ("per", "a", "an", "each", "every", "/") and unit and unit.kind == "duration":
        value.per = unit.size
        if at == value.end:
            value.end = at + 2
