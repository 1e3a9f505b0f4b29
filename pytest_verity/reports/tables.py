"""A report's tables as rows of text, the first of them the heading."""

from __future__ import annotations

from pytest_verity.display import counted, one_line
from pytest_verity.gate.mistakes import INVENTION
from pytest_verity.gate.report import MetricRow, Report
from pytest_verity.reports import labels
from pytest_verity.reports.headline import RATES, is_wrong_on_purpose, mistakes

Rows = list[list[str]]

_COLUMNS = ("measure", "metric", "value", "count", "95% CI", "base", "change", "verdict")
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


def metrics(report: Report) -> dict[str, Rows]:
    """A table for each group of metrics. A row begins with the metric's label and its name."""
    found = {}
    for title, names in labels.grouped(shown_metrics(report)).items():
        rows = [_metric(name, report) for name in names]
        heading = [column for column in _COLUMNS if any(row.get(column) for row in rows)]
        found[title] = [heading, *([row.get(column, "") for column in heading] for row in rows)]
    return found


def shown_metrics(report: Report) -> dict[str, MetricRow]:
    """The metrics that are about some case, and those that a threshold needs."""
    rows = report["metrics"].items()
    return {name: row for name, row in rows if row["value"] is not None or row["thresholds"]}


def caveat(name: str, report: Report) -> str:
    """What a rate counts that its label wouldn't lead a reader to expect, if anything."""
    metric, parts = report["metrics"][name], []
    if metric["errors"]:
        parts.append(f"includes {counted(len(metric['errors']), 'error')}")
    # These say why a rate differs from its count in the headline.
    for kind in (kind for kind, rate in RATES.items() if rate == name):
        cases = [case for case in report["cases"] if name in case["scores"]]
        counted_as_right = [c for c in cases if c["scores"][name] != metric["lower_is_better"]]
        if excused := sum(mistakes(case).get(kind, False) for case in counted_as_right):
            parts.append(f"excuses a sample in {counted(excused, 'case')}")
        if meant := sum(map(is_wrong_on_purpose, cases)):
            parts.append(f"includes {meant:,} meant to be wrong")
        unjudged = sum(case["decision"] == "verifier_error" for case in cases)
        if unjudged and kind == INVENTION:
            parts.append(f"{unjudged:,} could not be checked")
    return "; ".join(parts)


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


def _worse_by_error(metric: MetricRow) -> bool:
    """Whether the metric got worse only because a case had an error."""
    # A broken threshold has the verdict "failed", which stands whatever broke it.
    return metric["verdict"] == "worse" and metric["moved_by_errors"]


def _metric(name: str, report: Report) -> dict[str, str]:
    """A metric's cells, by their column's heading."""
    metric, but = report["metrics"][name], caveat(name, report)
    cells = {"metric": name, "value": _number(metric["value"], ",")}
    return {
        "measure": labels.label(name) + (f" ({but})" if but else ""),
        **(_rate(name, metric) if metric["kind"] == "rate" else cells),
        "verdict": "by error" if _worse_by_error(metric) else metric["verdict"] or "",
    }


def _rate(name: str, metric: MetricRow) -> dict[str, str]:
    return {
        "metric": f"{name}*" if metric["lower_is_better"] else name,
        "value": _number(metric["value"], ".3f"),
        "count": f"{metric['count']}/{metric['n']}",
        "95% CI": "" if metric["low"] is None else f"{metric['low']:.2f}-{metric['high']:.2f}",
        "base": "" if metric["baseline"] is None else f"{metric['baseline']:.3f}",
        "change": "" if metric["change"] is None else signed(metric["change"]),
    }


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
