"""`verity study`: what does verification buy?"""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from pathlib import Path

from pytest_verity.cases import load_paths
from pytest_verity.cases.case import Case
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.cli import project
from pytest_verity.display import counted, listed, one_line, printable
from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.files import write_atomically
from pytest_verity.pipeline.options import Options
from pytest_verity.plugin.guard import require_mode
from pytest_verity.trials.study import arms, report
from pytest_verity.trials.study.arms import ARMS, Arm, Trial

_SOURCES = {
    "record": "call the model for missing and stale cassettes only, so that a study resumes",
    "rerecord": "record afresh, the suite's own cassettes too if the pipeline arm runs",
    "live": "call the model, and touch no cassette",
}
_MOCK = "Mock mode: no model was called, so every arm has the same draft. This measures no model."
_MOST_ERRORS = 3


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
        "--arm", action="append", choices=ARMS, help="run this arm; repeat it (default: all three)"
    )
    parser.add_argument("--category", action="append", help="only this category; repeat it")
    parser.add_argument(
        "--per-category", type=_positive, metavar="N", help="only the first N of each category"
    )
    parser.add_argument(
        "--concurrency", type=_positive, metavar="N", help="(default: verity_concurrency)"
    )
    sources = parser.add_mutually_exclusive_group()
    for name, meaning in _SOURCES.items():
        sources.add_argument(
            f"--{name}", dest="source", action="store_const", const=name, help=meaning
        )
    parser.set_defaults(source="replay")
    project.add_model_arguments(parser)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    output: Path = arguments.output
    if output.is_dir() or output.suffix.lower() in (".yaml", ".yml"):
        raise SettingsError(f"--output needs a file for the report, not {output}")
    found = project.load(arguments, [path for path in arguments.paths if path.exists()])
    require_mode(found.settings, found.cassettes, None)
    cases, notes = _choose(arguments, found)
    if found.settings.mode == "mock":
        notes.append(_MOCK)
    chosen = [arm for arm in ARMS if arm in (arguments.arm or ARMS)]
    results = {arm: _run_arm(arm, cases, arguments, found) for arm in chosen}

    errors = [(arm, trial) for arm, trials in results.items() for trial in trials if trial.error]
    for arm, trial in errors[:_MOST_ERRORS]:
        _say(f"{one_line(trial.case.id)} ({arm}): {trial.error}")
    if broken := [arm for arm, trials in results.items() if all(each.error for each in trials)]:
        raise VerityError(f"no report was written: every case had an error in {listed(broken)}")
    if errors:
        notes.append(f"Incomplete: {counted(len(errors), 'error')}, each counted as not right.")
    text = report.render(results, found.settings, notes)
    if str(output) == "-":
        print(text, end="")
    else:
        write_atomically(output, text)
        print(report.summary(results, found.settings, notes))
        print(f"\nWrote {output}, with every answer and where the judge is biased.")
    return 1 if errors else 0


def _choose(arguments: argparse.Namespace, found: project.Project) -> tuple[list[Case], list[str]]:
    cases = load_paths(arguments.paths, found.root, skip=[found.cassettes])
    if wanted := arguments.category:
        present = sorted({case.category for case in cases if case.category})
        if absent := [name for name in wanted if name not in present]:
            raise SettingsError(f"no case is in {listed(absent)}; there are: {listed(present)}")
        cases = [case for case in cases if case.category in wanted]
    notes = []
    if unfit := [case.id for case in cases if not arms.can_be_drafted(case)]:
        notes.append(f"Left out, with a given answer or no evidence key: {listed(unfit)}.")
    cases = list(filter(arms.can_be_drafted, cases))
    if not cases:
        raise VerityError(" ".join(["there is no case to study.", *notes]))
    return arms.first_of_each_category(cases, arguments.per_category or len(cases)), notes


def _run_arm(
    arm: Arm, cases: Sequence[Case], arguments: argparse.Namespace, found: project.Project
) -> list[Trial]:
    settings = found.settings
    live = arguments.source != "replay" and settings.mode != "mock"
    numbers = count(1)

    def done(trial: Trial) -> None:
        if live:
            ending = " (error)" if trial.error else ""
            _say(f"{arm} {next(numbers)}/{len(cases)} {one_line(trial.case.id)}{ending}")

    folder = arms.folder(found.cassettes, arm, own_app=found.target is not None)
    recorder = Recorder(settings, found.hooks, folder, arguments.source, command=_fix(arguments))
    with closing(recorder):
        trials = arms.run_arm(
            arm,
            cases,
            recorder,
            Options.of(settings, found.hooks),
            concurrency=(arguments.concurrency or settings.concurrency) if live else 1,
            done=done,
        )
    if live:
        calls, tokens = recorder.spent
        _say(f"{arm}: {counted(calls, 'live call')}, {counted(tokens, 'token')}")
    return trials


def _fix(arguments: argparse.Namespace) -> str:
    """The command that records what this study lacks, and no more."""
    options = {
        "arm": arguments.arm or [],
        "category": arguments.category or [],
        "per-category": [arguments.per_category],
        "mode": [arguments.mode],
        "model": [arguments.model],
    }
    words = [f"--{name}={value}" for name, values in options.items() for value in values if value]
    return shlex.join(["verity", "study", "--record", *map(str, arguments.paths), *words])


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)
