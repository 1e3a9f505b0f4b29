"""Whether some facts answer a part of the question: the subject is there, and the kind of value."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from pytest_verity.pipeline import likeness
from pytest_verity.pipeline.evidence import Evidence, Fact
from pytest_verity.pipeline.question import Ask
from pytest_verity.pipeline.text import polarity
from pytest_verity.pipeline.text.reading import Reading
from pytest_verity.pipeline.text.values import CALENDAR, TEMPORAL, Match, Value, compare
from pytest_verity.pipeline.text.words import stems

# Words that answer in place of a value.
_INSTEAD = {
    "money": "free nothing complimentary waived no",
    "duration": "until indefinitely forever immediately instantly lifetime overnight permanently "
    "unlimited never same next",
    "frequency": "hourly daily nightly weekly monthly quarterly yearly annually every each never "
    "whenever continuously",
    "moment": "after before once upon when whenever immediately today tomorrow yesterday tonight "
    "never daily nightly every each next last anytime morning evening afternoon spring summer "
    "autumn winter century during until q1 q2 q3 q4",
    "quantity": "unlimited free no none half double",
    "percent": "half third quarter",
    "temperature": "room frozen",
}
_WORDS_INSTEAD = {wants: frozenset(listed.split()) for wants, listed in _INSTEAD.items()}
_CAUSAL = re.compile(
    r"\b(?:because|due to|owing to|caus\w+|reasons?|since|as|so|result\w*|thanks to|triggered|"
    r"led to|after|following|for|when|to [a-z])"
)
_WANT_NAMES = {
    "money": "price", "duration": "length of time", "frequency": "frequency", "percent": "percentage",
    "moment": "date or time", "temperature": "temperature", "quantity": "amount",
    "person": "person", "place": "place", "reason": "reason",
}  # fmt: skip
_PLACING = frozenset("in at on near from to inside outside behind under via through by".split())
_GENERAL = likeness.MEASURES | stems(
    "use make happen go give receive allow offer provide apply require located based available "
    "max maximum minimum limit size actual"
)


class Objection(NamedTuple):
    """A `firm` objection holds against any verifier. The others rest on wording alone."""

    reason: str
    firm: bool


def matched(topic: frozenset[str], keys: frozenset[str]) -> frozenset[str]:
    """The topic's terms that are among the keys, or share a root with one: "fund", "funder"."""
    found = topic & keys
    return found.union(
        term
        for term in topic - found
        if len(term) >= 4 and term.isalpha()
        for key in keys
        if len(key) >= 4 and key[:4] == term[:4] and _one_root(term, key)
    )


def _one_root(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return long.startswith(short[: max(4, len(short) - 1)]) and len(long) - len(short) <= 4


def answers(ask: Ask, fact: Fact) -> list[Value]:
    """The fact's values of the kind that was asked for, and not given by the asker."""
    kinds = ask.kinds
    return [
        value
        for value in fact.reading.values
        if _of_kind(ask, value, kinds)
        and all(compare(value, given) is not Match.SAME for given in ask.reading.values)
    ]


def _of_kind(ask: Ask, value: Value, kinds: frozenset[str] | None) -> bool:
    if kinds is None:
        return value.kind not in TEMPORAL or not ask.reading.english
    if ask.wants == "duration" and value.kind in TEMPORAL:
        return value.interval is not None
    if ask.wants in ("money", "temperature") and value.kind == "number":
        return not value.noun
    return value.kind in kinds or (ask.wants == "frequency" and bool(value.per))


def objection(
    ask: Ask, facts: Sequence[Fact], evidence: Evidence, *, doubted: bool = False
) -> Objection | None:
    """Why these facts don't answer this part. Where it is `doubted`, more of it must be there."""
    fitting = [fact for fact in facts if _has_kind(ask, fact)]
    if not fitting:
        wanted = _WANT_NAMES.get(ask.wants)
        reason = f"it gives no {wanted}" if wanted else "it only repeats the question"
        return Objection(reason, firm=ask.wants_value and ask.reading.english)
    together = frozenset().union(*[fact.keys for fact in facts])
    found = [_subject(ask, fact, together, evidence, doubted) for fact in fitting]
    return None if None in found else min(filter(None, found), key=lambda each: each.firm)


def _has_kind(ask: Ask, fact: Fact) -> bool:
    reading = fact.reading
    if ask.wants_value:
        if answers(ask, fact) or (ask.wants == "moment" and fact.times and not ask.reading.values):
            return True
        coded = ask.wants == "quantity" and any(
            not term.isalpha() for term in reading.name_terms - ask.topic
        )
        return coded or not _WORDS_INSTEAD[ask.wants].isdisjoint(reading.lows - ask.reading.lows)
    if ask.wants == "truth":
        return True
    new = (reading.terms | fact.borrowed) - ask.reading.terms
    if not (ask.reading.english and reading.english):
        return bool(new or reading.values)
    if ask.wants == "reason":
        said = " ".join(word.low for word in fact.whole.words)
        return bool(new) and bool(_CAUSAL.search(said) or not reading.values)
    if ask.wants == "place":
        return bool(new) and bool(
            fact.names & new or reading.lows & _PLACING or ":" in reading.lows
        )
    if ask.wants == "person":
        return bool(
            fact.names & new
            or reading.subject & new
            or (new and reading.lows & {"by", ":", "is", "was", "to"})
        )
    return bool(new or reading.values)


def _subject(
    ask: Ask, fact: Fact, together: frozenset[str], evidence: Evidence, doubted: bool
) -> Objection | None:
    reading = ask.reading
    asked_times = [value for value in reading.values if value.kind in CALENDAR]
    if ask.wants not in ("truth", "moment") and likeness.other_time(asked_times, fact.times):
        return Objection("it is about another time", firm=True)
    if ask.wants == "moment" and likeness.other_time(asked_times, fact.times):
        return Objection("it is about another day", firm=True)
    for name in reading.names:
        terms = frozenset(word.stem for word in name)
        missing = terms - matched(terms, fact.keys)
        if missing and (found := _other_name(terms, missing, ask, fact, evidence)):
            return Objection(f"it isn't about {likeness.spelling(name)}", firm=found == "firm")
    keys = fact.keys | _same_status(reading, fact.reading)
    rivals = likeness.rivals(reading, ask.topic, fact.reading, keys) & ask.topic
    if rivals - matched(rivals, keys) - _GENERAL - reading.name_terms and _distinct(
        ask, rivals, fact, evidence
    ):
        return Objection(f"it isn't about {_words(reading, rivals)}", firm=False)
    if ask.own and not matched(ask.own, keys) and ask.own - likeness.MEASURES:
        return Objection(f"it isn't about {_words(reading, ask.own)}", firm=False)
    return _topic(ask, fact, keys, together, evidence, doubted)


def _other_name(
    terms: frozenset[str], missing: frozenset[str], ask: Ask, fact: Fact, evidence: Evidence
) -> str | None:
    """How surely the fact is about something other than the name that was asked about."""
    theirs = (fact.names or fact.topic) - ask.reading.terms
    sibling = terms & (fact.names | fact.topic) or any(
        not term.isalpha() for term in missing | theirs
    )
    if missing <= fact.topic and not fact.names - ask.reading.terms - fact.reading.name_terms:
        return None
    if theirs and sibling and (fact.names | fact.topic) - terms - ask.reading.terms:
        return "firm"
    if missing <= evidence.vocabulary:
        subjects = [each.reading.subject for each in evidence.facts if missing & each.reading.terms]
        return (
            "soft"
            if theirs & fact.reading.subject and any(missing & each for each in subjects)
            else None
        )
    return None if len(missing) < len(terms) else "soft"


def _same_status(asked: Reading, stated: Reading) -> frozenset[str]:
    """ "Is it open?" is answered by "it is closed"."""
    ours, theirs = polarity.statuses(asked), polarity.statuses(stated)
    return frozenset().union(*[ours[axis][1] for axis in ours.keys() & theirs.keys()])


def _distinct(ask: Ask, rivals: set[str], fact: Fact, evidence: Evidence) -> bool:
    return True


def _topic(
    ask: Ask,
    fact: Fact,
    keys: frozenset[str],
    together: frozenset[str],
    evidence: Evidence,
    doubted: bool,
) -> Objection | None:
    topic = ask.topic - _GENERAL or (frozenset() if ask.wants_value else ask.topic)
    if not topic:
        return None
    found = matched(topic, keys if ask.wants_value else keys | together)
    missing = topic - found
    if not missing:
        return None
    elsewhere = matched(missing, evidence.vocabulary)
    common = topic - ask.reading.name_terms
    share = (len(found) + 0.5 * len(elsewhere)) / len(topic)
    if ask.wants_value:
        enough = bool(found) and share > (0.5 if doubted else 0.3)
    else:
        enough = bool(found & common or not common) and share > (0.7 if doubted else 0.5)
    if enough:
        return None
    return Objection(f"it says nothing of {_words(ask.reading, missing)}", firm=False)


def _words(reading: Reading, terms: frozenset[str] | set[str]) -> str:
    return (
        '"'
        + " ".join(dict.fromkeys(word.text for word in reading.words if word.stem in terms))
        + '"'
    )
