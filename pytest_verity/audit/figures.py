"""Whether a text states a figure: in any spelling that we read, rounded, or in another unit."""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise, product

from pytest_verity.text import numerals, tables
from pytest_verity.text.english import FUNCTION_WORDS
from pytest_verity.text.numerals import NOON, Amount, Date, Numeral, Time
from pytest_verity.text.patterns import pattern
from pytest_verity.text.units import MAGNITUDES, UNITS, Unit

_HEDGE = pattern(
    r"(?:(?P<above>over|more than|above|at least|exceed\w*|upwards of)"
    r"|(?P<below>under|less than|fewer than|below|nearly|almost|close to)"
    r"|about|around|approx\w*\.?|roughly|some|circa|[~≈]|etwa|rund|environ|unos|约|約)[ *]*\Z",
    re.IGNORECASE,
)
NEXT_WORD = pattern(r"\** ?([^\W\d_]+)")
_BEFORE_HOUR = pattern(r"(?:\b(?:at|until|till|by|from|to|between|las|um) |\d ?[-–] ?)\Z")
_AFTER_HOUR = pattern(r"(?: ?[-–] ?| (?:to|and|until|till) )\d")

# How far a figure may lie from the evidence's, as a share of it.
_ROUNDED = 0.05  # "12 kg" for 12.4, but not "4 stars" for 4.4
_ABOUT = 0.1  # "about 300" for 320
_BOUNDED = 0.25  # "over 200" for 240
_CONVERTED = 0.02  # "180 °C" for 350 °F, and "a month" for 30 days
_APPROXIMATE = 0.05  # where the verifier, or a word such as "about", says that a figure is rough
_FIRST_YEAR, _LAST_YEAR = 1800, 2100
_UNIX_TIMES = (1e9, 2.2e9)  # the years 2001 to 2039


class Stated:
    """The amounts, dates and times of a text, arranged so that a figure is quick to look up."""

    def __init__(self, text: str, found: Sequence[Numeral]) -> None:
        self._text = text
        self._amounts = [each for each in found if isinstance(each, Amount)]
        self._dates = {date for each in found if isinstance(each, Date) for date in each.readings}
        self._times = {time for each in found if isinstance(each, Time) for time in each.readings}
        for amount in self._amounts:
            amount.unit = amount.unit or numerals.unit_of_field(text, amount)
            for seconds in (amount.value, amount.value / 1000):
                if _UNIX_TIMES[0] < seconds < _UNIX_TIMES[1] and not amount.unit:
                    moment = datetime.fromtimestamp(seconds, UTC)
                    self._dates.add((moment.year, moment.month, moment.day))
                    self._times.add(moment.hour * 60 + moment.minute)

    def gives(self, statement: str, claimed: Numeral, slack: float = 0.0) -> bool:
        """Whether the text states this numeral of a statement: exactly, rounded or converted.

        An amount may also be off by `slack`, in its own unit.
        """
        if isinstance(claimed, Date):
            return any(map(self._has_date, claimed.readings))
        if isinstance(claimed, Time):
            return any(time in self._times or time in self._hours for time in claimed.readings)
        if claimed.is_bare and claimed.value % 10 == 0 and statement.startswith("s", claimed.end):
            decades = {year - year % 10 for year in self._years if year > _FIRST_YEAR}
            if any(claimed.value in (decade, decade % 100) for decade in decades):
                return True  # "the 1990s" or "the '90s"
        if is_year(claimed) and (claimed.value in self._years or claimed.value % 100):
            return claimed.value in self._years  # "about 2000" may be a rounded count
        if self._is_part_of_moment(statement, claimed):
            return True
        return self._has_amount(claimed, _hedge(statement, claimed), slack)

    def like(self, claimed: Amount) -> list[Amount]:
        """The amounts that have this one's value, whatever their sign and unit."""
        return self._by_value.get(claimed.value, [])

    def operands(self, unit: Unit | None) -> set[float]:
        """The values that are stated in this unit."""
        return {
            round(each.value, 6)
            for each in self._amounts
            if each.unit == unit and each.value and not is_year(each)
        }

    @cached_property
    def _by_value(self) -> dict[float, list[Amount]]:
        amounts = defaultdict(list)
        for each in self._amounts:
            amounts[each.value].append(each)
        return amounts

    @cached_property
    def _years(self) -> set[float]:
        """Any number that is written like a year will do: "1,850" for "1850"."""
        stated = {value for each in self._amounts for value in (*each.readings, *each.parts)}
        return stated | {year for year, _, _ in self._dates}

    @cached_property
    def _hours(self) -> set[int]:
        return {time for each in self._amounts for time in _as_time(self._text, each)}

    @cached_property
    def _by_unit(self) -> dict[Unit | None, list[float]]:
        """Every value that an amount may have, in order."""
        scales = [MAGNITUDES[scale] for scale in tables.scales(self._text)]
        values: dict[Unit | None, list[float]] = defaultdict(list)
        for each in (*self._amounts, *compounds(self._amounts)):
            values[each.unit] += [reading * each.scale for reading in each.readings]
            values[None] += each.parts
            if _is_below_zero(each):
                values[each.unit].append(-each.value)
            if each.scale == 1 and (not each.unit or each.unit.kind == "money"):
                values[each.unit] += [each.value * scale for scale in scales]
        return {unit: sorted(stated) for unit, stated in values.items()}

    def _has_date(self, date: tuple[int, int, int]) -> bool:
        """A date may leave out its day or its year, or take its year from elsewhere in the text."""
        year, month, day = date
        if date in self._dates or ((0, month, day) in self._dates and year in self._years):
            return True
        if year and day:
            return False
        return any(
            month == their_month and day in (0, their_day) and year in (0, their_year)
            for their_year, their_month, their_day in self._dates
        )

    def _is_part_of_moment(self, statement: str, claimed: Amount) -> bool:
        """Catches "on the 4th" for 4 March, and "from 9 to 5" for 9:00-17:00."""
        if claimed.ordinal:
            return any(day == claimed.value for _, _, day in self._dates)
        return not self._times.isdisjoint(_as_time(statement, claimed))

    def _has_amount(self, claimed: Amount, hedge: re.Match[str] | None, slack: float) -> bool:
        readings = [claimed]
        for other in claimed.readings[1:]:  # "6,314" read as 6.314 shows three decimals
            readings.append(replace(claimed, readings=(other,), decimals=3 if other % 1 else 0))
        if _is_below_zero(claimed):
            readings.append(replace(claimed, readings=(-claimed.value,)))
        for reading, (unit, stated) in product(readings, self._by_unit.items()):
            for factor, offset, is_rough in _conversions(reading, unit):
                below, above = _leeway(reading, hedge, is_rough=is_rough)
                low = (reading.value - max(below, slack)) * factor + offset
                high = (reading.value + max(above, slack)) * factor + offset
                if bisect_left(stated, low) < bisect_right(stated, high):
                    return True
        return False


def _conversions(claimed: Amount, theirs: Unit | None) -> Iterator[tuple[float, float, bool]]:
    """Each way to put an amount in another unit: a factor, an offset, and whether it is rough."""
    ours = claimed.unit
    if ours is None or theirs is None:
        yield 1, 0, False
        kind = ours.kind if ours else None
        if kind == "percent" and claimed.value % 100:  # 6.2% is stored as 0.062
            yield 0.01, 0, False
        if kind == "money" and claimed.decimals == 2:  # $129.90 is stored as 12990
            yield 100, 0, False
        if theirs and theirs.size == 0.01 and theirs.kind == "money":
            yield 100, 0, False
        if theirs and theirs.kind == "percent" and claimed.value < 1:
            yield 100, 0, False
    elif ours.kind != theirs.kind:
        if {ours, theirs} in _SAME_SPELLING:
            yield 1, 0, False
    elif ours.kind == "money":
        are_two_currencies = len({ours.system, theirs.system} & set("$€£¥₹")) == 2
        if not are_two_currencies:
            yield ours.size / theirs.size, 0, False
    else:
        offset = (ours.zero - theirs.zero) / theirs.size
        yield ours.size / theirs.size, offset, ours.system != theirs.system


# Units that are written alike: "5 pounds" may be £5, "5m" five minutes, and "5 points" 5%.
_SAME_SPELLING = [
    {UNITS[first], UNITS[second]} for first, second in (("lb", "£"), ("m", "min"), ("%", "pp"))
]


def _leeway(claimed: Amount, hedge: re.Match[str] | None, *, is_rough: bool) -> tuple[float, float]:
    """How far below and above a figure a value may lie, for the figure to be its rounding."""
    value = abs(claimed.value)
    exact = value * 1e-9
    last_digit = 10.0**-claimed.decimals * claimed.scale
    if hedge and value:
        shown = f"{claimed.readings[0]:.0f}"
        zeros = 0 if claimed.decimals else len(shown) - len(shown.rstrip("0"))
        step = last_digit * 10**zeros
        if hedge["above"] or hedge["below"]:
            reach = min(step, value * _BOUNDED) - exact
            return (exact, reach) if hedge["above"] else (reach, exact)
        reach = min(step / 2, value * _ABOUT)
    elif claimed.decimals or claimed.scale > 1:
        reach = last_digit / 2
    else:
        reach = min(last_digit / 2, value * _ROUNDED)
    if is_rough:
        reach = max(reach, value * _CONVERTED)
    return reach + exact, max(reach - exact, exact)  # a half rounds up


def compounds(found: Iterable[Numeral]) -> Iterator[Amount]:
    """Each "1 hour 30 minutes" or "5 lb 4 oz" as one amount, in the smaller unit."""
    for first, second in pairwise(found):
        if not (isinstance(first, Amount) and isinstance(second, Amount)):
            continue
        large, small = first.unit, second.unit
        are_neighbours = second.start - first.end <= len(" and ")
        if large and small and are_neighbours and large.kind == small.kind:
            total = first.value * large.size / small.size + second.value
            if large.size > small.size and math.isfinite(total):
                yield replace(second, start=first.start, readings=(total,), scale=1)


def _as_time(text: str, amount: Amount) -> tuple[int, ...]:
    """The times that a bare number may be, as in "at 5" or "9-5". Otherwise nothing."""
    hour, minute = divmod(round(amount.value * 100), 100)
    if text[amount.start : amount.end] == f"{hour}h":  # as in French
        return (hour * 60,)
    if not amount.is_bare or hour > 24 or minute > 59 or amount.decimals not in (0, 2):
        return ()
    is_placed = _BEFORE_HOUR.search(text, max(0, amount.start - 9), amount.start)
    if not (is_placed or _AFTER_HOUR.match(text, amount.end)):
        return ()
    minutes = hour % 24 * 60 + minute
    return (minutes,) if hour > 12 else (minutes % NOON, minutes % NOON + NOON)


def _is_below_zero(amount: Amount) -> bool:
    """A temperature needs its sign to be converted."""
    return amount.negative and amount.unit is not None and amount.unit.kind == "temperature"


def is_year(amount: Amount) -> bool:
    has_four_digits = amount.end - amount.start == 4
    return has_four_digits and amount.is_bare and _FIRST_YEAR <= amount.value <= _LAST_YEAR


def allowance(statement: str, claimed: Amount, *, approximate: bool) -> float:
    """How far a figure may lie from the value that the verifier gives for it."""
    hedge = _hedge(statement, claimed)
    shown = 10.0**-claimed.decimals * claimed.scale / 2
    rough = claimed.value * _APPROXIMATE if approximate or hedge else 0.0
    return max(shown, rough, *_leeway(claimed, hedge, is_rough=False)) * (1 + 1e-9)


def _hedge(statement: str, claimed: Amount) -> re.Match[str] | None:
    return _HEDGE.search(statement, max(0, claimed.start - 16), claimed.start)


def unread_word_after(text: str, amount: Amount, other_text: str) -> str:
    """The word after an amount, if it may change its meaning: "25 juta", "40 zł", "20 °C below".

    A word of English grammar can't, nor can one that the other text has too.
    """
    following = NEXT_WORD.match(text, amount.end)
    word = following[1].lower() if following else ""
    return "" if word in FUNCTION_WORDS or word in other_text else word
