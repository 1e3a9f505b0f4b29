"""The one point on which two facts differ: a status or negation, a value, or a name."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from pytest_verity.checks import answer_kinds, similarity
from pytest_verity.checks.evidence import Fact
from pytest_verity.checks.question import Ask
from pytest_verity.text import naming, polarity
from pytest_verity.text.values import CALENDAR, TEMPORAL, Match, Value, compare

_WANTS_NAME = ("person", "place", "thing")


class Difference(NamedTuple):
    """`terms` and `values` are those that carry it, on both sides."""

    reason: str
    terms: frozenset[str] = frozenset()
    values: tuple[Value, ...] = ()


def points(ask: Ask, fact: Fact) -> set[str]:
    """The kinds of answer that a fact gives. To differ in one, two facts must share it."""
    if ask.wants_value:
        return {value.kind for value in answer_kinds.values(ask, fact)}
    found = {value.kind for value in fact.reading.values if _asked_for(ask, value, fact)}
    if ask.wants in _WANTS_NAME and _own_names(ask, fact):
        found.add("name")
    return found


def _own_names(ask: Ask, fact: Fact) -> list[naming.Name]:
    names = fact.reading.names + naming.leading(fact.reading, ask.reading)
    return [name for name in names if not naming.terms(name) <= ask.reading.terms]


def between(ask: Ask, first: Fact, second: Fact) -> Difference | None:
    """None if they agree, or differ in something other than what was asked."""
    pairs = _differing_values(first, second) if first.reading.values else []
    opposed = polarity.opposed(first.reading, second.reading)
    if opposed is not None:
        # "Opens at 9" and "closes at 5" differ twice, which is no disagreement.
        contrasted = first.place != second.place or not first.lows.isdisjoint(
            ("but", "while", "however")
        )
        if pairs or not contrasted or _has_more(first, second) or _has_more(second, first):
            return None
        return Difference("one says the opposite of the other", opposed)
    if first.reading.negated or second.reading.negated:
        return None
    if not pairs:
        return _names(ask, first, second)
    ours, theirs = pairs[0]
    one_point = len(pairs) == 1 or all(
        one.kind in ("date", "time") or one.interval for one, _ in pairs
    )
    if not (one_point and all(_asked_for(ask, one, first) for one, _ in pairs)):
        return None
    values = tuple(value for pair in pairs for value in pair)
    return Difference(f"one says {ours.text}, the other {theirs.text}", values=values)


def _differing_values(first: Fact, second: Fact) -> list[tuple[Value, Value]]:
    def unmatched(one: Fact, other: Fact) -> list[Value]:
        return [
            value
            for value in one.reading.values
            if all(
                max(compare(value, each), compare(each, value)) < Match.BOUND
                for each in other.reading.values
            )
        ]

    return [
        (ours, theirs)
        for ours, theirs in product(unmatched(first, second), unmatched(second, first))
        if compare(ours, theirs) is Match.DIFFERENT and not _can_both_hold(ours, theirs)
    ]


def _can_both_hold(ours: Value, theirs: Value) -> bool:
    """A floor and a ceiling, a monthly and a yearly price, or prices in two currencies."""
    if ours.kind == "money" and ours.figure != theirs.figure and ours.figure and theirs.figure:
        two_periods = ours.per and theirs.per and ours.per != theirs.per
        if two_periods or ours.system != theirs.system:
            return True
    low, high = sorted((ours, theirs), key=lambda value: value.amount)
    if low.bound in ("least", "over"):
        return high.bound not in ("least", "over")
    return high.bound in ("most", "under") and not low.bound and low.kind not in TEMPORAL


def _has_more(one: Fact, other: Fact) -> bool:
    """ "Closed on Sundays" doesn't dispute "open"."""
    if one.times and other.times and not similarity.other_time(one.times, other.times):
        return False  # they speak of the same day
    return any(
        value.kind != "date" and not any(compare(value, each) for each in other.reading.values)
        for value in one.reading.values
    )


def _asked_for(ask: Ask, value: Value, fact: Fact) -> bool:
    """Whether this value is the answer, rather than what tells two cases apart."""
    related = any(compare(value, given) for given in ask.reading.values)
    if ask.wants == "truth":
        return related or value.kind not in CALENDAR
    if ask.wants_value:
        return value in answer_kinds.values(ask, fact) and not (related and value.kind in CALENDAR)
    return (
        ask.wants == "thing"
        and not related
        and (value.kind not in CALENDAR or len(fact.reading.values) == 1)
    )


def _names(ask: Ask, first: Fact, second: Fact) -> Difference | None:
    if ask.wants not in _WANTS_NAME:
        return None
    sides = []
    for one, other in ((first, second), (second, first)):
        own = [name for name in _own_names(ask, one) if naming.terms(name) - other.keys]
        if len(own) != 1 or not naming.exclusive(one.reading):
            return None
        terms = naming.terms(own[0])
        describes = any(
            before & terms and head not in terms
            for head, before in similarity.modifiers(one.reading).items()
        )
        # "The Basic plan" and "the Pro plan" are two subjects. So is a name that was asked about.
        if describes or terms & ask.reading.terms & one.reading.subject:
            return None
        if ask.wants != "person" and terms & one.reading.subject and one.reading.values:
            return None
        sides.append((own[0], terms, naming.slot(one.reading, terms)))
    (ours, our_terms, our_slot), (theirs, their_terms, their_slot) = sides
    if our_slot not in ("", "place", *ask.reading.lows):
        return None
    if our_slot != their_slot or (our_terms & their_terms and len(ours) != len(theirs)):
        return None
    reason = f"one names {similarity.spelling(ours)}, the other {similarity.spelling(theirs)}"
    return Difference(reason, our_terms | their_terms)
