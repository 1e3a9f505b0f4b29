"""The chance that everything a draft states is supported: logistic models over a few signs.

`python -m benchmarks.accuracy DATA` fits the weights, and prints them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

from pytest_verity.models import Claim, Inquiry, Status
from pytest_verity.pipeline.judge import LabelledClaim
from pytest_verity.review import Score, lowest_score
from pytest_verity.text import english
from pytest_verity.text.numerals import lower_words
from pytest_verity.text.patterns import pattern
from pytest_verity.text.words import words

# The constant comes first, then one weight for each sign.
VERIFIER_WEIGHTS = (2.35, -3.08, -0.69)
WEIGHTS = (1.97, -2.78, -4.29, -1.05, 1.29)
WEIGHTS_WITH_ENTAILMENT = (2.84, -3.26, -1.83, -1.18, 0.0, -2.29, -1.25)
REFUTED = 0.05  # the most that a draft gets if the rules refute a claim

_SMOOTHING = 4  # one unknown word of two says less than five of ten
_ROOT = 5  # letters
_GRAMMAR = english.FUNCTION_WORDS | english.NEGATORS | {"s", "t"}  # as in "it's" and "don't"
_UNSPACED = pattern("[\u0e00-\u0eff\u3040-\u9fff]")  # scripts with no gap between words


def of_verifier(claims: Sequence[Claim]) -> float:
    """From 0 to 1, where a trusted verifier has reviewed the draft."""
    return _chance(VERIFIER_WEIGHTS, verifier_signs(claims)) if claims else 1.0


def verifier_signs(claims: Sequence[Claim]) -> list[float]:
    """Whether any claim is unverified, and how many are. Wording doesn't count, nor language."""
    unverified = sum(not claim.verified for claim in claims)
    return [float(unverified > 0), math.log(max(unverified, 1))]


def of_rules(inquiry: Inquiry, claims: Sequence[LabelledClaim], scores: Sequence[Score]) -> float:
    """From 0 to 1, where the rules have. A draft that claims nothing states nothing unsupported."""
    if not claims:
        return 1.0
    weights = WEIGHTS_WITH_ENTAILMENT if scores else WEIGHTS
    chance = _chance(weights, signs(inquiry, claims, scores))
    is_refuted = any(each.claim.status is Status.REFUTED for each in claims)
    return min(chance, REFUTED) if is_refuted else chance


def signs(
    inquiry: Inquiry, claims: Sequence[LabelledClaim], scores: Sequence[Score]
) -> list[float]:
    """What speaks against a draft, each from 0 to 1. The entailment model's two come last.

    They are: the share of words that the evidence lacks, in the worst claim and over all claims;
    whether anything objects; and whether the evidence is JSON, which an answer must reword.
    """
    texts = [document.text for document in inquiry.documents]
    known = set[str]().union(*map(_roots_of_document, texts))
    asked = _roots(inquiry.question) & known  # these are in any answer, right or wrong
    sizes, unknown = [], []
    for each in claims:
        roots = _roots(each.claim.text) - asked
        sizes.append(len(roots) + _SMOOTHING)
        unknown.append(0 if each.label.rules_opinion == "confirms" else len(roots - known))
    shares = [count / size for count, size in zip(unknown, sizes, strict=True)]
    overall = sum(unknown) / sum(sizes)
    objected = any(each.objected for each in claims)
    is_json = any(text.lstrip().startswith(("{", "[{")) for text in texts)
    found = [max(shares), overall, float(objected), float(is_json)]
    if scores:
        own = [lowest_score(scores, *each.label.statement[:2]) for each in claims]
        doubts = [1 - score.entailment if score else 1.0 for score in own]
        found.append(max(doubt * share for doubt, share in zip(doubts, shares, strict=True)))
        disputes = [
            score.contradiction
            for score, each in zip(own, claims, strict=True)
            if score and each.label.rules_opinion != "confirms"
        ]
        found.append(max(disputes, default=0.0))
    return found


def _chance(weights: Sequence[float], found: Sequence[float]) -> float:
    odds = sum(weight * sign for weight, sign in zip(weights, [1, *found], strict=True))
    return round(1 / (1 + math.exp(-odds)), 3)


def _roots(text: str) -> set[str]:
    """The first letters of each content word, so that "arrival" matches "arrives"."""
    if not text.isascii() and _UNSPACED.search(text):
        return {each.stem for each in words(text) if each.sort == "term"}
    return {each[:_ROOT] for each in set(lower_words(text)) - _GRAMMAR}


_roots_of_document = lru_cache(maxsize=16)(_roots)  # many cases may share one long document
