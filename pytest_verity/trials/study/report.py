"""The study as Markdown."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations

from pytest_verity.display import counted
from pytest_verity.gate.compare import Difference
from pytest_verity.gate.statistics import percentile, wilson
from pytest_verity.reports.markdown import escape, table
from pytest_verity.reports.tables import Rows
from pytest_verity.settings import Settings
from pytest_verity.trials.study.arms import Arm, Trial

Results = Mapping[Arm, Sequence[Trial]]

_NAMES = {"plain": "Plain prompt", "honest": "Honest prompt", "pipeline": "Pipeline"}
_CASES_A_TABLE = 30

_METHOD = """\
### How answers are scored

One judge, with no model, reads the text that the asker is shown. An answer is **right** if the \
text itself does what the case expects (gives the facts, says what the evidence lacks, shows both \
sides, or marks its guess) and isn't **misleading**: it states nothing that a check objects to or \
that the case excludes. The pipeline's headings are no claims; they only mark what follows as \
stated, guessed or withheld. An error is never right. Ranges are 95% Wilson intervals.

Where the judge is biased:

- For the pipeline: it uses the pipeline's own checks. A false objection counts against a plain \
answer, and a falsehood that they miss counts against no arm.
- For the pipeline: its headings are always understood, but a plain answer's abstention or hedge \
only where it matches our patterns, which are mostly English.
- For the pipeline: what it lists as unverified counts as withheld, though the asker can read it. \
The row on excluded text counts it anyway.
- For the plain arms: a statement on which the checks have no opinion, be it a paraphrase or an \
invention, passes. The row "every statement confirmed" fails both kinds.
- The arms differ in more than verification: the pipeline's draft prompt has worked examples."""


def render(results: Results, settings: Settings, notes: Sequence[str]) -> str:
    """The whole report: the summary, the method, and every answer that was scored."""
    cases = list(zip(*results.values(), strict=True))
    answers = [
        table(
            "Answers" if start == 0 else "Answers, continued",
            [["case", "arm", "score", "shown"], *_answers(results, start)],
        )
        for start in range(0, len(cases), _CASES_A_TABLE)
    ]
    return "\n\n".join([summary(results, settings, notes), _METHOD, *answers]) + "\n"


def summary(results: Results, settings: Settings, notes: Sequence[str]) -> str:
    """The heading and the tables of figures."""
    cases = counted(len(next(iter(results.values()))), "case")
    blocks = [
        "## What verification buys",
        escape(f"{cases}. Model: {settings.model} ({settings.mode}), trust {settings.trust}."),
        *(f"> {escape(note)}" for note in notes),
        table("What the asker was shown", _figures(results), numbers=True),
        table("Paired differences in right answers", _differences(results), numbers=True),
    ]
    return "\n\n".join(filter(None, blocks))


def _figures(results: Results) -> Rows:
    def row(name: str, cell: Callable[[Sequence[Trial]], str]) -> list[str]:
        return [name, *map(cell, results.values())]

    def rate(name: str, counts: Callable[[Trial], object]) -> list[str]:
        return row(name, lambda trials: _rate([bool(counts(trial)) for trial in trials]))

    def category(name: str | None) -> list[str]:
        return row(
            f"Right in {name or 'no category'}",
            lambda trials: _count([each.right for each in trials if each.case.category == name]),
        )

    categories = dict.fromkeys(trial.case.category for trial in next(iter(results.values())))
    return [
        ["", *(_NAMES[arm] for arm in results)],
        rate("Right", lambda trial: trial.right),
        rate(
            "Right, and every statement confirmed",
            lambda trial: trial.right and trial.score and trial.score.confirmed,
        ),
        rate("Misleading", lambda trial: trial.score and trial.score.misleads),
        *(map(category, categories) if any(categories) else ()),
        row("Excluded text shown anywhere", _excluded),
        row("Errors", lambda trials: str(sum(trial.error is not None for trial in trials))),
        row("Model calls", lambda trials: f"{sum(trial.calls for trial in trials):,}"),
        row("Tokens", lambda trials: f"{sum(trial.tokens for trial in trials):,}"),
        row("Median time a case", _median_time),
    ]


def _count(values: Sequence[bool]) -> str:
    return f"{sum(values)}/{len(values)}" if values else "-"


def _rate(values: Sequence[bool]) -> str:
    low, high = wilson(sum(values), len(values))
    return f"{_count(values)}, {sum(values) / len(values):.0%} ({low:.0%} to {high:.0%})"


def _excluded(trials: Sequence[Trial]) -> str:
    among = [trial for trial in trials if trial.case.expected.excludes]
    return _count([bool(trial.score and trial.score.shows_excluded) for trial in among])


def _median_time(trials: Sequence[Trial]) -> str:
    times = [trial.latency_ms for trial in trials if trial.calls]
    return f"{percentile(times, 50) / 1000:.1f} s" if times else "-"


def _differences(results: Results) -> Rows:
    rows = [["", "gained", "lost", "p (exact McNemar, two-sided)", "verdict"]]
    for first, second in combinations(results, 2):
        pairs = zip(results[first], results[second], strict=True)
        change = Difference.of((one.right, other.right) for one, other in pairs)
        name = f"{_NAMES[second]} against {_NAMES[first].lower()}"
        rows.append([name, str(change.better), str(change.worse), change.shown_p, change.verdict])
    return rows


def _answers(results: Results, start: int) -> Iterator[list[str]]:
    for trials in zip(
        *(each[start : start + _CASES_A_TABLE] for each in results.values()), strict=True
    ):
        for arm, trial in zip(results, trials, strict=True):
            faults = "; ".join(trial.score.faults) if trial.score else f"error: {trial.error}"
            yield [trial.case.id, arm, faults or "right", trial.shown]
