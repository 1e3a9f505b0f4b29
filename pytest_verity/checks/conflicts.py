"""Find spans that disagree about the same thing, at the same time, on something that was asked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pytest_verity.checks import answer_kinds, coverage, differences, similarity
from pytest_verity.checks.differences import Difference
from pytest_verity.checks.evidence import Evidence, Fact
from pytest_verity.checks.question import Ask
from pytest_verity.checks.similarity import matched
from pytest_verity.models import Conflict
from pytest_verity.text import listed
from pytest_verity.text.polarity import opposed
from pytest_verity.text.values import Match, Value, compare
from pytest_verity.text.words import stems

# With one of these on one side only, the two are a before and an after, or both hold.
_SEQUENCE = listed(
    "now previously formerly originally initially later earlier then since until effective longer "
    "updated revised changed moved postponed rescheduled extended raised increased reduced "
    "lowered rose fell grew dropped new old again reopened resumed restored subsequently "
    "eventually also another other additional further last next former previous ago first second"
)
_GENERIC_HEADINGS = stems(
    "summary overview introduction details notes terms conditions general faq appendix background "
    "policy handbook guide manual memo report notice letter email website page document section"
)
_LIGHT = similarity.MEASURES | similarity.FILLERS
_PROPERTIES = stems("price fee cost weight length duration")
_LEADERS = 12  # each of the most relevant facts is set against all others, so work stays linear
_MOST = 4


def find(asks: Sequence[Ask], evidence: Evidence) -> list[Conflict]:
    """The conflicts that the checks can show by themselves."""
    found: dict[frozenset[int], Conflict] = {}
    for ask in asks:
        for first, second in _pairs(ask, evidence):
            places = frozenset((first.place, second.place))
            if places not in found and (reason := disagreement(ask, first, second, evidence)):
                found[places] = Conflict(first.span, second.span, reason)
                if len(found) == _MOST:
                    return list(found.values())
    return list(found.values())


def _pairs(ask: Ask, evidence: Evidence) -> Iterator[tuple[Fact, Fact]]:
    topic = coverage.topic(ask, evidence)
    spelt = evidence.forms(topic)
    distinct: dict[object, tuple[int, Fact]] = {}
    placed = {fact.span.text for fact in evidence.facts if fact.heading}
    for fact in evidence.facts:
        if not fact.heading and fact.span.text in placed:
            continue  # an overlapping chunk repeats it without its heading
        score = len(spelt & fact.keys)
        if score or not topic or fact.topic & topic:
            distinct.setdefault((fact.text, _figures(fact), fact.keys, fact.row), (score, fact))
    if len(distinct) < 2:
        return
    ranked = sorted(distinct.values(), key=lambda entry: -entry[0])
    points = [differences.points(ask, fact) for score, fact in ranked if score * 9 >= ranked[0][0]]
    for at, (score, one) in enumerate(ranked[:_LEADERS]):
        if score * 3 < ranked[0][0]:
            break
        for later, (other_score, other) in enumerate(ranked[at + 1 :], at + 1):
            if other_score * 3 < score:
                break
            if one.text == other.text or not _alike(one, other):
                continue
            if points[at] & points[later] or opposed(one.reading, other.reading) is not None:
                yield (one, other) if one.place <= other.place else (other, one)


def _figures(fact: Fact) -> tuple[str, ...]:
    return tuple(value.text for value in fact.reading.values)


def _laid_out_together(first: Fact, second: Fact) -> bool:
    """Whether the layout shows that both hold: two steps, say, or a row and its own copy."""
    if first.place != second.place:
        shorter, longer = sorted(
            (" ".join(each.span.text.split()) for each in (first, second)), key=len
        )
        if shorter == longer or (_is_cut_off(shorter, longer)):
            return True
    if (first.span.document, first.span.chunk) != (second.span.document, second.span.chunk):
        return False
    kinds = {first.kind, second.kind}
    are_steps = first.is_step and second.is_step
    # A table from a PDF comes as one line for each cell.
    is_cell = not (first.whole.terms and second.whole.terms)
    return are_steps or is_cell or bool(kinds & {"heading", "header", "code"})


def _is_cut_off(shorter: str, longer: str) -> bool:
    """Whether a chunk began or ended in the middle of a sentence that another has whole."""
    return longer.startswith(shorter) or (longer.endswith(shorter) and not shorter[0].isupper())


def _alike(one: Fact, other: Fact) -> bool:
    """A quick first test: each of two unlike facts has many terms of its own."""
    own = min(len(one.reading.terms - other.keys), len(other.reading.terms - one.keys))
    return own <= 3 + len((one.keys & other.keys) - one.names)


def disagreement(
    ask: Ask, first: Fact, second: Fact, evidence: Evidence, *, seconded: bool = False
) -> str | None:
    """How two facts conflict, if they do. A pair that a verifier `seconded` may be less alike."""
    if "?" in first.lows or "?" in second.lows or (first.lows ^ second.lows) & _SEQUENCE:
        return None
    difference = differences.between(ask, first, second)
    if difference is None or _laid_out_together(first, second):
        return None
    if _two_cases(ask, first, second, difference):
        return None
    if _two_subjects(ask, first, second, difference.terms):
        return None
    named = difference.terms & (first.names | second.names)
    if named and not _near_copies(ask, first, second, difference):
        return None
    if not _one_property(ask, first, second, difference.terms, seconded=seconded):
        return None
    relevant = any(not coverage.objection(ask, [fact], evidence) for fact in (first, second))
    return difference.reason if relevant else None


def _near_copies(ask: Ask, first: Fact, second: Fact, difference: Difference) -> bool:
    """A sentence that names someone else is mostly about something else: names need a close fit."""
    left = (first.reading.terms - second.keys) | (second.reading.terms - first.keys)
    topic = ask.topic - coverage.GENERAL - (ask.focus if ask.classifies else frozenset())
    on_topic = 3 * len(matched(topic, first.keys & second.keys)) >= 2 * len(topic)
    return on_topic and len(left - difference.terms - _LIGHT - coverage.GENERAL) <= 2


def _two_cases(ask: Ask, first: Fact, second: Fact, difference: Difference) -> bool:
    """Target and actual, two times, or two brackets such as "under $50" and "over $50"."""
    # A date that is "scheduled" is still the date.
    usual = ask.reading.lows | ({"scheduled"} if ask.wants == "moment" else set())
    intended = [similarity.intended(fact.reading) - usual for fact in (first, second)]
    if bool(intended[0]) != bool(intended[1]):
        return True
    tenses = {similarity.tense(first.reading), similarity.tense(second.reading)}
    if tenses == {"past", "future"}:
        return True

    def circumstances(fact: Fact) -> list[Value]:
        disputed = {value.text for value in difference.values}
        return [value for value in fact.whole.values + fact.times if value.text not in disputed]

    for ours, theirs in ((first, second), (second, first)):
        others = circumstances(theirs)
        for value in circumstances(ours):
            best = max((max(compare(value, o), compare(o, value)) for o in others), default=0)
            asked = any(compare(value, given) >= Match.COMPATIBLE for given in ask.reading.values)
            if best == Match.SAME or (asked and not best):
                continue
            # A circumstance that only one of them has tells them apart if it limits or dates it.
            if (
                best
                or (value.bound and not value.interval)
                or value.kind == "weekday"
                or (value.kind == "date" and len(tenses) > 1)
            ):
                return True
    return False


def _two_subjects(ask: Ask, first: Fact, second: Fact, apart: frozenset[str]) -> bool:
    """Two products, places or groups."""
    if first.row and second.row and (first.row != second.row or first.place == second.place):
        return True
    if first.names - second.keys - apart and second.names - first.keys - apart:
        return True
    for one, other in ((first.topic, second.topic), (first.heading, second.heading)):
        ours, theirs = one - second.keys - other - apart, other - first.keys - one - apart
        if not (ours and theirs):
            continue
        parallel = first.reading.terms == second.reading.terms and not first.reading.name_terms
        siblings = parallel and (bool(one & other) or one == first.heading)
        if (ours | theirs) & ask.topic or (siblings and not (ours | theirs) & _GENERIC_HEADINGS):
            return True
    return bool(
        similarity.rivals(first.reading, first.keys | apart, second.reading, second.keys | apart)
    )


def _one_property(
    ask: Ask, first: Fact, second: Fact, apart: frozenset[str], *, seconded: bool
) -> bool:
    """Whether the two say nearly the same, but for the point in dispute."""
    facts = (first, second)
    own = [(fact.reading.terms | fact.borrowed) - apart - _LIGHT for fact in facts]
    shared = matched(own[0], second.keys) | matched(own[1], first.keys)
    left = [terms - shared - fact.names for terms, fact in zip(own, facts, strict=True)]
    # A rule and its exception are worded alike. Two accounts of one thing each add something.
    if first.reading.terms - apart != second.reading.terms - apart and any(
        similarity.narrowed(fact.reading, other.keys | apart | shared, plainly=all(left))
        for fact, other in (facts, facts[::-1])
    ):
        return False
    nouns = [fact.reading.subject & _PROPERTIES for fact in facts]
    if all(nouns) and not nouns[0] & nouns[1]:
        return False
    if not shared:
        return not (own[0] or own[1])
    topic = ask.topic - coverage.GENERAL - apart
    asked = [matched(topic, fact.keys | answer_kinds.implied(ask, fact)) for fact in facts]
    spare = len(left[0] | left[1]) - len(shared)
    if not all(left):
        return spare <= 2 or (len(topic) >= 3 and ask.wants_value and asked[0] == asked[1] == topic)
    # Each says something that the other doesn't. What was asked must then be common to them.
    subjects = [fact.reading.subject - apart - _LIGHT for fact in facts]
    strangers = all(subjects) and not (subjects[0] & second.keys or subjects[1] & first.keys)
    if asked[0] != asked[1] or strangers:
        return False
    whole_topic = asked[0] == topic and bool(topic)
    return (len(shared) >= 2 or whole_topic or seconded) and spare <= (
        3 if whole_topic or seconded else 1
    )
