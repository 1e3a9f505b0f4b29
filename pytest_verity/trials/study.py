"""The study: answer one suite in three ways, and report how they compare.

Each way is an arm. `study_judge` scores what every arm shows the asker by one set of rules.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Literal

from pytest_verity.cases.case import Case
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.display import counted, escape_markdown
from pytest_verity.errors import VerityError
from pytest_verity.gate.compare import PairedRate
from pytest_verity.gate.statistics import percentile
from pytest_verity.pipeline import answer, flow
from pytest_verity.pipeline.calls import Meter
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.subject import Grounds
from pytest_verity.reports.markdown import table
from pytest_verity.reports.tables import Rows
from pytest_verity.settings import Settings
from pytest_verity.trials.running import Job, Runner, Share
from pytest_verity.trials.study_judge import AnswerScore, as_sections, score

Arm = Literal["plain", "honest", "pipeline"]
ARMS: dict[Arm, str] = {"plain": "Plain prompt", "honest": "Honest prompt", "pipeline": "Pipeline"}


@dataclass(frozen=True, slots=True)
class Trial:
    """The result of one case in one arm. With an `error`, there is no answer and no score."""

    case: Case
    shown: str = ""
    score: AnswerScore | None = None
    error: str | None = None
    calls: int = 0
    tokens: int = 0
    latency_ms: int = 0

    @property
    def right(self) -> bool:
        """Whether the asker was shown what the case calls for."""
        return self.score is not None and not self.score.faults


Results = Mapping[Arm, Sequence[Trial]]


def can_be_studied(case: Case) -> bool:
    """Whether the case has evidence to prompt with, labels to score by, and no given answer."""
    has_label = case.confirmed and bool(case.expected.decisions)
    return case.answer is None and case.documents is not None and has_label


def first_of_each_category(cases: Iterable[Case], count: int) -> list[Case]:
    """The first `count` cases of each category, in the order of their files."""
    seen: Counter[str | None] = Counter()
    chosen = []
    for case in cases:
        seen[case.category] += 1
        if seen[case.category] <= count:
            chosen.append(case)
    return chosen


def run_arm(arm: Arm, cases: Sequence[Case], runner: Runner) -> list[Trial]:
    """Answer and score each case. Only a failure that every case would share is raised."""
    # The gate never lists or prunes `_study`. The pipeline's arm shares the gate's cassettes,
    # unless those hold the answers of the team's own app.
    has_app = runner.target or any(case.target for case in cases)
    is_shared = arm == "pipeline" and not has_app
    folder = runner.cassettes if is_shared else runner.cassettes / "_study" / arm
    options = Options.of(runner.settings, runner.hooks)
    jobs = [Job(case.id, partial(_trial, arm, case, options)) for case in cases]
    return [
        Trial(case, error=str(result)) if isinstance(result, VerityError) else result
        for case, result in zip(cases, runner.run(arm, folder, jobs), strict=True)
    ]


def _trial(arm: Arm, case: Case, options: Options, recorder: Recorder) -> Trial:
    if arm == "pipeline":
        run = recorder.run(case.id, case.inquiry)
        text = run.verdict.answer
        sections = answer.sections(run.verdict, Grounds(run.inquiry, options))
        cost = Meter(run.calls, run.tokens, run.latency_ms)
    else:
        cost = Meter()
        drafting = flow.draft_only(case.inquiry, options, arm)
        text = recorder.run_flow(case.id, cost.count(drafting))
        sections = as_sections(text)
    scored = score(case, sections, options)
    return Trial(case, text, scored, None, cost.calls, cost.tokens, cost.latency_ms)


# The report, as Markdown

_CASES_A_TABLE = 30  # `table` cuts off a table of more than 100 rows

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
- For the pipeline: its own sentences are always understood, but a plain answer's abstention or \
hedge only where it matches our patterns, which are mostly English.
- For the plain arms: a statement on which the checks have no opinion, be it a paraphrase or an \
invention, passes. The row "every statement confirmed" fails both kinds.
- The arms differ in more than verification: the pipeline's draft prompt has worked examples."""


def render(results: Results, settings: Settings, notes: Sequence[str]) -> str:
    """The whole report: the summary, the method, and every answer that was scored."""
    rows = list(_answers(results))
    step = _CASES_A_TABLE * len(results)
    answers = [
        table(
            "Answers" if start == 0 else "Answers, continued",
            [["case", "arm", "score", "shown"], *rows[start : start + step]],
        )
        for start in range(0, len(rows), step)
    ]
    return "\n\n".join([summary(results, settings, notes), _METHOD, *answers]) + "\n"


def summary(results: Results, settings: Settings, notes: Sequence[str]) -> str:
    """The heading and the tables of figures."""
    cases = counted(len(next(iter(results.values()))), "case")
    trust = settings.trust or "unset"
    blocks = [
        "## What verification buys",
        escape_markdown(f"{cases}. Model: {settings.model} ({settings.mode}), trust {trust}."),
        *(f"> {escape_markdown(note)}" for note in notes),
        table("What the asker was shown", _figures(results), numbers=True),
        table("Paired differences in right answers", _differences(results), numbers=True),
    ]
    return "\n\n".join(filter(None, blocks))


def _figures(results: Results) -> Rows:
    def row(name: str, cell: Callable[[Sequence[Trial]], str]) -> list[str]:
        return [name, *map(cell, results.values())]

    def rate(name: str, counts: Callable[[Trial], object]) -> list[str]:
        return row(name, lambda trials: str(Share.of([bool(counts(each)) for each in trials])))

    def category(name: str | None) -> list[str]:
        return row(
            f"Right in {name or 'no category'}",
            lambda trials: _count([each.right for each in trials if each.case.category == name]),
        )

    categories = dict.fromkeys(trial.case.category for trial in next(iter(results.values())))
    return [
        ["", *(ARMS[arm] for arm in results)],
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
        change = PairedRate.of((one.right, other.right) for one, other in pairs)
        name = f"{ARMS[second]} against {ARMS[first].lower()}"
        rows.append([name, str(change.better), str(change.worse), change.shown_p, change.verdict])
    return rows


def _answers(results: Results) -> Iterator[list[str]]:
    for trials in zip(*results.values(), strict=True):
        for arm, trial in zip(results, trials, strict=True):
            faults = "; ".join(trial.score.faults) if trial.score else f"error: {trial.error}"
            yield [trial.case.id, arm, faults or "right", trial.shown]
