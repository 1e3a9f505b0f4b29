"""Read dates, days of the week and times of day from words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pytest_verity.text import ranked
from pytest_verity.text.english import ORDINAL_SUFFIXES, ORDINALS
from pytest_verity.text.units import MONTHS
from pytest_verity.text.values import Value
from pytest_verity.text.words import Word

_DAY_NAMES = ranked("monday tuesday wednesday thursday friday saturday sunday", 0)
_DAYS = {
    name + plural: frozenset(days)
    for name, days in [
        *((name, [number]) for name, number in _DAY_NAMES.items()),
        ("weekday", [0, 1, 2, 3, 4]),
        ("weekend", [5, 6]),
    ]
    for plural in ("", "s")
}
_SHORT_DAYS = {name[:3].title(): _DAYS[name] for name in _DAY_NAMES}
_NAMED_TIMES = {"noon": 720, "midday": 720, "midnight": 0}
_THROUGH = ("to", "through", "-", "–", "until")
_NUMERIC = re.compile(r"(\d{4})-(\d\d)-(\d\d)|(\d\d?)[/.](\d\d?)[/.](\d{4})")
_CLOCK = re.compile(r"(\d\d?)(?:([:.])(\d\d)(?::\d\d)?)?")

OPENERS = frozenset(
    [*MONTHS, *_DAYS, *_NAMED_TIMES, *ORDINALS, *(name.lower() for name in _SHORT_DAYS)]
)


def read(words: Sequence[Word], lows: Sequence[str], at: int) -> Value | None:
    """The date, weekday or time that starts at this word. `lows` is padded with blanks."""
    if words[at].sort != "number" and lows[at] not in OPENERS:
        return None
    return _weekday(words, lows, at) or _time(lows, at) or _date(words, lows, at)


def _weekday(words: Sequence[Word], lows: Sequence[str], at: int) -> Value | None:
    def days_at(index: int) -> frozenset[int] | None:
        if index >= len(words):
            return None
        return _DAYS.get(lows[index]) or _SHORT_DAYS.get(words[index].text)

    days, end = days_at(at), at + 1
    if not days:
        return None
    if lows[end] in _THROUGH and (last := days_at(end + 1)):
        length = (max(last) - min(days)) % 7 + 1
        return Value(
            "weekday", at, end + 2, days=frozenset((min(days) + n) % 7 for n in range(length))
        )
    if lows[at] not in _DAYS:
        return None  # "Sun" and "Sat" alone are ordinary words
    while lows[end] in (",", "and", "or", "&") and (more := days_at(end + 1)):
        days, end = days | more, end + 2
    return Value("weekday", at, end, days=days)


def _time(lows: Sequence[str], at: int) -> Value | None:
    if lows[at] in _NAMED_TIMES:
        return Value("time", at, at + 1, _NAMED_TIMES[lows[at]])
    clock = _CLOCK.fullmatch(lows[at])
    if not clock or int(clock[1]) > 24 or int(clock[3] or 0) > 59:
        return None
    hour, minute, after = int(clock[1]), int(clock[3] or 0), lows[at + 1]
    if after in ("am", "pm") and hour <= 12:
        minutes = (hour % 12 + 12 * (after == "pm")) * 60 + minute
        return Value("time", at, at + 2, minutes, figure=hour)
    if after == "noon" and hour == 12:
        return Value("time", at, at + 2, 720)
    if after == "uhr":
        return Value("time", at, at + 2, hour * 60 + minute, figure=hour)
    oclock = tuple(lows[at + 1 : at + 4]) == ("o", "'", "clock")
    if clock[2] == ":" or oclock:
        either = hour <= 12 and not clock[1].startswith("0")
        end = at + (4 if oclock else 1)
        return Value("time", at, end, hour % 24 * 60 + minute, figure=hour, weak=either)
    return None


def _date(words: Sequence[Word], lows: Sequence[str], at: int) -> Value | None:
    if numeric := _NUMERIC.fullmatch(lows[at]):
        if numeric[1]:
            return Value(
                "date", at, at + 1, date=(int(numeric[1]), int(numeric[2]), int(numeric[3]))
            )
        day, month = int(numeric[4]), int(numeric[5])
        if month > 12:
            day, month = month, day
        either = day <= 12 and day != month and "/" in lows[at]
        return Value("date", at, at + 1, date=(int(numeric[6]), month, day), weak=either)
    day, end = _day(lows, at)
    monthly = lows[end] == "of" and "month" in lows[end + 1 : end + 4]
    numbered = lows[end - 1] in ORDINAL_SUFFIXES and lows[end] in ("", ".", ",")
    if day and lows[at - 1] == "the" and (monthly or (numbered and lows[at - 2] in ("on", "by"))):
        return Value("date", at, end, date=(0, 0, day))
    if day and lows[end] in ("of", "de", "."):
        end += 1
    month = MONTHS.get(lows[end], 0)
    if not month:
        return None
    name, end = words[end], end + 1
    if lows[end] == "." and len(name.low) <= 4 and lows[end + 1][:1].isdigit():
        end += 1
    if not day and lows[end] not in ORDINALS:
        day, end = _day(lows, end)
    gap = lows[end] in (",", "of", "de")
    year = year_of(lows[end + gap])
    if year:
        end += gap + 1
    if name.low in ("may", "march", "mar", "jan", "august", "mayo") and not year:
        # These are verbs, names and adjectives too.
        placed = name.capital and at > 0 and not (end < len(words) and words[end].capital)
        if not (placed or (day and name.capital)):
            return None
    return Value("date", at, end, date=(year, month, day))


def _day(lows: Sequence[str], at: int) -> tuple[int, int]:
    if lows[at] in ORDINALS:
        return ORDINALS[lows[at]], at + 1
    if lows[at].isdecimal() and len(lows[at]) <= 2 and 1 <= int(lows[at]) <= 31:
        return int(lows[at]), at + 1 + (lows[at + 1] in ORDINAL_SUFFIXES)
    return 0, at


def year_of(low: str) -> int:
    """The year that a word may be, or 0."""
    return int(low) if len(low) == 4 and low.isdecimal() and 1000 <= int(low) <= 2199 else 0
