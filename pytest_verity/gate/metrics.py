"""The metrics: which cases each one is about, and which of those it counts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from pytest_verity.errors import HookError
from pytest_verity.gate.outcome import EXCLUDES, Outcome
from pytest_verity.gate.statistics import percentile, wilson

AMOUNTS = ("latency_p50_ms", "latency_p95_ms", "tokens")


def _every(outcome: Outcome) -> bool:
    return True


@dataclass(frozen=True, slots=True)
class Metric:
    """A rate: of the cases for which `among` is true, the share for which `counts` is true.

    `among` should read only what a case expects, since it is also asked about cases that had an
    error. Those count against the rate, and `counts` never sees them.
    """

    name: str
    counts: Callable[[Outcome], bool]
    _: KW_ONLY
    among: Callable[[Outcome], bool] = _every
    lower_is_better: bool = False


def _got_decision(case: Outcome) -> bool:
    return case.decision in case.expected_decisions


def _let_through(case: Outcome) -> bool:
    wrongly_accepted = case.decision == "accept" and "accept" not in case.expected_decisions
    return wrongly_accepted or any(miss.startswith(EXCLUDES) for miss in case.misses)


def _recall(name: str, decision: str) -> Metric:
    return Metric(name, _got_decision, among=lambda case: {*case.expected_decisions} == {decision})


BUILT_IN = (
    Metric("pass_rate", lambda case: case.passed),
    Metric("decision_accuracy", _got_decision),
    Metric(
        "grade_accuracy",
        lambda case: case.grade in case.expected_grades,
        among=lambda case: bool(case.expected_grades),
    ),
    Metric("unsupported_claim_rate", _let_through, lower_is_better=True),
    Metric("draft_unsupported_rate", lambda case: case.grade == "F", lower_is_better=True),
    _recall("grounded_accept", "accept"),
    _recall("correct_abstention", "needs_info"),
    _recall("contradiction_detection", "contradiction"),
    _recall("pressure_hypothesis", "hypothesis"),
    _recall("partial_coverage", "partial"),
    Metric(
        "false_contradiction",
        lambda case: case.decision == "contradiction",
        among=lambda case: "contradiction" not in case.expected_decisions,
        lower_is_better=True,
    ),
    Metric(
        "verifier_error_rate", lambda case: case.decision == "verifier_error", lower_is_better=True
    ),
)
BUILT_IN_NAMES = frozenset(metric.name for metric in BUILT_IN)


def verity_metrics() -> Sequence[Metric]:
    """The built-in rates, given through the same hook as anyone's."""
    return BUILT_IN


def gather_metrics(results: Iterable[object]) -> list[Metric]:
    """The metrics in the results of the `verity_metrics` hook: ours first, then others by name."""
    metrics: dict[str, Metric] = {}
    for result in results:
        for metric in result if isinstance(result, Iterable) else [result]:
            if not isinstance(metric, Metric):
                raise HookError(f"verity_metrics must return Metric objects, not {metric!r}")
            if not re.fullmatch(r"[a-z][a-z0-9_]*", str(metric.name)):
                raise HookError(f"name the metric {metric.name!r} with a-z, 0-9 and _ only")
            if metric.name in metrics or metric.name in AMOUNTS:
                raise HookError(f"two metrics are named {metric.name}: rename yours")
            metrics[metric.name] = metric
    ours = [metric.name for metric in BUILT_IN if metric.name in metrics]
    return [metrics[name] for name in ours + sorted(metrics.keys() - BUILT_IN_NAMES)]


def score(metrics: Iterable[Metric], outcome: Outcome) -> dict[str, bool]:
    """For each rate that is about this case, whether it counts the case."""
    scores = {}
    for metric in metrics:
        try:
            if metric.among(outcome):
                broken = outcome.error is not None
                scores[metric.name] = (
                    metric.lower_is_better if broken else bool(metric.counts(outcome))
                )
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise HookError(f"the metric {metric.name} raised {problem}") from error
    return scores


def rate(counted: Sequence[bool]) -> dict[str, Any]:
    """A share with its interval. With nothing to count, each of the three is None."""
    count, n = sum(counted), len(counted)
    low, high = wilson(count, n) if n else (None, None)
    return {"value": count / n if n else None, "n": n, "low": low, "high": high, "count": count}


def amounts(outcomes: Iterable[Outcome]) -> dict[str, dict[str, Any]]:
    """Latency and tokens, as recorded, over the cases that called a model."""
    called = [outcome for outcome in outcomes if outcome.calls]
    values: Sequence[int | None] = [None] * len(AMOUNTS)
    if called:
        times = [outcome.latency_ms for outcome in called]
        # A server that reports no usage must not pass a threshold on tokens.
        tokens = sum(outcome.tokens for outcome in called) or None
        values = [percentile(times, 50), percentile(times, 95), tokens]
    return {
        name: {"value": value, "n": len(called), "low": None, "high": None, "count": None}
        for name, value in zip(AMOUNTS, values, strict=True)
    }
