"""`verity merge`: gate the JSON reports of several CI shards as one complete run."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from shutil import get_terminal_size

import pytest

from pytest_verity.cases import CaseError, duplicate_ids
from pytest_verity.cases.case import Case
from pytest_verity.cassettes.modes import MODES, REPLAY
from pytest_verity.cli.project import pytest_config
from pytest_verity.display import printable
from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.gate.baseline import Baseline, read_baseline
from pytest_verity.gate.judge import Reason, Rules, faults, standing
from pytest_verity.gate.notes import RunFacts
from pytest_verity.gate.outcome import Outcome, fingerprint
from pytest_verity.gate.roster import ProjectFiles, Roster, is_within
from pytest_verity.gate.thresholds import check_names
from pytest_verity.plugin import options as read
from pytest_verity.plugin.collection import is_ignored_by_flag
from pytest_verity.reports import terminal
from pytest_verity.reports.conclusion import Conclusion, Results
from pytest_verity.reports.json import Shard, read_shard


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "reports", type=Path, nargs="+", metavar="SHARD.json", help="each shard's --verity-json"
    )
    parser.add_argument(
        "--cases",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a folder or file of the cases that the shards must cover; may be repeated "
        "(default: testpaths if the cases are there, or else the whole project)",
    )
    for kind in read.REPORT_FORMATS:
        parser.add_argument(
            f"--{kind}", f"--verity-{kind}", metavar="PATH", help=f"write the merged {kind} report"
        )
    parser.add_argument("-c", dest="ini", metavar="FILE", help="the configuration, as for pytest")
    parser.add_argument(
        "-o",
        dest="overrides",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="set an ini option, as for pytest",
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="cut no list short")


def run(arguments: argparse.Namespace) -> int:
    config = _project_config(arguments)
    options = read.run_options(config)
    project = read.project_files(config, options)
    asked = {kind: getattr(arguments, kind) for kind in read.REPORT_FORMATS}
    reports = read.report_paths(asked, Path.cwd(), project.baseline)
    if {path.resolve() for path in arguments.reports} & {p.resolve() for p in reports.values()}:
        raise SettingsError("the merged report would overwrite a shard's; give it another name")
    read.remove_reports(asked, Path.cwd(), project.baseline)
    shards = [read_shard(path) for path in arguments.reports]
    facts = _merged_facts(shards)
    stored = _baseline(project.baseline)
    source = MODES.get(facts.source, REPLAY)
    rules = read.gate_rules(config, stored, mode=facts.mode, model=facts.model, source=source)
    rules = replace(rules, updating=False)  # even where `addopts` asks for that

    results = Results(rules)
    for shard in shards:
        for outcome, detail in shard.cases:
            results.add(outcome, detail)
    entries = rules.baseline.cases.values() if rules.baseline else ()
    seen_in = {each.path for each in results.outcomes.values()} | {each.path for each in entries}
    paths = _scope(arguments.cases, config, project, seen_in)
    cases = _project_cases(config, project, paths, shards)
    roster = _merged_roster(shards, cases, project, paths, rules.baseline)
    check_names(rules.thresholds, roster.rates)
    facts.mishaps += _gaps(roster, cases, results.outcomes)

    conclusion = Conclusion(project, results, roster, rules, facts, stored)
    conclusion.write_reports(reports)
    _show(conclusion, results, rules, everything=arguments.verbose)
    if conclusion.passed:
        return pytest.ExitCode.OK
    return pytest.ExitCode.TESTS_FAILED if roster.cases else pytest.ExitCode.NO_TESTS_COLLECTED


def _project_config(arguments: argparse.Namespace) -> pytest.Config:
    words = [str(path.absolute()) for path in arguments.cases]
    if missing := [word for word in words if not Path(word).exists()]:
        raise SettingsError(f"--cases: there is no {missing[0]}")
    if arguments.ini:
        words += ["-c", arguments.ini]
    for override in arguments.overrides:
        words += ["-o", override]
    return pytest_config(["--verity", *words])  # so that an app's import is replayed


def _baseline(path: Path) -> Baseline | None:
    try:
        return read_baseline(path)
    except VerityError as error:  # a damaged one has the status of a bad setting, as in the gate
        raise SettingsError(str(error)) from None


def _merged_facts(shards: Sequence[Shard]) -> RunFacts:
    every = [shard.facts for shard in shards]
    if len(models := {f"{facts.model} ({facts.mode} mode)" for facts in every}) > 1:
        raise SettingsError(f"the shards are of different models: {' and '.join(sorted(models))}")
    # Only where every shard was live may `verity_tolerance` excuse a regression.
    not_live = [facts for facts in every if MODES.get(facts.source, REPLAY).uses_cassettes]
    return replace(
        (not_live or every)[0],
        live_hosts=list(dict.fromkeys(host for facts in every for host in facts.live_hosts)),
        overrides=_union(facts.overrides for facts in every),
        chosen=[name for name in every[0].chosen if all(name in facts.chosen for facts in every)],
        is_selection=False,
        request_changes=_union(facts.request_changes for facts in every),
        reused=sum(facts.reused for facts in every),
        rerun=_union(facts.rerun for facts in every),
        mishaps=list({str(each): each for facts in every for each in facts.mishaps}.values()),
    )


def _scope(
    given: Sequence[Path], config: pytest.Config, project: ProjectFiles, seen_in: set[str]
) -> list[Path]:
    """The folders and files that hold the cases of a complete run.

    `seen_in` are the files of the shards' cases and of the baseline's, which it must include.
    """
    if given:
        return [Path(os.path.normpath(path.absolute())) for path in given]
    testpaths = [
        path for pattern in config.getini("testpaths") for path in _matches(project.root, pattern)
    ]
    files = filter(Path.exists, map(project.absolute, seen_in))
    if testpaths and all(is_within(file, testpaths) for file in files):
        return testpaths
    return [project.root]


def _matches(root: Path, pattern: str) -> list[Path]:
    from glob import glob  # as pytest reads `testpaths`

    found = glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
    return [Path(os.path.normpath(root / each)) for each in sorted(found)]


def _project_cases(
    config: pytest.Config, project: ProjectFiles, paths: Sequence[Path], shards: Sequence[Shard]
) -> dict[str, Case]:
    """The cases that the shards must have covered between them, by id."""
    # No single run would collect these either, as under `norecursedirs`. The summary names them.
    strays = {project.absolute(path) for shard in shards for path in shard.roster.strays}
    found = {file.path: file for file in project.case_files(paths, but=strays)}
    files = [file for path, file in found.items() if not is_ignored_by_flag(config, path)]
    cases = [case for file in files for case in file.cases]
    if problems := [each for file in files for each in file.problems] + duplicate_ids(cases):
        raise CaseError(problems)
    return {case.id: case for case in cases}


def _merged_roster(
    shards: Sequence[Shard],
    cases: dict[str, Case],
    project: ProjectFiles,
    paths: Sequence[Path],
    baseline: Baseline | None,
) -> Roster:
    rosters = [shard.roster for shard in shards]
    known = {*cases, *(name for roster in rosters for name in roster.cases)}
    absent = project.account_for(baseline, known, paths)
    return Roster(
        cases=sorted(known),
        vanished=absent.vanished,
        ignored=_union(roster.ignored for roster in rosters),
        strays=_union(roster.strays for roster in rosters),
        elsewhere=sorted(map(project.shown, absent.elsewhere)),
        rates={name: lower for roster in rosters for name, lower in roster.rates.items()},
    )


def _gaps(roster: Roster, cases: dict[str, Case], ran: dict[str, Outcome]) -> Iterator[Reason]:
    """A reason to fail for cases that no shard ran, and one for cases edited since they ran."""
    if missing := [name for name in roster.cases if name not in ran]:
        advice = "A shard's report is missing, or it stopped early."
        yield Reason.about(missing, "ran in no shard", advice)
    outdated = [
        name
        for name, case in cases.items()
        if name in ran and ran[name].fingerprint != fingerprint(case)
    ]
    if outdated:
        advice = "Merge reports from the commit that is checked out."
        yield Reason.about(outdated, "changed since the shard ran", advice)


def _show(conclusion: Conclusion, results: Results, rules: Rules, *, everything: bool) -> None:
    width = get_terminal_size().columns
    for line in conclusion.annotations():
        print(line)
    # pytest would have explained these above its summary.
    failures = [
        f"{outcome.id} ({outcome.path}:{outcome.line}): {'; '.join(faults(outcome, stands))}"
        for outcome in results.outcomes.values()
        if (stands := standing(outcome, rules)).status in ("failed", "error")
    ]
    failing = terminal.section("Failing cases:", failures, width, "red", everything=everything)
    for text, _ in conclusion.summary(width, everything=everything, extra=failing):
        print(printable(text))


def _union(lists: Iterable[list[str]]) -> list[str]:
    return sorted({each for found in lists for each in found})
