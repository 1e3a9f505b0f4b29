"""Recompute the verifier's working.

A line of it is arithmetic, a step on the calendar or the clock, or a date's weekday:

    49 + (62000 - 50000) / 1000 * 1.50 = 67
    2025-03-28 + 14 days = 2025-04-11
    weekday(2025-04-11) = Friday

It must start from what is known, and each other operand must be a plain constant.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import product

from pytest_verity.audit import arithmetic, weekdays
from pytest_verity.text import numerals
from pytest_verity.text.numerals import Amount, Date, Time
from pytest_verity.text.patterns import pattern
from pytest_verity.text.units import UNITS

_LARGEST_SMALL_NUMBER = 12
_CALENDAR = (13, 14, 24, 26, 28, 29, 30, 31, 52, 60, 90, 180, 360, 365, 365.25, 366)
_TEMPERATURE = (1.8, 32, 273.15)
# Square feet, acres, knots, stones, cups, ounces, pints, gallons, calories, horsepower, and π.
_OTHER_FACTORS = (10.7639, 2.471, 1.852, 6.35, 236.6, 29.57, 0.568, 4.546, 4.184, 1.341, math.pi)
_FACTOR_ROUNDING = 0.007  # people round a factor such as 2.2 pounds to the kilogram
_APPROXIMATE = 0.05  # what "≈" allows
_DIGITS = 9  # after the point
_LONGEST_LINE = 600
_NO_FORM = "it is in none of the forms that can be recomputed"
_ANY_YEAR = 2001  # stands in where a date has none

_SIGNS = str.maketrans({"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "^": "**"})
_STEP_END = pattern(r"[;\n]")
_NUMBER = pattern(r"\d+(?:\.(\d+))?")
_SIGNED = pattern(r"(-?) ?(\d+(?:\.(\d+))?)")
_LABEL = pattern(r"\A[^\d=]*:")  # as in "total: 40 + 25"
_OPERATION = pattern(r"[+*/(]|weekday|[ ][-x%][ ]|\d-\d+\s*\Z")
_SHIFT = pattern(
    r"\s*(?P<sign>[+-]?)\s*(?:(?P<hours>\d\d?):(?P<minutes>\d\d)(?: ?h\w*)?"
    r"|(?P<amount>[\d.*/+() -]+?)\s*"
    r"(?:calendar )?"
    r"(?P<unit>business day|working day|year|month|week|day|hour|h\b|minute|min\b)s?)\s*"
)


class Unsound(ValueError):
    """Working that accounts for nothing. The message says why."""


class Wrong(Unsound):
    """Working whose result isn't what it states."""


class UnknownNotation(Unsound):
    """Working in a notation that we can't recompute."""


@dataclass(slots=True)
class Known:
    """What working may start from."""

    numbers: set[float] = field(default_factory=set)
    dates: set[tuple[int, int, int]] = field(default_factory=set)

    def add(self, numbers: Iterable[float]) -> None:
        """Add numbers, without their signs or the noise in their last digits."""
        self.numbers.update(round(abs(each), _DIGITS) for each in numbers)

    def learn(self, text: str) -> None:
        """Add all the figures of a text."""
        self.add(numerals.numbers_in(text))
        self.add(int(each, 16) for each in arithmetic.HEXADECIMAL.findall(text))
        for each in numerals.in_digits(text):
            self.dates.update(each.readings if isinstance(each, Date) else ())

    def has(self, number: float) -> bool:
        """Whether it has the number: as it is, with a magnitude, or as a percentage."""
        forms = [number]
        forms += [number / 10**power for power in range(3, 13) if number >= 10**power]
        if not number.is_integer():  # 0.2, 1.2 and 0.8 for 20%; 129.90 for 12990 cents
            forms += [number * 100, abs(number - 1) * 100]
        return any(round(form, _DIGITS) in self.numbers for form in forms)


@dataclass(slots=True)
class Step:
    """One sound step of working, and what it comes to."""

    numbers: list[float] = field(default_factory=list)
    words: str = ""  # its result as a text: a date, a time, a weekday, or an amount with its unit
    brought_in: set[float] = field(default_factory=set)  # operands that no source spells out


def lines_of(working: str) -> list[str]:
    """The steps of some working, each as a line of its own."""
    return [line for line in _STEP_END.split(working) if line.strip()]


def recompute(line: str, known: Known, *, strict: bool = True) -> Step:
    """One step of working, whose result becomes known. Raises `Unsound`.

    Without `strict`, a difference may be stated either way round, and a constant may be the result.

    Example:
        >>> recompute("8 * 12 = $96", Known({8.0}))
        Step(numbers=[96.0, 96.0], words='$96', brought_in={12.0})
    """
    if len(line) > _LONGEST_LINE:
        raise UnknownNotation("it is too long")
    try:
        step = _step(_LABEL.sub("", line.translate(_SIGNS)), known, strict)
    except Unsound:
        raise
    except (ValueError, ArithmeticError, RecursionError):
        raise UnknownNotation(_NO_FORM) from None
    known.add(step.numbers)
    known.learn(step.words)
    return step


def _step(line: str, known: Known, strict: bool) -> Step:
    expression, *sides = line.replace("≈", "=").split("=")
    stated = sides[-1].strip() if sides else ""
    if not _OPERATION.search(expression):  # "73 = 40 + 25 + 8"
        expression, stated = stated, expression.strip()
    if not _OPERATION.search(expression):
        raise (Unsound if _NUMBER.fullmatch(stated) else UnknownNotation)("it works nothing out")
    # In "June 30 - 15 days" the sign is no dash between two dates.
    found = numerals.in_digits(expression.replace(" - ", " + "))
    if moments := [each for each in found if not isinstance(each, Amount)]:
        return _on_calendar(expression, stated, moments, known)

    operands = _operands(expression)
    if arithmetic.has_unknown_function(expression) and (numbers := _operands(stated)):
        results = numbers[:1]  # we can't redo an arctangent, but can check what it starts from
    else:
        results = [arithmetic.evaluate(expression)]
        results += _shown(stated, results, signed=strict, is_rough="≈" in line)
    if len(_constants(operands, known)) == len(operands):
        raise Unsound("it starts from nothing in a cited span, the question or earlier working")
    brought_in = {each for each in operands if each not in known.numbers}
    if strict and results[0] in brought_in and _follows(expression, results[0]):
        raise Unsound("it uses the figure itself")
    return Step(results, _first_figure(stated), brought_in)


def _follows(expression: str, operand: float) -> bool:
    """Whether the result is just this operand, whatever that is. It isn't in "18 * 8 / 12 = 12"."""
    other = operand + 1
    changed = _NUMBER.sub(
        lambda found: str(other) if float(found[0]) == operand else found[0],
        arithmetic.plain(expression),
    )
    return math.isclose(arithmetic.evaluate(changed), other)


def _shown(stated: str, results: Sequence[float], *, signed: bool, is_rough: bool) -> list[float]:
    """The result as it is stated, if it is. It must be one of `results`, rounded."""
    number = _SIGNED.search(arithmetic.plain(stated))
    if number is None:
        return []
    value, leeway = float(number[1] + number[2]), 0.5 * 10.0 ** -len(number[3] or "") + 1e-9
    amount = numerals.in_digits(stated)[0]
    factors = [
        1,
        1 / amount.scale if isinstance(amount, Amount) else 1,
        100 if "%" in stated else 1,
    ]
    for result, factor in product(results, factors):
        gap = result * factor - value if signed else abs(result * factor) - abs(value)
        if abs(gap) <= max(leeway, abs(value) * _APPROXIMATE * is_rough):
            return [value]
    raise Wrong(f"it comes to {results[0]:.10g}")


def _first_figure(stated: str) -> str:
    """The stated result without what follows it, since only that much was checked."""
    found = numerals.in_digits(stated)
    return stated[: found[0].end] if found and isinstance(found[0], Amount) else ""


def _operands(expression: str) -> list[float]:
    return [float(found[0]) for found in _NUMBER.finditer(arithmetic.plain(expression))]


def _constants(operands: Sequence[float], known: Known) -> list[float]:
    """The operands that have no source. Each must be a plain constant."""
    constants = [number for number in operands if not known.has(number)]
    for number in constants:
        divides_a_mean = number == len(operands) - 1
        if not (divides_a_mean or is_constant(number)):
            raise Unsound(f"{number:.10g} is in no cited span, and is no plain constant")
    return constants


def is_constant(number: float) -> bool:
    """Whether a number is small, a power of ten or two, or a factor of units or the calendar."""
    is_small = number <= _LARGEST_SMALL_NUMBER and (number * 4).is_integer()
    if is_small or number in _CALENDAR + _TEMPERATURE:
        return True
    if math.log10(number).is_integer() or math.log2(number).is_integer():
        return True
    tolerance = 1e-9 if number.is_integer() else _FACTOR_ROUNDING
    return any(math.isclose(number, factor, rel_tol=tolerance) for factor in _unit_factors())


@cache
def _unit_factors() -> frozenset[float]:
    pairs = product(set(UNITS.values()), repeat=2)
    ratios = {one.size / other.size for one, other in pairs if one.kind == other.kind}
    return frozenset({*ratios, *_OTHER_FACTORS, *(1 / each for each in _OTHER_FACTORS)})


def _on_calendar(expression: str, stated: str, found: list[Date | Time], known: Known) -> Step:
    """A step that starts from a date or a time."""
    # A date and the time right after it are one moment.
    is_pair = len(found) > 1 and not _OPERATION.search(expression, found[0].end, found[1].start)
    first, others = found[: 1 + is_pair], found[1 + is_pair :]
    moment, has_year = _moment(first, known)
    has_date, has_time = isinstance(first[0], Date), isinstance(first[-1], Time)
    opening, rest = expression[: first[0].start].strip(), expression[first[-1].end :].strip()

    if opening.lower().startswith("weekday"):
        if not has_year:
            raise Unsound("its year is in no cited span")
        day = weekdays.NAMES[_shifted(moment, rest.removesuffix(")"), known).weekday()]
        if stated and not stated.lower().startswith(day[:3].lower()):
            raise Wrong(f"that day is a {day}")
        return Step(words=day)
    if opening.strip("( "):
        raise UnknownNotation(_NO_FORM)

    results = [each for each in numerals.in_digits(stated) if not isinstance(each, Amount)]
    if others and rest.startswith("-") and not results:
        return _between(
            moment, _moment(others, known)[0], expression[others[-1].end :], stated, known
        )
    moment = _shifted(moment, rest, known)
    for each in results:
        if not _is_moment(each, moment, has_date=has_date):
            raise Wrong(f"it comes to {_spelt(moment, has_date, has_year, has_time)}")
    # "04:40 - 01:55 = 02:45" is a time of day, or else a duration of so many minutes.
    duration = [] if has_date or not others else [moment.hour * 60.0 + moment.minute]
    return Step(duration, _spelt(moment, has_date, has_year, has_time))


def _between(one: datetime, other: datetime, rest: str, stated: str, known: Known) -> Step:
    """The time between two moments, in any unit. `rest` may go on to calculate with its days."""
    rest = rest.lstrip(") ")
    if _SHIFT.match(rest):  # as for a break: "- 30 minutes"
        one, rest = _shifted(one, rest, known), ""
    _constants(_operands(rest), known)
    days = abs(one - other) / timedelta(days=1)
    gaps = [days, 1 - days] if 0 < days < 1 else [days]  # from 22:00 to 06:00 is overnight
    units = [gap * factor for gap in gaps for factor in (1, 24, 24 * 60)]
    longer = [days / 7, days / 365.25 * 12, days / 365.25]
    results = [*units, *longer, *map(math.floor, longer)]  # an age is rounded down
    results = [arithmetic.evaluate(f"{each:f} {rest}") for each in results]
    if not (shown := _shown(stated, results, signed=False, is_rough=False)):
        return Step(results[:2])
    return Step(shown, _first_figure(stated))


def _shifted(moment: datetime, shifts: str, known: Known) -> datetime:
    """The moment after shifts such as "+ 5 business days + 1 day" or "- 08:00"."""
    sign = 1
    while shifts:
        shift = _SHIFT.match(shifts)
        if shift is None:
            raise UnknownNotation(_NO_FORM)
        sign = {"+": 1, "-": -1, "": sign}[shift["sign"]]
        _constants(_operands(shift[0]), known)
        if shift["unit"]:
            amount, unit = arithmetic.evaluate(shift["amount"]), shift["unit"]
        else:
            amount, unit = int(shift["hours"]) * 60 + int(shift["minutes"]), "minute"
        moment, shifts = arithmetic.shifted(moment, sign * amount, unit), shifts[shift.end() :]
    return moment


def _moment(parts: Sequence[Date | Time], known: Known) -> tuple[datetime, bool]:
    """A known date, time or both, and whether its year is known too."""
    moment, has_year = datetime(_ANY_YEAR, 1, 1), False
    for part in parts:
        if isinstance(part, Date):
            year, month, day = part.readings[0]
            years = {y for y, m, d in known.dates if y and (m, d) == (month, day)}
            has_year = year in (years or known.numbers - {0})
            is_wrong_year = year and years and not has_year
            # We may not know the month's name, and a month alone starts on its first day.
            has_month = month in known.numbers or (has_year and not known.dates)
            has_day = day in known.numbers or (day <= 1 and (year, month, 0) in known.dates)
            is_known = has_month and has_day and not is_wrong_year
            moment = datetime(year or min(years, default=_ANY_YEAR), month, day or 1)
        else:
            hour, minute = divmod(part.likeliest, 60)
            moment = moment.replace(hour=hour, minute=minute)
            has_hour = not known.numbers.isdisjoint({hour, hour % 12 or 12})
            is_known = has_hour and (minute == 0 or minute in known.numbers)
        if not is_known:
            raise Unsound("its date or time is in no cited span, the question or earlier working")
    return moment, has_year


def _is_moment(stated: Date | Time, moment: datetime, *, has_date: bool) -> bool:
    if isinstance(stated, Time):
        return moment.hour * 60 + moment.minute in stated.readings
    return has_date and any(
        year in (0, moment.year) and month == moment.month and day in (0, moment.day)
        for year, month, day in stated.readings
    )


def _spelt(moment: datetime, has_date: bool, has_year: bool, has_time: bool) -> str:
    date = f"{moment:%Y-%m-%d}" if has_year else f"{moment.day} {moment.ctime()[4:7]}"  # in English
    return " ".join([date] * has_date + [f"{moment:%H:%M}:00"] * has_time)
