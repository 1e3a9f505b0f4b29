"""A report's tables as rows of text, the first of them the heading."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pytest_verity.display import counted, one_line
from pytest_verity.reports.json import STATUSES

Report = Mapping[str, Any]
Rows = list[list[str]]

# Short enough that all seven fit in 80 columns.
_COLUMNS = {
    "accept": "accept",
    "partial": "partial",
    "needs_info": "needs_info",
    "hypothesis": "hypoth.",
    "contradiction": "contra.",
    "verifier_error": "v_error",
    "error": "error",
}


def headline(report: Report) -> str:
    """How many cases ran, and how they did."""
    rows = report["categories"].values()
    passed, known, failed, errors = (sum(row[status] for row in rows) for status in STATUSES)
    parts = [f"{passed:,} passed"]
    parts += [f"{known:,} known miss{'es' * (known > 1)}"] * bool(known)
    parts += [f"{failed:,} failed"] * bool(failed) + [counted(errors, "error")] * bool(errors)
    return f"{counted(report['run']['ran'], 'case')}: {', '.join(parts)}"


def metrics(report: Report) -> Rows:
    """Each metric with its count, interval, baseline value, change and verdict."""
    rows = [["metric", "value", "count", "95% CI", "base", "change", "verdict"]]
    for name, row in report["metrics"].items():
        is_rate = row["kind"] == "rate"
        if not is_rate and row["value"] is None and not row["thresholds"]:
            continue
        rows.append(
            [
                name + "*" * (is_rate and row["lower_is_better"]),
                _number(row["value"], ".3f" if is_rate else ","),
                f"{row['count']}/{row['n']}" if is_rate else "",
                "" if row["low"] is None else f"{row['low']:.2f}-{row['high']:.2f}",
                _number(row["baseline"], ".3f") if is_rate else "",
                "" if row["change"] is None else f"{row['change']:+.3f}" if row["change"] else "0",
                row["verdict"] or "",
            ]
        )
    if not report["run"]["compared"]:
        judged = any(row[-1] for row in rows[1:])
        return [row[:4] + row[6:] * judged for row in rows]
    return rows


def categories(report: Report) -> Rows:
    """Results by category, or nothing where no case has one."""
    if not any(report["categories"]):
        return []
    return [["category", "cases", "passed", "known miss", "failed", "error"]] + [
        [one_line(name, 36) or "(none)", *(str(row[key] or ".") for key in ("n", *STATUSES))]
        for name, row in report["categories"].items()
    ]


def confusion(report: Report) -> Rows:
    """Expected decisions against those that were made."""
    matrix = report["confusion"]
    seen = {name for expected, got in matrix.items() for name in (*expected.split(" or "), *got)}
    columns = [name for name in _COLUMNS if name in seen]
    order = sorted(matrix, key=lambda row: [columns.index(name) for name in row.split(" or ")])
    return [["expected \\ got", *(_COLUMNS[name] for name in columns)]] + [
        [expected, *(str(matrix[expected].get(name, ".")) for name in columns)]
        for expected in order
    ]


def change(case: Mapping[str, Any]) -> str:
    """A case's result in the baseline, and now."""
    before, now = (
        f"{result['decision']} ({result['grade'] or 'no grade'})"
        for result in (case["baseline"], case)
    )
    if before != now:
        return f"{before} -> {now}"
    return "; ".join(case["misses"]) or f"no longer misses {', '.join(case['baseline']['misses'])}"


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
