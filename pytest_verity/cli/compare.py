"""`verity compare`: two runs side by side."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from pytest_verity.display import counted, listed, one_line, printable, wrapped
from pytest_verity.errors import VerityError
from pytest_verity.gate.compare import Comparison, Difference, Entry, compare, passed
from pytest_verity.reports import json, markdown
from pytest_verity.reports.tables import Report, Rows, headline

Block = str | tuple[str, Rows]  # a paragraph, or a table with its title

_FINDINGS = {
    "better": "B is significantly better",
    "worse": "B is significantly worse",
    "unclear": "The difference is not significant",
}
_KEY = (
    "+ and - count the cases that got better and worse in B. p is a two-sided exact McNemar test, "
    "not corrected for the number of metrics. * Lower is better."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", type=Path, metavar="A.json", help="the run to compare against")
    parser.add_argument("b", type=Path, metavar="B.json", help="the run to judge")
    parser.add_argument("--markdown", action="store_true", help="print Markdown")


def run(arguments: argparse.Namespace) -> int:
    a, b = json.read(arguments.a), json.read(arguments.b)
    try:
        blocks = [_run("A", arguments.a, a), _run("B", arguments.b, b), *_blocks(compare(a, b))]
    except (AttributeError, KeyError, TypeError) as error:
        raise VerityError(
            f"{arguments.a} or {arguments.b} has been edited, and can't be read ({error!r}); "
            "write them again with --verity-json"
        ) from error
    print("\n\n".join(map(_as_markdown if arguments.markdown else _as_text, blocks)))
    return 0


def _run(label: str, path: Path, report: Report) -> str:
    counts = f", {headline(report)}" if "categories" in report else ""
    return f"{label}: {path}, {report['model']} ({report['mode']}){counts}"


def _blocks(comparison: Comparison) -> Iterator[Block]:
    for why, names in comparison.left_out.items():
        yield f"Left out, {why} ({len(names):,}): {listed(names)}"
    heading = ["metric", "n", "A", "B", "change", "+", "-", "p", "B is"]
    yield "Rates", [heading, *(_rate(name, each) for name, each in comparison.rates.items())]
    yield _KEY
    if comparison.amounts:
        rows = [
            [name, *("-" if value is None else f"{value:,}" for value in values)]
            for name, values in comparison.amounts.items()
        ]
        yield "Cost, as recorded", [["amount", "A", "B"], *rows]
    for title, in_a, in_b in (
        ("Passed in A only", True, False),
        ("Passed in B only", False, True),
        ("Changed, and missed in both", False, False),
    ):
        rows = [
            [one["id"], _result(one), _result(other)]
            for one, other in comparison.pairs
            if (passed(one), passed(other)) == (in_a, in_b)
            and (in_a != in_b or _result(one) != _result(other))
        ]
        if rows:
            yield title, [["case", "A", "B"], *rows]
    yield _finding(comparison.rates["pass_rate"])


def _rate(name: str, rate: Difference) -> list[str]:
    change = (rate.in_b - rate.in_a) / rate.n
    return [
        name + "*" * rate.lower_is_better,
        str(rate.n),
        f"{rate.in_a / rate.n:.3f}",
        f"{rate.in_b / rate.n:.3f}",
        f"{change:+.3f}" if change else "0",
        str(rate.better),
        str(rate.worse),
        rate.shown_p,
        rate.verdict,
    ]


def _result(case: Entry) -> str:
    if case["outcome"] == "error":
        return "error"
    missed = {miss.partition(":")[0] for miss in case.get("misses", ())}
    texts = "".join(f", {kind} missed" for kind in ("contains", "excludes") if kind in missed)
    return f"{case['decision']} ({case['grade'] or 'no grade'}){texts}"


def _finding(rate: Difference) -> str:
    shared = counted(rate.n, "shared case")
    if rate.verdict == "same":
        return f"No case flipped: both runs pass {rate.in_a:,} of {shared}."
    return (
        f"{_FINDINGS[rate.verdict]}: of {shared}, {rate.better:,} passed in B only "
        f"and {rate.worse:,} in A only (p {'= ' * (rate.shown_p[0] != '<')}{rate.shown_p})."
    )


def _as_text(block: Block) -> str:
    if isinstance(block, str):
        return printable("\n".join(wrapped("", one_line(block), 80)))
    title, (heading, *rows) = block
    align = "left" if heading[0] == "case" else "right"
    table = tabulate(
        [[one_line(cell) for cell in row] for row in rows],
        heading,
        disable_numparse=True,
        colalign=["left", *[align] * (len(heading) - 1)],
    )
    return printable(f"{title}\n{table}")


def _as_markdown(block: Block) -> str:
    if isinstance(block, str):
        return markdown.escape(block)
    title, rows = block
    return markdown.table(title, rows, numbers=rows[0][0] != "case")
