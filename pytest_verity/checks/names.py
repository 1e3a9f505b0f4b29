"""Objects to a name that the evidence doesn't give. English only, apart from codes such as D20."""

from __future__ import annotations

from pytest_verity.checks import similarity
from pytest_verity.checks.comparison import Comparison
from pytest_verity.checks.evidence import Fact
from pytest_verity.models import Finding
from pytest_verity.text import naming
from pytest_verity.text.attribution import NAMES_SOURCE
from pytest_verity.text.naming import Name
from pytest_verity.text.words import Word


def check(comparison: Comparison) -> Finding | None:
    """Refute where the evidence names someone else for the same thing."""
    for name in _candidates(comparison):
        terms = naming.terms(name)
        if any(
            terms <= fact.keys and comparison.covered_by(fact) == 1 for fact in comparison.nearest
        ):
            continue
        for fact in comparison.nearest:
            if other := _other_holder(comparison, terms, fact):
                theirs, ours = similarity.spelling(other), similarity.spelling(name)
                reason = f"the evidence names {theirs}, not {ours}"
                return Finding("refutes", reason, (fact.span,))
        unknown = sum(not _known(comparison, word, name) for word in name)
        # One unknown word in a longer name is often a title or a fuller form.
        if unknown == len(name) or (unknown and _swapped(comparison, terms)):
            return Finding("objects", f"{similarity.spelling(name)} is not in the evidence")
    return None


def _candidates(comparison: Comparison) -> list[Name]:
    claim = comparison.claim
    colon = next((at for at, word in enumerate(claim.words[:8]) if word.low == ":"), 0)
    titles = {word.stem for word in claim.words[:colon]}  # "Price: …" has a capital anyway
    names = [
        name
        for name in claim.names
        if name[0].stem not in titles and not NAMES_SOURCE.fullmatch(name[0].low)
    ]
    return names + naming.leading(claim, comparison.question)


def _known(comparison: Comparison, word: Word, name: Name) -> bool:
    vocabulary = comparison.evidence.vocabulary
    if word.stem in vocabulary or word.stem in comparison.question.terms:
        return True
    if not word.stem.isalpha():
        return False
    derived = word.low.endswith(("an", "ese", "ish"))
    root = word.stem[: max(4, len(word.stem) - (4 if derived else 2))]
    if len(root) >= 4 and any(
        known.startswith(root) for known in comparison.evidence.with_root(root)
    ):
        return True  # "Canadian" and "Canada"
    initials = "".join(each.low[0] for each in name)
    return (len(name) > 1 and initials in vocabulary) or (
        word.text.isupper() and _abbreviates(comparison, word)
    )


def _abbreviates(comparison: Comparison, acronym: Word) -> bool:
    return any(
        acronym.low in "".join(word.low[0] for word in fact.reading.words if word.sort == "term")
        for fact in comparison.evidence.facts
    )


def _swapped(comparison: Comparison, terms: frozenset[str]) -> bool:
    """ "John Smith" where the evidence has "Mary Smith", or "Model X3" for "Model X2"."""
    return any(
        len(theirs) == len(terms) and theirs & terms and theirs != terms
        for fact in comparison.nearest
        for theirs in (naming.terms(name) for name in fact.reading.names)
    )


def _other_holder(comparison: Comparison, terms: frozenset[str], fact: Fact) -> Name | None:
    claim, question = comparison.claim, comparison.question
    if claim.negated or fact.reading.negated:
        return None
    if terms <= fact.keys or terms & question.terms or (claim.values and terms & claim.subject):
        return None  # another subject, not another answer
    theirs = [
        name
        for name in fact.reading.names + naming.leading(fact.reading, question)
        if (own := naming.terms(name)) - comparison.terms - question.terms and not own <= terms
    ]
    if len(theirs) != 1 or not (naming.exclusive(claim) and naming.exclusive(fact.reading)):
        return None
    if similarity.other_time(comparison.times, fact.times):
        return None
    answers = not naming.ASKS_FOR_NAME.isdisjoint(question.lows) or not terms & claim.subject
    apart = terms | naming.terms(theirs[0])
    if (
        len(fact.reading.terms - comparison.terms - apart - question.terms - similarity.MEASURES)
        > 1
    ):
        return None  # it says something else of its name
    same_slot = naming.slot(claim, terms) == naming.slot(fact.reading, apart - terms)
    return theirs[0] if answers and same_slot and comparison.same_matter(fact, apart) else None
