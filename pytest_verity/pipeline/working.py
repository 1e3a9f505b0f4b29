"""Recompute the verifier's working, which accounts for a figure that the evidence doesn't spell.

A line of working is one of these:

    40 + 25 + 8 = 73
    2025-03-28 + 14 days = 2025-04-11
    counted: red; white; black
    as written: 2025-11-08

It counts only if all that it starts from is in a cited span, the question or an earlier line.
"""

from __future__ import annotations

import ast
import calendar
import math
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from pytest_verity.checks.figures import Figure, numbers_in, same_value
from pytest_verity.models import Span
from pytest_verity.text.english import FUNCTION_WORDS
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
_OPERATORS: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "ceil": math.ceil,
    "floor": math.floor,
    "round": round,
    "abs": abs,
    "min": min,
    "max": max,
}
_SIGNS = str.maketrans({"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "≈": "=", "^": "**"})
_THOUSANDS = pattern(r"(?<=\d),(?=\d{3}\b)")
_PERCENT = pattern(r"(\d+(?:\.\d+)?) ?%")
_TIMES = pattern(r"(?<=[\d)] )x(?= [\d($€£])")
# Currency signs and units, such as "$" and "km/h", which models add though they weren't asked to.
_UNIT = pattern(rf"[$€£¥₹°]|(?<![^\W\d])(?!(?:{'|'.join(_FUNCTIONS)})\()[^\W\d]+(?:/[^\W\d]+)?")
_NUMBER = pattern(r"\d+(?:\.(\d+))?")
_MOMENT = pattern(r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d?:\d\d))?|(\d\d?:\d\d)")
_SHIFT = pattern(
    r"\s*([+-])\s*([\d.*/() ]+?)\s*"
    r"(business day|working day|year|month|week|day|hour|h\b|minute|min\b)s?\s*"
)
_FIELD_PATH = pattern(r"\A\s*[A-Za-z_][\w.\[\]]*: ")
_EDGE = r"(?!(?<=[a-z])[a-z]|(?<=\d)\d)"  # not inside a word, nor inside a number
_ANY_DAY = "2000-01-01"  # stands in for the date of a bare time
_FRIDAY = 4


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
    _spellings: list[str] = field(default_factory=list)

    def enter(self, lines: Iterable[str], cited: Iterable[Span]) -> tuple[str, ...]:
        """Recompute a statement's lines, and return those that are sound."""
        source = unescape("\n".join([self.given, *(span.text for span in cited)]))
        sound = []
        for line in lines:
            try:
                self._enter(line, source)
            except (ValueError, SyntaxError, ArithmeticError, TypeError):
                continue
            sound.append(line)
        return tuple(sound)

    def accounts_for(self, figure: Figure, statement: str) -> bool:
        """Whether some line gives this figure of the statement, to the precision that it shows."""
        if any(self._spells(spelling, figure, statement) for spelling in self._spellings):
            return True
        if figure.kind != "number":
            return False
        if figure.number is not None:
            is_operand = figure.number in self._operands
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
            self._spellings.append(_quoted_from(source, _FIELD_PATH.sub("", rest)))
        elif form.strip().lower() == "counted":
            self._results.append(_count(rest, source))
        else:
            sources = numbers_in(source).union(self._results, *map(numbers_in, self._moments))
            left, *_, stated = line.translate(_SIGNS).split("=")
            if _MOMENT.search(left):
                self._enter_calendar(left.strip(), sources)
            else:
                self._enter_arithmetic(left.rpartition(":")[2], stated, sources)

    def _enter_arithmetic(self, expression: str, stated: str, sources: set[float]) -> None:
        result = abs(_evaluate(expression, sources))
        shown = _NUMBER.search(_THOUSANDS.sub("", stated))
        if shown is None:
            raise _Unsound
        if "%" in stated and "100" not in expression:
            result *= 100
        if not _rounds_to(result, float(shown[0]), len(shown[1] or "")):
            raise _Unsound
        self._results += [result, float(shown[0])]
        self._sources |= sources
        # A draft may show its sums too, as in "$8 for 12 months".
        self._operands += map(float, re.findall(r"\d+(?:\.\d+)?", _THOUSANDS.sub("", expression)))

    def _enter_calendar(self, expression: str, sources: set[float]) -> None:
        first, *others = _MOMENT.finditer(expression)
        moment = _moment(first, sources)
        if others:  # one moment less another: days between dates, or else hours and minutes
            gap = abs(moment - _moment(others[0], sources))
            units = ("hours", "minutes") if ":" in first[0] else ("days", "weeks")
            self._results += [gap / timedelta(**{unit: 1}) for unit in units]
            return
        at = first.end()
        while at < len(expression):
            shift = _SHIFT.match(expression, at)
            if shift is None:
                raise _Unsound
            amount = _evaluate(shift[2], sources | {1})  # "the day after" needs no source
            moment = _shifted(moment, -amount if shift[1] == "-" else amount, shift[3])
            at = shift.end()
        if first[1]:
            self._moments += [f"{moment:%Y-%m-%d}", calendar.day_name[moment.weekday()]]
        if ":" in first[0]:
            self._moments.append(f"{moment:%H:%M}")

    def _spells(self, spelling: str, figure: Figure, statement: str) -> bool:
        if figure.kind != "number":  # the same identifier, in another letter case or punctuation
            return _words(spelling) == _words(figure.text)
        if (same := same_value(figure, spelling)) is not None:
            return same
        # We can't read it, so the verifier is believed, if these words could be the figure at all.
        own = set(_words(spelling)) - set(_words(statement)) - FUNCTION_WORDS
        return bool(own) and len(spelling.split()) <= _MOST_WORDS_OF_A_SPELLING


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
    items = [item for item in listed.split(";" if ";" in listed else ",") if item.strip()]
    distinct = {_quoted_from(source, item).casefold() for item in items}
    if not items or len(distinct) < len(items) or distinct & FUNCTION_WORDS - {"a", "i", "us"}:
        raise _Unsound
    return len(items)


def _evaluate(expression: str, sources: set[float]) -> float:
    """The value of some arithmetic. It is parsed, and never run as Python."""
    expression = _UNIT.sub("", _TIMES.sub("*", _THOUSANDS.sub("", expression)))
    tree = ast.parse(_PERCENT.sub(r"(\1 / 100)", expression).strip(), mode="eval").body
    operands = [float(found[0]) for found in _NUMBER.finditer(expression)]
    sourced = [number for number in operands if _has_source(number, sources)]
    constants = [number for number in operands if number not in sourced]
    if not sourced or not all(_is_constant(number, operands) for number in constants):
        raise _Unsound
    # "30 + 1" would excuse any near miss. Only a percentage's remainder and kelvins are so simple.
    adds = isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Add | ast.Sub)
    if adds and len(operands) == 2 and constants and constants[0] not in (100, 273.15):
        raise _Unsound
    return _value(tree)


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op=ast.USub(), operand=inner):
            return -_value(inner)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id=name), args=arguments) if name in _FUNCTIONS:
            return float(_FUNCTIONS[name](*map(_value, arguments)))
    raise _Unsound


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


def _moment(found: re.Match[str], sources: set[float]) -> datetime:
    """A date or a time whose numbers a source gives. The year is often left unsaid."""
    date, time = found[1], found[2] or found[3]
    moment = datetime.strptime(f"{date or _ANY_DAY} {time or '0:00'}", "%Y-%m-%d %H:%M")
    if date and not {moment.month, moment.day} <= sources:
        raise _Unsound
    hour_is_given = not sources.isdisjoint({moment.hour, moment.hour % 12 or 12})
    if time and not (hour_is_given and moment.minute in sources | {0}):
        raise _Unsound
    return moment


def _shifted(moment: datetime, amount: float, unit: str) -> datetime:
    if unit in ("year", "month"):
        months = moment.year * 12 + moment.month - 1 + int(amount * (12 if unit == "year" else 1))
        year, month = months // 12, months % 12 + 1
        day = min(moment.day, calendar.monthrange(year, month)[1])
        return moment.replace(year=year, month=month, day=day)
    if unit in ("business day", "working day"):
        step = timedelta(days=math.copysign(1, amount))
        weeks, days = divmod(int(abs(amount)), 5)
        moment += step * 7 * weeks
        while days:
            moment += step
            days -= moment.weekday() <= _FRIDAY
        return moment
    return moment + timedelta(**{{"h": "hour", "min": "minute"}.get(unit, unit) + "s": amount})
