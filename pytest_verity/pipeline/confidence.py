"""The chance that everything a draft states is supported."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pytest_verity.pipeline.claims import Opinions
from pytest_verity.pipeline.evidence import Evidence


def estimate(
    claims: Sequence[Opinions], evidence: Evidence, question: str, *, trusted: bool
) -> float:
    """From 0 to 1."""
    shares = [
        len(terms & evidence.vocabulary) / len(terms)
        for claim in claims
        if (terms := evidence.read(claim.text).terms)
    ]
    return round(1 / (1 + math.exp(3 - 6 * min(shares, default=1))), 3)
