"""Find spans that disagree about the same thing, at the same time, on something that was asked.

Two facts conflict if they differ on one point (a value, a name, or yes against no), and nothing
explains the difference. Most of this file is the explanations: the facts may be about two
products, two dates, a rule and its exception, or two steps of one procedure.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from pytest_verity.models import Conflict
from pytest_verity.rules import coverage, names, similarity
from pytest_verity.rules.index import Fact, Index
from pytest_verity.rules.polarity import opposed
from pytest_verity.rules.question import Ask
from pytest_verity.rules.reading import NOTHING
from pytest_verity.rules.values import CALENDAR, TEMPORAL, Match, Value, compare
from pytest_verity.rules.words import matched
from pytest_verity.text import listed
from pytest_verity.text.units import PERIODS, UNITS
from pytest_verity.text.words import stems

# With one of these on one side only, the two are a before and an after, or both hold.
_UPDATE_WORDS = listed(
    "now previously formerly originally initially later earlier then since until effective longer "
    "updated revised changed moved postponed rescheduled extended raised increased reduced "
    "lowered rose fell grew dropped new old again reopened resumed restored subsequently "
    "eventually also another other additional further last next former previous ago first second"
)
_CONTRAST = listed("but while however")
_GENERIC_HEADINGS = stems(
    "summary overview introduction details notes terms conditions general faq appendix background "
    "policy handbook guide manual memo report notice letter email website page document section"
)
_PROPERTIES = stems("price fee cost weight length duration")
_WANTS_NAME = ("person", "place", "thing")

_MOST_CONFLICTS = 4
_LEADERS = 12  # only the most relevant facts are set against all others, so work stays linear
_LESS_RELEVANT = 3  # a fact is passed over beside one with this many times its terms of the topic
# How many words two accounts of one thing may add, beyond as many as they share.
_SPARE_WORDS = 1
_SPARE_WORDS_ON_ONE_SIDE = 2
_SPARE_WORDS_ON_TOPIC = 3
_SPECIFIC_TOPIC = 3  # terms; two facts that have all of them are surely about what was asked
_TOPIC_FOR_NAMES = 2 / 3  # the share of the topic that two facts need if they differ in a name


class _Difference(NamedTuple):
    """The one point on which two facts differ, with the terms or values that carry it."""

    reason: str
    terms: frozenset[str] = NOTHING
    values: tuple[Value, ...] = ()


def find(asks: Sequence[Ask], evidence: Index) -> list[Conflict]:
    """The first few conflicts that the rules can show by themselves."""
    found: dict[frozenset[int], Conflict] = {}
    for ask in asks:
        for first, second in _pairs(ask, evidence):
            places = frozenset((first.place, second.place))
            if places not in found and (reason := disagreement(ask, first, second, evidence)):
                found[places] = Conflict(first.span, second.span, reason)
                if len(found) == _MOST_CONFLICTS:
                    return list(found.values())
    return list(found.values())


def disagreement(
    ask: Ask, first: Fact, second: Fact, evidence: Index, *, seconded: bool = False
) -> str | None:
    """How two facts conflict, if they do. A pair that a verifier `seconded` may be less alike."""
    is_question = "?" in first.sentence_words or "?" in second.sentence_words
    is_update = not _UPDATE_WORDS.isdisjoint(first.sentence_words ^ second.sentence_words)
    is_denied = first.denied_by or second.denied_by
    if is_question or is_update or is_denied or _two_rows(first, second):
        return None
    difference = _difference(ask, first, second)
    if difference is None:
        return None
    explained = (
        _is_copy(first, second)
        or _laid_out_together(first, second)
        or _two_cases(ask, first, second, difference)
        or _two_subjects(ask, first, second, difference.terms)
        or not _one_property(ask, first, second, difference.terms, seconded=seconded)
    )
    if explained:
        return None
    relevant = any(not coverage.objection(ask, [fact], evidence) for fact in (first, second))
    return difference.reason if relevant else None


# Which pairs are worth a look


def _pairs(ask: Ask, evidence: Index) -> Iterator[tuple[Fact, Fact]]:
    """Pairs of relevant facts that give the same kind of answer, or are opposed."""
    ranked = _by_relevance(ask, evidence)
    answers: dict[int, set[str]] = {}

    def kinds_of_answer(at: int) -> set[str]:
        if at not in answers:
            answers[at] = _kinds_of_answer(ask, ranked[at][1])
        return answers[at]

    for at, (score, one) in enumerate(ranked[:_LEADERS]):
        if score * _LESS_RELEVANT < ranked[0][0]:
            break
        for later in range(at + 1, len(ranked)):
            other_score, other = ranked[later]
            if other_score * _LESS_RELEVANT < score:
                break
            if _two_rows(one, other) or one.text == other.text or not _alike(one, other):
                continue
            rivals = kinds_of_answer(at) & kinds_of_answer(later)
            if rivals or opposed(one.reading, other.reading) is not None:
                yield (one, other) if one.place <= other.place else (other, one)


def _by_relevance(ask: Ask, evidence: Index) -> list[tuple[int, Fact]]:
    """Each distinct fact on the topic, with how many of its terms it has. The best come first."""
    topic = coverage.topic(ask, evidence)
    terms = evidence.forms(topic)
    under_heading = {fact.span.text for fact in evidence.facts if fact.heading}
    distinct: dict[object, tuple[int, Fact]] = {}
    for fact in evidence.facts:
        if not fact.heading and fact.span.text in under_heading:
            continue  # an overlapping chunk repeats it, and has lost its heading
        score = len(terms & fact.keys)
        if score or not topic or fact.topic & topic:
            figures = tuple(value.text for value in fact.reading.values)
            distinct.setdefault((fact.text, figures, fact.keys, fact.row), (score, fact))
    return sorted(distinct.values(), key=lambda entry: -entry[0])


def _alike(one: Fact, other: Fact) -> bool:
    """Whether two facts share enough terms to be worth comparing. It is a quick first test."""
    own = min(len(one.reading.terms - other.keys), len(other.reading.terms - one.keys))
    return own <= _SPARE_WORDS_ON_TOPIC + len((one.keys & other.keys) - one.names)


def _kinds_of_answer(ask: Ask, fact: Fact) -> set[str]:
    """The kinds of value with which the fact might answer, and "name" if it might with a name."""
    if ask.wants_value:
        return {value.kind for value in coverage.answering_values(ask, fact)}
    found = {value.kind for value in fact.reading.values if _is_answer(ask, value, fact)}
    if ask.wants in _WANTS_NAME and _own_names(ask, fact):
        found.add("name")
    return found


# The point on which they differ


def _difference(ask: Ask, first: Fact, second: Fact) -> _Difference | None:
    """The one point on which two facts differ.

    None if they agree, differ in several ways, or differ in something that wasn't asked.
    """
    pairs = _differing_values(first, second) if first.reading.values else []
    carriers = opposed(first.reading, second.reading)
    if carriers is not None:
        # "Opens at 9" and "closes at 5" differ twice, which is no disagreement.
        if pairs or _is_narrower(first, second) or _is_narrower(second, first):
            return None
        if first.place == second.place and first.sentence_words.isdisjoint(_CONTRAST):
            return None
        return _Difference("one says the opposite of the other", carriers)
    if first.reading.negated or second.reading.negated:
        return None
    if not pairs:
        return _differing_names(ask, first, second)
    # A date with its time, or the two ends of a range, are one point.
    one_point = len(pairs) == 1 or all(
        ours.kind in ("date", "time") or ours.interval for ours, _ in pairs
    )
    if not (one_point and all(_is_answer(ask, ours, first) for ours, _ in pairs)):
        return None
    ours, theirs = pairs[0]
    values = tuple(value for pair in pairs for value in pair)
    return _Difference(f"one says {ours.text}, the other {theirs.text}", values=values)


def _either_way(one: Value, other: Value) -> Match:
    return max(compare(one, other), compare(other, one))


def _differing_values(first: Fact, second: Fact) -> list[tuple[Value, Value]]:
    """Each pair of values, one from each fact, that can't both be true of one thing."""

    def unmatched(one: Fact, other: Fact) -> list[Value]:
        return [
            value
            for value in one.reading.values
            if all(_either_way(value, each) < Match.BOUND for each in other.reading.values)
        ]

    return [
        (ours, theirs)
        for ours, theirs in product(unmatched(first, second), unmatched(second, first))
        if compare(ours, theirs) is Match.DIFFERENT and not _can_both_hold(ours, theirs)
    ]


def _can_both_hold(ours: Value, theirs: Value) -> bool:
    """Whether two different values can both be true.

    They may be a floor and a ceiling, a monthly and a yearly price, or prices in two currencies.
    """
    neither_is_free = ours.figure and theirs.figure
    two_prices = ours.kind == "money" and neither_is_free and ours.figure != theirs.figure
    two_periods = ours.per and theirs.per and ours.per != theirs.per
    if two_prices and (two_periods or ours.system != theirs.system):
        return True
    low, high = sorted((ours, theirs), key=lambda value: value.amount)
    if low.bound in ("least", "over"):
        return high.bound not in ("least", "over")
    return high.bound in ("most", "under") and not low.bound and low.kind not in TEMPORAL


def _is_narrower(one: Fact, other: Fact) -> bool:
    """Whether it holds only at some time or amount: "closed on Sundays" doesn't dispute "open"."""
    if one.times and other.times and not similarity.other_time(one.times, other.times):
        return False  # they speak of the same day
    return any(
        value.kind != "date" and not any(compare(value, each) for each in other.reading.values)
        for value in one.reading.values
    )


def _is_answer(ask: Ask, value: Value, fact: Fact) -> bool:
    """Whether this value is the answer, rather than what tells two cases apart."""
    asker_gave_one = any(compare(value, given) for given in ask.reading.values)
    is_day = value.kind in CALENDAR
    if ask.wants == "truth":
        return asker_gave_one or not is_day
    if ask.wants_value:
        return value in coverage.answering_values(ask, fact) and not (asker_gave_one and is_day)
    if ask.wants != "thing" or asker_gave_one:
        return False
    return not is_day or len(fact.reading.values) == 1


def _own_names(ask: Ask, fact: Fact) -> list[names.Name]:
    """The fact's names that the asker didn't give."""
    found = fact.reading.names + names.leading(fact.reading, ask.reading)
    return [name for name in found if not names.terms(name) <= ask.reading.terms]


def _differing_names(ask: Ask, first: Fact, second: Fact) -> _Difference | None:
    """A difference in the name that answers: "The owner is Ada Lee", "The owner is Bo Chen"."""
    if ask.wants not in _WANTS_NAME:
        return None
    ours, theirs = _answering_name(ask, first, second), _answering_name(ask, second, first)
    if not (ours and theirs):
        return None
    our_terms, their_terms = names.terms(ours), names.terms(theirs)
    slot = names.slot(first.reading, our_terms)
    if slot not in ("", "place", *ask.reading.spellings):
        return None
    is_fuller_form = our_terms & their_terms and len(ours) != len(theirs)
    if is_fuller_form or slot != names.slot(second.reading, their_terms):
        return None
    reason = f"one names {names.spelling(ours)}, the other {names.spelling(theirs)}"
    return _Difference(reason, our_terms | their_terms)


def _answering_name(ask: Ask, fact: Fact, other: Fact) -> names.Name | None:
    """The one name that this fact gives as its answer, and the other fact lacks."""
    reading = fact.reading
    own = [name for name in _own_names(ask, fact) if names.terms(name) - other.keys]
    if len(own) != 1 or not names.exclusive(reading):
        return None
    terms = names.terms(own[0])
    # "The Basic plan" and "the Pro plan" are two subjects. So is a name that was asked about.
    describes = any(
        before & terms and head not in terms
        for head, before in similarity.modifiers(reading).items()
    )
    was_asked_about = terms & ask.reading.terms & reading.subject
    is_measured = ask.wants != "person" and terms & reading.subject and reading.values
    return None if describes or was_asked_about or is_measured else own[0]


# What may explain a difference


def _two_rows(first: Fact, second: Fact) -> bool:
    """Whether the facts are two rows or columns of a table, or two fields of a record."""
    return bool(first.row and second.row) and (
        first.row != second.row or first.place == second.place
    )


def _is_copy(first: Fact, second: Fact) -> bool:
    """Whether one span repeats the other, whole or cut off by the edge of a chunk."""
    if first.place == second.place:
        return False
    texts = [" ".join(fact.span.text.split()) for fact in (first, second)]
    shorter, longer = sorted(texts, key=len)
    is_tail = longer.endswith(shorter) and not shorter[0].isupper()
    return is_tail or (longer.startswith(shorter) and first.kind != "field")


def _laid_out_together(first: Fact, second: Fact) -> bool:
    """Whether one document's layout explains the difference.

    The facts may be two steps of a procedure, a heading and its text, or two cells from a PDF.
    """
    if (first.span.document, first.span.chunk) != (second.span.document, second.span.chunk):
        return False
    are_steps = first.is_step and second.is_step
    is_bare_value = not (first.whole.terms and second.whole.terms)
    asserts_nothing = {first.kind, second.kind} & {"heading", "header", "code"}
    leads_in = second.title is first.whole  # "To cancel:" above its list
    return are_steps or is_bare_value or leads_in or bool(asserts_nothing)


def _two_cases(ask: Ask, first: Fact, second: Fact, difference: _Difference) -> bool:
    """Whether the facts are about two cases.

    They may be a target and a result, two times, or brackets such as "under $50" and "over $50".
    """
    # A date that is "scheduled" is still the date.
    usual = ask.reading.spellings | ({"scheduled"} if ask.wants == "moment" else set())
    intended = [similarity.intended(fact.reading) - usual for fact in (first, second)]
    tenses = {similarity.tense(first.reading), similarity.tense(second.reading)}
    if bool(intended[0]) != bool(intended[1]) or tenses == {"past", "future"}:
        return True
    disputed = {value.text for value in difference.values}
    ours, theirs = (
        [value for value in fact.whole.values + fact.times if value.text not in disputed]
        for fact in (first, second)
    )
    return any(
        _sets_apart(ask, value, others, two_tenses=len(tenses) > 1)
        for own, others in ((ours, theirs), (theirs, ours))
        for value in own
    )


def _sets_apart(ask: Ask, value: Value, others: Sequence[Value], *, two_tenses: bool) -> bool:
    """Whether a value beside the disputed one makes its fact another case than the other's."""
    best = max((_either_way(value, other) for other in others), default=Match.UNRELATED)
    if best is not Match.UNRELATED:
        return best is not Match.SAME
    if any(compare(value, given) >= Match.COMPATIBLE for given in ask.reading.values):
        return False
    # Only one fact has such a value. It matters if it limits or dates that fact.
    is_limit = bool(value.bound) and not value.interval
    return is_limit or value.kind == "weekday" or (value.kind == "date" and two_tenses)


def _two_subjects(ask: Ask, first: Fact, second: Fact, disputed: frozenset[str]) -> bool:
    """Whether the facts, or the text above them, name two products, places or groups."""
    our_names, their_names = first.names - second.keys, second.names - first.keys
    if our_names - disputed and their_names - disputed:
        return True
    if _is_part_of(ask, first, second) or _is_part_of(ask, second, first):
        return True
    our_periods, their_periods = _periods(first), _periods(second)
    if our_periods and their_periods and our_periods.isdisjoint(their_periods):
        return True
    parallel = first.reading.terms == second.reading.terms and not first.reading.name_terms
    for one, other in ((first.topic, second.topic), (first.heading, second.heading)):
        ours, theirs = one - second.keys - other - disputed, other - first.keys - one - disputed
        if not (ours and theirs):
            continue
        # The same sentence stands under "Basic plan" and under "Pro plan".
        are_siblings = parallel and (bool(one & other) or one == first.heading)
        apart = ours | theirs
        if apart & ask.topic or (are_siblings and not apart & _GENERIC_HEADINGS):
            return True
    our_keys, their_keys = first.keys | disputed, second.keys | disputed
    return bool(similarity.rivals(first.reading, our_keys, second.reading, their_keys))


def _periods(fact: Fact) -> set[float]:
    """The lengths of time that say which thing is meant: "a day ticket", "the annual plan"."""
    found = set()
    for word, following in pairwise(fact.reading.words):
        unit = UNITS.get(word.low)
        length = unit.size if unit and unit.kind == "duration" else PERIODS.get(word.low)
        if length and following.sort == "term":
            found.add(length)
    return found


def _is_part_of(ask: Ask, part: Fact, whole: Fact) -> bool:
    """Whether a fact is about a part of the other's subject: "the hotel pool" and "the hotel"."""
    subject = whole.reading.subject
    heads = part.reading.subject - whole.keys - ask.topic - part.names - coverage.GENERAL
    modifiers = similarity.modifiers(part.reading)
    return not part.reading.values and any(subject & modifiers.get(head, set()) for head in heads)


def _one_property(
    ask: Ask, first: Fact, second: Fact, disputed: frozenset[str], *, seconded: bool
) -> bool:
    """Whether the two say nearly the same, but for the point in dispute."""
    facts = (first, second)
    if disputed & (first.names | second.names) and not _near_copies(ask, first, second, disputed):
        return False
    own = [(fact.reading.terms | fact.borrowed) - disputed - similarity.LIGHT for fact in facts]
    shared = matched(own[0], second.keys) | matched(own[1], first.keys)
    added = [terms - shared - fact.names for terms, fact in zip(own, facts, strict=True)]
    if _is_exception(first, second, disputed, shared, both_add=all(added)):
        return False
    measured = [fact.reading.subject & _PROPERTIES for fact in facts]
    if all(measured) and not measured[0] & measured[1]:
        return False  # a fee and a price
    if not shared:
        return not any(own)

    topic = ask.topic - coverage.GENERAL - disputed
    asked = [matched(topic, fact.keys | coverage.implied_by_units(ask, fact)) for fact in facts]
    both_on_topic = bool(topic) and asked[0] == asked[1] == topic
    spare = len(added[0] | added[1]) - len(shared)
    if not all(added):
        is_specific = both_on_topic and ask.wants_value and len(topic) >= _SPECIFIC_TOPIC
        return is_specific or spare <= _SPARE_WORDS_ON_ONE_SIDE
    # Each says something that the other doesn't. What was asked must then be common to them.
    subjects = [fact.reading.subject - disputed - similarity.LIGHT for fact in facts]
    strangers = all(subjects) and not (subjects[0] & second.keys or subjects[1] & first.keys)
    if asked[0] != asked[1] or strangers:
        return False
    if both_on_topic or seconded:
        return spare <= _SPARE_WORDS_ON_TOPIC
    return len(shared) > 1 and spare <= _SPARE_WORDS


def _near_copies(ask: Ask, first: Fact, second: Fact, disputed: frozenset[str]) -> bool:
    """Whether two facts that differ in a name are otherwise nearly the same.

    Names need a close fit, since a sentence that names someone else is mostly about something else.
    """
    unshared = (first.reading.terms - second.keys) | (second.reading.terms - first.keys)
    added = unshared - disputed - similarity.LIGHT - coverage.GENERAL
    topic = ask.topic - coverage.GENERAL - (ask.focus if ask.classifies else NOTHING)
    on_topic = len(matched(topic, first.keys & second.keys)) >= _TOPIC_FOR_NAMES * len(topic)
    return on_topic and len(added) <= _SPARE_WORDS_ON_ONE_SIDE


def _is_exception(
    first: Fact, second: Fact, disputed: frozenset[str], shared: frozenset[str], *, both_add: bool
) -> bool:
    """Whether one fact is an exception to the other.

    "Returns of sale items cost $5" is one to "Returns are free".
    """
    if first.reading.terms - disputed == second.reading.terms - disputed:
        return False
    # A rule and its exception are worded alike. Two accounts of one thing each add something.
    return any(
        similarity.narrowed(fact.reading, other.keys | disputed | shared, plainly=both_add)
        for fact, other in ((first, second), (second, first))
    )
