"""What `verity doctor` and `verity study` share: their flags, their cases and their runner."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Mapping, Sequence
from functools import partial

from pytest_verity.cases import load_paths
from pytest_verity.cases.case import Case
from pytest_verity.cassettes.modes import MODES
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.cli import positive, project
from pytest_verity.display import counted, listed, one_line, printable
from pytest_verity.errors import SettingsError
from pytest_verity.plugin.options import require_mode
from pytest_verity.trials.running import Runner

_MOST_ERRORS_SHOWN = 3


def add_arguments(parser: argparse.ArgumentParser, *, rerecord: str) -> None:
    """Add the shared flags. `rerecord` is the help of that flag, which differs."""
    parser.add_argument("--category", action="append", help="only this category; repeat it")
    parser.add_argument(
        "--concurrency", type=positive, metavar="N", help="(default: verity_concurrency)"
    )
    sources = parser.add_mutually_exclusive_group()
    for name, meaning in {
        "record": "call the model for missing and stale cassettes only, so that a run resumes",
        "rerecord": rerecord,
        "live": "call the model, and write no cassette",
    }.items():
        sources.add_argument(
            f"--{name}", dest="source", action="store_const", const=name, help=meaning
        )
    parser.set_defaults(source="replay")
    project.add_model_arguments(parser)


def load(arguments: argparse.Namespace, flags: Mapping[str, object]) -> tuple[Runner, list[Case]]:
    """The project's runner, and all the cases in the paths, confirmed or not.

    `flags` are the command's own. They are repeated in the advice for a missing cassette.
    """
    # A missing path is reported by the loader, in better words than pytest's.
    paths, source = [path for path in arguments.paths if path.exists()], MODES[arguments.source]
    found = project.load(arguments, paths, replay=not source.is_live)
    require_mode(found.settings, found.cassettes, None)
    open_recorder = partial(Recorder, app=found.app, command=_record_command(arguments, flags))
    runner = Runner(
        found.settings,
        found.hooks,
        found.cassettes,
        source,
        open_recorder,
        found.app.target,
        say,
    )
    if arguments.concurrency:
        runner = runner.with_settings(concurrency=arguments.concurrency)
    return runner, load_paths(arguments.paths, found.root, skip=[found.cassettes], unconfirmed=True)


def in_categories(cases: Sequence[Case], wanted: Sequence[str] | None) -> list[Case]:
    """The cases of the `wanted` categories, or all of them. An unknown category is an error."""
    if not wanted:
        return list(cases)
    present = sorted({case.category for case in cases if case.category})
    if absent := [name for name in wanted if name not in present]:
        others = f"there are: {listed(present)}" if present else "no case has a category"
        raise SettingsError(f"no case is in {listed(absent)}; {others}")
    return [case for case in cases if case.category in wanted]


def say(text: str) -> None:
    """Show progress or an error, apart from the report on standard output."""
    print(printable(text), file=sys.stderr, flush=True)


def say_errors(errors: Sequence[tuple[str, str]]) -> None:
    """Show the first few errors, each after the name of its case."""
    for name, error in errors[:_MOST_ERRORS_SHOWN]:
        say(f"{one_line(name)}: {error}")
    if len(errors) > _MOST_ERRORS_SHOWN:
        say(f"And {counted(len(errors) - _MOST_ERRORS_SHOWN, 'more error')}.")


def _record_command(arguments: argparse.Namespace, flags: Mapping[str, object]) -> str:
    """The command that records what this run lacks, and no more."""
    shared = {"category": arguments.category, "mode": arguments.mode, "model": arguments.model}
    words = [
        f"--{name}={value}"
        for name, given in {**flags, **shared}.items()
        for value in (given if isinstance(given, list) else [given])
        if value
    ]
    return shlex.join(["verity", arguments.command, "--record", *map(str, arguments.paths), *words])
