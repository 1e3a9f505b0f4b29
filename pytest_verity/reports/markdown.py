"""The summary as Markdown, for `--verity-markdown` and GitHub's job summary."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pytest_verity.display import escape_markdown as escape
from pytest_verity.reports import tables
from pytest_verity.reports.tables import Report, Rows

__all__ = ["escape", "render", "table"]

_MOST_ROWS = 100  # GitHub drops a job summary of more than 1 MB
_LONGEST_CELL = 400


def render(report: Report) -> str:
    """The verdict and its reasons, the tables, and the cases that need a look."""
    gate = report["gate"]
    blocks = [
        f"## Verity gate {'passed' if gate['passed'] else 'failed'}",
        escape(f"{tables.headline(report)}. Model: {report['model']} ({report['mode']})."),
        _bullets(gate["reasons"]),
        escape(gate["advice"] or ""),
        *(f"> {escape(note)}" for note in report["notes"]),
    ]
    if report["cases"]:
        failing = [
            [case["id"], f"{case['path']}:{case['line']}", case["change"] or case["outcome"], why]
            for case in report["cases"]
            if case["outcome"] in ("failed", "error")
            for why in [case["error"] or "; ".join(case["misses"]) or tables.change(case)]
        ]
        fixed = [[c["id"], tables.change(c)] for c in report["cases"] if c["change"] == "fixed"]
        blocks += [
            table("Failing cases", [["case", "where", "outcome", "why"], *failing]),
            table("Fixed cases", [["case", "change"], *fixed]),
            table("Metrics", tables.metrics(report), numbers=True),
            "\\* Lower is better.",
            table("Categories", tables.categories(report), numbers=True),
            table("Decisions", tables.confusion(report), numbers=True),
        ]
    return "\n\n".join(block for block in blocks if block) + "\n"


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {escape(text)}" for text in texts)


def table(title: str, rows: Rows, *, numbers: bool = False) -> str:
    """A titled table whose first row is its heading, or nothing if it has no other."""
    if len(rows) < 2:
        return ""

    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(escape(cell, _LONGEST_CELL) for cell in cells) + " |"

    heading, *body = rows
    rule = "|---|" + ("--:|" if numbers else "---|") * (len(heading) - 1)
    lines = [f"### {title}", "", line(heading), rule, *map(line, body[:_MOST_ROWS])]
    if len(body) > _MOST_ROWS:
        lines += ["", f"And {len(body) - _MOST_ROWS:,} more."]
    return "\n".join(lines)
