"""Whether two clauses affirm and deny the same thing: by a negation, or by opposite statuses."""

from __future__ import annotations

from itertools import pairwise

from pytest_verity.rules.reading import Reading, once
from pytest_verity.text import english, listed
from pytest_verity.text.words import stems

_OPPOSITES = [
    ("open reopen", "closed shut"),
    ("approve accept grant", "reject deny decline refuse"),
    ("enable active activate", "disable inactive deactivate"),
    ("pass succeed successful", "fail failure"),
    ("allow permit welcome", "prohibit forbid ban disallow"),
    ("include", "exclude"),
    ("require mandatory compulsory", "optional voluntary"),
    ("increase rise grow", "decrease fall drop shrink"),
    ("online operational", "offline"),
    ("complete finish resolve", "ongoing pending outstanding"),
    ("confirm proceed", "cancel"),
    ("valid", "expired void"),
    ("win", "lose"),
    ("positive", "negative"),
    ("present", "absent"),
    ("true correct", "false"),
    ("safe", "dangerous"),
    ("profit", "loss"),
    ("alive", "dead"),
    ("public", "private"),
    ("guilty convict", "innocent acquit"),
    ("higher more above", "lower less fewer below"),
    ("before earlier", "after"),
    ("support", "deprecate discontinue"),
    ("punctual", "delay"),
    ("running", "stopped halted paused suspended"),
    ("healthy", "degraded"),
    ("secure", "vulnerable"),
    ("occupied", "vacant"),
]
# Each term, with the number of its pair of opposites (its axis) and whether it is the first side.
_AXES = {
    term: (axis, sign)
    for axis, sides in enumerate(_OPPOSITES)
    for sign, side in zip((True, False), sides, strict=True)
    for term in stems(side)
}
# Statuses that are spelt with function words.
_PARTICLES = {
    ("turn", "on"): "enabl", ("switch", "on"): "enabl", ("turn", "off"): "disabl",
    ("switch", "off"): "disabl", ("is", "up"): "onlin", ("is", "down"): "offlin",
    ("was", "up"): "onlin", ("was", "down"): "offlin", ("on", "time"): "punctual",
    ("on", "schedul"): "punctual", ("on", "track"): "punctual", ("in", "progress"): "ongo",
    ("behind", "schedul"): "delay", ("in", "stock"): "avail", ("of", "stock"): "unavail",
    ("sell", "out"): "unavail", ("in", "servic"): "onlin", ("of", "servic"): "offlin",
    ("of", "order"): "offlin",
}  # fmt: skip
_AXES |= {"avail": (len(_OPPOSITES), True), "unavail": (len(_OPPOSITES), False)}
STATUS_TERMS = frozenset(_AXES)
_PARTICLE_CUES = listed("on off up down progress behind stock out service")
# Negating prefixes, and the fewest letters that must follow each: "unfit", but not "inbox".
_SHORTEST_ROOT = {"un": 3, "non": 3, "in": 4, "im": 4, "ir": 4, "il": 4, "dis": 4}
_PREFIXES = tuple(_SHORTEST_ROOT)
# With one of these on one side only, "not" on the other may say the same thing.
_IMPLIES_NEGATION = stems(
    "avoid refrain prevent stop lack free exempt only except unless until rarely hardly instead "
    "before after cease waive"
) | {term for term, (_, sign) in _AXES.items() if not sign}


@once
def statuses(reading: Reading) -> dict[int, tuple[bool, frozenset[str]]]:
    """For each pair of opposites that the clause takes a side on: which, and in what terms."""
    sides = {_AXES[term]: frozenset([term]) for term in sorted(reading.terms & STATUS_TERMS)}
    if not reading.spellings.isdisjoint(_PARTICLE_CUES):
        for first, second in pairwise(reading.words):
            term = _PARTICLES.get((first.stem, second.stem))
            if term and (first.low != "of" or "out" in reading.spellings):
                sides[_AXES[term]] = frozenset([first.stem, second.stem])
    return {
        axis: (sign, terms)
        for (axis, sign), terms in sides.items()
        if (axis, not sign) not in sides
    }


@once
def _unprefixed(reading: Reading) -> dict[str, str]:
    """Each term that may have a negating prefix, by what is left without it."""
    return {
        english.IRREGULAR.get(term[len(prefix) :], term[len(prefix) :]): term
        for term in reading.terms
        if term.startswith(_PREFIXES)
        for prefix in _PREFIXES
        if term.startswith(prefix) and len(term) - len(prefix) >= _SHORTEST_ROOT[prefix]
    }


def status_terms(first: Reading, second: Reading) -> frozenset[str]:
    """The first clause's words for a status that the second gives too, either way."""
    ours = statuses(first)
    axes = ours.keys() & statuses(second).keys() if ours else set()
    return frozenset().union(*[ours[axis][1] for axis in axes])


def opposed(first: Reading, second: Reading) -> frozenset[str] | None:
    """The terms that carry the opposition (none for a plain "not"), or None if there is none.

    Two reversals cancel out: "not closed" agrees with "open".
    """
    ours, theirs = statuses(first), statuses(second)
    denying = first.negated or second.negated or first.lacking or second.lacking
    has_opposites = not ours.keys().isdisjoint(theirs)
    if not (denying or has_opposites or _prefixed(first, second) or _prefixed(second, first)):
        return None
    carriers: set[str] = set()
    reversals: list[bool] = []
    for axis in ours.keys() & theirs.keys():
        (our_side, our_terms), (their_side, their_terms) = ours[axis], theirs[axis]
        if ours[axis] != theirs[axis]:
            carriers |= our_terms | their_terms
            reversals.append(our_side != their_side)
    for one, other in ((first, second), (second, first)):
        for plain, prefixed in _prefixed(one, other):
            reversals.append(prefixed not in carriers)
            carriers |= {plain, prefixed}
        affirmed = other.terms - other.lacking - set(other.negated)
        reversals.append(bool(one.lacking & affirmed))  # "without sugar" and "with sugar"
    shared = (first.terms & second.terms) | carriers | {"#"}
    we_deny, they_deny = _denies(first, second, shared), _denies(second, first, shared)
    if we_deny is None or they_deny is None:
        return None
    reversals.append(we_deny != they_deny)
    may_agree = not _IMPLIES_NEGATION.isdisjoint((first.terms ^ second.terms) - carriers)
    return None if reversals.count(True) % 2 == 0 or may_agree else frozenset(carriers)


def _prefixed(one: Reading, other: Reading) -> list[tuple[str, str]]:
    """Pairs such as "eligible" in the other clause and "ineligible" in this one."""
    return [
        (plain, term)
        for plain, term in _unprefixed(one).items()
        if plain in other.terms and plain not in one.terms and term not in other.terms
    ]


def _denies(one: Reading, other: Reading, shared: frozenset[str]) -> bool | None:
    """Whether the clause denies what both speak of. None where that can't be told."""
    if not one.negated or one.negated[0] in other.lacking:
        return False
    head = one.negated[0]  # "#" is a value
    if head != "#" and sum(word.stem == head for word in one.words) > 1:
        return None  # it both affirms and denies that word
    if head in shared and (head != "#" or other.values):
        return True
    return None if other.negated or not shared.isdisjoint(one.negated) else False
