"""A value (an amount, a date, a time), and how two of them compare."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum

CALENDAR = frozenset({"date", "weekday"})
TEMPORAL = CALENDAR | {"time"}


@dataclass(slots=True)
class Value:
    """`start` and `end` index the words that spell it."""

    kind: str  # a unit's kind, or "number", "date", "weekday" or "time"
    start: int
    end: int
    amount: float = 0.0  # in the kind's base unit; minutes for a time
    figure: float = 0.0  # as written, before any unit's conversion
    slack: float = 0.0  # how far rounding may have moved it
    system: str = ""
    noun: str = ""  # what a plain number counts
    bound: str = ""  # "under", "most", "within", "least", "over", "about", "from" or "to"
    per: float = 0.0  # the period of a rate, in seconds
    interval: tuple[float, float] | None = None  # the range of which this is an end
    date: tuple[int, int, int] = (0, 0, 0)  # year, month, day; 0 where it isn't given
    days: frozenset[int] = frozenset()
    weak: bool = False  # "one" or "two" in passing, which may count rather than quote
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


def compare(claimed: Value, stated: Value) -> Match:
    """Compare by meaning, whatever the spelling."""
    if claimed.kind != stated.kind:
        return _across_kinds(claimed, stated)
    if claimed.kind == "date":
        return _dates(claimed, stated)
    if claimed.kind == "weekday":
        if claimed.days <= stated.days:
            return Match.SAME
        return Match.COMPATIBLE if claimed.days & stated.days else Match.DIFFERENT
    if (
        claimed.kind == "money"
        and claimed.system != stated.system
        and claimed.amount + stated.amount
    ):
        return Match.DIFFERENT
    amount, other = claimed.amount, stated.amount
    if claimed.per and stated.per and claimed.per != stated.per:
        converts = math.isclose(amount / claimed.per, other / stated.per, rel_tol=0.02)
        return Match.COMPATIBLE if converts else Match.DIFFERENT
    if claimed.kind == "time" and (claimed.weak or stated.weak):  # no a.m. or p.m.
        amount, other = amount % 720, other % 720
    if math.isclose(amount, other, rel_tol=1e-9, abs_tol=1e-9):
        return _equal_amounts(claimed, stated)
    if _implied(claimed, stated):
        return Match.COMPATIBLE
    if claimed.noun and stated.noun and claimed.noun != stated.noun:
        return Match.UNRELATED
    return Match.DIFFERENT


def _across_kinds(claimed: Value, stated: Value) -> Match:
    # A bare number may take its unit from a table's header, or from the question.
    # "Pounds" and "m" are two units each.
    kinds = {claimed.kind, stated.kind}
    if claimed.figure and math.isclose(claimed.figure, stated.figure):
        bare = any(value.kind == "number" and not value.noun for value in (claimed, stated))
        sterling = kinds == {"mass", "money"} and {claimed.system, stated.system} == {
            "imperial",
            "£",
        }
        if bare or sterling or kinds == {"date", "number"}:
            return Match.COMPATIBLE
    return Match.UNRELATED


def _equal_amounts(claimed: Value, stated: Value) -> Match:
    ours, theirs = claimed.bound, stated.bound
    if {claimed.system, stated.system} == {"business", "natural"}:
        return Match.DIFFERENT
    if ours != theirs:
        pair = {ours, theirs}
        if (pair & _UPPER and pair & _LOWER) or pair == _ENDS:
            return Match.BOUND
        if not theirs and ours in ("under", "over"):
            return Match.BOUND
        if not (pair <= {"", "within"} or pair == {"most", "within"}):
            return Match.COMPATIBLE
    if (claimed.system == "business") != (stated.system == "business"):
        return Match.COMPATIBLE
    return Match.COMPATIBLE if claimed.per and not stated.per else Match.SAME


def _implied(claimed: Value, stated: Value) -> bool:
    """Whether a different amount still follows from the stated one."""
    amount, other = claimed.amount, stated.amount
    gap = abs(amount - other)
    if claimed.kind == "time":
        return bool(stated.interval and stated.interval[0] < amount < stated.interval[1])
    converted = claimed.system != stated.system and claimed.figure != stated.figure
    if gap <= claimed.slack or (converted and gap <= max(0.035 * abs(other), stated.slack)):
        return True
    if "about" in (claimed.bound, stated.bound) and gap <= 0.1 * abs(other):
        return True
    if stated.interval and min(stated.interval) < amount < max(stated.interval):
        return not claimed.interval
    # "Over 200" follows from 212. "Within 60 days" doesn't follow from "within 30": it's a limit.
    if stated.bound not in _UPPER | _LOWER and gap <= 0.25 * abs(other):
        return (claimed.bound in _LOWER and other > amount) or (
            claimed.bound == "under" and other < amount
        )
    return False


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
