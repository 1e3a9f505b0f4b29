"""What follows a judged run: the baseline's update, the report files, and the summary."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from pytest_verity.display import counted, listed, printable
from pytest_verity.files import write_atomically
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.judge import Judgement, Reason, Roster, Rules
from pytest_verity.plugin.notes import notes
from pytest_verity.plugin.options import command, from_root
from pytest_verity.plugin.resources import Resources
from pytest_verity.plugin.unused import Unused, settle_unused
from pytest_verity.reports import json, terminal
from pytest_verity.reports.terminal import Line


class Closing:
    """The one writer of the baseline and of every report."""

    def __init__(self, resources: Resources, rules: Rules, stored: Baseline | None) -> None:
        self._resources = resources
        self._rules = rules
        self._stored = stored
        self._config = resources.config
        self._report: dict[str, Any] | None = None
        self._reasons: list[Reason] = []
        self._changes: list[tuple[str, str, str]] | None = None  # None: not updated
        self._unused = Unused()

    def conclude(
        self, judgement: Judgement, roster: Roster, details: Mapping[str, Mapping[str, Any]]
    ) -> bool:
        """Write what was asked for, and return whether the gate passed."""
        options, settings = self._resources.options, self._resources.settings
        self._reasons = list(judgement.reasons)
        if options.updating and not self._reasons:
            self._update(judgement, roster)
        self._unused = settle_unused(self._resources, judgement, roster, self._stored)

        def write_reports() -> list[Reason]:
            self._report = json.build(
                replace(judgement, reasons=self._reasons),
                roster,
                details,
                mode=settings.mode,
                model=settings.model,
                source=options.source,
                compared=self._rules.baseline is not None,
                notes=list(notes(self._resources, self._rules, self._stored, judgement, roster)),
            )
            return [
                failure
                for kind, path in options.reports.items()
                if (failure := _write(path, _render(kind, self._report)))
            ]

        if failures := write_reports():
            self._reasons += failures
            write_reports()  # so that those which can be written don't say "passed"
        self._add_job_summary()
        return not self._reasons

    def _update(self, judgement: Judgement, roster: Roster) -> None:
        settings, stored = self._resources.settings, self._stored
        old = self._rules.baseline or Baseline(settings.mode, settings.model, {})
        dropped = set(roster.vanished) if judgement.complete else set()
        new = old.updated((outcome for outcome, _ in judgement.cases), dropped)
        if (
            stored
            and stored is not old
            and (lost := sorted(stored.cases.keys() - new.cases.keys()))
        ):
            self._reasons.append(
                Reason(
                    "the baseline is another model's",
                    "Run all its cases, or delete it.",
                    f"replacing it would lose {listed(lost)}",
                )
            )
        elif new != stored and (failure := _write(self._resources.options.baseline, new.dumps())):
            self._reasons.append(failure)
        else:
            self._changes = new.changes_since(stored or old)

    def _add_job_summary(self) -> None:
        if self._report and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
            try:
                with Path(path).open("a", encoding="utf-8") as file:
                    file.write(_render("markdown", self._report))
            except OSError as error:  # as in a container that was given the variable alone
                self._report["notes"].append(f"No job summary was written: {error.strerror}.")

    def show(self, reporter: pytest.TerminalReporter, spent: str | None) -> None:
        """Print the summary, with the verdict as its last line."""
        if self._report is None:
            if spent:
                reporter.write_line(f"verity: {spent}")
            return
        if os.environ.get("GITHUB_ACTIONS") == "true":
            from pytest_verity.reports import github

            workspace = Path(os.environ.get("GITHUB_WORKSPACE") or self._config.rootpath)
            for line in github.commands(self._report, self._config.rootpath, workspace):
                reporter.write_line(line)
        reporter.write_sep("=", "verity")
        width = max(40, self._config.get_terminal_writer().fullwidth)
        previous = ""
        for text, colour in self._lines(self._report, width, spent):
            if text or previous:  # one blank line between parts, whichever of them are there
                reporter.write_line(printable(text), **({colour: True} if colour else {}))
            previous = text

    def _lines(self, report: dict[str, Any], width: int, spent: str | None) -> Iterator[Line]:
        everything = self._config.option.verbose > 0
        yield from terminal.summary(report, width, everything=everything)
        yield from terminal.section(
            self._unused.title, self._unused.paths, width, "yellow", everything=everything
        )
        if self._unused.note:
            yield from terminal.paragraph(self._unused.note, width, "yellow")
        # What changed is never cut short; a first baseline's passing cases are only counted.
        changes = [
            f"{verb} {name}: {how}"
            for verb, name, how in self._changes or ()
            if everything or self._stored or "misses" in how
        ]
        yield from terminal.section("Baseline changes:", changes, width, None, everything=True)
        yield "", None
        if report["fixed"] and not self._rules.updating:
            update = command(self._config, "--verity", "--verity-update-baseline")
            yield f"To lock in the fixes: {update}", "green"
        for path in self._resources.options.reports.values():
            if path.is_file():
                yield f"Report: {from_root(path, self._config.invocation_params.dir)}", None
        if spent:
            yield spent, None
        if not self._reasons:
            yield self._success(report), "green"
            return
        if self._rules.updating and self._changes is None:
            yield "The baseline was not updated.", "red"
        yield from terminal.failure(self._reasons, width)

    def _success(self, report: dict[str, Any]) -> str:
        if self._changes is not None:
            name = from_root(self._resources.options.baseline, self._config.rootpath)
            if not self._changes and self._stored is self._rules.baseline:
                return f"Baseline unchanged: {name}."
            return f"Baseline updated: {counted(len(self._changes), 'change')} in {name}."
        run = report["run"]
        limits = ["in mock mode"] * (report["mode"] == "mock")
        limits += [f"on a partial run of {counted(run['ran'], 'case')}"] * (not run["complete"])
        return " ".join(["Gate passed", *limits]) + "."


def _render(kind: str, report: dict[str, Any]) -> str:
    if kind == "html":
        from pytest_verity.reports import html

        return html.render(report)
    if kind == "markdown":
        from pytest_verity.reports import markdown

        return markdown.render(report)
    return json.render(report)


def _write(path: Path, text: str) -> Reason | None:
    try:
        write_atomically(path, text)
    except OSError as error:
        detail = f"{path}: {error.strerror}"
        return Reason("a file can't be written", "Check its path and permissions.", detail)
    return None
