"""Work out arithmetic as a model writes it, and move a date or a time. Nothing is run as code."""

from __future__ import annotations

import ast
import calendar
import math
import operator
from collections.abc import Callable
from datetime import datetime, timedelta

from pytest_verity.text.patterns import pattern

_OPERATORS: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "ceil": math.ceil,
    "floor": math.floor,
    "round": lambda number, digits=0: round(number, int(digits)),
    "sqrt": math.sqrt,
    "abs": abs,
    "min": min,
    "max": max,
}
HEXADECIMAL = pattern(r"\b0x[0-9a-fA-F]{1,16}\b")
_THOUSANDS = pattern(r"(?<=\d)(?:,(?=\d{3}\b)|\.(?=(?:\d{3}\.)*\d{3},\d))")
_DECIMAL_COMMA = pattern(r"(?<=\d),(?=\d)")
_CALL = pattern(r"\b([a-z]{2,}\d*)\(")
_PERCENT = pattern(r"(\d+(?:\.\d+)?) ?%(?! ?[\d(])")
_TIMES = pattern(r"(?<=[\d)] )x(?= [\d($€£])")
# Currency signs and units, such as "$" and "km/h", which models add though they weren't asked to.
_UNIT = pattern(rf"[$€£¥₹°]|(?<![^\W\d])(?!(?:{'|'.join(_FUNCTIONS)})\()[^\W\d]+(?:/[^\W\d]+)?")
_FRIDAY = 4
_WORKING_DAYS = 5


def plain(arithmetic: str) -> str:
    """Arithmetic with no unit, no comma in a number, and "*" for "x"."""
    arithmetic = HEXADECIMAL.sub(lambda found: str(int(found[0], 16)), arithmetic)
    return _UNIT.sub("", _TIMES.sub("*", _DECIMAL_COMMA.sub(".", _THOUSANDS.sub("", arithmetic))))


def has_unknown_function(arithmetic: str) -> bool:
    """Whether it calls a function that `evaluate` lacks, such as "arctan("."""
    return not _FUNCTIONS.keys() >= set(_CALL.findall(arithmetic))


def evaluate(arithmetic: str) -> float:
    """The value of "(85 + 15) * 20%". Raises `ValueError` or `ArithmeticError`."""
    try:
        return _value(
            ast.parse(_PERCENT.sub(r"(\1 / 100)", plain(arithmetic)).strip(), mode="eval").body
        )
    except (SyntaxError, TypeError):
        raise ValueError("it is no arithmetic") from None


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
    raise ValueError("it is no arithmetic")


def shifted(moment: datetime, amount: float, unit: str) -> datetime:
    """The moment so many years, months, weeks, days, business days, hours or minutes later."""
    if unit in ("year", "month"):
        months = moment.year * 12 + moment.month - 1 + int(amount * (12 if unit == "year" else 1))
        year, month = months // 12, months % 12 + 1
        day = min(moment.day, calendar.monthrange(year, month)[1])
        return moment.replace(year=year, month=month, day=day)
    if unit in ("business day", "working day"):
        step = timedelta(days=math.copysign(1, amount))
        # The last day is stepped to, since whole weeks from a Saturday end on a Saturday.
        weeks = max(int(abs(amount)) - 1, 0) // _WORKING_DAYS
        days = int(abs(amount)) - weeks * _WORKING_DAYS
        moment += step * 7 * weeks
        while days:
            moment += step
            days -= moment.weekday() <= _FRIDAY
        return moment
    return moment + timedelta(**{{"h": "hour", "min": "minute"}.get(unit, unit) + "s": amount})
