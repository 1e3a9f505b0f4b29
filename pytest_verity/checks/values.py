"""Objects to an amount, date or time that the evidence doesn't give for the claim's subject."""

from __future__ import annotations

import math
from itertools import combinations

from pytest_verity.checks import similarity
from pytest_verity.checks.comparison import Comparison
from pytest_verity.checks.evidence import Fact
from pytest_verity.models import Finding
from pytest_verity.text import naming, polarity
from pytest_verity.text.values import CALENDAR, TEMPORAL, Match, Value, compare
from pytest_verity.text.words import stems

_ARITHMETIC = stems(
    "total altogether combined together sum difference more less fewer increase decrease rise fall "
    "grow drop save remain left extra cheaper longer shorter higher lower add"
)


def check(comparison: Comparison) -> Finding | None:
    """Refute where the same thing has another value; object where a value has no source."""
    findings = [found for value in comparison.claim.values if (found := _value(comparison, value))]
    return max(findings, key=lambda found: found.opinion == "refutes", default=None)


def _match(value: Value, fact: Fact) -> Match:
    stated = fact.reading.values + fact.times
    best = max((compare(value, other) for other in stated), default=Match.UNRELATED)
    if best < Match.COMPATIBLE and value.kind == "number" and value.text in fact.names:
        return Match.COMPATIBLE  # "the port is 22" and "port 22"
    return best


def _value(comparison: Comparison, value: Value) -> Finding | None:
    holders = [
        fact
        for fact in comparison.evidence.with_value(value) + comparison.nearest
        if (fact.reading.values or fact.times or fact.names)
        and _match(value, fact) >= Match.COMPATIBLE
    ]
    rival = _rival(comparison, value)
    if holders:
        owner = max(holders, key=lambda fact: _closeness(comparison, fact, value))
        if not _misplaced(comparison, value, owner, rival):
            return None
        reason = f"the evidence gives {value.text} for something else"
        fallback: Finding | None = Finding("objects", reason, (owner.span,))
    elif _derived(comparison, value):
        return None
    elif value.weak or _asked(comparison, value):
        fallback = None
    else:
        reason = f"{value.text} is not in the evidence"
        fallback = Finding("objects", reason, (rival.span,) if rival else ())
    return (rival and _refutation(comparison, value, rival)) or fallback


def _closeness(comparison: Comparison, fact: Fact, value: Value) -> tuple[bool, int, int]:
    shared = comparison.terms & fact.keys
    return not _other_time(comparison, fact, value), len(shared), len(shared & fact.reading.terms)


def _other_time(comparison: Comparison, fact: Fact, value: Value) -> bool:
    if similarity.lasting(fact.whole) and not any(value.interval for value in fact.reading.values):
        return False
    return similarity.other_time(
        (time for time in comparison.times if time is not value), fact.times
    )


def _rival(comparison: Comparison, value: Value) -> Fact | None:
    """The closest fact that gives another value of this kind."""
    differing = [
        fact for fact in comparison.nearest if _match(value, fact) in (Match.DIFFERENT, Match.BOUND)
    ]
    return max(differing, key=lambda fact: _closeness(comparison, fact, value), default=None)


def _misplaced(comparison: Comparison, value: Value, owner: Fact, rival: Fact | None) -> bool:
    """Whether even the best fact with this value gives it to another subject or time."""
    claim, terms = comparison.claim, comparison.terms
    if value.weak and not rival:
        return False
    if value.kind not in CALENDAR and _other_time(comparison, owner, value):
        return True
    if rival and all(each.kind != value.kind for each in owner.reading.values + owner.times):
        return comparison.same_matter(rival)  # only a bare number looked like it
    missing = terms - owner.keys - similarity.MEASURES - similarity.FILLERS
    own = (owner.reading.terms | owner.borrowed | owner.heading) - terms - similarity.MEASURES
    if rival and similarity.intended(owner.reading) and not similarity.intended(comparison.whole):
        return comparison.same_matter(rival)
    if not (missing and own):
        return False
    if rival and missing <= rival.keys and terms & owner.keys - similarity.MEASURES <= rival.keys:
        return True
    if value.kind in TEMPORAL:
        return False
    named = claim.name_terms & missing
    if named and any(_sibling(name, named, owner) for name in claim.names):
        return True
    # The claim's subject is another sentence's, and the rest of it is this sentence's.
    subject = (claim.subject | similarity.rivals(claim, terms, owner.reading, owner.keys)) & missing
    theirs = (owner.reading.subject | owner.borrowed) & own
    replaced = claim.subject == subject or claim.subject & (owner.reading.subject | owner.borrowed)
    if not (theirs and replaced and missing == subject):
        return False
    return any(
        subject <= fact.reading.subject and not theirs & fact.keys for fact in comparison.nearest
    )


def _sibling(name: naming.Name, missing: frozenset[str], owner: Fact) -> bool:
    """ "Brewlet Max" beside "Brewlet Mini"."""
    terms = naming.terms(name)
    return bool(terms & missing and terms & owner.names and owner.names - terms)


def _refutation(comparison: Comparison, value: Value, rival: Fact) -> Finding | None:
    claim = comparison.claim
    others = [each for each in rival.reading.values + rival.times if compare(value, each)]
    stated = min(others, key=lambda each: each.bound != value.bound, default=None)
    if stated is None or claim.negated or rival.reading.negated:
        return None
    if value.kind == "date" and similarity.lasting(rival.whole) != similarity.lasting(
        comparison.whole
    ):
        return None
    if _asked(comparison, value) and stated.bound and not value.bound:
        return None  # the asker's "7 years" may well fall under "over 5 years"
    if _other_time(comparison, rival, value) or not comparison.same_matter(rival):
        return None
    if polarity.opposed(claim, rival.reading) is not None or _other_bracket(
        comparison, rival, stated
    ):
        return None
    if value.kind in CALENDAR and not _same_event(comparison, value, rival):
        return None
    if (
        value.kind not in CALENDAR
        and any(time.date[0] for time in comparison.times)
        and not rival.times
    ):
        return None
    reason = f"the evidence says {stated.text}, not {value.text}"
    only_bound = compare(value, stated) is Match.BOUND
    return Finding("objects" if only_bound else "refutes", reason, (rival.span,))


def _other_bracket(comparison: Comparison, rival: Fact, stated: Value) -> bool:
    """Whether the fact holds under a limit, such as "over $50", that the claim doesn't name."""
    given = comparison.whole.values + comparison.question.values
    return any(
        all(compare(limit, value) is not Match.SAME for value in given)
        for limit in rival.whole.values
        if (limit.bound or (rival.row and limit.kind not in CALENDAR))
        and limit.text != stated.text
        and not stated.interval
    )


def _same_event(comparison: Comparison, date: Value, rival: Fact) -> bool:
    """Another date with an amount is another time, and no dispute about when something happened."""
    amounts = [value for value in comparison.claim.values if value.kind not in CALENDAR]
    return all(value.kind == "time" and date.kind == "date" for value in amounts) and any(
        compare(date, stated) for stated in rival.reading.values
    )


def _asked(comparison: Comparison, value: Value) -> bool:
    """A value that the asker gave may be repeated, as in "45 days is too late"."""
    return any(compare(value, given) >= Match.BOUND for given in comparison.question.values)


def _derived(comparison: Comparison, value: Value) -> bool:
    """Whether the claim plainly computes the value from two others. The verifier judges that."""
    given = comparison.question.values
    if value.kind in TEMPORAL or not (
        given or comparison.terms & _ARITHMETIC or "=" in comparison.claim.lows
    ):
        return False
    stated = [
        each
        for fact in (comparison.nearest + comparison.evidence.facts[:8])[:8]
        for each in fact.reading.values
    ]
    operands = [
        each for each in (*given, *stated)[:12] if each.kind not in TEMPORAL and each.figure
    ]
    for first, second in combinations(operands, 2):
        a, b = first.figure, second.figure
        if first.kind != second.kind:
            results = [a * b / 100 if "percent" in (first.kind, second.kind) else a * b]
        elif value.kind == "percent" and first.kind != "percent":
            results = [100 * abs(a - b) / a, 100 * abs(a - b) / b, 100 * a / b, 100 * b / a]
        else:
            results = [a + b, abs(a - b)]
        tolerance = 0.5 if value.kind == "percent" else 0.005
        if any(math.isclose(value.figure, result, abs_tol=tolerance) for result in results):
            return True
    return False
