"""Confirms a claim that one span states in the same terms and values.

Having all of a claim's words is not enough. Each rule here catches a way to say something false
in a span's own words, such as dropping its "if" or swapping its subject and object.
"""

from __future__ import annotations

from itertools import pairwise

from pytest_verity.models import Finding
from pytest_verity.rules import languages, polarity, similarity
from pytest_verity.rules.index import Fact
from pytest_verity.rules.reading import NOTHING, Reading
from pytest_verity.rules.similarity import Comparison
from pytest_verity.rules.values import CALENDAR, Match, compare
from pytest_verity.text import english, listed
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
# These deny what follows them without a "not": "failed to open".
_REVERSERS = stems("fail refuse stop cease avoid prevent prohibit forbid ban cancel lack")
_DUTIES = frozenset({"must", "required", "need", "needs", "shall"})
_NEED = stems("need")
_COST = stems("cost price")
# How the words for a group of people end: "members", "students".
_GROUP_ENDINGS = (
    "ers",
    "ors",
    "ents",
    "ants",
    "ees",
    "ults",
    "ests",
    "children",
    "staff",
    "people",
)
_PLACEHOLDERS = stems("company firm business organisation organization")
_ONLY = stems("only")
_LIMITS = listed("over under least most")
_POSSIBILITY = listed("may can might could")
_QUOTED_SHARE = 0.6  # of a clause, which a quotation in another language must have
# Words whose two sides can't be swapped, as those of a verb can't.
_PIVOTS = frozenset({"than", "to", "before", "after", "from"})


def check(comparison: Comparison) -> Finding | None:
    """A confirmation if one of the nearest facts states the claim, or else None."""
    for fact in comparison.nearest:
        stated = _states if comparison.claim.english and fact.reading.english else _quotes
        if stated(comparison, fact):
            return Finding("confirms", "the span states it", (fact.span,))
    return None


def _states(comparison: Comparison, fact: Fact) -> bool:
    """Whether an English fact has all of the claim's terms, and means the same by them."""
    claim, stated = comparison.claim, fact.reading
    priced = any(value.kind == "money" for value in claim.values)
    terms = comparison.terms - (_COST - claim.subject if priced else NOTHING)  # "costs" for "is"
    if "to" in claim.spellings:  # "needs to" is a duty, like "must"
        terms -= _NEED
    if fact.names:  # "the company" is the one that the span names
        terms -= _PLACEHOLDERS & claim.subject
    if not terms <= fact.keys or _is_fragment(comparison, terms, fact):
        return False
    return (
        _same_values(claim, fact)
        and _same_polarity(claim, stated)
        and _same_force(claim, fact)
        and not _generalised(comparison, fact)
        and not _roles_swapped(claim, stated)
        and not _regrouped(claim, stated)
    )


def _is_fragment(comparison: Comparison, terms: frozenset[str], fact: Fact) -> bool:
    """Whether the claim is a lone word or figure that doesn't answer the question."""
    values, stated = comparison.claim.values, fact.reading.terms
    if len(terms & stated) + len(values) >= min(2, len(stated)) or len(terms) > 1:
        return False
    return not ((terms or values) and comparison.question.terms & fact.keys)


def _generalised(comparison: Comparison, fact: Fact) -> bool:
    """Whether the claim drops "for members", "on Sundays" or "over $50", unasked."""
    known = comparison.whole.terms | comparison.question.terms
    given = comparison.whole.values + comparison.question.values
    dropped = similarity.objects(fact.reading).get("for", set()) - known
    if any(
        word.stem in dropped and word.low.endswith(_GROUP_ENDINGS) for word in fact.reading.words
    ):
        return True
    if "only" in fact.whole.spellings and not fact.reading.terms - _ONLY <= known:
        return True
    return any(
        (limit.bound in _LIMITS or limit.kind == "weekday")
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
        and all(compare(value, other) is not Match.SAME for value in claim.values)
    ]
    return not (dropped and claim.negated)


def _same_polarity(claim: Reading, stated: Reading) -> bool:
    """Whether the claim denies just what the span denies."""
    shared = claim.terms | ({"#"} if claim.values else set())
    denied = shared.intersection(stated.negated)
    if bool(claim.negated) != bool(denied) or claim.lacking != stated.lacking & claim.terms:
        return False
    if (
        stated.negated
        and not denied
        and ("that" in stated.spellings or claim.terms <= stated.subject)
    ):
        return False  # "It isn't true that…" denies words that come later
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
    dropped = fact.sentence_words - claim.spellings
    if not _RESERVATIONS.isdisjoint(dropped):
        return False
    intentions = _INTENTIONS & dropped
    return not intentions or not any(
        word.low in intentions and following.low in ("to", "that")
        for word, following in pairwise(fact.whole.words)
    )


def _same_force(claim: Reading, fact: Fact) -> bool:
    """Whether the claim keeps the fact's modal verb and tense.

    It may not put "must" for "may", "is" for "should be", or "has opened" for "will open".
    """
    ours, theirs = claim.spellings, fact.whole.spellings
    is_command = not fact.whole.subject and not theirs & english.AUXILIARIES
    adds_duty = ours & _DUTIES and not (theirs & _DUTIES or is_command)
    drops_may = "may" in theirs and ours.isdisjoint(_POSSIBILITY)
    drops_should = "should" in theirs and ours.isdisjoint(("should", "can", "may"))
    if adds_duty or drops_may or drops_should or not unreserved(claim, fact):
        return False
    if "will" in theirs:
        is_past = similarity.tense(claim) == "past" and not ours & english.MODALS
        return not (is_past or (ours - theirs) & {"has", "have"})
    return not ("will" in ours and similarity.tense(fact.whole) == "past")


def _roles_swapped(claim: Reading, stated: Reading) -> bool:
    """Whether the claim swaps who does what: "Acme bought Bolt" for "Bolt bought Acme"."""
    ours = [word for word in claim.words if word.sort == "term" or word.low in _PIVOTS]
    theirs = [word.stem for word in stated.words if word.sort == "term" or word.low in _PIVOTS]
    one_is_passive = ("by" in claim.spellings) != ("by" in stated.spellings)
    for at, word in enumerate(ours):
        if not ((word.verb or word.low in _PIVOTS) and word.stem in theirs):
            continue
        pivot = theirs.index(word.stem)
        before, after = set(theirs[:pivot]), set(theirs[pivot + 1 :])
        if word.verb and one_is_passive and _has_agent(claim, stated, word.stem):
            before, after = after, before  # "Acme was bought by Bolt"
        left = {each.stem for each in ours[:at]} - _PIVOTS
        right = {each.stem for each in ours[at + 1 :]} - _PIVOTS
        if left & (after - before) and right & (before - after):
            return True
    return False


def _has_agent(claim: Reading, stated: Reading, verb: str) -> bool:
    """Whether either clause has this verb in the passive, as in "bought by Bolt"."""
    return any(
        word.stem == verb and following.low == "by" and after.sort != "mark"
        for reading in (claim, stated)
        for word, following, after in zip(
            reading.words, reading.words[1:], reading.words[2:], strict=False
        )
    )


def _regrouped(claim: Reading, stated: Reading) -> bool:
    """Whether the claim moves a modifier: "the blue door" from "the red door and the blue gate"."""
    theirs = similarity.modifiers(stated)
    attached = set().union(*theirs.values())
    for head, before in similarity.modifiers(claim).items():
        if head in theirs and before & attached:
            own = theirs[head].union(*(theirs.get(each, ()) for each in theirs[head]))
            if not before & own:
                return True
    return False


def _quotes(comparison: Comparison, fact: Fact) -> bool:
    """Whether the claim is an unbroken quotation of the fact.

    Nothing else is safe to confirm in a language whose grammar the rules don't know.
    """

    def spelt(reading: Reading) -> str:
        said = {at: word.low for at, word in enumerate(reading.words) if word.sort != "mark"}
        said |= {value.start: str(value.amount) for value in reading.values}  # however it is spelt
        return "".join(f" {said[at]}" for at in sorted(said)) + " "

    def denials(text: str) -> tuple[set[str], set[str]]:
        return set(text.split()) & languages.NEGATORS, set(
            languages.UNSPACED_NEGATION.findall(text)
        )

    ours, theirs = spelt(comparison.claim), spelt(fact.whole)
    most = len(ours) >= _QUOTED_SHARE * len(spelt(fact.reading))
    return (
        ours in theirs
        and most
        and denials(ours) == denials(theirs)
        and _same_values(comparison.claim, fact)
    )
