"""`verity compare`: two runs side by side."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from pytest_verity.display import counted, escape_markdown, listed, one_line, printable, wrapped
from pytest_verity.gate.compare import PairedRate, RunComparison, compare, passed
from pytest_verity.gate.report import Report, ReportedCase
from pytest_verity.reports import changes, contents, json, labels, markdown, terminal
from pytest_verity.reports.changes import AnswerChange
from pytest_verity.reports.headline import headline, mistakes
from pytest_verity.reports.tables import Rows, signed

_WIDTH = 80
_LONGEST_ANSWER = 2_000
_OTHER_EXPECTATIONS = [
    "contains",
    "excludes",
    "says",
    "retrieved",
    "reference",
    "criteria",
    "tools",
    "not_tools",
]
_KEY = (
    "+ and - count the cases that got better and worse in B. p is a two-sided exact McNemar test, "
    "not corrected for the number of metrics. * Lower is better."
)


class _Table(NamedTuple):
    title: str
    rows: Rows


class _ChangedAnswers(NamedTuple):
    found: list[AnswerChange]
    before: str  # the first run's name
    after: str


class _Metrics(NamedTuple):
    groups: dict[str, Rows]  # by title


_Block = str | _Table | _Metrics | _ChangedAnswers  # a string is a paragraph


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", type=Path, metavar="A.json", help="the run to compare against")
    parser.add_argument("b", type=Path, metavar="B.json", help="the run to judge")
    parser.add_argument("--markdown", action="store_true", help="print Markdown")


def run(arguments: argparse.Namespace) -> int:
    paths = arguments.a, arguments.b
    a, b = map(json.read, paths)
    names = _names(paths, a, b)
    comparison = compare(a, b, names)
    before = {old["id"]: mistakes(old) for old, _ in comparison.pairs}
    blocks = [
        f"{names[1]}: {headline(b, before, names[0])}",
        _heading("A", paths[0], a),
        _heading("B", paths[1], b),
        *_blocks(comparison, *names),
    ]
    print("\n\n".join(map(_as_markdown if arguments.markdown else _as_text, blocks)))
    return 0


def _names(paths: tuple[Path, Path], a: Report, b: Report) -> tuple[str, str]:
    """What to call the runs: the first of their models, file names and paths that differ."""
    choices = [
        (a["model"], b["model"]),
        (paths[0].name, paths[1].name),
        (str(paths[0]), str(paths[1])),
    ]
    return next(((first, second) for first, second in choices if first != second), ("A", "B"))


def _heading(label: str, path: Path, report: Report) -> str:
    return f"{label}: {path}, {report['model']} ({report['mode']}), {contents.breakdown(report)}"


def _blocks(comparison: RunComparison, a: str, b: str) -> Iterator[_Block]:
    for why, ids in comparison.left_out.items():
        yield f"Left out, {why} ({len(ids):,}): {listed(ids)}"
    yield from _flipped(comparison, a, b)
    found = [change for pair in comparison.pairs if (change := changes.between_runs(*pair))]
    if found:
        yield _ChangedAnswers(found, a, b)
    yield f"Rates (A is {a}, B is {b})"
    heading = ["measure", "metric", "n", "A", "B", "change", "+", "-", "p", "B is"]
    rates = {name: _rate(name, rate) for name, rate in comparison.rates.items()}
    yield _grouped(heading, rates)
    yield _KEY
    if errors := sum(any(case["error"] for case in pair) for pair in comparison.pairs):
        yield f"{counted(errors, 'case')} had an error in a run, which counts against its rates."
    if comparison.amounts:
        costs = {name: _amount(name, values) for name, values in comparison.amounts.items()}
        yield _grouped(["measure", "metric", "A", "B"], costs)
    answers = f"{counted(len(found), 'answer')} changed." if found else "No answer changed."
    yield f"{_finding(comparison.rates['pass_rate'], a, b)} {answers}"


def _flipped(comparison: RunComparison, a: str, b: str) -> Iterator[_Table]:
    """The cases whose result differs, with those that got worse first."""
    titles = {
        (True, False): f"Passed in {a} only",
        (False, True): f"Passed in {b} only",
        (False, False): "Missed in both, with another result",
    }
    for (in_a, in_b), title in titles.items():
        rows = [
            [one["id"], _result(one), _result(other)]
            for one, other in comparison.pairs
            if (passed(one), passed(other)) == (in_a, in_b)
            and (in_a != in_b or _result(one) != _result(other))
        ]
        if rows:
            yield _Table(title, [["case", a, b], *rows])


def _grouped(heading: list[str], rows: dict[str, list[str]]) -> _Metrics:
    groups = labels.grouped(rows).items()
    return _Metrics({title: [heading, *(rows[name] for name in names)] for title, names in groups})


def _amount(name: str, values: tuple[int | None, int | None]) -> list[str]:
    return [labels.label(name), name, *("-" if each is None else f"{each:,}" for each in values)]


def _rate(name: str, rate: PairedRate) -> list[str]:
    return [
        labels.label(name),
        f"{name}*" if rate.lower_is_better else name,
        str(rate.n),
        f"{rate.in_a / rate.n:.3f}",
        f"{rate.in_b / rate.n:.3f}",
        signed((rate.in_b - rate.in_a) / rate.n),
        str(rate.better),
        str(rate.worse),
        rate.shown_p,
        rate.verdict,
    ]


def _result(case: ReportedCase) -> str:
    """The decision and the grade, and which other kinds of expectation were missed."""
    # A line of `misses` begins with its kind, unless it is of a sample.
    missed = {miss.partition(":")[0] for miss in (*case["misses"], *case["missed"])}
    kinds = [kind for kind in _OTHER_EXPECTATIONS if kind in missed]
    kinds += sorted(kind for kind in missed if kind.startswith("x-"))
    return ", ".join([contents.result(case), *(f"{kind} missed" for kind in kinds)])


def _finding(rate: PairedRate, a: str, b: str) -> str:
    shared = counted(rate.n, "shared case")
    if rate.verdict == "same":
        return f"No case flipped: both runs pass {rate.in_a:,} of {shared}."
    finding = f"{b} is significantly {rate.verdict}"
    if rate.verdict == "unclear":
        finding = "The difference is not significant"
    p = rate.shown_p if rate.shown_p.startswith("<") else f"= {rate.shown_p}"
    return (
        f"{finding}: of {shared}, {rate.better:,} passed in {b} only "
        f"and {rate.worse:,} in {a} only (p {p})."
    )


def _as_text(block: _Block) -> str:
    if isinstance(block, str):
        lines = wrapped("", one_line(block), _WIDTH)
    elif isinstance(block, _Metrics):
        _blank, *lines = (text for text, _ in terminal.metrics(block.groups, _WIDTH))
    elif isinstance(block, _ChangedAnswers):
        title = f"Changed answers: [-only in {block.before}-] {{+only in {block.after}+}}"
        lines = wrapped("", one_line(title), _WIDTH)
        for change in block.found:
            lines += ["", one_line(change.id)]
            texts = changes.as_text(change, _LONGEST_ANSWER)
            if change.retrieved_after is not None and not change.retrieval_changed:
                texts.append(f"Retrieved both times: {changes.documents(change.retrieved_after)}")
            for text in texts:
                lines += wrapped("  ", text, _WIDTH)
    else:
        heading, *rows = ([one_line(cell) for cell in row] for row in block.rows)
        table = tabulate(rows, heading, disable_numparse=True)
        lines = [*wrapped("", one_line(block.title), _WIDTH), table]
    return printable("\n".join(lines))


def _as_markdown(block: _Block) -> str:
    if isinstance(block, str):
        return escape_markdown(block)
    if isinstance(block, _Metrics):
        return "\n\n".join(markdown.metrics_table(*group) for group in block.groups.items())
    if isinstance(block, _ChangedAnswers):
        return f"### Changed answers\n\n{markdown.changes_table(*block)}"
    return markdown.table(escape_markdown(block.title), block.rows)
