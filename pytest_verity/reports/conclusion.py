"""The end of a run, for pytest and for `verity merge`: judge it, write the reports, sum it up."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pytest_verity.display import counted, listed, printable
from pytest_verity.errors import VerityError
from pytest_verity.files import write_atomically
from pytest_verity.gate.baseline import Baseline, EntryUpdate, OtherModelError, update_baseline
from pytest_verity.gate.judge import Reason, Rules, accepted_inventions, is_worse, judge
from pytest_verity.gate.notes import RunFacts, notes, uncompared, warnings
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.report import Report
from pytest_verity.gate.roster import ProjectFiles, Roster, from_root
from pytest_verity.reports import json, terminal
from pytest_verity.reports.terminal import Line


class Results:
    """The outcomes of a run as they come in, one for each case."""

    def __init__(self, rules: Rules) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self.details: dict[str, json.Detail] = {}
        self._rules = rules

    def add(self, outcome: Outcome, detail: json.Detail | None = None) -> None:
        """Keep a result. Of a case that ran twice, as in two shards, the worse one counts."""
        earlier = self.outcomes.get(outcome.id)
        if earlier is None or is_worse(outcome, earlier, self._rules):
            self.outcomes[outcome.id] = outcome
            if detail is not None:
                self.details[outcome.id] = detail


class Conclusion:
    """A judged run. It is the one writer of the baseline and of every report."""

    def __init__(
        self,
        project: ProjectFiles,
        results: Results,
        roster: Roster,
        rules: Rules,
        facts: RunFacts,
        stored: Baseline | None,
    ) -> None:
        outcomes = list(results.outcomes.values())
        self.judgement = judge(
            outcomes, roster, rules, facts.mishaps, is_selection=facts.is_selection
        )
        self.reasons = list(self.judgement.reasons)
        if other_model := uncompared(stored, rules, facts):
            self.reasons.append(other_model)
        if rules.strict:
            self.reasons += [reason for _, reason in warnings(roster, facts)]
        self.report: Report  # built by `write_reports`
        self._project = project
        self._details = results.details
        self._roster = roster
        self._rules = rules
        self._facts = facts
        self._stored = stored
        self._written: list[Path] = []
        self._changes: list[EntryUpdate] = []
        self._updated: str | None = None  # what to say of the baseline, once it has been updated

    @property
    def passed(self) -> bool:
        """Whether the gate has passed so far. A file that can't be written fails it too."""
        return not self.reasons

    def update_baseline(self, *, text: bool) -> None:
        """Accept the run's results. Without `text`, the baseline keeps digests of the answers."""
        path, mode, model = self._project.baseline, self._facts.mode, self._facts.model
        outcomes = [outcome for outcome, _ in self.judgement.cases]
        dropped = set(self._roster.vanished if self.judgement.complete else ())
        try:
            old, new = update_baseline(path, mode, model, outcomes, dropped, text=text)
        except OtherModelError as error:
            detail = f"replacing it would lose {listed(error.lost)}"
            self.reasons.append(Reason(str(error), "Run all its cases, or delete it.", detail))
        except VerityError as error:
            self.reasons.append(Reason("the baseline can't be updated", "Try again.", str(error)))
        except OSError as error:
            self.reasons.append(_unwritable(path, error))
        else:
            self._changes = new.changes_since(old or Baseline(mode, model, {}))
            self._updated = _describe_update(old, new, self._changes, self._project.shown(path))

    def write_reports(self, paths: Mapping[str, Path]) -> None:
        """Write each report, given its path by format, and GitHub's job summary."""
        if failures := self._try_writing(paths):
            self.reasons += failures
            self._try_writing(paths)  # so that those which can be written don't say "passed"
        if path := os.environ.get("GITHUB_STEP_SUMMARY"):
            try:
                with Path(path).open("a", encoding="utf-8") as file:
                    file.write(_render("markdown", self.report))
            except OSError as error:  # as in a container that was given the variable alone
                self.report["notes"].append(f"No job summary was written: {error.strerror}.")

    def annotations(self) -> Iterable[str]:
        """On GitHub Actions, the commands that pin each failing case to its line."""
        if os.environ.get("GITHUB_ACTIONS") != "true":
            return ()
        from pytest_verity.reports import github

        root = self._project.root
        return github.commands(self.report, root, Path(os.environ.get("GITHUB_WORKSPACE") or root))

    def summary(
        self, width: int, *, everything: bool, extra: Iterable[Line] = ()
    ) -> Iterator[Line]:
        """The summary, safe to print, with the verdict last and the `extra` lines before it."""
        previous = ""
        for text, colour in self._lines(width, everything, extra):
            if text or previous:  # one blank line between parts, whichever of them are there
                yield printable(text), colour
            previous = text

    def _try_writing(self, paths: Mapping[str, Path]) -> list[Reason]:
        judgement = replace(self.judgement, reasons=self.reasons)
        self.report = json.build(
            judgement,
            self._roster,
            self._facts,
            self._details,
            compared=self._rules.baseline is not None,
            notes=list(notes(judgement, self._roster, self._rules, self._facts, self._stored)),
        )
        self._written, failures = [], []
        for kind, path in paths.items():
            try:
                write_atomically(path, _render(kind, self.report))
                self._written.append(path)
            except OSError as error:
                failures.append(_unwritable(path, error))
        return failures

    def _lines(self, width: int, everything: bool, extra: Iterable[Line]) -> Iterator[Line]:
        yield from terminal.summary(self.report, width, everything=everything)
        # What changed is never cut short; a first baseline's passing cases are only counted.
        changes = [
            f"{verb} {name}: {how}"
            for verb, name, how in self._changes
            if everything or self._stored or "misses" in how
        ]
        yield from terminal.section("Baseline changes:", changes, width, None, everything=True)
        inventions = [
            f'{case.id}: "{claim}"'
            for case, stands in (self.judgement.cases if self._updated else ())
            for claim in accepted_inventions(case, stands)
        ]
        title = "The baseline now excuses these claims, which the evidence doesn't support:"
        yield from terminal.section(title, inventions, width, "red", everything=True)
        yield from extra
        yield "", None
        for path in self._written:
            if path.is_file():
                yield f"Report: {from_root(path, Path.cwd())}", None
        if self.passed:
            yield self._updated or self._success(), "green"
            return
        if self._rules.updating and self._updated is None:
            yield "The baseline was not updated.", "red"
        yield from terminal.failure(self.reasons, width)

    def _success(self) -> str:
        sentence = "Gate passed"
        if self._facts.mode == "mock":
            sentence += " in mock mode"
        if not self.judgement.complete:
            sentence += f" on a partial run of {counted(len(self.judgement.cases), 'case')}"
        return sentence + "."


def _describe_update(
    old: Baseline | None, new: Baseline, changes: list[EntryUpdate], name: str
) -> str:
    if new == old:
        return f"Baseline unchanged: {name}."
    sentence = f"Baseline updated: {counted(len(changes), 'change')} in {name}"
    lacked = {key for key, entry in old.cases.items() if not entry.has_answer} if old else set()
    if added := sum(entry.has_answer for key, entry in new.cases.items() if key in lacked):
        sentence += f", and {counted(added, 'answer')} added"
    return sentence + "."


def _render(kind: str, report: Report) -> str:
    if kind == "html":
        from pytest_verity.reports import html

        return html.render(report)
    if kind == "markdown":
        from pytest_verity.reports import markdown

        return markdown.render(report)
    return json.render(report)


def _unwritable(path: Path, error: OSError) -> Reason:
    detail = f"{path}: {error.strerror}"
    return Reason("a file can't be written", "Check its path and permissions.", detail)
