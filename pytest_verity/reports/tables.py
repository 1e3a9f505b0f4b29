"""A report's tables as rows of text, the first of them the heading."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pytest_verity.display import one_line
from pytest_verity.gate.report import Report

Rows = list[list[str]]

_LONGEST_CATEGORY = 36
_OUTCOMES = {"passed": "passed", "known_miss": "known miss", "failed": "failed", "error": "error"}
# Short enough that all seven fit in 80 columns.
_DECISIONS = {
    "accept": "accept",
    "partial": "partial",
    "needs_info": "needs_info",
    "hypothesis": "hypoth.",
    "contradiction": "contra.",
    "verifier_error": "v_error",
    "error": "error",
}


def metrics(report: Report) -> Rows:
    """Each metric with its count, interval, baseline value, change and verdict."""
    rows = []
    for name, metric in report["metrics"].items():
        if metric["value"] is None and not metric["thresholds"]:
            continue  # it applies to no case
        if metric["kind"] == "rate":
            cells = _rate(name, metric)
        else:
            cells = {"metric": name, "value": _number(metric["value"], ",")}
        cells["verdict"] = "by error" if _worse_by_error(metric) else metric["verdict"] or ""
        rows.append(cells)
    heading = ["metric", "value", "count", "95% CI"]
    if report["run"]["compared"]:
        heading += ["base", "change", "verdict"]
    elif any(row["verdict"] for row in rows):
        heading += ["verdict"]
    return [heading, *([row.get(column, "") for column in heading] for row in rows)]


def metrics_key(report: Report) -> str:
    """The footnote of the metrics' table."""
    if any(map(_worse_by_error, report["metrics"].values())):
        return "* lower is better; by error: worse only because a case had an error"
    return "* lower is better"


def categories(report: Report) -> Rows:
    """Results by category, or nothing where no case has one."""
    if not any(report["categories"]):
        return []
    rows = [["category", "cases", *_OUTCOMES.values()]]
    for name, counts in report["categories"].items():
        cells = (str(counts[key] or ".") for key in ("n", *_OUTCOMES))
        rows.append([one_line(name, _LONGEST_CATEGORY) or "(none)", *cells])
    return rows


def confusion(report: Report) -> Rows:
    """The confusion matrix: a row for each expected decision, and a column for each one made."""
    matrix = report["confusion"]
    seen = {name for expected, got in matrix.items() for name in (*expected.split(" or "), *got)}
    columns = [name for name in _DECISIONS if name in seen]
    order = sorted(matrix, key=lambda row: [columns.index(name) for name in row.split(" or ")])
    rows = [["expected \\ got", *(_DECISIONS[name] for name in columns)]]
    for expected in order:
        rows.append([expected, *(str(matrix[expected].get(name, ".")) for name in columns)])
    return rows


def signed(change: float) -> str:
    """A change in a rate, such as "+0.125"."""
    return f"{change:+.3f}" if change else "0"


def _worse_by_error(metric: Mapping[str, Any]) -> bool:
    """Whether the metric got worse only because a case had an error."""
    # A broken threshold has the verdict "failed", which stands whatever broke it.
    return bool(metric["verdict"] == "worse" and metric["moved_by_errors"])


def _rate(name: str, metric: Mapping[str, Any]) -> dict[str, str]:
    return {
        "metric": f"{name}*" if metric["lower_is_better"] else name,
        "value": _number(metric["value"], ".3f"),
        "count": f"{metric['count']}/{metric['n']}",
        "95% CI": "" if metric["low"] is None else f"{metric['low']:.2f}-{metric['high']:.2f}",
        "base": _number(metric["baseline"], ".3f"),
        "change": "" if metric["change"] is None else signed(metric["change"]),
    }


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
