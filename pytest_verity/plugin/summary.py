"""What the plugin prints on pytest's terminal: progress during a run, and the summary after it."""

from __future__ import annotations

import time
from collections.abc import Iterator

import pytest

from pytest_verity.display import counted, one_line, printable
from pytest_verity.gate.pruning import Unused
from pytest_verity.plugin.options import command
from pytest_verity.plugin.resources import Resources, Usage
from pytest_verity.reports import terminal
from pytest_verity.reports.conclusion import Conclusion
from pytest_verity.reports.terminal import Line

PROGRESS_SECONDS = 15.0  # between two lines of progress
_NARROWEST = 40  # columns
_MOST_EXPLAINED = 3  # of the recordings that won't replay, which mostly share one cause


class Summary:
    """The controller fills in the public attributes as the run goes on."""

    def __init__(self, resources: Resources) -> None:
        self.session: pytest.Session | None = None
        self.workers: dict[str, Usage] = {}  # the latest word from each xdist worker
        self.conclusion: Conclusion | None = None  # stays None where the run gets no verdict
        self.unused = Unused()
        self.unreplayable: dict[str, str] = {}  # why, by the name of the case or the test
        self._resources = resources
        self._config = resources.config
        self._began = self._last_shown = time.monotonic()
        self._finished = 0

    @property
    def seconds(self) -> float:
        """How long the run has taken so far."""
        return time.monotonic() - self._began

    def usage(self) -> Usage:
        """The live calls of this process and of every worker, together."""
        parts = [self._resources.usage, *self.workers.values()]
        return Usage(
            calls=sum(part["calls"] for part in parts),
            tokens=sum(part["tokens"] for part in parts),
            request_changes=sorted({each for part in parts for each in part["request_changes"]}),
            reused=sum(part["reused"] for part in parts),
        )

    def show_progress(self) -> None:
        """Count a finished test, and now and then say how far a run that calls a model has come."""
        self._finished += 1
        if time.monotonic() - self._last_shown < PROGRESS_SECONDS:
            return
        self._last_shown = time.monotonic()
        total = self.session.testscollected if self.session else 0
        if self._finished < total and (spent := self._spent()):
            self.say(f"{self._finished:,} of {total:,} done; {spent}")

    def say(self, progress: str) -> None:
        """Print a line among pytest's own progress."""
        if reporter := self._config.pluginmanager.get_plugin("terminalreporter"):
            if self._config.get_terminal_writer().width_of_current_line:
                reporter.write("\n")
            reporter.currentfspath = None  # so that pytest names the file again on its next line
            reporter.write_line(f"verity: {progress}")

    def show(self, reporter: pytest.TerminalReporter) -> None:
        """Print the summary, with the verdict as its last line."""
        for name, why in sorted(self.unreplayable.items())[:_MOST_EXPLAINED]:
            title = f"recorded, but won't replay in a fresh process: {printable(one_line(name))}"
            reporter.write_sep("_", title, red=True)
            reporter.write_line(printable(why))
        if self.conclusion is None:
            if spent := self._spent():
                reporter.write_line(f"verity: Spent {spent}.")
            return
        for line in self.conclusion.annotations():
            reporter.write_line(line)
        reporter.write_sep("=", "verity")
        width = max(_NARROWEST, self._config.get_terminal_writer().fullwidth)
        everything = self._config.option.verbose > 0
        extra = self._about_this_command(self.conclusion, width, everything=everything)
        for text, colour in self.conclusion.summary(width, everything=everything, extra=extra):
            reporter.write_line(text, **({colour: True} if colour else {}))

    def _about_this_command(
        self, conclusion: Conclusion, width: int, *, everything: bool
    ) -> Iterator[Line]:
        unused = self.unused
        yield from terminal.section(
            unused.title, unused.paths, width, "yellow", everything=everything
        )
        if unused.note:
            yield from terminal.paragraph(unused.note, width, "yellow")
        yield "", None
        report = conclusion.report  # an update would lock in any regression too
        if report["fixed"] and not (report["regressed"] or self._resources.options.updating):
            update = command(self._config, "--verity", "--verity-update-baseline")
            yield f"To lock in the fixes: {update}", "green"
        if spent := self._spent():
            yield f"Spent {spent}.", None

    def _spent(self) -> str | None:
        """The calls, tokens and time so far, unless the run makes no calls."""
        usage = self.usage()
        if not (self._resources.calls_a_model or usage["calls"]):
            return None
        minutes, seconds = divmod(round(self.seconds), 60)
        took = f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
        return (
            f"{counted(usage['calls'], 'call')} and {counted(usage['tokens'], 'token')} in {took}"
        )
