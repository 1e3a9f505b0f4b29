"""`verity study`: compare verified answers with those of two plain prompts."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from pytest_verity.cases.case import Case
from pytest_verity.cli import positive, trial
from pytest_verity.display import counted, listed
from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.files import write_atomically
from pytest_verity.trials import study

_MOCK = "Mock mode: no model was called, so every arm has the same draft. This measures no model."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="case files or folders")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("verity-study.md"),
        metavar="PATH",
        help="the Markdown report, or - to print it (default: %(default)s)",
    )
    parser.add_argument(
        "--arm",
        action="append",
        choices=list(study.ARMS),
        help="run this arm; repeat it (default: all three)",
    )
    parser.add_argument(
        "--per-category", type=positive, metavar="N", help="only the first N of each category"
    )
    trial.add_arguments(
        parser, rerecord="record afresh, the suite's own cassettes too if the pipeline arm runs"
    )


def run(arguments: argparse.Namespace) -> int:
    """Exit 1 if any case had an error."""
    output: Path = arguments.output
    if output.is_dir() or output.suffix.lower() in (".yaml", ".yml"):
        raise SettingsError(f"--output needs a file for the report, not {output}")
    flags = {"arm": arguments.arm, "per-category": arguments.per_category}
    runner, suite = trial.load(arguments, flags)
    cases, notes = _choose(trial.in_categories(suite, arguments.category), arguments.per_category)
    if runner.settings.mode == "mock":
        notes.append(_MOCK)
    arms = [arm for arm in study.ARMS if arm in (arguments.arm or study.ARMS)]
    # Only the pipeline verifies. It goes first, so that no arm is paid for if it is refused.
    in_turn = sorted(arms, key=lambda arm: arm != "pipeline")
    trials = {arm: study.run_arm(arm, cases, runner) for arm in in_turn}
    results = {arm: trials[arm] for arm in arms}

    errors = [
        (f"{each.case.id} ({arm})", each.error)
        for arm in arms
        for each in results[arm]
        if each.error
    ]
    trial.say_errors(errors)
    if broken := [arm for arm in arms if all(each.error for each in results[arm])]:
        raise VerityError(f"no report was written: every case had an error in {listed(broken)}")
    if errors:
        notes.append(f"Incomplete: {counted(len(errors), 'error')}, each counted as not right.")
    text = study.render(results, runner.settings, notes)
    if str(output) == "-":
        print(text, end="")
    else:
        write_atomically(output, text)
        print(study.summary(results, runner.settings, notes))
        print(f"\nWrote {output}, with every answer and where the judge is biased.")
    return 1 if errors else 0


def _choose(cases: Sequence[Case], per_category: int | None) -> tuple[list[Case], list[str]]:
    """The cases to study, and a note on any that can't be."""
    notes = []
    if unfit := [case.id for case in cases if not study.can_be_studied(case)]:
        reasons = "a given answer, no evidence key or no confirmed label"
        notes.append(f"Left out, with {reasons}: {listed(unfit)}.")
    fit = list(filter(study.can_be_studied, cases))
    if not fit:
        raise VerityError(" ".join(["there is no case to study.", *notes]))
    return study.first_of_each_category(fit, per_category or len(fit)), notes
