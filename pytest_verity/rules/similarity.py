"""Whether two clauses speak of the same subject, property and time.

There is no parser here. A term's place in its clause is guessed from the words beside it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pytest_verity.rules.index import Fact, Index
from pytest_verity.rules.reading import NOTHING, Reading, once, verb_at
from pytest_verity.rules.values import CALENDAR, Match, Value, compare
from pytest_verity.text import english, listed
from pytest_verity.text.words import stems

# Words that only say that a value follows. The value's kind already tells which property it is.
MEASURES = stems(
    "cost charge price fee pay amount total worth last take length period duration window time "
    "date day weigh weight number figure stand come set currently equal long value sum"
)
FILLERS = stems("all every need able still actually currently total fully behalf place")
LIGHT = MEASURES | FILLERS
ORDERING = stems("last")  # a measure as a verb, but before a noun it tells two things apart
_INTENDED = listed(
    "target targets targeted goal aim aims forecast forecasts projected projection expected "
    "expects planned budgeted budget estimate estimated proposed guidance quota scheduled hoped"
)
# Prepositions that may limit a statement to some cases: "free for members".
_QUALIFYING = listed("for on in at during to from with without by per under within")
_BEFORE_NOUNS = english.DETERMINERS | _QUALIFYING - {"to"} | {"of", "#", ","}
_NARROWING = listed("for on in during with without at")
_PLAINLY_NARROWING = listed("for without")
_CONDITIONS = listed("if unless when whenever except provided otherwise")


@dataclass(slots=True)
class Comparison:
    """One clause of a claim beside the facts that are closest to it. Each rule is given one."""

    claim: Reading
    whole: Reading  # the claim before it was cut at its values
    terms: frozenset[str]  # with the claim's subject, where this clause leaves it out
    nearest: list[Fact]
    evidence: Index
    question: Reading

    @property
    def times(self) -> list[Value]:
        """The dates and days that the claim names."""
        return [value for value in self.claim.values if value.kind in CALENDAR]

    def covered_by(self, fact: Fact, apart: frozenset[str] = NOTHING) -> float:
        """The share of the claim's terms, `apart` from some, that the fact speaks of."""
        terms = self.terms - apart - FILLERS
        terms = terms - MEASURES or terms
        return len(terms & fact.keys) / len(terms) if terms else 0.0

    def same_matter(self, fact: Fact, apart: frozenset[str] = NOTHING) -> bool:
        """Whether the fact is about the claim's subject and property, and no narrower."""
        claim, stated = self.claim, fact.reading
        if self.covered_by(fact, apart) < 1 or bool(intended(claim)) != bool(intended(stated)):
            return False
        if {tense(claim), tense(stated)} == {"past", "future"}:
            return False
        ours, theirs = claim.subject & MEASURES, stated.subject & MEASURES
        if ours and theirs and not ours & theirs:
            return False  # a fee and a price
        both_conditional = "if" in claim.spellings and "if" in stated.spellings
        return both_conditional or not narrowed(stated, self.terms | apart | self.question.terms)


@once
def modifiers(reading: Reading) -> dict[str, set[str]]:
    """For each term, the terms that stand right before it: "express" for "shipping"."""
    found: dict[str, set[str]] = {}
    shown = [word for word in reading.words if word.low not in ("-", "non")]
    verb = verb_at(shown) if reading.subject else None
    for at, (before, head) in enumerate(pairwise(shown)):
        if not before.sort == head.sort == "term" or verb in (at, at + 1) or "'" in before.text:
            continue
        # After "the" or a preposition, even words that may be verbs make a noun phrase.
        opens_phrase = at == 0 or shown[at - 1].low in _BEFORE_NOUNS
        has_verb = before.verb or (head.verb and head.low.endswith(("s", "ed")))
        if opens_phrase or not has_verb:
            found.setdefault(head.stem, set()).add(before.stem)
    return found


@once
def objects(reading: Reading) -> dict[str, set[str]]:
    """For each preposition that narrows a statement, the terms that follow it."""
    found: dict[str, set[str]] = {}
    governing = None
    for word in reading.words:
        if word.low in _QUALIFYING:
            governing = word.low
        elif word.sort == "term" and governing and not (word.verb and found.get(governing)):
            found.setdefault(governing, set()).add(word.stem)
        elif word.low not in english.DETERMINERS and word.low != "-":
            governing = None
    return found


@once
def complements(reading: Reading) -> dict[str, set[str]]:
    """For each verb, the terms of the noun phrase right after it: "theft" for "cover"."""
    found: dict[str, set[str]] = {}
    verb = None
    for word in reading.words:
        if word.sort == "term" and word.verb and not found.get(verb or ""):
            verb = word.stem
        elif word.sort == "term" and verb:
            found.setdefault(verb, set()).add(word.stem)
        elif word.low not in english.DETERMINERS:
            verb = None
    return found


def rivals(
    first: Reading, first_keys: frozenset[str], second: Reading, second_keys: frozenset[str]
) -> set[str]:
    """The first clause's terms whose place the second fills otherwise: "express" and "standard"."""
    found: set[str] = set()
    for slots in (modifiers, objects, complements):
        ours, theirs = slots(first), slots(second)
        for slot in ours.keys() & theirs.keys():
            light = LIGHT - ORDERING if slots is modifiers else LIGHT
            own = ours[slot] - second_keys - light
            if own and theirs[slot] - first_keys - light:
                found |= own
    return found


def narrowed(reading: Reading, known: frozenset[str], *, plainly: bool = False) -> bool:
    """Whether the clause holds only for some of what the `known` terms speak of.

    `plainly` leaves out the words that may only describe, such as "in" and "when".
    """
    known = known | LIGHT
    names = reading.name_terms
    for head, before in modifiers(reading).items():
        # A name in front is an owner ("Acme refunds"); one behind is a variant ("Sonavo Pro").
        qualifies = head in known - MEASURES and before - known - names
        if qualifies or (head in names - known and before & known & names):
            return True
    narrowing = _PLAINLY_NARROWING if plainly else _NARROWING
    for preposition, terms in objects(reading).items():
        places = names if preposition == "at" else NOTHING  # "at Acme" only says whose it is
        if preposition in narrowing and terms - known - places:
            return True
    return not reading.spellings.isdisjoint(_CONDITIONS - {"when"} if plainly else _CONDITIONS)


def intended(reading: Reading) -> frozenset[str]:
    """The words that make a clause a target or a forecast, and not a result."""
    return reading.spellings & _INTENDED


def lasting(reading: Reading) -> bool:
    """Whether a clause's dates may only start or end a period, as in "since 2015"."""
    return not reading.spellings.isdisjoint(("since", "until", "from", "effective", "onwards"))


def other_time(first: Iterable[Value], second: Sequence[Value]) -> bool:
    """Whether some date or day of the first is one that the second gives differently."""
    for value in first:
        matches = [compare(value, other) for other in second]
        if Match.DIFFERENT in matches and max(matches) < Match.COMPATIBLE:
            return True
    return False


@once
def tense(reading: Reading) -> str:
    """A clause's tense: "past", "future", or "" for the present and where it can't be told."""
    if not reading.spellings.isdisjoint(("will", "would")):
        return "future"
    if not reading.spellings.isdisjoint(english.AUXILIARIES):
        return "past" if not reading.spellings.isdisjoint(("was", "were", "had", "did")) else ""
    at = verb_at(reading.words)
    verb = reading.words[at].low if at else ""
    return "past" if verb.endswith("ed") or (verb in english.IRREGULAR and verb != "goes") else ""
