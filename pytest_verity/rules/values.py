"""A value (an amount, a date, a time), and how two of them compare."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum

CALENDAR = frozenset({"date", "weekday"})
TEMPORAL = CALENDAR | {"time"}


@dataclass(slots=True)
class Value:
    """An amount, date or time in a clause. `start` and `end` index the words that spell it."""

    kind: str  # a unit's kind, or "number", "date", "weekday" or "time"
    start: int
    end: int
    amount: float = 0.0  # in the kind's base unit; minutes for a time
    figure: float = 0.0  # as written, before any unit's conversion
    slack: float = 0.0  # how far rounding may have moved it
    system: str = ""  # of its unit: a currency, "imperial", or "business" for working days
    noun: str = ""  # what a plain number counts
    bound: str = ""  # "under", "most", "within", "least", "over", "about", "from" or "to"
    per: float = 0.0  # the period of a rate, in seconds
    interval: tuple[float, float] | None = None  # the range of which this is an end
    date: tuple[int, int, int] = (0, 0, 0)  # year, month, day; 0 where it isn't given
    days: frozenset[int] = frozenset()  # of the week; Monday is 0
    weak: bool = False  # it may be meant otherwise: "two" in passing, or "9:30" without a.m.
    text: str = ""


class Match(IntEnum):
    """How a claimed value stands to a stated one, from worst to best."""

    UNRELATED = 0  # they measure different things
    DIFFERENT = 1  # both can't hold of one thing
    BOUND = 2  # one figure, but "at least" for "at most", or the like
    COMPATIBLE = 3  # rounded, converted or implied
    SAME = 4


_UPPER = frozenset({"under", "most", "within"})
_LOWER = frozenset({"over", "least"})
_ENDS = frozenset({"from", "to"})
_HALF_DAY = 12 * 60  # minutes

# How far a claimed amount may lie from the stated one, as a share of it.
_OTHER_PERIOD = 0.02  # "$10 a month" and "$120 a year"
_CONVERTED = 0.035  # "11 lb" for 5 kg
_ABOUT = 0.1  # "about 300" for 320
_BOUNDED = 0.25  # "over 200" for 240


def compare(claimed: Value, stated: Value) -> Match:
    """Compare by meaning, whatever the spelling. `UNRELATED` is the only false result."""
    if claimed.kind != stated.kind:
        return _across_kinds(claimed, stated)
    if claimed.kind == "date":
        return _dates(claimed, stated)
    if claimed.kind == "weekday":
        if claimed.days <= stated.days:
            return Match.SAME
        return Match.COMPATIBLE if claimed.days & stated.days else Match.DIFFERENT
    amount, other = claimed.amount, stated.amount
    two_currencies = claimed.kind == "money" and claimed.system != stated.system
    if two_currencies and (amount or other):  # "free" is free in any
        return Match.DIFFERENT
    if claimed.per and stated.per and claimed.per != stated.per:
        converts = math.isclose(amount / claimed.per, other / stated.per, rel_tol=_OTHER_PERIOD)
        return Match.COMPATIBLE if converts else Match.DIFFERENT
    if claimed.kind == "time" and (claimed.weak or stated.weak):  # no a.m. or p.m.
        amount, other = amount % _HALF_DAY, other % _HALF_DAY
    if math.isclose(amount, other, rel_tol=1e-9, abs_tol=1e-9):
        return _equal_amounts(claimed, stated)
    if _implied(claimed, stated):
        return Match.COMPATIBLE
    count_other_things = claimed.noun and stated.noun and claimed.noun != stated.noun
    return Match.UNRELATED if count_other_things else Match.DIFFERENT


def _across_kinds(claimed: Value, stated: Value) -> Match:
    """How values of two kinds compare. With the same figure, they may still be one value."""
    if not (claimed.figure and math.isclose(claimed.figure, stated.figure)):
        return Match.UNRELATED
    kinds, systems = {claimed.kind, stated.kind}, {claimed.system, stated.system}
    # A bare number may take its unit from a table's header, or from the question.
    is_bare = any(value.kind == "number" and not value.noun for value in (claimed, stated))
    are_pounds = kinds == {"mass", "money"} and systems == {"imperial", "£"}
    is_year = kinds == {"date", "number"}
    return Match.COMPATIBLE if is_bare or are_pounds or is_year else Match.UNRELATED


def _equal_amounts(claimed: Value, stated: Value) -> Match:
    """How equal amounts compare. They may differ in their bound, kind of day or rate."""
    bounds, systems = {claimed.bound, stated.bound}, {claimed.system, stated.system}
    if systems == {"business", "natural"}:
        return Match.DIFFERENT
    if len(bounds) == 2:
        are_opposite = (bounds & _UPPER and bounds & _LOWER) or bounds == _ENDS
        excludes_it = claimed.bound in ("under", "over") and not stated.bound
        if are_opposite or excludes_it:
            return Match.BOUND
        if bounds not in ({"", "within"}, {"most", "within"}):
            return Match.COMPATIBLE
    one_says_business = "business" in systems and len(systems) == 2
    adds_rate = claimed.per and not stated.per
    return Match.COMPATIBLE if one_says_business or adds_rate else Match.SAME


def _implied(claimed: Value, stated: Value) -> bool:
    """Whether a different amount still follows: rounded, converted, or inside a range."""
    amount, other = claimed.amount, stated.amount
    gap = abs(amount - other)
    if claimed.kind == "time":
        return bool(stated.interval and stated.interval[0] < amount < stated.interval[1])
    is_converted = claimed.system != stated.system and claimed.figure != stated.figure
    leeway = max(
        claimed.slack,
        max(_CONVERTED * abs(other), stated.slack) if is_converted else 0,
        _ABOUT * abs(other) if "about" in (claimed.bound, stated.bound) else 0,
    )
    if gap <= leeway:
        return True
    if stated.interval and min(stated.interval) < amount < max(stated.interval):
        return not claimed.interval
    # "Over 200" follows from 212. "Within 60 days" doesn't follow from "within 30": it's a limit.
    if stated.bound in _UPPER | _LOWER or gap > _BOUNDED * abs(other):
        return False
    return claimed.bound in _LOWER if other > amount else claimed.bound == "under"


def rank(date: tuple[int, int, int], beside: tuple[int, int, int]) -> int:
    """A number that puts dates in order. A date without a year takes that of the one beside it."""
    return (date[0] or beside[0]) * 10_000 + date[1] * 100 + date[2]


def _dates(claimed: Value, stated: Value) -> Match:
    ours, theirs = claimed.date, stated.date
    shared = [(a, b) for a, b in zip(ours, theirs, strict=True) if a and b]
    if not shared:
        return Match.UNRELATED
    if any(a != b for a, b in shared):
        if stated.interval and stated.interval[0] < rank(ours, theirs) < stated.interval[1]:
            return Match.COMPATIBLE
        # 03/04/2025 is in March or in April, depending on who wrote it.
        swapped = (claimed.weak or stated.weak) and ours == (theirs[0], theirs[2], theirs[1])
        return Match.COMPATIBLE if swapped else Match.DIFFERENT
    if {claimed.bound, stated.bound} == {"under", "over"}:
        return Match.BOUND
    if ours[2] and not theirs[2]:
        return Match.UNRELATED
    exact = len(shared) == sum(map(bool, ours)) and claimed.weak == stated.weak
    return Match.SAME if exact and claimed.bound == stated.bound else Match.COMPATIBLE
