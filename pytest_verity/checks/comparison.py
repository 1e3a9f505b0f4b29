"""What each check is given: one clause of a claim, beside the facts that are closest to it."""

from __future__ import annotations

from dataclasses import dataclass

from pytest_verity.checks import similarity
from pytest_verity.checks.evidence import Evidence, Fact
from pytest_verity.text.reading import Reading
from pytest_verity.text.values import CALENDAR, Value


@dataclass(slots=True)
class Comparison:
    """`terms` has the claim's subject too, where this segment leaves it out."""

    claim: Reading
    whole: Reading  # the claim before it was cut at its values
    terms: frozenset[str]
    nearest: list[Fact]
    evidence: Evidence
    question: Reading

    @property
    def times(self) -> list[Value]:
        """The dates and days that the claim names."""
        return [value for value in self.claim.values if value.kind in CALENDAR]

    def covered_by(self, fact: Fact, apart: frozenset[str] = frozenset()) -> float:
        """The share of the claim's terms, `apart` from some, that the fact speaks of."""
        terms = self.terms - apart - similarity.FILLERS
        terms = terms - similarity.MEASURES or terms
        return len(terms & fact.keys) / len(terms) if terms else 0.0

    def same_matter(self, fact: Fact, apart: frozenset[str] = frozenset()) -> bool:
        """Whether the fact is about the claim's subject and property, and no narrower."""
        if self.covered_by(fact, apart) < 1:
            return False
        if bool(similarity.intended(self.claim)) != bool(similarity.intended(fact.reading)):
            return False
        if {similarity.tense(self.claim), similarity.tense(fact.reading)} == {"past", "future"}:
            return False
        ours, theirs = (
            self.claim.subject & similarity.MEASURES,
            fact.reading.subject & similarity.MEASURES,
        )
        if ours and theirs and not ours & theirs:
            return False  # a fee and a price
        known = self.terms | apart | self.question.terms
        conditional = "if" in self.claim.lows and "if" in fact.reading.lows
        return conditional or not similarity.narrowed(fact.reading, known)
