"""Tells whether two texts differ only because each shows the clock of its own run.

No format is listed. A number or a name may differ if it is the same field of the clock in both,
such as the day, and stands beside the field that makes it a date or a time, such as the month.
So "29 Dec" may become "30 Dec" overnight, but "29 days" may never become "30 days".
"""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple

Pair = tuple[str, str]  # a recorded token, and the one that is in its place now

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
    "hour": {"minute"},
    "minute": {"hour"},
    "second": {"minute"},
    "fraction": {"second", "timestamp"},
    "meridiem": {"minute"},
    "zone": {"minute"},
    "compact time": {"timestamp"},
}
# Almost any number could be one of these, so it must also follow the right mark.
_FOLLOWS = {"minute": ":h時时", "second": ":分", "fraction": ".,"}
_JOINS = re.compile(r"\D\D?|the")  # as in "1st of May", "1 de mayo" and "5月1日"
# These need no partner, on this machine's clock or UTC. Somewhere, it is always another day.
_SELF_EVIDENT = {"weekday", "month name", "year"}

# Most texts have nothing of the kind, and their cassettes then need no note of the clock.
_MAY_SHOW_IT = re.compile(
    rf"\b(?:{NAMES})\b|(?<!\d)20\d\d|\d[:/]\d|\d[.-]\d\d?[.-]|\d ?[月時时월시h]|\d{{8}}", re.I
)
_LONGEST_PERIOD = 6 * 3600.0  # seconds
_STARTED = time.monotonic()
_reading_zones = threading.Lock()  # or every thread would read them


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


def may_show_in(text: str) -> bool:
    """Whether the text has anything that could be a date or a time."""
    return _MAY_SHOW_IT.search(text) is not None


def explains(pairs: Sequence[Pair], at: int, then: Period, now: Period) -> bool:
    """Whether the clock accounts for the difference between the two tokens `at` this place."""
    if pairs[at][0].isspace():  # some formats pad a single digit with a space
        return at + 1 < len(pairs) and explains(pairs, at + 1, then, now)
    nearby = range(max(0, at - 16), min(len(pairs), at + 17))
    places = [i for i in nearby if i == at or pairs[i][0].isalnum()]
    words = [_Word(*pairs[i], pairs[i - 1][0] if i else " ") for i in places]
    place = places.index(at)
    for is_home, offset_then, offset_now in _zones(then.end, now.end):
        fields = _fields(words, _Reading.of(then, offset_then), _Reading.of(now, offset_now))
        if "timestamp" in fields[place] or (is_home and fields[place] & _SELF_EVIDENT):
            return True
        if any(_has_partner(words, fields, place, field) for field in fields[place]):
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
        month, weekday, zone = (
            _MONTHS[moment.month - 1],
            _WEEKDAYS[moment.weekday()],
            f"{moment:%z}",
        )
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


def _zones(then: datetime, now: datetime) -> Iterator[tuple[bool, timedelta, timedelta]]:
    """Each clock that an app may have read: whether it is a usual one, and its two offsets."""
    yield True, then.utcoffset() or timedelta(), now.utcoffset() or timedelta()
    yield True, timedelta(), timedelta()
    hours = (moment.astimezone(UTC).replace(minute=0, second=0) for moment in (then, now))
    with _reading_zones:
        offsets = set(zip(*map(_offsets_everywhere, hours), strict=True))
    for offset_then, offset_now in offsets:
        yield False, offset_then, offset_now


@cache
def _offsets_everywhere(moment: datetime) -> list[timedelta]:
    return [moment.astimezone(zone).utcoffset() or timedelta() for zone in _every_zone()]


@cache
def _every_zone() -> list[tzinfo]:
    import zoneinfo  # reading them all takes a moment, and is seldom needed

    return [zoneinfo.ZoneInfo(name) for name in sorted(zoneinfo.available_timezones())]
