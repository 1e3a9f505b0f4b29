"""Tells whether two texts differ only because each shows the clock of its own run.

No format is listed. A number or a name may differ if it is the same field of the clock in both,
such as the day, and stands beside the field that makes it a date or a time, such as the month.
So "29 Dec" may become "30 Dec" overnight, but "29 days" may never become "30 days".

The clock is this machine's, UTC, or that of a time zone which the app has loaded. Any other counts
only for a date with its time, since somewhere it is always tomorrow.
"""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import cache, lru_cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

TokenPair = tuple[str, str]  # a recorded token, and the one that is in its place now

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
NAMES = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in (*_MONTHS, *_WEEKDAYS))

# A field counts only beside one of its partners.
_PARTNERS = {
    "day": {"month", "month name"},
    "ordinal": {"day"},
    "weekday": {"day"},
    "month": {"day", "year"},
    "month name": {"day", "year"},
    "year": {"month", "month name"},
    "short year": {"month", "month name"},
    "hour": {"minute", "meridiem"},
    "minute": {"hour"},
    "second": {"minute"},
    "fraction": {"second", "timestamp"},
    "meridiem": {"hour"},
    "zone": {"minute"},
    "compact time": {"timestamp"},
}
# Almost any number could be one of these, so it must also follow the right mark.
_FOLLOWS = {"minute": ":h時时", "second": ":分", "fraction": ".,"}
_JOINS = re.compile(r"\D\D?|the")  # as in "1st of May", "1 de mayo" and "5月1日"
# These need no partner.
_SELF_EVIDENT = {"weekday", "month name", "year", "timestamp"}

# Most texts have nothing of the kind, and their cassettes then need no note of the clock.
_MAY_SHOW_IT = re.compile(
    rf"\b(?:{NAMES})\b|(?<!\d)20\d\d|\d[:/]\d|\d[.-]\d\d?[.-]|\d ?(?:[月時时월시h]|[ap]m)|\d{{8}}",
    re.I,
)
_LONGEST_PERIOD = 6 * 3600.0  # seconds
_STARTED = time.monotonic()
_ANY_OFFSET = [timedelta(minutes=minutes) for minutes in range(-12 * 60, 14 * 60 + 1, 15)]
_zones_in_use: set[str] = set()  # by name


class Period(NamedTuple):
    """When an app may have read the clock for a request: from its start until the request."""

    start: datetime
    end: datetime

    @classmethod
    def so_far(cls) -> Period:
        """This run's, by this machine's clock."""
        # Counted back from now, so that a clock which the tests have frozen is followed.
        elapsed = min(max(time.monotonic() - _STARTED, 0), _LONGEST_PERIOD)
        end = datetime.now().astimezone().replace(microsecond=0)
        return cls(end - timedelta(seconds=round(elapsed) + 2), end)

    @classmethod
    def from_note(cls, note: str) -> Period:
        """The period that `note` wrote."""
        return cls(*map(datetime.fromisoformat, note.split("/")))

    def note(self) -> str:
        """The period as a cassette stores it: an ISO 8601 interval."""
        return f"{self.start.isoformat()}/{self.end.isoformat()}"


@cache
def watch_time_zones() -> None:
    """From now on, note each time zone whose file is read, by whichever library."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and "zoneinfo" in (path := str(arguments[0])):
            name = path.replace("\\", "/").rpartition("zoneinfo/")[2]
            if name[:1].isupper() and "." not in name:
                _zones_in_use.add(name)

    sys.addaudithook(note)


def may_show_in(text: str) -> bool:
    """Whether the text has anything that could be a date or a time."""
    return _MAY_SHOW_IT.search(text) is not None


def explains(pairs: Sequence[TokenPair], at: int, then: Period, now: Period) -> bool:
    """Whether the clock accounts for the difference between the two tokens `at` this place."""
    if pairs[at][0].isspace():  # some formats pad a single digit with a space
        return at + 1 < len(pairs) and explains(pairs, at + 1, then, now)
    nearby = range(max(0, at - 24), min(len(pairs), at + 25))
    places = [i for i in nearby if i == at or pairs[i][0].isalnum()]
    words = [_Word(*pairs[i], pairs[i - 1][0] if i else " ") for i in places]
    place = places.index(at)

    def fields_at(offset_then: timedelta, offset_now: timedelta) -> list[set[str]]:
        return _fields(words, _Reading.of(then, offset_then), _Reading.of(now, offset_now))

    def counts(fields: list[set[str]], index: int, only: str | None = None) -> bool:
        candidates = fields[index] & {only} if only else fields[index]
        return any(
            field in _SELF_EVIDENT or _has_partner(words, fields, index, field)
            for field in candidates
        )

    if any(counts(fields_at(*offsets), place) for offsets in _offsets(then.end, now.end)):
        return True
    has_a_time = any(word.after == ":" for word in words)
    for fields in (fields_at(offset, offset) for offset in _ANY_OFFSET if has_a_time):
        whole = (any(counts(fields, i, f) for i in range(len(words))) for f in ("day", "minute"))
        if counts(fields, place) and all(whole):
            return True
    return False


class _Word(NamedTuple):
    old: str
    new: str
    after: str  # the token before it


def _has_partner(words: list[_Word], fields: list[set[str]], place: int, field: str) -> bool:
    for other in _beside(words, fields, place):
        for partner in fields[other] & _PARTNERS[field]:
            # An ordinal or a second says nothing by itself, so its partner needs one too.
            is_mutual = field in _PARTNERS.get(partner, {field})
            if is_mutual or _has_partner(words, fields, other, partner):
                return True
    return False


def _beside(words: list[_Word], fields: list[set[str]], place: int) -> Iterator[int]:
    """The places on each side, up to the first word that is no part of a date or a time."""
    for side in (range(place - 1, -1, -1), range(place + 1, len(words))):
        for other in side:
            if not (fields[other] or _JOINS.fullmatch(words[other].old)):
                break
            yield other


def _fields(words: list[_Word], then: _Reading, now: _Reading) -> list[set[str]]:
    """For each pair of words, the fields of the clock that it is in both runs."""
    has_moved = then.values["zone"] != now.values["zone"]
    fields = [
        {
            field
            for field in then.fields_of(old) & now.fields_of(new)
            if after in _FOLLOWS.get(field, after) and (field != "zone" or has_moved)
        }
        for old, new, after in words
    ]
    for at in range(1, len(words) - 1):
        # A month in any language stands between the day and the year.
        old, new, _ = words[at]
        is_between = any("day" in each for each in fields[max(0, at - 2) : at]) and any(
            "year" in each for each in fields[at + 1 : at + 3]
        )
        month_has_turned = then.values["month"] != now.values["month"]
        is_foreign = old.isalpha() and not re.fullmatch(NAMES, new, re.IGNORECASE)
        if is_between and is_foreign and (old == new or month_has_turned):
            fields[at].add("month name")
    return fields


class _Reading(NamedTuple):
    """All that the clock of one time zone showed during a period."""

    values: dict[str, set[str]]  # by field
    seconds: range  # since 1970

    @staticmethod
    def of(period: Period, offset: timedelta) -> _Reading:
        start, end = (int(moment.timestamp()) for moment in period)
        return _Reading(_values(start // 60, end // 60, offset), range(start, end + 2))

    def fields_of(self, token: str) -> set[str]:
        """The fields that the token may be."""
        fields = {field for field, values in self.values.items() if token.lower() in values}
        if token.isascii() and token.isdigit():
            fields |= {"fraction", "second"} if len(token) <= 2 else {"fraction"}
            is_epoch = len(token) in (10, 13, 16, 19) and int(token[:10]) in self.seconds
            if is_epoch or (len(token) >= 14 and token[:12] in self.values["timestamp"]):
                fields.add("timestamp")
            if len(token) == 6 and token[:4] in self.values["compact time"]:
                fields.add("compact time")
        elif token.isupper() and 3 <= len(token) <= 5:
            fields.add("zone")
        return fields


@lru_cache(maxsize=512)
def _values(first_minute: int, last_minute: int, offset: timedelta) -> dict[str, set[str]]:
    values: dict[str, set[str]] = {"ordinal": {"st", "nd", "rd", "th"}}
    for minute in range(first_minute, last_minute + 1):
        moment = datetime.fromtimestamp(minute * 60, timezone(offset))
        month, weekday = _MONTHS[moment.month - 1], _WEEKDAYS[moment.weekday()]
        zone = f"{moment:%z}"
        shown = {
            "year": f"{moment:%Y}",
            "short year": f"{moment:%y}",
            "month": f"{moment:%m} {moment.month}",
            # The names of the app's locale too, if it has set one.
            "month name": f"{month} {month[:3]} {month[:4]} {moment:%B %b}",
            "weekday": f"{weekday} {weekday[:3]} {moment:%A %a}",
            "day": f"{moment:%d} {moment.day}",
            "hour": f"{moment:%H %I} {moment.hour} {moment.hour % 12 or 12}",
            "minute": f"{moment:%M} {moment.minute}",
            "meridiem": "am" if moment.hour < 12 else "pm",
            "zone": f"{zone[0]} {zone[1:]} {zone[1:3]} {zone[3:]}",
            "timestamp": f"{moment:%Y%m%d %d%m%Y %m%d%Y %Y%m%d%H%M}",
            "compact time": f"{moment:%H%M}",
        }
        for field, forms in shown.items():
            values.setdefault(field, set()).update(forms.lower().split())
    return values


def _offsets(then: datetime, now: datetime) -> Iterator[tuple[timedelta, timedelta]]:
    """Each clock that the app is known to have, as its offsets from UTC in the two runs."""
    yield then.utcoffset() or timedelta(), now.utcoffset() or timedelta()
    yield timedelta(), timedelta()
    for name in sorted(_zones_in_use.copy()):
        with suppress(LookupError, ValueError):  # a library may have zones that Python lacks
            old, new = (each.astimezone(ZoneInfo(name)).utcoffset() for each in (then, now))
            yield old or timedelta(), new or timedelta()
