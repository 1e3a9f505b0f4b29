"""The chance that everything a draft states is supported: a logistic model over a few signs.

Each sign is a share, never a length. `python -m benchmarks.accuracy DATA` prints the weights.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from pytest_verity.checks.evidence import Evidence
from pytest_verity.checks.similarity import matched
from pytest_verity.models import Claim, Status
from pytest_verity.pipeline.claims import Opinions

# The constant comes first, then one weight for each of `signs`.
WEIGHTS = (2.67, -5.39, -2.81, -2.1)
WEIGHTS_WITH_ENTAILMENT = (2.77, -2.8, -2.7, -1.79, -2.34, -1.32)

_SMOOTHING = 4  # one unknown word of two says less than five of ten
REFUTED = 0.05  # the most that a draft with a refuted claim gets


def signs(claims: Sequence[Opinions], evidence: Evidence, question: str) -> list[float]:
    """What speaks against a draft, each from 0 to 1. The entailment model's two come last."""
    asked = evidence.read(question).terms & evidence.vocabulary
    sizes, unknown = [], []
    for claim in claims:
        terms = evidence.read(claim.text).terms - asked
        sizes.append(len(terms) + _SMOOTHING)
        unknown.append(0 if claim.confirmed else len(terms - matched(terms, evidence.vocabulary)))
    shares = [count / size for count, size in zip(unknown, sizes, strict=True)]
    objected = any(claim.finding and not claim.confirmed for claim in claims)
    found = [max(shares), sum(unknown) / sum(sizes), float(objected)]
    if any(claim.score for claim in claims):
        doubts = [1 - claim.score.entailment if claim.score else 1.0 for claim in claims]
        found.append(max(doubt * share for doubt, share in zip(doubts, shares, strict=True)))
        open_scores = [claim.score for claim in claims if claim.score and not claim.confirmed]
        found.append(max((score.contradiction for score in open_scores), default=0.0))
    return found


def estimate(
    opinions: Sequence[Opinions],
    settled: Sequence[Claim],
    evidence: Evidence,
    question: str,
    *,
    trusted: bool,
) -> float:
    """From 0 to 1. A draft that claims nothing states nothing unsupported."""
    if not opinions:
        return 1.0
    found = signs(opinions, evidence, question)
    constant, *weights = WEIGHTS if len(found) < len(WEIGHTS) else WEIGHTS_WITH_ENTAILMENT
    odds = constant + sum(weight * sign for weight, sign in zip(weights, found, strict=True))
    chance = round(1 / (1 + math.exp(-odds)), 3)
    if any(claim.status is Status.REFUTED for claim in settled):
        return min(chance, REFUTED)
    # There is no data to calibrate a verifier on, so a trusted one only picks the side of 0.5.
    judged = [claim for claim in settled if claim.settled_by == "verifier"] if trusted else []
    if any(claim.status is Status.UNSUPPORTED for claim in judged):
        return min(chance, 0.49)
    return max(chance, 0.5) if judged and all(claim.verified for claim in settled) else chance
