"""Recompute the verifier's working, which accounts for a figure that the evidence doesn't spell.

A line of working is one of these:

    40 + 25 + 8 = 73
    2025-03-28 + 14 days = 2025-04-11
    counted: red; white; black
    as written: 2025-11-08

It counts only if all that it starts from is in a cited span, the question or an earlier line.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from pytest_verity.checks.figures import Figure, numbers_in, same_value
from pytest_verity.models import Span
from pytest_verity.text import arithmetic, numerals
from pytest_verity.text.english import FUNCTION_WORDS
from pytest_verity.text.numerals import Amount, Date, Time
from pytest_verity.text.patterns import pattern
from pytest_verity.text.records import unescape

# The calendar, metric prefixes, and percent. A small number such as 2 would excuse too much.
_EXACT_CONSTANTS = frozenset(
    {1, 4, 7, 12, 16, 24, 28, 29, 30, 31, 52, 60, 100, 365, 366, 1000, 1024, 3600, 1e6, 1e9}
)
_TEMPERATURE_CONSTANTS = frozenset({5, 9, 1.8, 32, 273.15})
# Imperial units in metric ones. Either way up, and rounded as people round them.
_CONVERSIONS = (2.54, 25.4, 0.3048, 0.9144, 1.60934, 1.852, 28.3495, 0.453592, 3.78541, 10.7639)
_CONVERSION_ROUNDING = 0.007

_LONGEST_LINE = 400
_MOST_WORDS_OF_A_SPELLING = 6
_SIGNS = str.maketrans({"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "≈": "=", "^": "**"})
_NUMBER = pattern(r"\d+(?:\.(\d+))?")
_LABEL = pattern(r"\A[^\d=]*:")  # as in "total: 40 + 25"
_OPERATION = pattern(r"[+*/(]|[ ][-x][ ]|\d-\d+\s*\Z")
_SHIFT = pattern(
    r"\s*([+-])\s*([\d.*/() ]+?)\s*"
    r"(business day|working day|year|month|week|day|hour|h\b|minute|min\b)s?\s*"
)
_FIELD_PATH = pattern(r"\A\s*[A-Za-z_][\w.\[\]]*: ")
_ENGLISH = pattern(r"\b(?:[Tt]he|are|with|can|has|have)\b")
_IN_SYMBOLS = pattern(r"\d|\b[IVXLCDM]{2,}\b|[^\x00-\x7f]")
_EDGE = r"(?!(?<=[a-z])[a-z]|(?<=\d)\d)"  # not inside a word, nor inside a number
_ANY_YEAR = 2001  # stands in where a date has none


class _Unsound(ValueError):
    """A line can't be recomputed, or starts from something that has no source."""


@dataclass(slots=True)
class Ledger:
    """What the sound lines of one review come to. `given` is what the asker said."""

    given: str
    _results: list[float] = field(default_factory=list)
    _operands: list[float] = field(default_factory=list)
    _sources: set[float] = field(default_factory=set)
    _moments: list[str] = field(default_factory=list)
    _spellings: list[_Spelling] = field(default_factory=list)

    def enter(self, lines: Iterable[str], cited: Iterable[Span]) -> tuple[str, ...]:
        """Recompute a statement's lines, and return those that are sound."""
        source = unescape("\n".join([self.given, *(span.text for span in cited)]))
        sound = []
        for line in lines:
            try:
                self._enter(line, source)
            except (ValueError, ArithmeticError):
                continue
            sound.append(line)
        return tuple(sound)

    def accounts_for(self, figure: Figure, statement: str) -> bool:
        """Whether some line gives this figure of the statement, to the precision that it shows."""
        return self._works_out(figure) or any(
            each.spells(figure, statement) for each in self._spellings
        )

    def _works_out(self, figure: Figure) -> bool:
        if figure.kind != "number":
            return False
        if figure.number is not None:
            # A draft may show its sums too, as in "$8 for 12 months". No price is a constant.
            is_operand = figure.number in self._operands and figure.text[0].isalnum()
            return is_operand or any(_shows(result, figure) for result in self._results)
        if any(same_value(figure, moment) for moment in self._moments):
            return True
        # A year, a day or an hour can come of plain arithmetic: "June 15" of "June 30" less 15.
        parts = numbers_in(figure.text) - {0}
        return not parts.isdisjoint(self._results) and parts <= self._sources.union(self._results)

    def _enter(self, line: str, source: str) -> None:
        if len(line) > _LONGEST_LINE:
            raise _Unsound
        form, _, rest = line.partition(":")
        if form.strip().lower() == "as written":
            # The verifier is shown a JSON field as "path: value", and may copy both.
            text = _quoted_from(source, _FIELD_PATH.sub("", rest))
            in_english = bool(_ENGLISH.search(source.removeprefix(unescape(self.given))))
            self._spellings.append(_Spelling(text, in_english))
        elif form.strip().lower() in ("counted", "count"):
            self._results.append(_count(rest, source))
        else:
            for step in line.translate(_SIGNS).split(";"):
                sources = numbers_in(source).union(self._results, *map(numbers_in, self._moments))
                self._enter_step(_LABEL.sub("", step), sources)

    def _enter_step(self, step: str, sources: set[float]) -> None:
        expression, stated = step.partition("=")[0], step.rpartition("=")[2]
        if not _OPERATION.search(expression):  # "73 = 40 + 25 + 8"
            expression, stated = stated, expression
        # In "June 30 - 15 days" the sign is no dash between two dates.
        found = numerals.in_digits(expression.replace(" - ", " + "))
        moments = [each for each in found if not isinstance(each, Amount)]
        if moments:
            self._enter_calendar(expression, moments, sources)
            return
        result = abs(_evaluate(expression, sources))
        if "=" in step:
            shown = _NUMBER.search(arithmetic.plain(stated))
            result *= 100 if "%" in stated and "100" not in expression else 1
            if not (shown and _rounds_to(result, float(shown[0]), len(shown[1] or ""))):
                raise _Unsound
            self._results.append(float(shown[0]))
        self._results.append(result)
        self._sources |= sources
        self._operands += [
            float(each[0]) for each in _NUMBER.finditer(arithmetic.plain(expression))
        ]

    def _enter_calendar(
        self, expression: str, found: list[Date | Time], sources: set[float]
    ) -> None:
        # A date and the time right after it are one moment.
        is_pair = len(found) > 1 and not _OPERATION.search(expression, found[0].end, found[1].start)
        first, others = found[: 1 + is_pair], found[1 + is_pair :]
        moment, rest = _moment(first, sources), expression[first[-1].end :].strip()
        has_time = isinstance(first[-1], Time)
        if others and rest.startswith("-"):  # the time between two moments
            gap = abs(moment - _moment(others, sources))
            units = ("hours", "minutes") if has_time else ("days", "weeks")
            self._results += [gap / timedelta(**{unit: 1}) for unit in units]
            return
        while rest:
            shift = _SHIFT.match(rest)
            if shift is None:
                raise _Unsound
            amount = _evaluate(shift[2], sources | {1})  # "the day after" needs no source
            moment = arithmetic.shifted(moment, -amount if shift[1] == "-" else amount, shift[3])
            rest = rest[shift.end() :]
        if isinstance(first[0], Date):
            self._moments.append(f"{moment:%Y-%m-%d}")
        if has_time:
            self._moments.append(f"{moment:%H:%M}")


@dataclass(slots=True)
class _Spelling:
    """The evidence's own spelling of a figure, as the verifier copied it."""

    text: str
    in_english: bool
    taken_for: str | None = None  # the figure that it was taken for, if we can't read it

    def spells(self, figure: Figure, statement: str) -> bool:
        if (same := same_value(figure, self.text)) is not None:
            return same
        # We can't read it, so the verifier is believed, if these words could be a figure at all.
        # "Boxing Day" may be a date, but we know the English words for numbers.
        if self.in_english and figure.number is not None and not _IN_SYMBOLS.search(self.text):
            return False
        own = set(_words(self.text)) - set(_words(statement)) - FUNCTION_WORDS
        if own and len(self.text.split()) <= _MOST_WORDS_OF_A_SPELLING:
            self.taken_for = self.taken_for or figure.text
        return self.taken_for == figure.text


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _quoted_from(source: str, text: str) -> str:
    """The text, if the source has it as whole words and whole numbers."""
    text = text.strip().strip("\"'`“”")
    wanted = r"\s+".join(map(re.escape, text.split()))
    if not text or not re.search(_EDGE + wanted + _EDGE, source, re.IGNORECASE):
        raise _Unsound
    return text


def _count(listed: str, source: str) -> int:
    listed = listed.partition("=")[0]
    items = [item for item in re.split(";" if ";" in listed else ",| and ", listed) if item.strip()]
    distinct = {_quoted_from(source, item).casefold() for item in items}
    if not items or len(distinct) < len(items) or distinct & FUNCTION_WORDS - {"a", "i", "us"}:
        raise _Unsound
    return len(items)


def _evaluate(expression: str, sources: set[float]) -> float:
    """The value of some arithmetic, if each of its numbers has a source or is a constant."""
    expression = arithmetic.plain(expression)
    operands = [float(found[0]) for found in _NUMBER.finditer(expression)]
    sourced = [number for number in operands if _has_source(number, sources)]
    constants = [number for number in operands if number not in sourced]
    if not sourced or not all(_is_constant(number, operands) for number in constants):
        raise _Unsound
    # "30 + 1" would excuse any near miss. "12 - 5" is the rest of a year, and is allowed.
    adds = "+" in expression or "-" in expression
    is_remainder = "-" in expression and operands[0] in constants
    if adds and len(operands) == 2 and constants and not (is_remainder or 273.15 in constants):
        raise _Unsound
    return arithmetic.evaluate(expression)


def _has_source(number: float, sources: set[float]) -> bool:
    """Whether a source gives the number: as it is, in thousands or millions, or as a percentage."""
    forms = [number]
    if number >= 1000:
        forms += [number / 1e3, number / 1e6, number / 1e9]
    if not number.is_integer():  # 0.2, 1.2 and 0.8 for 20%; 129.90 for 12990 cents
        forms += [number * 100, abs(number - 1) * 100]
    return any(math.isclose(form, abs(source)) for form in forms for source in sources)


def _is_constant(number: float, operands: list[float]) -> bool:
    if number in _EXACT_CONSTANTS or number == len(operands) - 1 > 1:  # that divides a mean
        return True
    if number in _TEMPERATURE_CONSTANTS:
        return 32 in operands or number == 273.15
    return any(
        math.isclose(number, form, rel_tol=_CONVERSION_ROUNDING)
        for factor in _CONVERSIONS
        for form in (factor, 1 / factor)
        if not number.is_integer()
    )


def _rounds_to(exact: float, shown: float, decimals: int) -> bool:
    return abs(exact - shown) <= 0.5 * 10.0**-decimals + 1e-9


def _shows(result: float, figure: Figure) -> bool:
    assert figure.number is not None
    forms = [result, result / figure.scale]
    if "%" in figure.text:
        forms.append(result * 100)
    return any(_rounds_to(form, figure.number, figure.decimals) for form in forms)


def _moment(parts: Iterable[Date | Time], sources: set[float]) -> datetime:
    """A date, a time or both, whose numbers a source gives. The year is often left unsaid."""
    moment = datetime(_ANY_YEAR, 1, 1)
    for part in parts:
        if isinstance(part, Date):
            year, month, day = part.readings[0]
            moment, is_given = datetime(year or _ANY_YEAR, month, day), {month, day} <= sources
        else:
            hour, minute = divmod(part.readings[0], 60)
            moment = moment.replace(hour=hour, minute=minute)
            is_given = bool({hour, hour % 12 or 12} & sources) and minute in sources | {0}
        if not is_given:
            raise _Unsound
    return moment
