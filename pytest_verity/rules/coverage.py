"""Whether some facts answer a part of the question.

A fact answers if it gives the kind of answer that was asked for (a price, a date, a person), and
is about what was asked and not about its neighbour: another year, product or group.
"""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import NamedTuple

from pytest_verity.rules import names, similarity
from pytest_verity.rules.index import Fact, Index
from pytest_verity.rules.question import Ask
from pytest_verity.rules.reading import NOTHING
from pytest_verity.rules.values import CALENDAR, TEMPORAL, Match, Value, compare
from pytest_verity.rules.words import matched
from pytest_verity.text import listed
from pytest_verity.text.patterns import pattern
from pytest_verity.text.units import UNITS
from pytest_verity.text.words import stem, stems

# Words that nearly any answer may leave out.
GENERAL = similarity.MEASURES | stems(
    "use make happen go give receive allow offer provide apply require located based available "
    "max maximum minimum limit size actual deadline people due hold run keep status policy rule "
    "information detail name talk speak contact"
)
_COUNTS_ANYTHING = stems("people persons staff individuals items units")
_VAGUE = stems("name status policy rule detail purpose role")  # answers seldom repeat these
_LINKING = stems("use apply make go")
_PLACING = listed("in at on near from to inside outside behind under via through :")
_CAUSAL = pattern(
    r"\b(?:because|due to|owing to|caus\w+|reasons?|since|as|so|result\w*|thanks to|triggered|"
    r"blam\w+|attribut\w+|trac\w+|led to|after|following|for [a-z]|when|to [a-z])"
)
# "The fees are listed in the annex" and "see the annex for fees" only say where to look.
_POINTS_ELSEWHERE = pattern(
    r"\b(?:is|are|be) (?:listed|specified|described|detailed|defined|set out|explained|documented"
    r"|outlined|given|shown|stated|published) (?:in|on)\b|^(?:please )?(?:see|refer to) .* for\b"
)

_VALUE_KINDS = {
    "money": {"money", "percent"},
    "duration": {"duration", "length"},
    "frequency": {"duration", "weekday"},
    "moment": TEMPORAL | {"duration"},
    "percent": {"percent", "points"},
    "temperature": {"temperature"},
}
# The words that ask for each kind of unit: "How heavy…?" is answered in kilograms.
_PROPERTIES = {
    "mass": "heavy weigh weight",
    "length": "tall height wide width deep depth thick thickness diameter",
    "loudness": "loud noise noisy",
    "speed": "speed",
    "power": "wattage",
    "voltage": "voltage",
    "bandwidth": "bandwidth",
}
_MEASURED_IN = {stem(word): kind for kind, words in _PROPERTIES.items() for word in words.split()}
# Words that answer in place of a value.
_WORDS_FOR_VALUE = {
    "money": listed("nothing complimentary waived"),
    "duration": listed(
        "until indefinitely forever immediately instantly lifetime overnight permanently "
        "unlimited never"
    ),
    "frequency": listed(
        "hourly daily nightly weekly monthly quarterly yearly annually every each never whenever "
        "continuously"
    ),
    "moment": listed(
        "after before once upon whenever immediately today tomorrow yesterday tonight never daily "
        "nightly every each next end start anytime morning evening afternoon spring summer autumn "
        "winter century q1 q2 q3 q4"
    ),
    "quantity": listed("unlimited none half"),
    "percent": listed("half third quarter"),
    "temperature": listed("ambient frozen"),
}
_KINDS_IN_WORDS = {
    "money": "amount of money",
    "duration": "length of time",
    "moment": "date or time",
    "percent": "percentage",
    "quantity": "amount",
}

# A fact must have more than this share of the topic's terms.
_SHARE = 0.5
_SHARE_OTHER_LANGUAGES = 0.4  # whose stems match less often
_SHARE_WITH_VALUE = 0.3  # a value of the right kind is half the answer
_SHARE_DOUBTED = 0.75
_SHARE_DOUBTED_WITH_VALUE = 0.6
_WEIGHT_ELSEWHERE = 0.5  # of a term that is elsewhere in the evidence, and so may be understood
_MISSING_BESIDE_NAME = 1 / 3  # of the topic, where a fact gives a name for "which…?"


class Objection(NamedTuple):
    """Why a part of the question is still open."""

    reason: str
    firm: bool = False  # it rests on a figure or a name, and not on wording alone


def topic(ask: Ask, evidence: Index) -> frozenset[str]:
    """The terms that a part is about.

    A part with none of its own, such as "When is the deadline?", is about the rest of the question.
    """
    specific = ask.topic - GENERAL
    if specific or not ask.wants_value:
        return specific or ask.topic
    rest = evidence.read(ask.question).terms - ask.reading.terms - GENERAL
    return (ask.topic & evidence.vocabulary) or (rest & evidence.vocabulary)


def objection(
    ask: Ask, facts: Sequence[Fact], evidence: Index, *, doubted: bool = False
) -> Objection | None:
    """Why these facts don't answer this part, or None if one does.

    Where the draft itself `doubted` that it has the answer, more of the topic must be there.
    """
    fitting = [fact for fact in facts if _is_right_kind(ask, fact)]
    if not fitting:
        return _wrong_kind(ask)
    together = NOTHING.union(*[fact.keys for fact in facts])
    objections = []
    for fact in fitting:
        found = (
            _other_case(ask, fact)
            or _other_name(ask, fact, evidence)
            or _other_subject(ask, fact, evidence)
            or _off_topic(ask, fact, together, evidence, doubted=doubted)
        )
        if found is None:
            return None
        objections.append(found)
    return min(objections, key=lambda each: each.firm)


# The kind of answer


def answering_values(ask: Ask, fact: Fact) -> list[Value]:
    """The fact's values of the kind that was asked for, less those that the asker gave."""
    return [
        value
        for value in fact.reading.values
        if _is_wanted(ask, value)
        and all(compare(value, given) is not Match.SAME for given in ask.reading.values)
    ]


def with_answering_value(ask: Ask, evidence: Index) -> list[Fact]:
    """Every fact with a value of the kind that was asked for."""
    return [fact for fact in evidence.facts if fact.reading.values and answering_values(ask, fact)]


def implied_by_units(ask: Ask, fact: Fact) -> frozenset[str]:
    """The question's words that a unit stands in for: "weight", where the fact has kilograms."""
    given = {value.kind for value in fact.reading.values}
    return frozenset(term for term in ask.topic if _MEASURED_IN.get(term) in given)


def _is_wanted(ask: Ask, value: Value) -> bool:
    """Whether a value is of the kind that was asked for, such as money for "what is the fee?"."""
    if ask.wants not in _VALUE_KINDS:
        return _is_wanted_quantity(ask, value)
    if ask.wants == "duration" and value.kind in TEMPORAL:
        return value.interval is not None  # "from 9 to 5" says how long
    is_rate = ask.wants == "frequency" and bool(value.per)
    return is_rate or value.kind in _VALUE_KINDS[ask.wants]


def _is_wanted_quantity(ask: Ask, value: Value) -> bool:
    """Whether the unit fits: "how heavy?" wants a mass, and "how many seats?" no price."""
    kinds = {_MEASURED_IN[term] for term in ask.reading.terms if term in _MEASURED_IN}
    is_bare = value.kind == "number" and not value.noun
    if kinds and not is_bare:
        return value.kind in kinds or ("speed" in kinds and value.kind != "money")
    if ask.counted and value.kind in ("money", "percent"):
        return ask.counted in UNITS
    return value.kind not in TEMPORAL or not ask.reading.english


def _wrong_kind(ask: Ask) -> Objection:
    """The objection where no fact gives the kind of answer that was asked for."""
    if ask.wants == "thing":
        return Objection("it mentions the subject, but doesn't say what was asked")
    # "How many?" needs a figure, but there are many ways to say when or how often.
    needs_figure = ask.wants_value and ask.wants not in ("moment", "frequency")
    firm = needs_figure and ask.explicit and ask.reading.english
    return Objection(f"it gives no {_KINDS_IN_WORDS.get(ask.wants, ask.wants)}", firm)


def _is_right_kind(ask: Ask, fact: Fact) -> bool:
    """Whether the fact says something of the kind asked for, beyond the question's own words."""
    reading = fact.reading
    if ask.wants_value:
        return _gives_value(ask, fact)
    if ask.wants == "truth":
        return True
    new = (reading.terms | fact.borrowed) - ask.reading.terms - fact.untold
    if not (new or reading.values):
        return False
    if not (ask.reading.english and reading.english):
        return True
    spelt = " ".join(word.low for word in fact.whole.words)
    if ask.wants == "reason":  # "Sales fell by 5%" gives a figure where a cause was wanted
        return not reading.values or bool(_CAUSAL.search(spelt))
    if ask.wants != "place" and _POINTS_ELSEWHERE.search(spelt):
        return False
    if ask.wants == "thing":
        return _says_what(ask, fact)
    is_placed = bool(fact.names & new or reading.spellings & _PLACING)
    return bool(new) and (is_placed or ask.wants != "place")


def _gives_value(ask: Ask, fact: Fact) -> bool:
    """Whether the fact has such a value, or words in its place: "no fee", "upon delivery"."""
    reading = fact.reading
    stands_under_date = ask.wants == "moment" and fact.times and not ask.reading.values
    says_no_charge = ask.wants == "money" and similarity.MEASURES.intersection(reading.negated[:1])
    if stands_under_date or says_no_charge or answering_values(ask, fact):
        return True
    instead = _WORDS_FOR_VALUE[ask.wants] - ask.reading.spellings
    return any(word.low in instead and word.stem not in fact.untold for word in reading.words)


def _says_what(ask: Ask, fact: Fact) -> bool:
    """Whether a fact says which or what the noun that was asked for is."""
    reading = fact.reading
    if not ask.focus or reading.values or ask.reading.words[0].low == "how":
        return True
    if matched(ask.focus, fact.keys):
        return True
    if ask.possessed and ask.focus - similarity.MEASURES - _VAGUE:
        return False  # "the symptoms of…" needs a word on symptoms
    if not ask.classifies:
        return True
    # "Which port…?" is answered without the word "port" by a fact that has the rest of it.
    rest = ask.topic - ask.focus - similarity.MEASURES - _LINKING
    missing = len(rest - matched(rest, fact.keys))
    gives_name = bool(reading.name_terms - ask.reading.terms - reading.subject)
    return not missing or (gives_name and missing <= _MISSING_BESIDE_NAME * len(rest))


# What the answer is about


def _other_case(ask: Ask, fact: Fact) -> Objection | None:
    """An objection to a fact about another year or day, or the other side of a limit."""
    for value in ask.reading.values:
        if value.kind in CALENDAR:
            # "Is it on 5 May?" is answered by "it is on 6 May".
            disputable = ask.wants == "truth" and value.kind == "date" and value.date[1]
            if not disputable and similarity.other_time([value], fact.times):
                firm = ask.wants != "truth" and not similarity.lasting(fact.whole)
                return Objection(f"it isn't about {value.text}", firm)
        elif value.bound and ask.wants != "truth":
            has_limit = any(compare(value, other) for other in fact.whole.values if other.bound)
            if has_limit and not _same_limits(ask, fact):
                return Objection(f"it isn't about {value.text}")
    return None


def _same_limits(ask: Ask, fact: Fact) -> bool:
    """Whether the fact has each limit that the asker gave, such as "over $50"."""
    return all(
        any(compare(value, other) is Match.SAME for other in fact.whole.values)
        for value in ask.reading.values
        if value.bound
    )


def _other_name(ask: Ask, fact: Fact, evidence: Index) -> Objection | None:
    """An objection to a fact about another name: the D20 for the D30, or the US for Canada."""
    has_named_subject = fact.names & (fact.reading.subject | fact.borrowed)
    theirs = fact.names if has_named_subject else fact.names | fact.topic
    others = theirs - ask.reading.terms
    for name in ask.reading.names:
        terms = names.terms(name)
        missing = terms - matched(terms, fact.keys | theirs)
        if not missing:
            continue
        reason = f"it isn't about {names.spelling(name)}"
        missing_is_code = not any(map(str.isalpha, missing))
        has_other_code = not all(map(str.isalpha, others))
        if (missing_is_code and has_other_code) or (others and _shares_name(terms, fact, theirs)):
            return Objection(reason, firm=True)
        if missing <= evidence.vocabulary:
            if _stands_in_for(ask, fact, missing, others, evidence):
                return Objection(reason)
        elif missing == terms and (others or not names.owns(name)):
            return Objection(reason)
    return None


def _shares_name(terms: frozenset[str], fact: Fact, theirs: frozenset[str]) -> bool:
    """Whether the fact has a name that is partly this one: "Brewlet Max" for "Brewlet Mini"."""
    groups = [*map(names.terms, fact.reading.names), theirs - fact.reading.name_terms]
    return any(group & terms and group - terms for group in groups)


def _stands_in_for(
    ask: Ask, fact: Fact, missing: frozenset[str], others: frozenset[str], evidence: Index
) -> bool:
    """Whether the fact has other names just where the missing ones would stand."""
    asked, stated = (
        NOTHING.union(*similarity.objects(reading).values())
        for reading in (ask.reading, fact.reading)
    )
    if missing & asked and others & stated:
        return True  # "to Canada" beside "within the US"
    return bool(others & fact.reading.subject) and any(
        missing & other.reading.subject for other in evidence.nearest(missing)
    )


def _other_subject(ask: Ask, fact: Fact, evidence: Index) -> Objection | None:
    """An objection to a fact about another subject: standard shipping for express shipping."""
    unmatched = ask.topic - matched(ask.topic, fact.keys)
    if not unmatched:
        return None
    missing, own = unmatched - GENERAL, ask.own - GENERAL
    if own & missing and not matched(own, fact.keys):
        return Objection(f"it isn't about {_quoted(ask, ask.own)}")
    telling = missing | (unmatched & similarity.ORDERING)
    rivals = {
        term
        for stated in filter(None, (fact.reading, fact.title))
        for term in similarity.rivals(ask.reading, ask.topic, stated, fact.keys) & telling
    }
    if rivals - ask.reading.name_terms - fact.topic:
        return Objection(f"it isn't about {_quoted(ask, rivals)}")
    nouns = {value.noun for value in answering_values(ask, fact)}
    if ask.counted in missing - _COUNTS_ANYTHING and all(nouns) and not nouns & _COUNTS_ANYTHING:
        return Objection(f"it doesn't count {_quoted(ask, {ask.counted})}")
    for other in evidence.nearest(missing):
        elsewhere = (missing & other.reading.terms) - ask.reading.name_terms
        if elsewhere and other.span != fact.span and _figure_elsewhere(ask, fact, other, elsewhere):
            return Objection(f"it says nothing of {_quoted(ask, elsewhere)}")
    return None


def _figure_elsewhere(ask: Ask, fact: Fact, other: Fact, elsewhere: frozenset[str]) -> bool:
    """Whether what was asked goes with the other fact's figure, and this one measures another."""
    theirs = answering_values(ask, other)
    if not theirs:
        return False
    ours, unasked = answering_values(ask, fact), fact.reading.terms - ask.reading.terms - GENERAL
    if ask.subject & elsewhere and (unasked or ask.subject & fact.reading.subject):
        return True
    as_close = len(ask.topic & other.keys) >= len(ask.topic & fact.keys)
    comparable = any(compare(one, another) for one in ours for another in theirs)
    return bool(ours and unasked) and as_close and not comparable


def _off_topic(
    ask: Ask, fact: Fact, together: frozenset[str], evidence: Index, *, doubted: bool
) -> Objection | None:
    """An objection to a fact with too few of the question's terms.

    `together` holds the terms of all the facts that are offered.
    """
    wanted = topic(ask, evidence)
    if not wanted:  # the only value of its kind must be the one that is meant
        is_specific = ask.topic - similarity.MEASURES
        if is_specific and len(with_answering_value(ask, evidence)) > 1:
            return Objection(f"it says nothing of {_quoted(ask, ask.topic)}")
        return None
    own = matched(wanted, fact.keys)
    # A value belongs to its own sentence. Other answers may be spread over several.
    found = matched(wanted, fact.keys | together) if own and not ask.wants_value else own
    missing = wanted - found
    if not missing:
        return None
    share = _share(ask, fact, found, missing, evidence)
    not_names = wanted - ask.reading.name_terms
    beyond_names = bool(found & not_names) or not not_names
    if ask.wants_value:
        # A name alone may do for "how long does it last?", but a date belongs to an event.
        anchored = bool(found) and (beyond_names or ask.wants != "moment")
        enough = anchored and share > (_SHARE_DOUBTED_WITH_VALUE if doubted else _SHARE_WITH_VALUE)
    else:
        usual = _SHARE if ask.reading.english else _SHARE_OTHER_LANGUAGES
        enough = beyond_names and share > (_SHARE_DOUBTED if doubted else usual)
    return None if enough else Objection(f"it says nothing of {_quoted(ask, missing)}")


def _share(
    ask: Ask, fact: Fact, found: frozenset[str], missing: frozenset[str], evidence: Index
) -> float:
    """How much of the topic a fact has. Each of the asker's values that it repeats counts too."""
    echoed = sum(
        any(compare(value, other) is Match.SAME for other in fact.whole.values + fact.times)
        for value in ask.reading.values
    )
    nearby = NOTHING.union(missing & evidence.vocabulary, *map(evidence.with_root, missing))
    known = len(found) + echoed + _WEIGHT_ELSEWHERE * len(matched(missing, nearby))
    return known / (len(found) + len(missing) + echoed)


def _quoted(ask: Ask, terms: Set[str]) -> str:
    """Some terms of the question, as the asker spelt them."""
    spelt = dict.fromkeys(word.text for word in ask.reading.words if word.stem in terms)
    return f'"{" ".join(spelt)}"' if spelt else "what was asked"
