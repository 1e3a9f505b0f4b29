"""Weekdays in English: which of a draft's are in the evidence, and which don't fit their date."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from pytest_verity.review import Doubt
from pytest_verity.text import numerals
from pytest_verity.text.numerals import Date
from pytest_verity.text.patterns import pattern

NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SHORT = "|".join(each[:3] for each in NAMES)
NAME = pattern(rf"\b({_SHORT})(?:[a-z]{{0,3}}day)?\b", hint=_SHORT)

_ANY_SPELLING = pattern(r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|[a-z]{0,3}days?)?\b", re.I)
_BEFORE_DATE = pattern(r"[-–.,:*|( ]{1,8}(?:the )?")
_AFTER_DATE = pattern(r"[,* ]{0,4}(?:[,(|] ?|(?:which )?(?:is|was|falls on) a |an? )\**")
# In "Monday to Friday, 7 to 11 May" and "every Friday, 1 May to 30 June", no day names a date.
_NOT_ONE_DAY = pattern(
    r"(?:(?:day|Mon|Tue|Wed|Thu|Fri|Sat|Sun) ?(?:[-–—]|to|and|or|through) ?|[Ee]very |[Ee]ach )\Z"
)
_OPENS_RANGE = pattern(r" ?(?:[-–—]|to|and|or|through) ?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)")
_NEARBY = 48  # characters, which hold a date and the words that join it to its weekday


class Weekdays:
    """The weekdays of the evidence.

    Example:
        >>> [each.kind for each in Weekdays("Due 2025-04-11.").doubts("Monday, 11 April 2025")]
        ['wrong weekday']
    """

    def __init__(self, evidence: str) -> None:
        self._text = evidence

    def doubts(self, statement: str) -> Iterator[Doubt]:
        """A statement's weekdays that neither the evidence nor the calendar bears out."""
        for name in NAME.finditer(statement):
            day, dates = _number(name), _dates_beside(statement, name)
            real = {each for date in dates for each in self._weekdays_of(*date)}
            if day in real or any((day, *date[1:]) in self._paired for date in dates):
                continue
            if real:
                yield Doubt("wrong weekday", *name.span())
            elif dates or (name[0] in NAMES and day not in self._named):  # "Sun" may be the star
                yield Doubt("weekday", *name.span())

    def _weekdays_of(self, year: int, month: int, day: int) -> Iterator[int]:
        """A date's weekday. One with no year takes any that the evidence gives that day."""
        years = [year] if year else [y for y, m, d in self._dates if y and (m, d) == (month, day)]
        return _weekdays((each, month, day) for each in years)

    @cached_property
    def _dates(self) -> set[tuple[int, int, int]]:
        found = numerals.in_digits(self._text)
        return {date for each in found if isinstance(each, Date) for date in each.readings}

    @cached_property
    def _named(self) -> set[int]:
        return {_number(name) for name in _ANY_SPELLING.finditer(self._text)}

    @cached_property
    def _paired(self) -> set[tuple[int, int, int]]:
        """Each weekday with the month and day beside it. The evidence is taken as true."""
        return {
            (_number(name), month, day)
            for name in _ANY_SPELLING.finditer(self._text)
            for _, month, day in _dates_beside(self._text, name)
        }


def may_fall_on(text: str, weekday: str) -> bool:
    """False if the text is just one date, and that falls on another weekday."""
    found = numerals.in_digits(text)
    if not (found and isinstance(found[0], Date) and text[found[0].start : found[0].end] == text):
        return True
    real = [NAMES[day] for day in _weekdays(found[0].readings)]
    return not real or any(each.startswith(weekday) for each in real)


def _weekdays(dates: Iterable[tuple[int, int, int]]) -> Iterator[int]:
    for date in dates:
        with suppress(ValueError):  # it lacks a part, or there is no such day
            yield datetime.date(*date).weekday()


def _number(name: re.Match[str]) -> int:
    return [each[:3].lower() for each in NAMES].index(name[1].lower())


def _dates_beside(text: str, name: re.Match[str]) -> tuple[tuple[int, int, int], ...]:
    """The readings of the date that this weekday names, if it names one."""
    ends_range = _NOT_ONE_DAY.search(text, max(0, name.start() - 12), name.start())
    if ends_range or _OPENS_RANGE.match(text, name.end()):
        return ()
    offset = max(0, name.start() - _NEARBY)
    near = text[offset : name.end() + _NEARBY]
    start, end = name.start() - offset, name.end() - offset
    for date in reversed(numerals.in_digits(near)):
        if not isinstance(date, Date):
            continue
        follows = date.start > end and _BEFORE_DATE.fullmatch(near, end, date.start)
        if follows or (date.end < start and _AFTER_DATE.fullmatch(near, date.end, start)):
            return tuple(each for each in date.readings if each[2])
    return ()
