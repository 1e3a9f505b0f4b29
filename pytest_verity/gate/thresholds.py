"""Bounds on metrics, such as `grounded_accept >= 0.9`."""

from __future__ import annotations

import operator
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from pytest_verity.errors import SettingsError, closest
from pytest_verity.gate.metrics import AMOUNTS

_COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "==": operator.eq,
}
_LINE = re.compile(r"(\w+)\s*(>=|<=|==|>|<)\s*([0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)\s*(%?)")


@dataclass(frozen=True, slots=True)
class Threshold:
    """A bound that a metric of a complete run must keep."""

    metric: str
    comparison: str
    bound: float

    def holds(self, value: float | None) -> bool:
        """Whether the value keeps the bound. A metric with nothing to count keeps none."""
        return value is not None and bool(_COMPARISONS[self.comparison](value, self.bound))

    def __str__(self) -> str:
        return f"{self.comparison} {self.bound:.15g}"


def parse_thresholds(lines: Iterable[str]) -> list[Threshold]:
    """One threshold for each line that is more than a comment."""
    texts = (line.partition("#")[0].strip() for line in lines)
    return [_parse(text) for text in texts if text]


def check_names(thresholds: Iterable[Threshold], rates: Collection[str]) -> None:
    """Raise `SettingsError` for a threshold on a metric that doesn't exist."""
    names = [*rates, *AMOUNTS]
    for threshold in thresholds:
        if threshold.metric not in names:
            nearest = closest(threshold.metric, names)
            hint = f"Did you mean {nearest}?" if nearest else f"There are: {', '.join(names)}"
            raise SettingsError(f"verity_thresholds: unknown metric {threshold.metric}. {hint}")


def _parse(text: str) -> Threshold:
    match = _LINE.fullmatch(text.lower())
    if not match:
        raise SettingsError(
            f"verity_thresholds: can't read {text!r}. Write a metric, one of >= <= > < ==, and "
            "a number on each line, such as: grounded_accept >= 0.9"
        )
    metric, comparison, number, percent = match.groups()
    bound = float(f"{number}e-2" if percent else number)
    if metric not in AMOUNTS and bound > 1:
        raise SettingsError(f"verity_thresholds: {text!r}: a rate is a share from 0 to 1")
    return Threshold(metric, comparison, bound)
