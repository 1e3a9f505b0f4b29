"""Gather the outcomes, judge the run, and set its exit status. Only the controller does this."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import replace
from typing import Any

import pytest

from pytest_verity.display import counted, listed, one_line
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.judge import Reason, Roster, Rules, judge
from pytest_verity.gate.outcome import Outcome
from pytest_verity.plugin.closing import Closing
from pytest_verity.plugin.item import CaseItem
from pytest_verity.plugin.parcel import detach
from pytest_verity.plugin.resources import Resources
from pytest_verity.plugin.spending import Spending

_LISTINGS = ("collectonly", "showfixtures", "show_fixtures_per_test")
_RUN_AGAIN = "Run it again."


class GateSession:
    """The gate, as a pytest plugin."""

    def __init__(
        self, resources: Resources, rules: Rules, stored: Baseline | None, spending: Spending
    ) -> None:
        self._resources = resources
        self._rules = rules
        self._spending = spending
        self._closing = Closing(resources, rules, stored)
        self._roster = Roster()
        self._outcomes: dict[str, Outcome] = {}
        self._details: dict[str, dict[str, Any]] = {}
        self._if_crashed: dict[str, dict[str, Any]] = {}
        self._bad_files: list[str] = []
        self._interrupted = False
        self._fatal: str | None = None

    def pytest_report_header(self) -> str:
        settings, source = self._resources.settings, self._resources.options.source
        model = "no model" if settings.mode == "mock" else one_line(settings.model)
        pace = f", {settings.concurrency} at a time" if self._resources.calls_a_model else ""
        return f"verity: {one_line(settings.mode)} mode, {model}, {source}{pace}"

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._bad_files.append(report.nodeid)

    def pytest_keyboard_interrupt(self) -> None:
        self._interrupted = True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if contents := detach(report):
            self._fatal = self._fatal or contents.get("fatal")
            if "roster" in contents:
                self._roster = Roster(**contents["roster"])
            if "if_crashed" in contents:
                self._if_crashed[report.nodeid] = contents["if_crashed"]
            if "outcome" in contents and str(report.outcome) != "rerun":
                self._keep(Outcome(**contents["outcome"]), contents.get("detail"))
        if self._if_crashed and report.when not in ("setup", "call"):
            standby = self._if_crashed.pop(report.nodeid, None)
            if standby and report.when != "teardown":  # xdist's report of a crash has no phase
                self._keep(Outcome(**standby), None)

    def _keep(self, outcome: Outcome, detail: dict[str, Any] | None) -> None:
        # A case that runs twice, as with `--dist each`, can't make up for a miss.
        earlier = self._outcomes.get(outcome.id)
        if earlier is None or earlier.passed or outcome.error is not None:
            self._outcomes[outcome.id] = outcome
            if detail is not None:
                self._details[outcome.id] = detail

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        config, outcomes = session.config, list(self._outcomes.values())
        if any(config.getoption(name, False) for name in _LISTINGS):
            self._finish_listing(session)
            return
        cut_off = self._interrupted and self._roster.cases
        if not (self._resources.options.needs_cases or outcomes or cut_off):
            return
        stopped = bool(session.shouldfail or self._fatal)
        judgement = judge(outcomes, self._roster, self._rules, self._mishaps(session, stopped))
        if stopped and not judgement.complete and not judgement.reasons:
            early = Reason("the run stopped early", "Fix the test that failed, or drop -x.")
            judgement = replace(judgement, reasons=[early])
        passed = self._closing.conclude(judgement, self._roster, self._details)
        session.exitstatus = self._exit_status(session, passed=passed, stopped=stopped)

    def _exit_status(self, session: pytest.Session, *, passed: bool, stopped: bool) -> int:
        """A failed gate turns 0 into 1. Under xdist, the status is also that of one process."""
        status, codes = session.exitstatus, pytest.ExitCode
        if status not in (codes.OK, codes.TESTS_FAILED, codes.INTERRUPTED):
            return status
        if self._fatal == "setting":
            return codes.USAGE_ERROR
        if stopped and not self._bad_files:
            return codes.TESTS_FAILED
        carries_on = session.config.option.continue_on_collection_errors
        if self._bad_files and not stopped and not carries_on:
            return codes.INTERRUPTED
        return status or (codes.OK if passed else codes.TESTS_FAILED)

    def _mishaps(self, session: pytest.Session, stopped: bool) -> list[Reason]:
        if self._bad_files:
            summary = f"{counted(len(self._bad_files), 'file')} can't be collected"
            return [Reason(summary, "Fix the errors above.", listed(sorted(self._bad_files)))]
        if self._fatal:
            culprit = "a bad setting" if self._fatal == "setting" else "the provider"
            return [Reason(f"{culprit} stopped the run", "The error above says what to do.")]
        if session.exitstatus == pytest.ExitCode.USAGE_ERROR:
            return [Reason("the run could not start", "The error below says why.")]
        if session.exitstatus == pytest.ExitCode.INTERNAL_ERROR:
            return [Reason("pytest had an internal error", _RUN_AGAIN)]
        if self._interrupted and not stopped:
            return [Reason("the run was interrupted", _RUN_AGAIN)]
        return []

    def _finish_listing(self, session: pytest.Session) -> None:
        """A listing is no run, so it gets no verdict. Still, it should have found a case."""
        if session.config.option.collectonly and self._resources.options.needs_cases:
            found = any(isinstance(item, CaseItem) for item in session.items)
            if not found and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED

    # Outermost, so that the verdict comes after pytest's own short summary.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        yield
        self._closing.show(terminalreporter, self._spending.closing_line())
