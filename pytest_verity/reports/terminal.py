"""The summary at the end of a run, as lines with an optional colour."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from pytest_verity.display import columns, counted, one_line, wrapped
from pytest_verity.gate.judge import Reason
from pytest_verity.gate.report import Report
from pytest_verity.reports import changes, contents, tables
from pytest_verity.reports.headline import headline
from pytest_verity.reports.tables import Rows

Line = tuple[str, str | None]

# By the last word of a metric's row.
_VERDICT_COLOURS = {
    "worse": "red",
    "failed": "red",
    "error": "red",
    "tolerated": "yellow",
    "better": "green",
}
_MOST_LISTED = 10
_MOST_CHANGES = 3
_SHORT_ANSWER, _LONG_ANSWER = 160, 2_000  # characters of a changed answer, without -v and with it


def summary(report: Report, width: int, *, everything: bool) -> Iterator[Line]:
    """The headline, the tables, the changes and the notes. `everything` cuts no list short."""
    sentence, caveats = headline(report)
    yield from paragraph(sentence, width, "bold")
    if caveats:
        yield from paragraph(caveats, width)
    if report["cases"]:
        yield "", None
        yield contents.breakdown(report), None
        yield from metrics(tables.metrics(report), width)
        yield from paragraph(tables.metrics_key(report), width)
        yield from _table(tables.categories(report), width)
        yield from _table(tables.confusion(report), width)
    for change, colour in (("regressed", "red"), ("fixed", "green")):
        entries = [
            f"{case['id']}: {contents.change(case)}"
            for case in report["cases"]
            if case["change"] == change
        ]
        yield from section(f"{change.capitalize()}:", entries, width, colour, everything=everything)
    yield from _changed_answers(report, width, everything=everything)
    samples = [f"{name}: {count}. {example}" for name, count, example in contents.sampled(report)]
    yield from section("Samples:", samples, width, None, everything=everything)
    if report["notes"]:
        yield "", None
    for note in report["notes"]:
        yield from paragraph(note, width, "yellow")


def metrics(groups: Mapping[str, Rows], width: int) -> Iterator[Line]:
    """Tables of metrics by their titles, in the same columns, with each label above its figures."""
    labels: list[str | None] = []  # None for a table's heading
    figures = []
    for title, (heading, *rows) in groups.items():
        labels += [None, *(row[0] for row in rows)]
        figures += [[title, *heading[2:]], *([f"  {name}", *cells] for _, name, *cells in rows)]
    lines = _aligned(figures, gap=2)
    if any(columns(line) > width for line in lines):
        lines = _aligned(figures, gap=1)
    for label, line in zip(labels, lines, strict=True):
        if label is None:
            yield "", None
            yield line, "bold"
        else:
            yield from paragraph(label, width)
            yield line, _VERDICT_COLOURS.get(line.split()[-1])


def section(
    title: str, entries: Sequence[str], width: int, colour: str | None, *, everything: bool
) -> Iterator[Line]:
    """A titled list, or nothing if it is empty."""
    if not entries:
        return
    yield "", None
    yield title, colour
    shown = entries if everything else entries[:_MOST_LISTED]
    for entry in shown:
        yield from ((line, None) for line in wrapped("- ", one_line(entry), width))
    if len(shown) < len(entries):
        yield f"and {len(entries) - len(shown):,} more (-v lists them)", None


def paragraph(text: str, width: int, colour: str | None = None) -> Iterator[Line]:
    """Running text, wrapped."""
    return ((line, colour) for line in wrapped("", one_line(text), width))


def failure(reasons: Sequence[Reason], width: int) -> Iterator[Line]:
    """Why the gate failed: each reason, then a last line with the first one and its advice."""
    if len(reasons) > 1 or reasons[0].detail:
        entries = [str(reason) for reason in reasons]
        yield from section("Why the gate failed:", entries, width, None, everything=True)
    yield f"Gate failed: {reasons[0].summary}. {reasons[0].advice}", "red"


def _changed_answers(report: Report, width: int, *, everything: bool) -> Iterator[Line]:
    changed = set(report["changed"])
    found = changes.among(case for case in report["cases"] if case["id"] in changed)
    if not found:
        return
    yield "", None
    yield f"{counted(len(found), 'answer')} changed since the baseline:", "yellow"
    shown = found if everything else found[:_MOST_CHANGES]
    for change in shown:
        words, *rest = changes.as_text(change, _LONG_ANSWER if everything else _SHORT_ANSWER)
        lines = wrapped("- ", f"{one_line(change.id)}: {words}", width)
        lines += (line for text in rest for line in wrapped("  ", text, width))
        yield from ((line, None) for line in lines)
    if len(shown) < len(found):
        yield f"and {len(found) - len(shown):,} more (-v and the reports show them)", None


def _table(rows: Rows, width: int) -> Iterator[Line]:
    if len(rows) < 2:
        return
    lines = _aligned(rows, gap=2)
    if max(map(columns, lines)) > width:
        rows = [each for row in rows for each in _one_decision_a_line(row)]
        lines = _aligned(rows, gap=2)
    if max(map(columns, lines)) > width:
        lines = _aligned(rows, gap=1)
    yield "", None
    yield lines[0], "bold"
    yield from ((line, None) for line in lines[1:])


def _aligned(rows: Rows, gap: int) -> list[str]:
    """The rows as aligned lines. tabulate could do it, but importing it would slow every run."""
    widths = [max(map(columns, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = []
    for label, *cells in rows:
        line = label + " " * (widths[0] - columns(label))
        for cell, room in zip(cells, widths[1:], strict=False):
            line += cell.rjust(gap + room)
        lines.append(line.rstrip())
    return lines


def _one_decision_a_line(row: list[str]) -> Rows:
    """A row whose label is such as "accept or partial", as several narrower rows."""
    first, *rest = row[0].replace(" or ", " or\n").split("\n")
    return [[first, *row[1:]], *([label, *[""] * len(row[1:])] for label in rest)]
