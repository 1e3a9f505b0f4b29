"""The interval beside each rate, and the test that tells a drop from noise."""

from __future__ import annotations

import math
from collections.abc import Sequence

SIGNIFICANCE = 0.05
_Z = 1.959963984540054  # the normal quantile of a two-sided 95% interval


def wilson(count: int, n: int) -> tuple[float, float]:
    """The 95% Wilson score interval of the share `count / n`, where `n` is at least 1."""
    centre = (count + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * math.sqrt(count * (n - count) / n + _Z**2 / 4) / (n + _Z**2)
    return (0.0 if count == 0 else centre - reach, 1.0 if count == n else centre + reach)


def mcnemar(worse: int, better: int, *, two_sided: bool = False) -> float:
    """The exact p-value for paired cases of which `worse` got worse and `better` got better.

    One-sided, it is the chance of at least this many getting worse if each flip were a coin toss.
    """
    flips = worse + better
    ways = total = 1
    for taken in range(min(worse, better) if two_sided else better):
        ways = ways * (flips - taken) // (taken + 1)
        total += ways
    return min(1.0, total * (2 if two_sided else 1) / (1 << flips))


def percentile(values: Sequence[int], percent: int) -> int:
    """The nearest-rank percentile of at least one value."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]
