"""The rules that may object to a claim: for its values, its names, or its negation.

Each takes a `Comparison`. It refutes the claim where a span says otherwise of the very same thing,
objects where the claim only lacks a source, and returns None where it has no opinion.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations

from pytest_verity.models import Finding
from pytest_verity.rules import names, polarity, similarity
from pytest_verity.rules.attribution import NAMES_SOURCE
from pytest_verity.rules.index import Fact
from pytest_verity.rules.names import Name
from pytest_verity.rules.reading import Reading
from pytest_verity.rules.similarity import LIGHT, MEASURES, Comparison
from pytest_verity.rules.values import CALENDAR, TEMPORAL, Match, Value, compare
from pytest_verity.rules.words import ROOT, Word
from pytest_verity.text.words import stems

_ARITHMETIC = stems(
    "total altogether combined together sum difference more less fewer increase decrease rise fall "
    "grow drop save remain left extra cheaper longer shorter higher lower add"
)
# With more operands than these, some two would give almost any figure by chance.
_FACTS_WITH_OPERANDS = 8
_MOST_OPERANDS = 12
# How far rounding may move a computed result.
_ROUNDED_PERCENT = 0.5
_ROUNDED_CENT = 0.005
_LONGEST_LABEL = 8  # words before the colon in "Price: …"
_CLOSE = 0.75  # the share of a claim's terms that a span needs, to be its opposite


# Values


def check_values(comparison: Comparison) -> Finding | None:
    """The worst finding on the claim's values.

    "Returns take 60 days" is at fault where the evidence says 30, or gives 60 for something else.
    """
    findings = [_check_value(comparison, value) for value in comparison.claim.values]
    return max(filter(None, findings), key=lambda found: found.opinion == "refutes", default=None)


def _check_value(comparison: Comparison, value: Value) -> Finding | None:
    """Judge one value of a claim.

    Its `owner` is the closest fact with this value, and its `rival` the closest with another.
    """

    def closeness(fact: Fact) -> tuple[bool, int, int]:
        shared = comparison.terms & fact.keys
        same_time = not _other_time(comparison, fact, value)
        return same_time, len(shared), len(shared & fact.reading.terms)

    candidates = comparison.evidence.with_value(value) + comparison.nearest
    holders = (fact for fact in candidates if _match(value, fact) >= Match.COMPATIBLE)
    differing = (
        fact for fact in comparison.nearest if _match(value, fact) in (Match.DIFFERENT, Match.BOUND)
    )
    owner = max(holders, key=closeness, default=None)
    rival = max(differing, key=closeness, default=None)
    if owner and not _misplaced(comparison, value, owner, rival):
        return None
    if not owner and _derived(comparison, value):
        return None
    if rival and (refutation := _refutation(comparison, value, rival)):
        return refutation
    if owner:
        reason = f"the evidence gives {value.text} for something else"
        return Finding("objects", reason, (owner.span,), fault=value.text)
    if value.weak or _asker_gave(comparison, value):
        return None
    spans = (rival.span,) if rival else ()
    return Finding("objects", f"{value.text} is not in the evidence", spans, fault=value.text)


def _match(value: Value, fact: Fact) -> Match:
    stated = fact.reading.values + fact.times
    best = max((compare(value, other) for other in stated), default=Match.UNRELATED)
    if best < Match.COMPATIBLE and value.kind == "number" and value.text in fact.names:
        return Match.COMPATIBLE  # "the port is 22" and "port 22"
    return best


def _other_time(comparison: Comparison, fact: Fact, value: Value) -> bool:
    """Whether the claim dates this value otherwise than the fact does."""
    if similarity.lasting(fact.whole) and not any(each.interval for each in fact.reading.values):
        return False  # "since 2015" covers later years too
    times = (time for time in comparison.times if time is not value)
    return similarity.other_time(times, fact.times)


def _misplaced(comparison: Comparison, value: Value, owner: Fact, rival: Fact | None) -> bool:
    """Whether even the best fact with this value gives it to another subject or time."""
    if value.weak and not rival:
        return False
    if value.kind not in CALENDAR and _other_time(comparison, owner, value):
        return True
    only_looks_alike = all(each.kind != value.kind for each in owner.reading.values + owner.times)
    is_target = similarity.intended(owner.reading) and not similarity.intended(comparison.whole)
    if rival and (only_looks_alike or is_target):
        return comparison.same_matter(rival)

    terms = comparison.terms
    missing = terms - owner.keys - LIGHT
    unclaimed = (owner.reading.terms | owner.borrowed | owner.heading) - terms - MEASURES
    if not (missing and unclaimed):
        return False
    if rival and missing | ((terms & owner.keys) - MEASURES) <= rival.keys:
        return True  # the rival has all of the claim's words
    if value.kind in TEMPORAL:
        return False
    return _owner_is_sibling(comparison, owner, missing) or _subject_is_anothers(
        comparison, owner, missing, unclaimed
    )


def _owner_is_sibling(comparison: Comparison, owner: Fact, missing: frozenset[str]) -> bool:
    """Whether the value belongs to a similar name: the "Brewlet Mini", not the "Brewlet Max"."""
    return any(
        terms & missing and terms & owner.names and owner.names - terms
        for terms in map(names.terms, comparison.claim.names)
    )


def _subject_is_anothers(
    comparison: Comparison, owner: Fact, missing: frozenset[str], unclaimed: frozenset[str]
) -> bool:
    """Whether the claim takes its subject from one sentence, and the rest from the owner."""
    claim = comparison.claim
    rivals = similarity.rivals(claim, comparison.terms, owner.reading, owner.keys)
    ours = (claim.subject | rivals) & missing
    owners_subject = owner.reading.subject | owner.borrowed
    theirs = owners_subject & unclaimed
    is_replaced = claim.subject == ours or claim.subject & owners_subject
    if not (theirs and is_replaced and missing == ours):
        return False
    return any(
        ours <= fact.reading.subject and not theirs & fact.keys for fact in comparison.nearest
    )


def _refutation(comparison: Comparison, value: Value, rival: Fact) -> Finding | None:
    """The finding that the rival gives another value for the very same thing, if it does."""
    claim = comparison.claim
    others = [each for each in rival.reading.values + rival.times if compare(value, each)]
    stated = min(others, key=lambda each: each.bound != value.bound, default=None)
    if stated is None or claim.negated or rival.reading.negated:
        return None
    if _asker_gave(comparison, value) and stated.bound and not value.bound:
        return None  # the asker's "7 years" may well fall under "over 5 years"
    is_another_case = (
        not comparison.same_matter(rival)
        or not _same_occasion(comparison, value, rival)
        or polarity.opposed(claim, rival.reading) is not None
        or _other_bracket(comparison, rival, stated)
    )
    if is_another_case:
        return None
    reason = f"the evidence says {stated.text}, not {value.text}"
    only_bound = compare(value, stated) is Match.BOUND
    return Finding("objects" if only_bound else "refutes", reason, (rival.span,), fault=value.text)


def _same_occasion(comparison: Comparison, value: Value, rival: Fact) -> bool:
    """Whether the claim and the fact speak of one time or, where a date is at issue, one event."""
    if _other_time(comparison, rival, value):
        return False
    if value.kind not in CALENDAR:  # an undated fact can't refute a claim about some year
        return bool(rival.times) or not any(time.date[0] for time in comparison.times)
    is_date = value.kind == "date"
    if is_date and similarity.lasting(rival.whole) != similarity.lasting(comparison.whole):
        return False
    # Another date with an amount is another time, and no dispute about when something happened.
    amounts = [each for each in comparison.claim.values if each.kind not in CALENDAR]
    only_when = all(is_date and each.kind == "time" for each in amounts)
    return only_when and any(compare(value, stated) for stated in rival.reading.values)


def _other_bracket(comparison: Comparison, rival: Fact, stated: Value) -> bool:
    """Whether the fact holds under a limit, such as "over $50", that the claim doesn't name."""
    if stated.interval:
        return False
    given = comparison.whole.values + comparison.question.values
    limits = [each for each in rival.whole.values if each.bound]
    if rival.row:  # its label may be a bracket, with or without a bound
        limits += [each for each in rival.whole.values if each.kind not in CALENDAR]
    return any(
        all(compare(limit, value) is not Match.SAME for value in given)
        for limit in limits
        if limit.text != stated.text
    )


def _asker_gave(comparison: Comparison, value: Value) -> bool:
    """Whether the question has this value. A claim may repeat it: "45 days is too late"."""
    return any(compare(value, given) >= Match.BOUND for given in comparison.question.values)


def _derived(comparison: Comparison, value: Value) -> bool:
    """Whether the claim plainly computes the value from two others. The verifier judges that."""
    given = comparison.question.values
    computes = given or comparison.terms & _ARITHMETIC or "=" in comparison.claim.spellings
    if value.kind in TEMPORAL or not computes:
        return False
    facts = comparison.nearest + comparison.evidence.facts[:_FACTS_WITH_OPERANDS]
    stated = [each for fact in facts[:_FACTS_WITH_OPERANDS] for each in fact.reading.values]
    nearby = (given + stated)[:_MOST_OPERANDS]
    operands = [each for each in nearby if each.kind not in TEMPORAL and each.figure]
    tolerance = _ROUNDED_PERCENT if value.kind == "percent" else _ROUNDED_CENT
    return any(
        math.isclose(value.figure, result, abs_tol=tolerance)
        for first, second in combinations(operands, 2)
        for result in _results(first, second, value.kind)
    )


def _results(first: Value, second: Value, kind: str) -> Iterator[float]:
    """What one step of arithmetic on two values may give, for a result of this kind."""
    a, b = first.figure, second.figure
    if first.kind != second.kind:
        yield a * b / 100 if "percent" in (first.kind, second.kind) else a * b
    elif kind == "percent" and first.kind != "percent":
        yield from (100 * share for share in (abs(a - b) / a, abs(a - b) / b, a / b, b / a))
    else:
        yield from (a + b, abs(a - b))


# Names: in English only, apart from codes such as D20


def check_names(comparison: Comparison) -> Finding | None:
    """A finding on a name that the evidence lacks, or in whose place it has another."""
    for name in _claimed_names(comparison):
        terms, ours = names.terms(name), names.spelling(name)
        nearest = comparison.nearest
        if any(terms <= fact.keys and comparison.covered_by(fact) == 1 for fact in nearest):
            continue
        for fact in nearest:
            if other := _named_instead(comparison, terms, fact):
                reason = f"the evidence names {names.spelling(other)}, not {ours}"
                return Finding("refutes", reason, (fact.span,), fault=ours)
        unknown = sum(not _is_known(comparison, word, name) for word in name)
        # One unknown word in a longer name is often a title or a fuller form.
        if unknown == len(name) or (unknown and _has_lookalike(comparison, terms)):
            return Finding("objects", f"{ours} is not in the evidence", fault=ours)
    return None


def _claimed_names(comparison: Comparison) -> list[Name]:
    """The claim's names, less a label ("Price: …") and a source ("the Handbook")."""
    claim = comparison.claim
    opening = claim.words[:_LONGEST_LABEL]
    colon = next((at for at, word in enumerate(opening) if word.low == ":"), 0)
    label = {word.stem for word in opening[:colon]}
    found = [
        name
        for name in claim.names
        if name[0].stem not in label and not NAMES_SOURCE.fullmatch(name[0].low)
    ]
    return found + names.leading(claim, comparison.question)


def _is_known(comparison: Comparison, word: Word, name: Name) -> bool:
    """Whether the evidence has this word of a name, another form of it, or its initials."""
    evidence = comparison.evidence
    if word.stem in evidence.vocabulary or word.stem in comparison.question.terms:
        return True
    if not word.stem.isalpha():
        return False
    ending = 4 if word.low.endswith(("an", "ese", "ish")) else 2  # "Canadian" and "Canada"
    root = word.stem[: max(ROOT, len(word.stem) - ending)]
    if len(root) >= ROOT and any(known.startswith(root) for known in evidence.with_root(root)):
        return True
    if len(name) > 1 and "".join(each.low[0] for each in name) in evidence.vocabulary:
        return True
    return word.text.isupper() and word.low in evidence.initials


def _has_lookalike(comparison: Comparison, terms: frozenset[str]) -> bool:
    """Whether the evidence has a name that is partly this one: "Mary Smith" for "John Smith"."""
    return any(
        len(theirs) == len(terms) and theirs & terms and theirs != terms
        for fact in comparison.nearest
        for theirs in map(names.terms, fact.reading.names)
    )


def _named_instead(comparison: Comparison, terms: frozenset[str], fact: Fact) -> Name | None:
    """The name that a fact has in place of the claim's, where it otherwise says the same."""
    claim, question, stated = comparison.claim, comparison.question, fact.reading
    if claim.negated or stated.negated or similarity.other_time(comparison.times, fact.times):
        return None
    is_measured = claim.values and terms & claim.subject  # "Ada has 12 years", "Bo has 12 years"
    if terms <= fact.keys or terms & question.terms or is_measured:
        return None  # another subject, not another answer
    known = comparison.terms | question.terms
    others = [
        name
        for name in stated.names + names.leading(stated, question)
        if names.terms(name) - known - terms
    ]
    if len(others) != 1 or not (names.exclusive(claim) and names.exclusive(stated)):
        return None
    both = terms | names.terms(others[0])
    if len(stated.terms - known - both - MEASURES) > 1:
        return None  # it says something else of its name
    is_answer = not names.ASKS_FOR_NAME.isdisjoint(question.spellings) or not terms & claim.subject
    same_slot = names.slot(claim, terms) == names.slot(stated, both - terms)
    return others[0] if is_answer and same_slot and comparison.same_matter(fact, both) else None


# Negation


def check_negation(comparison: Comparison) -> Finding | None:
    """A finding that the evidence says the opposite: "is closed" or "isn't open" for "is open"."""
    claim = comparison.claim
    if not claim.english:
        return None
    stated = [fact for fact in comparison.nearest if not fact.denied_by]
    opposition = [(fact, polarity.opposed(claim, fact.reading)) for fact in stated]
    for fact, carriers in opposition:
        if carriers is None or (share := comparison.covered_by(fact, carriers)) < _CLOSE:
            continue
        # A span that agrees, and fits as well, outweighs it.
        outweighed = any(
            comparison.covered_by(other, polarity.status_terms(claim, other.reading)) >= share
            and _same_circumstances(comparison, other)
            for other, opposed in opposition
            if opposed is None
        )
        if not outweighed and _same_circumstances(comparison, fact):
            refutes = comparison.same_matter(fact, carriers) and not _is_limited(comparison, fact)
            reason, fault = "the evidence says the opposite", _opposing(claim, fact, carriers)
            return Finding("refutes" if refutes else "objects", reason, (fact.span,), fault=fault)
    return None


def _opposing(claim: Reading, fact: Fact, carriers: frozenset[str]) -> str:
    """The claim's first word that carries the opposition, or that either side denies."""
    terms = carriers or {*claim.negated[:1], *fact.reading.negated[:1]}
    return next((word.text for word in claim.words if word.stem in terms), "")


def _same_circumstances(comparison: Comparison, fact: Fact) -> bool:
    """Whether the fact has all the claim's values, and no "standard" for its "express"."""
    claim, stated = comparison.claim, fact.reading
    if similarity.rivals(claim, comparison.terms, stated, fact.keys) - polarity.STATUS_TERMS:
        return False
    values = stated.values + fact.times
    return all(
        any(compare(value, other) >= Match.COMPATIBLE for other in values) for value in claim.values
    )


def _is_limited(comparison: Comparison, fact: Fact) -> bool:
    """Whether the fact holds only at times: "closed on Sundays" doesn't refute "open"."""
    given = comparison.claim.values + comparison.question.values
    return any(
        not any(compare(value, limit) for value in given)
        for limit in fact.reading.values
        if limit.kind in ("weekday", "time") or (fact.reading.negated and limit.kind != "date")
    )
