"""Find spans that disagree about the same thing, at the same time, on something that was asked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from pytest_verity.models import Conflict
from pytest_verity.pipeline import coverage, likeness
from pytest_verity.pipeline.checks import names
from pytest_verity.pipeline.evidence import Evidence, Fact
from pytest_verity.pipeline.question import Ask
from pytest_verity.pipeline.text import polarity
from pytest_verity.pipeline.text.values import CALENDAR, TEMPORAL, Match, Value, compare
from pytest_verity.pipeline.text.words import stems

# With one of these on one side only, the two are a before and an after, or both hold.
_SEQUENCE = frozenset(
    "now previously formerly originally initially later earlier then since until effective longer "
    "updated revised changed moved postponed rescheduled extended raised increased reduced lowered "
    "rose fell grew dropped new old again reopened resumed restored subsequently eventually after "
    "before also another other additional further last next former previous ago".split()
)
_GENERIC_HEADINGS = stems(
    "summary overview introduction details notes terms conditions general faq appendix background "
    "policy handbook guide manual memo report notice letter email website page document section"
)
_LIGHT = likeness.MEASURES | likeness.FILLERS
_LEADERS = 12  # each of the most relevant facts is set against all others, so work stays linear
_MOST = 4


def find(asks: Sequence[Ask], evidence: Evidence) -> list[Conflict]:
    """The conflicts that the checks can show by themselves."""
    found: dict[frozenset[int], Conflict] = {}
    for ask in asks:
        for first, second in _pairs(ask, evidence):
            places = frozenset((first.place, second.place))
            if places not in found and (reason := disagreement(ask, first, second, evidence)):
                first, second = sorted((first, second), key=lambda fact: fact.place)
                found[places] = Conflict(first.span, second.span, reason)
                if len(found) == _MOST:
                    return list(found.values())
    return list(found.values())


def _pairs(ask: Ask, evidence: Evidence) -> Iterator[tuple[Fact, Fact]]:
    topic = ask.topic - _LIGHT or ask.topic
    distinct: dict[tuple[str, frozenset[str]], tuple[int, Fact]] = {}
    for fact in evidence.facts:
        if (score := len(coverage.matched(topic, fact.keys))) or not topic:
            distinct.setdefault(
                (fact.text + str(fact.reading.source[:3]), fact.keys), (score, fact)
            )
    ranked = sorted(distinct.values(), key=lambda entry: -entry[0])
    for at, (score, first) in enumerate(ranked[:_LEADERS]):
        if score * 2 < ranked[0][0]:
            break
        for other_score, second in ranked[at + 1 :]:
            if other_score * 2 < score:
                break
            if first.place != second.place or first.whole is not second.whole:
                yield first, second


def disagreement(
    ask: Ask, first: Fact, second: Fact, evidence: Evidence, *, seconded: bool = False
) -> str | None:
    """How two facts conflict, if they do. A verifier's `seconded` pair may be worded more freely."""
    if "?" in first.lows or "?" in second.lows:
        return None
    difference = _difference(ask, first, second)
    if difference is None:
        return None
    reason, apart = difference
    if _look_alike(ask, first, second, apart) or not _same_thing(
        ask, first, second, apart, seconded
    ):
        return None
    relevant = any(not coverage.objection(ask, [fact], evidence) for fact in (first, second))
    return reason if relevant else None


def _difference(ask: Ask, first: Fact, second: Fact) -> tuple[str, frozenset[str]] | None:
    """The one point on which two facts differ, and the terms that carry it."""
    differing = _differing_values(first, second)
    opposed = polarity.opposed(first.reading, second.reading)
    if opposed is not None:
        # "Opens at 9" and "closes at 5" differ twice, which is no disagreement.
        limited = any(
            _unshared_values(one, other) for one, other in ((first, second), (second, first))
        )
        return None if differing or limited else ("one says the opposite of the other", opposed)
    if first.reading.negated or second.reading.negated:
        return None
    if differing:
        ours, theirs = differing[0]
        if not all(_in_question(ask, one, first) for one, _ in differing):
            return None
        if len({one.kind in TEMPORAL for one, _ in differing}) > 1:
            return None
        return f"one says {ours.text}, the other {theirs.text}", frozenset()
    return _differing_names(ask, first, second)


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
    """A floor and a ceiling, or prices in two currencies."""
    if ours.kind == "money" and (ours.per != theirs.per and ours.per and theirs.per):
        return True
    if ours.kind == "money" and ours.system != theirs.system:
        return ours.figure != theirs.figure
    low, high = sorted((ours, theirs), key=lambda value: value.amount)
    floor, ceiling = low.bound in ("least", "over"), high.bound in ("most", "under", "within")
    return (floor and high.bound in ("", "most", "under", "within", "about")) or (
        ceiling and low.bound == "" and high.bound != "within"
    )


def _unshared_values(one: Fact, other: Fact) -> bool:
    return any(
        value.kind != "date" and not any(compare(value, each) for each in other.reading.values)
        for value in one.reading.values
    )


def _in_question(ask: Ask, value: Value, fact: Fact) -> bool:
    """Whether this value is what was asked for, rather than what tells two cases apart."""
    if any(compare(value, given) for given in ask.reading.values) and ask.wants != "truth":
        return (
            value in coverage.answers(ask, fact)
            and value.kind not in CALENDAR
            and len(fact.reading.values) == 1
            or (
                ask.wants == "moment"
                and value.kind == "date"
                and bool(value.date[1])
                and not any(given.date[1] for given in ask.reading.values)
            )
        )
    if ask.wants_value:
        return value in coverage.answers(ask, fact)
    asked = any(compare(value, given) for given in ask.reading.values)
    return ask.wants in ("thing", "truth") and (asked or value.kind not in CALENDAR)


def _differing_names(ask: Ask, first: Fact, second: Fact) -> tuple[str, frozenset[str]] | None:
    if ask.wants not in ("person", "place", "thing", "quantity"):
        return None
    sides = []
    for one, other in ((first, second), (second, first)):
        own = [
            name
            for name in one.reading.names + names.leading_name(one.reading, ask.reading)
            if (terms := {word.stem for word in name}) - other.keys
            and not terms & ask.reading.terms
        ]
        if len(own) != 1 or not names.exclusive(one.reading):
            return None
        sides.append(own[0])
    terms_of = [frozenset(word.stem for word in name) for name in sides]
    if names.slot(first.reading, terms_of[0]) != names.slot(second.reading, terms_of[1]):
        return None
    for fact, terms in zip((first, second), terms_of, strict=True):
        if any(
            before & terms and head not in terms
            for head, before in likeness.modifiers(fact.reading).items()
        ):
            return None  # "the Basic plan" and "the Pro plan" are two subjects
    if ask.wants == "quantity" and any(term.isalpha() for term in terms_of[0] ^ terms_of[1]):
        return None
    ours, theirs = map(likeness.spelling, sides)
    return f"one names {ours}, the other {theirs}", terms_of[0] | terms_of[1]


def _look_alike(ask: Ask, first: Fact, second: Fact, apart: frozenset[str]) -> bool:
    """Target and actual, two times, two products, or a later event."""
    if (first.lows ^ second.lows) & _SEQUENCE - ask.reading.lows:
        return True
    if bool(first.keys & likeness.INTENDED) != bool(second.keys & likeness.INTENDED):
        if not (ask.wants == "moment" and "schedul" in first.keys | second.keys):
            return True
    if _two_times(ask, first, second):
        return True
    own = [one.names - other.keys - apart for one, other in ((first, second), (second, first))]
    if own[0] and own[1]:
        return True
    for framing in ((first.topic, second.topic), (first.heading, second.heading)):
        ours, theirs = framing[0] - second.keys - apart, framing[1] - first.keys - apart
        if ours and theirs and framing[0] != framing[1]:
            if (ours | theirs) & ask.topic or _siblings(framing[0], framing[1], first, second):
                return True
    return bool(
        likeness.rivals(first.reading, first.keys | apart, second.reading, second.keys | apart)
    )


def _siblings(ours: frozenset[str], theirs: frozenset[str], first: Fact, second: Fact) -> bool:
    """Parallel sentences under "Basic" and under "Pro" are about two things."""
    if (ours | theirs) & _GENERIC_HEADINGS - (ours & theirs):
        return False
    return (
        first.reading.terms == second.reading.terms
        and not first.reading.name_terms
        and (bool(ours & theirs) or ours == first.heading)
    )


def _two_times(ask: Ask, first: Fact, second: Fact) -> bool:
    def setting(fact: Fact) -> list[Value]:
        asked = coverage.answers(ask, fact) if ask.wants == "moment" else []
        disputed = asked or (
            fact.reading.values if ask.wants == "truth" and ask.reading.values else []
        )
        return [
            time
            for time in fact.times
            if time not in disputed[-1:] or len(fact.reading.values) > 1 and not asked
        ]

    ours, theirs = setting(first), setting(second)
    if likeness.other_time(ours, theirs):
        return True
    if bool(ours) != bool(theirs):
        dated, undated = (first, second) if ours else (second, first)
        named = all(
            any(compare(time, given) >= Match.COMPATIBLE for given in ask.reading.values)
            for time in ours or theirs
        )
        recurring = any(time.kind == "weekday" for time in ours or theirs)
        if recurring or (
            not named and likeness.tense(dated.reading) != likeness.tense(undated.reading)
        ):
            return True
    return {likeness.tense(first.reading), likeness.tense(second.reading)} == {"past", "future"}


def _same_thing(ask: Ask, first: Fact, second: Fact, apart: frozenset[str], seconded: bool) -> bool:
    own = [(fact.reading.terms | fact.borrowed) - apart - _LIGHT for fact in (first, second)]
    shared = coverage.matched(own[0], second.keys) | coverage.matched(own[1], first.keys)
    left = [own[0] - shared, own[1] - shared]
    for fact, other in ((first, second), (second, first)):
        if likeness.narrowed(fact.reading, other.keys | apart | shared) and not (
            seconded and left[0] and left[1]
        ):
            if not likeness.narrowed(
                other.reading, fact.keys | apart | shared
            ) or not _conditions_alike(fact, other):
                return False
    nouns = [
        fact.reading.subject & likeness.MEASURES - stems("date time total")
        for fact in (first, second)
    ]
    if nouns[0] and nouns[1] and not nouns[0] & nouns[1]:
        return False
    if not (shared or not (left[0] or left[1])):
        return False
    if not (left[0] and left[1]):
        return len(left[0] | left[1]) <= len(shared) + 2
    # Both say something that the other doesn't. What was asked must be common to them.
    asked = [coverage.matched(ask.topic - _LIGHT - apart, fact.keys) for fact in (first, second)]
    subjects = [fact.reading.subject - apart - _LIGHT for fact in (first, second)]
    if subjects[0] and subjects[1] and not (subjects[0] & second.keys or subjects[1] & first.keys):
        return False
    if asked[0] != asked[1]:
        return False
    return len(shared) >= (1 if seconded else 2) and len(left[0]) + len(left[1]) <= len(shared) + (
        4 if seconded else 1
    )


def _conditions_alike(one: Fact, other: Fact) -> bool:
    return one.reading.terms == other.reading.terms
