"""Whether some facts answer a part of the question: they have its subject and kind of answer."""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import NamedTuple

from pytest_verity.checks import answer_kinds, similarity
from pytest_verity.checks.evidence import Evidence, Fact
from pytest_verity.checks.question import Ask
from pytest_verity.checks.similarity import matched
from pytest_verity.text import polarity
from pytest_verity.text.reading import Reading
from pytest_verity.text.values import CALENDAR, Match, compare
from pytest_verity.text.words import stems

# Words that nearly any answer may leave out.
GENERAL = similarity.MEASURES | stems(
    "use make happen go give receive allow offer provide apply require located based available "
    "max maximum minimum limit size actual deadline people due hold run keep status policy rule "
    "information detail name talk speak contact"
)
_ANYTHING = stems("people persons staff individuals items units")
_PERMISSION = stems("allowed permitted prohibited forbidden banned welcome")


class Objection(NamedTuple):
    """A `firm` objection holds against any verifier. The others rest on wording alone."""

    reason: str
    firm: bool = False


def topic(ask: Ask, evidence: Evidence) -> frozenset[str]:
    """What a part is about. "When is the deadline?" is about what the asker said before it."""
    owners = {word.stem for name in ask.reading.names if "'" in name[-1].text for word in name}
    specific = ask.topic - GENERAL - (owners - evidence.vocabulary)
    if specific or not ask.wants_value:
        return specific or ask.topic
    named = ask.topic & evidence.vocabulary
    return (
        named
        or (evidence.read(ask.question).terms - ask.reading.terms - GENERAL) & evidence.vocabulary
    )


def objection(
    ask: Ask, facts: Sequence[Fact], evidence: Evidence, *, doubted: bool = False
) -> Objection | None:
    """Why these facts don't answer this part. Where it is `doubted`, more of it must be there."""
    fitting = [fact for fact in facts if answer_kinds.fits(ask, fact)]
    if not fitting:
        return Objection(answer_kinds.lack(ask), firm=answer_kinds.is_plain(ask))
    together = frozenset().union(*[fact.keys for fact in facts])
    objections = []
    for fact in fitting:
        keys = fact.keys | _understood(ask, fact)
        found = (
            _other_case(ask, fact)
            or _other_name(ask, fact, evidence)
            or _other_subject(ask, fact, keys, evidence)
            or _off_topic(ask, fact, keys, together, evidence, doubted=doubted)
        )
        if found is None:
            return None
        objections.append(found)
    return min(objections, key=lambda each: each.firm)


def _understood(ask: Ask, fact: Fact) -> frozenset[str]:
    """The question's terms that a fact answers without using them."""
    asked, stated = ask.reading, fact.reading
    # "Is it open?" is answered by "closed", and "which city?" by "Oslo".
    found = set() if ask.wants_value else set(polarity.status_terms(asked, stated))
    rest = ask.topic - ask.focus - GENERAL - {word.stem for word in asked.words[1:2]}
    if (
        ask.classifies
        and stated.name_terms - asked.terms - stated.subject
        and matched(rest, fact.keys) == rest
    ):
        found |= ask.focus | {asked.words[1].stem} if "'" in asked.words[1].text else ask.focus
    opening = [word.low for word in asked.words[:2]]
    permits = stated.terms & _PERMISSION or stated.lows & {"may", "can"}
    if permits and opening in (["can", "i"], ["can", "we"], ["may", "i"]) and len(ask.topic) > 1:
        found.update(word.stem for word in asked.words[2:3])  # "can I bring…?" by "…are allowed"
    return answer_kinds.implied(ask, fact).union(found)


def _other_case(ask: Ask, fact: Fact) -> Objection | None:
    """Another year or day, or the other side of a limit."""
    for value in ask.reading.values:
        if value.kind in CALENDAR:
            # "Is it on 5 May?" is answered by "it is on 6 May".
            disputable = ask.wants == "truth" and value.kind == "date" and value.date[1]
            if not disputable and similarity.other_time([value], fact.times):
                firm = ask.wants != "truth" and not similarity.lasting(fact.whole)
                return Objection(f"it isn't about {value.text}", firm)
        elif value.bound:
            matches = [compare(value, other) for other in fact.whole.values if other.bound]
            if any(matches) and not _same_limit(ask, fact) and ask.wants != "truth":
                return Objection(f"it isn't about {value.text}")
    return None


def _same_limit(ask: Ask, fact: Fact) -> bool:
    return all(
        any(compare(value, other) is Match.SAME for other in fact.whole.values)
        for value in ask.reading.values
        if value.bound
    )


def _other_name(ask: Ask, fact: Fact, evidence: Evidence) -> Objection | None:
    own = fact.names & (fact.reading.subject | fact.borrowed)
    theirs = fact.names if own else fact.names | fact.topic
    others = theirs - ask.reading.terms
    for name in ask.reading.names:
        terms = frozenset(word.stem for word in name)
        missing = terms - matched(terms, fact.keys | theirs)
        if not missing:
            continue
        reason = f"it isn't about {similarity.spelling(name)}"
        coded = not any(map(str.isalpha, missing)) and not all(map(str.isalpha, others))
        if coded or (others and _shares_name(terms, fact, theirs)):
            return Objection(reason, firm=True)  # a sibling: the D20 for the D30
        if missing <= evidence.vocabulary:
            placed = [
                set().union(*similarity.objects(each).values())
                for each in (ask.reading, fact.reading)
            ]
            if missing & placed[0] and others & placed[1]:
                return Objection(reason)  # "to Canada" beside "within the US"
            if others & fact.reading.subject and _is_subject(missing, evidence):
                return Objection(reason)
        elif missing == terms and (others or "'" not in name[-1].text):
            return Objection(reason)  # but "Acme's fee" may be asked of Acme's own documents
    return None


def _shares_name(terms: frozenset[str], fact: Fact, theirs: frozenset[str]) -> bool:
    groups = [{word.stem for word in name} for name in fact.reading.names]
    groups.append(set(theirs - fact.reading.name_terms))
    return any(group & terms and group - terms for group in groups)


def _is_subject(terms: Set[str], evidence: Evidence) -> bool:
    return any(terms & fact.reading.subject for fact in evidence.nearest(frozenset(terms)))


def _other_subject(
    ask: Ask, fact: Fact, keys: frozenset[str], evidence: Evidence
) -> Objection | None:
    unmatched = ask.topic - matched(ask.topic, keys)
    if not unmatched:
        return None
    missing = unmatched - GENERAL
    if (ask.own - GENERAL) & missing and not matched(ask.own - GENERAL, keys):
        return Objection(f"it isn't about {_words(ask.reading, ask.own)}")
    rivals = similarity.rivals(ask.reading, ask.topic, fact.reading, keys) & (
        missing | unmatched & {"last"}
    )
    # "Parental leave" isn't what stands under the heading "Annual leave".
    for heading in evidence.nearest(fact.heading, 2) if ask.topic & fact.heading else ():
        if heading.reading.terms == fact.heading:
            rivals |= similarity.rivals(ask.reading, ask.topic, heading.reading, keys) & missing
    if rivals - ask.reading.name_terms - fact.topic:
        return Objection(f"it isn't about {_words(ask.reading, rivals)}")
    nouns = {value.noun for value in answer_kinds.values(ask, fact)}
    if ask.counted in missing - _ANYTHING and all(nouns) and not nouns & _ANYTHING:
        return Objection(f"it doesn't count {_words(ask.reading, {ask.counted})}")
    subject = fact.reading.subject | fact.borrowed
    own = fact.reading.terms - ask.reading.terms - GENERAL
    for other in evidence.nearest(missing):
        elsewhere = missing & other.reading.terms - ask.reading.name_terms
        if other.span == fact.span or not elsewhere:
            continue
        # "Contractors" is the subject of another sentence, and this one has its own.
        asked_of = ask.subject & elsewhere & other.reading.subject
        if asked_of and subject & own and not subject & (ask.topic | other.keys):
            return Objection(f"it isn't about {_words(ask.reading, asked_of)}")
        # "Defect rate" goes with another sentence's figure, and this one measures something else.
        theirs, ours = answer_kinds.values(ask, other), answer_kinds.values(ask, fact)
        if theirs and ask.subject & elsewhere and (own or ask.subject & fact.reading.subject):
            return Objection(f"it says nothing of {_words(ask.reading, elsewhere)}")
        closer = len(ask.topic & other.keys) >= len(ask.topic & keys)
        if (
            ours
            and theirs
            and own
            and closer
            and not any(compare(a, b) for a in ours for b in theirs)
        ):
            return Objection(f"it says nothing of {_words(ask.reading, elsewhere)}")
    return None


def _off_topic(
    ask: Ask,
    fact: Fact,
    keys: frozenset[str],
    together: frozenset[str],
    evidence: Evidence,
    *,
    doubted: bool,
) -> Objection | None:
    wanted = topic(ask, evidence)
    if not wanted:
        lacking = ask.topic - similarity.MEASURES and len(answer_kinds.holders(ask, evidence)) > 1
        return (
            Objection(f"it says nothing of {_words(ask.reading, ask.topic)}") if lacking else None
        )
    found = matched(wanted, keys if ask.wants_value else keys | together)
    if not matched(wanted, keys) and not (
        ask.wants_value and ask.topic & keys - similarity.MEASURES
    ):
        found = frozenset()
    missing = wanted - found
    if not missing:
        return None
    echoed = sum(
        any(compare(value, other) is Match.SAME for other in fact.whole.values + fact.times)
        for value in ask.reading.values
    )
    # A term from elsewhere in the evidence counts half: the fact may take it as understood.
    known = len(found) + echoed + 0.5 * len(matched(missing, evidence.vocabulary))
    share = known / (len(wanted) + echoed)
    common = wanted - ask.reading.name_terms
    if ask.wants_value:
        # A name alone may do for "how long does it last?", but a date belongs to an event.
        enough = bool(found & common or not common or (found and ask.wants != "moment"))
        enough = enough and bool(found) and share > (0.6 if doubted else 0.3)
    else:
        least = 0.75 if doubted else 0.5 if ask.reading.english else 0.4  # its stems match less
        enough = bool(found & common or not common) and share > least
        enough = enough and not _rather(wanted, matched(wanted, keys), together, evidence)
    return None if enough else Objection(f"it says nothing of {_words(ask.reading, missing)}")


def _rather(
    wanted: frozenset[str], found: frozenset[str], together: frozenset[str], evidence: Evidence
) -> bool:
    """Whether a fact that the draft passed over has all of these terms of the topic, and more."""
    return any(
        found < wanted & other.keys and not wanted & other.keys <= together
        for other in evidence.nearest(wanted, 3)
    )


def _words(reading: Reading, terms: Set[str]) -> str:
    spelt = dict.fromkeys(word.text for word in reading.words if word.stem in terms)
    return f'"{" ".join(spelt)}"' if spelt else "what was asked"
