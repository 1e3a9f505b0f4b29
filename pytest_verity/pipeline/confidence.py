"""The chance that everything a draft states is supported: a logistic model over a few signs.

`python -m benchmarks.accuracy DATA` fits the weights, and prints them.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from pytest_verity.models import Status
from pytest_verity.pipeline.claims import Settled, Subject
from pytest_verity.text import english
from pytest_verity.text.numerals import lower_words
from pytest_verity.text.words import words

# The constant comes first, then one weight for each of `signs`.
WEIGHTS = (1.94, -2.8, -4.36, -1.01, 1.34)
WEIGHTS_WITH_ENTAILMENT = (2.86, -3.09, -2.08, -1.7, 0.0, -2.35, -1.37)
REFUTED = 0.05  # the most that a draft with a refuted claim gets

_SMOOTHING = 4  # one unknown word of two says less than five of ten
_ROOT = 5  # letters
_GRAMMAR = english.FUNCTION_WORDS | english.NEGATORS | {"s", "t"}  # as in "it's" and "don't"
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")  # scripts with no gap between words


def signs(subject: Subject, settled: Sequence[Settled]) -> list[float]:
    """What speaks against a draft, each from 0 to 1. The entailment model's two come last.

    They are: the share of words that the evidence lacks, in the worst claim and over all claims;
    whether a check objects; and whether the evidence is JSON, which an answer must reword.
    """
    texts = [document.text for document in subject.inquiry.documents]
    known = set[str]().union(*map(_roots_of_document, texts))
    asked = _roots(subject.inquiry.question) & known  # these are in any answer, right or wrong
    sizes, unknown = [], []
    for each in settled:
        roots = _roots(each.claim.text) - asked
        sizes.append(len(roots) + _SMOOTHING)
        unknown.append(0 if each.opinion == "confirms" else len(roots - known))
    shares = [count / size for count, size in zip(unknown, sizes, strict=True)]
    overall = sum(unknown) / sum(sizes)
    objected = any(each.objected for each in settled)
    is_json = any(text.lstrip().startswith(("{", "[{")) for text in texts)
    found = [max(shares), overall, float(objected), float(is_json)]
    if subject.scores:
        scores = [subject.score(each.start, each.end) for each in settled]
        doubts = [1 - score.entailment if score else 1.0 for score in scores]
        found.append(max(doubt * share for doubt, share in zip(doubts, shares, strict=True)))
        disputes = [
            score.contradiction
            for score, each in zip(scores, settled, strict=True)
            if score and each.opinion != "confirms"
        ]
        found.append(max(disputes, default=0.0))
    return found


def estimate(subject: Subject, settled: Sequence[Settled]) -> float:
    """From 0 to 1. A draft that claims nothing states nothing unsupported."""
    if not settled:
        return 1.0
    constant, *weights = WEIGHTS_WITH_ENTAILMENT if subject.scores else WEIGHTS
    found = signs(subject, settled)
    odds = constant + sum(weight * sign for weight, sign in zip(weights, found, strict=True))
    chance = round(1 / (1 + math.exp(-odds)), 3)
    claims = [each.claim for each in settled]
    if any(claim.status is Status.REFUTED for claim in claims):
        return min(chance, REFUTED)
    if subject.options.mock or not subject.options.trusted:
        return chance
    # There is too little data to calibrate a verifier on, so it only picks the side of 0.5.
    if any(claim.status is Status.UNSUPPORTED for claim in claims):
        return min(chance, 0.49)
    return max(chance, 0.5) if all(claim.verified for claim in claims) else chance


def _roots(text: str) -> set[str]:
    """The first letters of each content word, so that "arrival" matches "arrives"."""
    if not text.isascii() and _UNSPACED.search(text):
        return {each.stem for each in words(text) if each.sort == "term"}
    return {each[:_ROOT] for each in set(lower_words(text)) - _GRAMMAR}


_roots_of_document = lru_cache(maxsize=16)(_roots)  # many cases may share one long document
