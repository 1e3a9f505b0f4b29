"""Whether a fact gives the kind of answer that was asked for: a price, a date, a person…"""

from __future__ import annotations

import re

from pytest_verity.checks import similarity
from pytest_verity.checks.evidence import Evidence, Fact
from pytest_verity.checks.question import Ask
from pytest_verity.text import english, listed, naming
from pytest_verity.text.units import UNITS
from pytest_verity.text.values import TEMPORAL, Match, Value, compare
from pytest_verity.text.words import stems

_VALUE_KINDS = {
    "money": {"money", "percent"},
    "duration": {"duration", "length"},
    "frequency": {"duration", "weekday"},
    "moment": TEMPORAL | {"duration"},
    "percent": {"percent", "points"},
    "temperature": {"temperature"},
}
_MEASURED = {
    term: kind
    for kind, listed in {
        "mass": "heavy weigh weight",
        "length": "tall height wide width deep depth",
        "loudness": "loud",
        "speed": "speed",
    }.items()
    for term in stems(listed)
}
# Words that answer in place of a value.
_INSTEAD = {
    wants: frozenset(listed.split())
    for wants, listed in {
        "money": "nothing complimentary waived",
        "duration": "until indefinitely forever immediately instantly lifetime overnight "
        "permanently unlimited never",
        "frequency": "hourly daily nightly weekly monthly quarterly yearly annually every each "
        "never whenever continuously",
        "moment": "after before once upon whenever immediately today tomorrow yesterday tonight "
        "never daily nightly every each next end start anytime morning evening afternoon spring "
        "summer autumn winter century q1 q2 q3 q4",
        "quantity": "unlimited none half",
        "percent": "half third quarter",
        "temperature": "ambient frozen",
    }.items()
}
_NAMES = {
    "money": "amount of money",
    "duration": "length of time",
    "moment": "date or time",
    "percent": "percentage",
    "quantity": "amount",
}
_CAUSAL = re.compile(
    r"\b(?:because|due to|owing to|caus\w+|reasons?|since|as|so|result\w*|thanks to|triggered|"
    r"blam\w+|attribut\w+|trac\w+|led to|after|following|for [a-z]|when|to [a-z])"
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:is|are|be) (?:listed|specified|described|detailed|defined|set out|explained) (?:in|on)\b"
)
_VAGUE = stems("name status policy rule detail purpose role")
_LINKING = stems("use apply make go")
_PLACING = listed("in at on near from to inside outside behind under via through :")
_NAMING = english.BE | {"by", ":", "to", "contact", ","}


def values(ask: Ask, fact: Fact) -> list[Value]:
    """The fact's values of the kind that was asked for, less those that the asker gave."""
    return [
        value
        for value in fact.reading.values
        if _of_kind(ask, value, fact)
        and all(compare(value, given) is not Match.SAME for given in ask.reading.values)
    ]


def implied(ask: Ask, fact: Fact) -> frozenset[str]:
    """The question's words that a unit stands in for: "weight", where the fact has kilograms."""
    given = {value.kind for value in fact.reading.values}
    return frozenset(term for term in ask.topic & _MEASURED.keys() if _MEASURED[term] in given)


def holders(ask: Ask, evidence: Evidence) -> list[Fact]:
    """Every fact with a value of the kind that was asked for."""
    return [fact for fact in evidence.facts if fact.reading.values and values(ask, fact)]


def fits(ask: Ask, fact: Fact) -> bool:
    """Whether the fact says something of the right kind, beyond the question's own words."""
    reading = fact.reading
    if ask.wants_value:
        if values(ask, fact) or (ask.wants == "moment" and fact.times and not ask.reading.values):
            return True
        if ask.wants == "money" and reading.negated and reading.negated[0] in similarity.MEASURES:
            return True  # "no charge"
        return any(
            word.low in _INSTEAD[ask.wants] and word.stem not in fact.untold
            for word in reading.words
            if word.low not in ask.reading.lows
        )
    if ask.wants == "truth":
        return True
    new = (reading.terms | fact.borrowed) - ask.reading.terms - fact.untold
    if ask.wants == "person" and "say" in ask.topic and fact.keys - reading.terms - ask.topic:
        return True  # the speaker was set aside with "X said"
    if not (new or reading.values):
        return False
    if not (ask.reading.english and reading.english):
        return True
    if ask.wants == "reason":
        return not reading.values or bool(_CAUSAL.search(_spelt(fact)))
    if ask.wants != "place" and _POINTS_ELSEWHERE.search(_spelt(fact)):
        return False
    if ask.wants == "thing":
        return _says_what(ask, fact)
    # "The Hollin moth survey" has a name in it, but names no one.
    attached = [
        before for head, before in similarity.modifiers(reading).items() if head in ask.topic
    ]
    describing = {
        word.stem
        for name in reading.names
        if any(name[-1].stem in before for before in attached)
        for word in name
    }
    new -= describing.union(*attached)
    if ask.wants == "place":
        return bool(new) and bool(fact.names & new or reading.lows & _PLACING)
    places = {
        w.stem
        for name in reading.names
        for w in name
        if naming.slot(reading, naming.terms(name)) == "place"
    }
    new -= places | {word.stem for word in reading.words if "'" in word.text}
    return bool(new & (fact.names | reading.subject) or (new and reading.lows & _NAMING))


def is_plain(ask: Ask) -> bool:
    """Whether no wording but a figure, or a word such as "free", could answer this part."""
    return (
        ask.reading.english
        and ask.wants_value
        and ask.wants not in ("moment", "frequency")
        and ask.explicit
    )


def lack(ask: Ask) -> str:
    """What a fact that doesn't fit is short of."""
    if ask.wants == "thing":
        return "it mentions the subject, but doesn't say what was asked"
    return f"it gives no {_NAMES.get(ask.wants, ask.wants)}"


def _spelt(fact: Fact) -> str:
    return " ".join([word.low for word in fact.whole.words])


def _of_kind(ask: Ask, value: Value, fact: Fact) -> bool:
    wanted = _VALUE_KINDS.get(ask.wants)
    if wanted is None:
        measured = {_MEASURED[term] for term in ask.reading.terms & _MEASURED.keys()}
        if measured and (value.kind != "number" or value.noun):
            return value.kind in measured or ("speed" in measured and value.kind != "money")
        if ask.counted and value.kind in ("money", "percent"):
            return ask.counted in UNITS
        return value.kind not in TEMPORAL or not ask.reading.english
    if value.kind == "number" and ask.wants == "moment":
        return (
            not value.noun
            and 1 <= value.figure <= 12
            and fact.reading.words[value.start - 1].low == "at"
        )
    if value.kind == "number":
        return (
            not value.noun
            or (ask.wants == "frequency" and value.noun == "time")
            or (
                ask.wants == "money"
                and "cost" in ask.reading.terms
                and value.noun not in ask.topic
                and not value.weak
            )
        )
    if ask.wants == "duration" and value.kind in TEMPORAL:
        return value.interval is not None
    return value.kind in wanted or (ask.wants == "frequency" and bool(value.per))


def _says_what(ask: Ask, fact: Fact) -> bool:
    """ "Which port?" needs a port or a name. "In the capital" doesn't say what the capital is."""
    reading = fact.reading
    if not ask.focus or reading.values or ask.reading.words[0].low == "how":
        return True
    if not similarity.matched(ask.focus, fact.keys):
        named = reading.name_terms - ask.reading.terms - reading.subject
        if ask.possessed and ask.focus - similarity.MEASURES - _VAGUE:
            return False
        rest = ask.topic - ask.focus
        rest -= similarity.MEASURES | _LINKING
        missing = len(rest - similarity.matched(rest, fact.keys))
        return not ask.classifies or not missing or (bool(named) and missing * 3 <= len(rest))
    for at, word in enumerate(reading.words):
        if word.stem in ask.focus and not reading.subject & ask.topic:
            before = [each.low for each in reading.words[max(0, at - 2) : at]]
            after = reading.words[at + 1 : at + 4]
            governed = len(before) == 2 and before[0] in ("in", "at", "to") and before[1] == "the"
            if governed and not any(each.capital and each.stem not in ask.topic for each in after):
                return False
    return True
