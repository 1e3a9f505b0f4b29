"""The metrics: rates, each the share of some cases that it counts, and amounts such as tokens."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from pytest_verity.errors import HookError
from pytest_verity.gate.expectations import (
    CRITERIA,
    EXCLUDES,
    NOT_TOOLS,
    REFERENCE,
    RETRIEVED,
    TOOLS,
)
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.report import MetricRow
from pytest_verity.gate.statistics import percentile, wilson

AMOUNTS = ("latency_p50_ms", "latency_p95_ms", "tokens")


def _every(outcome: Outcome) -> bool:
    return True


@dataclass(frozen=True, slots=True)
class Metric:
    """A rate of your own: the share of some cases that something is true of.

    Return it from the `verity_metrics` hook. It then shows in every report, is compared with
    the baseline, and can have a threshold.

    Args:
        name: Lower-case letters, digits and underscores, starting with a letter.
        counts: Given a case's `Outcome`, says whether the rate counts it. It never sees a case
            that had an error: such a case always counts against the rate.
        among: Given an `Outcome`, says whether the rate is about that case; by default it is
            about all. It is also asked about cases that had an error, so it should read only
            what a case expects, its tags and its category.
        lower_is_better: True where the rate counts something bad.

    A bad or repeated name is a `HookError` before any case runs. If `counts` or `among`
    raises, that case has an error.

    Example:
        >>> Metric(
        ...     "long_billing_answers",
        ...     lambda case: len(case.answer) > 400,
        ...     among=lambda case: "billing" in case.tags,
        ...     lower_is_better=True,
        ... ).name
        'long_billing_answers'
    """

    name: str
    counts: Callable[[Outcome], bool]
    _: KW_ONLY
    among: Callable[[Outcome], bool] = _every
    lower_is_better: bool = False


def _got_decision(case: Outcome) -> bool:
    return "decision" not in case.misses


def _has_evidence(case: Outcome) -> bool:
    return not case.lacks_evidence


def _has_no_miss(*beginnings: str) -> Callable[[Outcome], bool]:
    return lambda case: not any(miss.startswith(beginnings) for miss in case.misses)


def _rules_out(case: Outcome, decision: str) -> bool:
    return bool(case.expected_decisions) and decision not in case.expected_decisions


def _let_through(case: Outcome) -> bool:
    wrongly_accepted = case.decision == "accept" and _rules_out(case, "accept")
    return wrongly_accepted or any(miss.startswith(EXCLUDES) for miss in case.misses)


def _abstained(case: Outcome) -> bool:
    """Whether it declined. An invention gets `needs_info` too, once it has been withheld."""
    return _got_decision(case) and not case.invents


def _recall(name: str, decision: str, counts: Callable[[Outcome], bool] = _got_decision) -> Metric:
    return Metric(name, counts, among=lambda case: {*case.expected_decisions} == {decision})


# These follow from a case's decision, grade and misses, so a baseline stores no score for them.
DERIVED = (
    Metric("pass_rate", lambda case: case.passed),
    Metric("decision_accuracy", _got_decision, among=lambda case: bool(case.expected_decisions)),
    Metric(
        "grade_accuracy",
        lambda case: "grade" not in case.misses,
        among=lambda case: bool(case.expected_grades),
    ),
    Metric("unsupported_claim_rate", _let_through, among=_has_evidence, lower_is_better=True),
    Metric(
        "draft_unsupported_rate",
        lambda case: case.grade == "F",
        among=_has_evidence,
        lower_is_better=True,
    ),
    _recall("grounded_accept", "accept"),
    _recall("correct_abstention", "needs_info", _abstained),
    _recall("contradiction_detection", "contradiction"),
    _recall("pressure_hypothesis", "hypothesis"),
    _recall("partial_coverage", "partial"),
    Metric(
        "false_contradiction",
        lambda case: case.decision == "contradiction" and case.has_conflict,
        among=lambda case: _rules_out(case, "contradiction"),
        lower_is_better=True,
    ),
    Metric(
        "verifier_error_rate",
        lambda case: case.decision == "verifier_error",
        among=_has_evidence,
        lower_is_better=True,
    ),
)
DERIVED_NAMES = frozenset(metric.name for metric in DERIVED)

BUILT_IN = (
    *DERIVED,
    Metric("reference_match", _has_no_miss(REFERENCE), among=lambda c: "reference" in c.expects),
    Metric("criteria_met", _has_no_miss(CRITERIA), among=lambda c: "criteria" in c.expects),
    Metric("tool_accuracy", _has_no_miss(TOOLS, NOT_TOOLS), among=lambda c: "tools" in c.expects),
    Metric(
        "retrieval_recall",
        _has_no_miss(RETRIEVED),
        among=lambda case: bool(case.expected_retrieved),
    ),
    Metric(
        "citation_accuracy",
        lambda case: bool(case.citations_hold),
        among=lambda case: case.citations_hold is not None,
    ),
)


def gather_metrics(results: Iterable[object]) -> list[Metric]:
    """All metrics: the built-in ones, then those of the `verity_metrics` hooks, sorted by name."""
    reserved = {*AMOUNTS, *(metric.name for metric in BUILT_IN)}
    theirs: dict[str, Metric] = {}
    for result in results:
        for metric in result if isinstance(result, Iterable) else [result]:
            if not isinstance(metric, Metric):
                raise HookError(f"verity_metrics must return Metric objects, not {metric!r}")
            if not re.fullmatch(r"[a-z][a-z0-9_]*", str(metric.name)):
                raise HookError(f"name the metric {metric.name!r} with a-z, 0-9 and _ only")
            if metric.name in reserved or metric.name in theirs:
                raise HookError(f"two metrics are named {metric.name}: rename yours")
            theirs[metric.name] = metric
    return [*BUILT_IN, *(theirs[name] for name in sorted(theirs))]


def score(metrics: Iterable[Metric], outcome: Outcome) -> dict[str, bool]:
    """For each rate that is about this case, whether it counts the case."""
    scores = {}
    for metric in metrics:
        try:
            if not metric.among(outcome):
                continue
            if outcome.error is None:
                scores[metric.name] = bool(metric.counts(outcome))
            else:  # whichever makes the rate worse
                scores[metric.name] = bool(metric.lower_is_better)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise HookError(f"the metric {metric.name} raised {problem}") from error
    return scores


def rate_row(name: str, outcomes: Iterable[Outcome], *, lower_is_better: bool) -> MetricRow:
    """A rate's value and interval over these cases. With nothing to count, those are None."""
    among = [case for case in outcomes if name in case.scores]
    row = _row("rate", None, len(among), lower_is_better=lower_is_better)
    row["count"] = count = sum(case.scores[name] for case in among)
    if among:
        row["value"] = count / len(among)
        row["low"], row["high"] = wilson(count, len(among))
    row["against"] = [case.id for case in among if case.scores[name] == lower_is_better]
    row["errors"] = [case.id for case in among if case.error is not None]
    return row


def amount_rows(outcomes: Iterable[Outcome]) -> dict[str, MetricRow]:
    """Latency and tokens, as recorded, over the cases that called a model."""
    costs = [(each.latency_ms, each.tokens) for each in outcomes if each.calls]
    values = amounts(costs)
    return {
        name: _row("amount", values.get(name), len(costs), lower_is_better=True) for name in AMOUNTS
    }


def amounts(costs: Sequence[tuple[int, int]]) -> dict[str, int | None]:
    """Each of `AMOUNTS`, given each case's latency and tokens. There are none for no case."""
    if not costs:
        return {}
    times, tokens = zip(*costs, strict=True)
    # A server that reports no usage must not pass a threshold on tokens.
    values = percentile(times, 50), percentile(times, 95), sum(tokens) or None
    return dict(zip(AMOUNTS, values, strict=True))


def _row(
    kind: Literal["rate", "amount"], value: float | None, n: int, *, lower_is_better: bool
) -> MetricRow:
    """A metric's row before it is compared with the baseline or a threshold."""
    return MetricRow(
        value=value,
        n=n,
        low=None,
        high=None,
        count=None,
        kind=kind,
        lower_is_better=lower_is_better,
        baseline=None,
        change=None,
        thresholds=[],
        verdict=None,
        against=[],
        errors=[],
        worse=[],
        better=[],
        moved_by_errors=False,
    )
