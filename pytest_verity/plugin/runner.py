"""Run each case, and put its outcome on pytest's report."""

from __future__ import annotations

from collections.abc import Generator
from shutil import get_terminal_size

import pytest

from pytest_verity.cassettes.errors import (
    DamagedCassetteError,
    MissingCassetteError,
    StaleCassetteError,
)
from pytest_verity.display import one_line, printable
from pytest_verity.errors import FatalProviderError, HookError, SettingsError, VerityError
from pytest_verity.gate.judge import Roster, Rules, Standing, standing
from pytest_verity.gate.metrics import BUILT_IN, Metric, gather_metrics, score
from pytest_verity.gate.outcome import Outcome, misses, outcome_of
from pytest_verity.models import Run
from pytest_verity.plugin.item import CaseFailed, CaseItem
from pytest_verity.plugin.options import is_worker
from pytest_verity.plugin.parcel import Parcel, attach
from pytest_verity.plugin.resources import Resources
from pytest_verity.plugin.schedule import Schedule
from pytest_verity.reports.explanation import explain, faults
from pytest_verity.reports.json import detail

_UNRECORDED = (MissingCassetteError, StaleCassetteError, DamagedCassetteError)


class Runner:
    """The part of the plugin that works where the tests run: in each worker, under xdist."""

    def __init__(self, resources: Resources, rules: Rules) -> None:
        self.roster: Roster | None = None  # until it has been sent
        self._resources = resources
        self._rules = rules
        self._config = config = resources.config
        self._is_worker = is_worker(config)
        self._wants_detail = not resources.options.reports.keys().isdisjoint({"json", "html"})
        self._wants_junit = bool(config.getoption("xmlpath", None))
        self._metrics: list[Metric] = []
        self._schedule: Schedule | None = None
        self._checked: tuple[Outcome, Standing, Run | None] | None = None

    def prepare(self, *, needs_recorder: bool) -> dict[str, bool]:
        """Meet any bad hook or setting before the first case, and return the rates' directions."""
        resources = self._resources
        self._metrics = gather_metrics(resources.hooks.call("verity_metrics"))
        if needs_recorder:
            resources.recorder  # noqa: B018 (making it checks the mode, the target and the masks)
            if resources.calls_a_model and resources.settings.concurrency > 1:
                self._schedule = self._schedule or Schedule(resources)
        return {metric.name: bool(metric.lower_is_better) for metric in self._metrics}

    def check(self, item: CaseItem) -> None:
        """Run a case, and raise `CaseFailed` unless its result is a pass or is excused."""
        outcome, run = self._run(item)
        stands = standing(outcome, self._rules)
        self._checked = outcome, stands, run
        if self._wants_junit:
            item.user_properties += [
                ("decision", outcome.decision or "error"),
                ("grade", outcome.grade or "none"),
            ]
        if stands.status != "passed" and not self._excuse(stands):
            headline = printable(one_line("; ".join(faults(outcome, stands))))
            raise CaseFailed(headline, self._explain(outcome, stands, run)) from None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        parcel = self._parcel(item, call, report) if isinstance(item, CaseItem) else Parcel()
        if self.roster is not None:
            parcel["roster"], self.roster = vars(self.roster), None
        if self._resources.fatal is not None:
            parcel["fatal"] = (
                "setting" if isinstance(self._resources.fatal, SettingsError) else "provider"
            )
        if parcel:
            attach(report, parcel, travels=self._is_worker)
        if self._is_worker and self._resources.calls_a_model:
            report.__dict__["verity_spent"] = self._resources.spent
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        if self._is_worker:  # cases that were started early may have ended after the last report
            self._config.workeroutput["verity_spent"] = self._resources.spent  # type: ignore[attr-defined]

    def _run(self, item: CaseItem) -> tuple[Outcome, Run | None]:
        resources, case = self._resources, item.case
        try:
            run = self._schedule.run(item) if self._schedule else resources.recorder.run_case(case)
            own_app = resources.options.target is not None and case.answer is None
            missed = misses(
                case.expected, run.verdict, own_app=own_app, redact=resources.hooks.redact
            )
            outcome = outcome_of(case, item.shown_path, run, missed)
            outcome.scores = score(self._metrics, outcome)
        except VerityError as error:
            if isinstance(error, FatalProviderError | SettingsError):
                resources.stop(item.session, error)
            outcome = self._error(item, str(error))
            outcome.unrecorded = isinstance(error, _UNRECORDED)
            return outcome, None
        return outcome, run

    def _error(self, item: CaseItem, message: str) -> Outcome:
        outcome = outcome_of(item.case, item.shown_path, None, {})
        outcome.error = message
        try:
            outcome.scores = score(self._metrics, outcome)
        except HookError:  # the case has its error already
            outcome.scores = score(BUILT_IN, outcome)
        return outcome

    def _parcel(
        self, item: CaseItem, call: pytest.CallInfo[None], report: pytest.TestReport
    ) -> Parcel:
        checked, self._checked = self._checked, None
        raised = call.excinfo
        run = None
        if checked and (raised is None or raised.errisinstance(CaseFailed)):
            outcome, stands, run = checked
            if raised is None and stands.status != "passed":
                # Set here, since raising for an xfail costs more than running the case does.
                why = one_line("; ".join(faults(outcome, stands)))
                report.outcome = "skipped"
                report.wasxfail = printable(f"{self._excuse(stands)}: {why}")
                if self._config.getoption("xfail_tb", False):
                    report.longrepr = self._explain(outcome, stands, run)
        elif report.failed and raised and not raised.errisinstance(pytest.xfail.Exception):
            outcome = self._error(item, f"{raised.exconly()} (during {call.when})")
        elif self._is_worker and call.when == "setup":
            return {"if_crashed": vars(self._error(item, "its worker crashed"))}
        else:
            return {}
        if self._wants_detail:
            return {"outcome": vars(outcome), "detail": detail(item.case, run)}
        return {"outcome": vars(outcome)}

    def _excuse(self, stands: Standing) -> str | None:
        """Why a case that didn't pass is an xfail, if it is one."""
        if self._config.option.runxfail:
            return None
        if stands.status == "known_miss":
            return "accepted miss" if self._rules.updating else "known miss"
        if stands.change == "regressed" and self._rules.tolerant:
            return "regressed, and judged with the whole run"
        return None

    def _explain(self, outcome: Outcome, stands: Standing, run: Run | None) -> str:
        width = max(60, min(get_terminal_size().columns, 120))
        return explain(
            outcome, stands, run, width, in_full=self._config.getoption("verbose", 0) > 0
        )
