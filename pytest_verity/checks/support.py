"""Confirms a claim that one span states in the same terms and values."""

from __future__ import annotations

from itertools import pairwise

from pytest_verity.checks import similarity
from pytest_verity.checks.comparison import Comparison
from pytest_verity.checks.evidence import Fact
from pytest_verity.models import Finding
from pytest_verity.text import english, foreign, listed, polarity
from pytest_verity.text.reading import NOTHING, Reading
from pytest_verity.text.values import CALENDAR, Match, compare
from pytest_verity.text.words import stems

# A claim that leaves one of these out says more than its span does.
_RESERVATIONS = listed(
    "if unless except provided assuming whether might could would possibly perhaps probably likely "
    "unlikely allegedly reportedly supposedly rumoured rumored myth false falsely untrue wrongly "
    "incorrectly mistakenly denied denies deny claimed alleges alleged doubt doubts formerly "
    "previously former originally rarely seldom hardly almost nearly sometimes some few planned "
    "proposed proposal proposes considering intends hopes wants expected expects target forecast "
    "projected estimated until ?"
)
# These are nouns too, so they count only before "to" or "that".
_INTENTIONS = listed("claim claims plan plans planning aim aims")
_REVERSERS = stems("fail refuse stop cease avoid prevent prohibit forbid ban cancel lack")
_DUTIES = frozenset({"must", "required", "need", "needs", "shall"})
_NEED = stems("need")
_COST = stems("cost price")
_GROUPS = ("ers", "ors", "ents", "ants", "ees", "ults", "ests", "children", "staff", "people")
_PLACEHOLDERS = stems("company firm business organisation organization")
_PIVOTS = frozenset({"than", "to", "before", "after", "from"})


def check(comparison: Comparison) -> Finding | None:
    """Confirm, or have no opinion."""
    for fact in comparison.nearest:
        stated = _states if comparison.claim.english and fact.reading.english else _quotes
        if stated(comparison, fact):
            return Finding("confirms", "the span states it", (fact.span,))
    return None


def _states(comparison: Comparison, fact: Fact) -> bool:
    claim, stated = comparison.claim, fact.reading
    priced = any(value.kind == "money" for value in claim.values)
    terms = comparison.terms - (_COST - claim.subject if priced else NOTHING)  # "costs" for "is"
    if "to" in claim.lows:  # "needs to" is a duty, like "must"
        terms -= _NEED
    if fact.names:  # "the company" is the one that the span names
        terms -= _PLACEHOLDERS & claim.subject
    if not terms <= fact.keys:
        return False
    # A word or a figure alone says something only as the answer to the question.
    fragment = len(terms & stated.terms) + len(claim.values) < min(2, len(stated.terms))
    if fragment and not (
        (terms or claim.values) and (len(terms) > 1 or comparison.question.terms & fact.keys)
    ):
        return False
    return (
        _same_values(claim, fact)
        and _same_polarity(claim, stated)
        and _same_force(claim, fact)
        and not _generalised(comparison, fact)
        and not _roles_swapped(claim, stated)
        and not _regrouped(claim, stated)
    )


def _generalised(comparison: Comparison, fact: Fact) -> bool:
    """Whether the claim drops "for members", "on Sundays" or "over $50", unasked."""
    known = comparison.whole.terms | comparison.question.terms
    given = comparison.whole.values + comparison.question.values
    dropped = similarity.objects(fact.reading).get("for", set()) - known
    if any(word.stem in dropped and word.low.endswith(_GROUPS) for word in fact.reading.words):
        return True
    if "only" in fact.whole.lows and not fact.reading.terms - {"onli"} <= known:
        return True
    return any(
        (limit.bound in ("over", "under", "least", "most") or limit.kind == "weekday")
        and all(compare(limit, value) < Match.COMPATIBLE for value in given)
        for limit in fact.whole.values
    )


def _same_values(claim: Reading, fact: Fact) -> bool:
    stated = fact.reading.values + fact.times
    for value in claim.values:
        if all(compare(value, other) is not Match.SAME for other in stated):
            return False
    # "Not refundable after 30 days" doesn't state "not refundable".
    dropped = [
        other
        for other in fact.reading.values
        if other.kind not in CALENDAR
        and all(compare(v, other) is not Match.SAME for v in claim.values)
    ]
    return not (dropped and claim.negated)


def _same_polarity(claim: Reading, stated: Reading) -> bool:
    shared = claim.terms | ({"#"} if claim.values else set())
    denied = shared.intersection(stated.negated)
    if bool(claim.negated) != bool(denied) or claim.lacking != stated.lacking & claim.terms:
        return False
    if stated.negated and not denied and ("that" in stated.lows or claim.terms <= stated.subject):
        return False
    if claim.negated:
        # Denying more than the span denies is a new claim.
        same_head = claim.negated[0] in (*stated.negated, *stated.subject)
        return same_head and set(stated.negated) <= shared | stated.name_terms
    return (
        _REVERSERS.isdisjoint(stated.terms - claim.terms)
        and polarity.opposed(claim, stated) is None
    )


def unreserved(claim: Reading, fact: Fact) -> bool:
    """Whether the claim keeps every condition and doubt of the fact's sentence."""
    dropped = fact.lows - claim.lows
    return _RESERVATIONS.isdisjoint(dropped) and not any(
        word.low in _INTENTIONS & dropped and following.low in ("to", "that")
        for word, following in (pairwise(fact.whole.words) if _INTENTIONS & dropped else ())
    )


def _same_force(claim: Reading, fact: Fact) -> bool:
    if not unreserved(claim, fact):
        return False
    ours, theirs = claim.lows, fact.whole.lows
    commands = not fact.whole.subject and not theirs & english.AUXILIARIES
    if ours & _DUTIES and not (theirs & _DUTIES or commands):
        return False
    if "may" in theirs and ours.isdisjoint(("may", "can", "might", "could")):
        return False
    if "should" in theirs and ours.isdisjoint(("should", "can", "may")):
        return False
    if "will" in theirs and not ours & english.MODALS and similarity.tense(claim) == "past":
        return False
    if "will" in theirs and ours & {"has", "have"} - theirs:
        return False
    return not (similarity.tense(fact.whole) == "past" and "will" in ours - theirs)


def _roles_swapped(claim: Reading, stated: Reading) -> bool:
    """ "Acme bought Bolt" has every word of "Bolt bought Acme"."""
    ours = [word for word in claim.words if word.sort == "term" or word.low in _PIVOTS]
    theirs = [word.stem for word in stated.words if word.sort == "term" or word.low in _PIVOTS]
    passive = ("by" in claim.lows) != ("by" in stated.lows)
    for at, word in enumerate(ours):
        if (word.verb or word.low in _PIVOTS) and word.stem in theirs:
            pivot = theirs.index(word.stem)
            before, after = set(theirs[:pivot]), set(theirs[pivot + 1 :])
            left = {each.stem for each in ours[:at]} - _PIVOTS
            right = {each.stem for each in ours[at + 1 :]} - _PIVOTS
            crossed = left & (after - before) and right & (before - after)
            kept = left & (before - after) and right & (after - before)
            if word.verb and passive and _has_agent(claim, stated, word.stem):
                if kept:
                    return True
            elif crossed:
                return True
    return False


def _has_agent(claim: Reading, stated: Reading, verb: str) -> bool:
    return any(
        word.stem == verb and following.low == "by" and after.sort != "mark"
        for reading in (claim, stated)
        for word, following, after in zip(
            reading.words, reading.words[1:], reading.words[2:], strict=False
        )
    )


def _regrouped(claim: Reading, stated: Reading) -> bool:
    """ "The red door and the blue gate" doesn't speak of a blue door."""
    theirs = similarity.modifiers(stated)
    attached = set().union(*theirs.values())
    return any(
        head in theirs and not before & theirs[head] and before & attached
        and not before & set().union(*(theirs.get(each, ()) for each in theirs[head]))
        for head, before in similarity.modifiers(claim).items()
    )  # fmt: skip


def _quotes(comparison: Comparison, fact: Fact) -> bool:
    """Without a language's grammar, only an unbroken quotation is safe to confirm."""

    def spelt(reading: Reading) -> str:
        return "".join(f" {word.low}" for word in reading.source if word.sort != "mark") + " "

    def denials(text: str) -> tuple[set[str], set[str]]:
        listed = foreign.NEGATORS.intersection(text.split())
        return set(listed), set(foreign.UNSPACED_NEGATION.findall(text))

    ours, theirs = spelt(comparison.claim), spelt(fact.whole)
    most = len(ours) >= 0.6 * len(spelt(fact.reading))
    return (
        ours in theirs
        and most
        and denials(ours) == denials(theirs)
        and _same_values(comparison.claim, fact)
    )
