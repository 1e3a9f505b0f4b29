"""The part of the plugin that works where the tests run: in each worker, under xdist.

It runs each case, and sends the outcome to the controller on pytest's own report.
"""

from __future__ import annotations

import json
from collections.abc import Generator
from contextlib import suppress
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import pytest

from pytest_verity.cases.case import Case
from pytest_verity.cassettes import format as cassette_format
from pytest_verity.display import one_line, printable
from pytest_verity.errors import FatalProviderError, HookError, SettingsError, VerityError
from pytest_verity.gate.judge import Rules, Standing, faults, standing
from pytest_verity.gate.metrics import BUILT_IN, Metric, gather_metrics, score
from pytest_verity.gate.outcome import Outcome, assess, digest, fingerprint, pending_outcome
from pytest_verity.gate.samples import combined
from pytest_verity.gate.thresholds import check_names
from pytest_verity.models import Run
from pytest_verity.plugin.collection import CaseFailed, CaseItem, Collection
from pytest_verity.plugin.options import is_worker
from pytest_verity.plugin.resources import Resources, Usage
from pytest_verity.reports.json import Detail, detail

if TYPE_CHECKING:
    from pytest_verity.plugin.concurrency import Scheduler

_MENDED_BY_RECORDING = (
    cassette_format.MissingCassetteError,
    cassette_format.StaleCassetteError,
    cassette_format.DamagedCassetteError,
)
# The JUnit formats whose schema lets a test case have properties. pytest's default is not one.
_JUNIT_WITH_PROPERTIES = ("xunit1", "legacy")
_NARROWEST, _WIDEST = 60, 120  # columns of a failure's explanation


class Message(TypedDict, total=False):
    """What a worker tells the controller, on a test's report or as it shuts down.

    It is plain data, since other plugins serialise reports too.
    """

    roster: dict[str, Any]  # on each xdist worker's first report
    outcome: dict[str, Any]
    if_crashed: dict[str, Any]  # the outcome to use if the worker dies during the case
    skipped: str  # the case's id
    detail: Detail
    usage: Usage
    to_confirm: list[str]  # cassettes that a fresh process must replay
    lent: list[tuple[str, int]]  # exchanges that answered for another cassette
    fatal: Literal["provider", "setting"]  # what stopped the run
    error_at_start: str  # a bad setting or hook, met before any case ran


def take_message(carrier: dict[str, Any]) -> Message:
    """Take the message out of a report's attributes, or out of an xdist worker's output.

    It is removed, since pytest keeps every report to the end of the run.
    """
    found = carrier.pop("verity", {})
    message: Message = json.loads(found) if isinstance(found, str) else found
    return message


class Worker:
    """The pytest plugin that runs cases."""

    def __init__(self, resources: Resources, rules: Rules) -> None:
        self._resources = resources
        self._rules = rules
        self._config = config = resources.config
        self._is_remote = is_worker(config)
        self._wants_detail = bool(resources.options.reports.keys() & {"json", "html"})
        self._wants_properties = bool(config.getoption("xmlpath", None)) and (
            config.getini("junit_family") in _JUNIT_WITH_PROPERTIES
        )
        self._collection = Collection(config, resources.files, self.check)
        config.pluginmanager.register(self._collection, "verity-collection")
        self._roster_sent = not self._is_remote  # in one process, the controller reads it itself
        self._error_at_start: str | None = None
        self._metrics: list[Metric] = []
        self._scheduler: Scheduler | None = None
        self._checked: tuple[Outcome, Standing, Run | None] | None = None

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None]:
        yield
        try:
            self._prepare()
        except VerityError as error:
            if not self._is_remote:
                raise pytest.UsageError(str(error)) from None
            # xdist takes an exception here for a crash, so the controller raises it instead.
            self._error_at_start = str(error)
            items.clear()
        carry_on = self._config.option.continue_on_collection_errors
        if self._is_remote and session.testsfailed and not carry_on:
            items.clear()  # one process runs nothing after a bad file, but xdist would

    def _prepare(self) -> None:
        """Meet any bad hook or setting before the first case runs."""
        resources, cases = self._resources, self._collection.cases
        self._collection.refuse_other_projects()
        self._metrics = gather_metrics(resources.hooks.metrics())
        rates = {metric.name: bool(metric.lower_is_better) for metric in self._metrics}
        check_names(self._rules.thresholds, rates)
        roster = resources.roster = self._collection.roster(self._rules.baseline, rates)
        if not cases:
            return
        resources.recorder  # noqa: B018 (making it checks the mode, the target and the masks)
        has_own_targets = bool(roster.targets) and resources.options.source.is_live
        if (resources.calls_a_model or has_own_targets) and resources.settings.concurrency > 1:
            from pytest_verity.plugin.concurrency import Scheduler  # a replay needs none

            self._scheduler = self._scheduler or Scheduler(resources)

    def check(self, item: CaseItem) -> None:
        """Run a case, and raise `CaseFailed` unless its result is a pass or is excused."""
        outcome, run = self._run(item)
        stands = standing(outcome, self._rules)
        if run and (self._rules.updating or stands.change == "regressed"):
            # Only now, since it means reading the cassette a second time.
            outcome.recording = self._recording(item.case, run)
            stands = standing(outcome, self._rules)
        self._checked = outcome, stands, run
        if self._wants_properties:
            item.user_properties += [
                ("decision", outcome.decision or "error"),
                ("grade", outcome.grade or "none"),
            ]
        if stands.status != "passed" and not self._excuse(stands):
            raise CaseFailed(_headline(outcome, stands), self._explain(outcome, stands, run))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CaseItem) and report.sections:
            from pytest_verity.providers.keys import Secrets  # most cases print and log nothing

            hide = Secrets.of_environment().hide  # a client may log a URL with its key
            report.sections = [(title, hide(text)) for title, text in report.sections]
        message = self._result(item, call, report) if isinstance(item, CaseItem) else Message()
        if self._resources.roster and not self._roster_sent:
            message["roster"], self._roster_sent = vars(self._resources.roster), True
        if fatal := self._resources.fatal:
            message["fatal"] = "setting" if isinstance(fatal, SettingsError) else "provider"
        if self._is_remote and self._resources.options.source.is_live:
            message["usage"] = self._resources.usage
        if message:  # between processes as ASCII JSON, which survives any text that a model sends
            vars(report)["verity"] = json.dumps(message) if self._is_remote else message
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        if not self._is_remote:
            return
        # Cases that were started early may have ended after the last report, if there was one.
        ledger = self._resources.ledger
        message = Message(
            usage=self._resources.usage,
            to_confirm=list(map(str, ledger.to_confirm())),
            lent=[(str(path), place) for path, place in ledger.lent],
        )
        if self._resources.roster and not self._roster_sent:
            message["roster"] = vars(self._resources.roster)
        if self._error_at_start:
            message["error_at_start"] = self._error_at_start
        self._config.workeroutput["verity"] = json.dumps(message)  # type: ignore[attr-defined]

    def _run(self, item: CaseItem) -> tuple[Outcome, Run | None]:
        resources, case = self._resources, item.case
        try:
            runs = (
                self._scheduler.run(item)
                if self._scheduler
                else resources.recorder.run_samples(case)
            )
            own_app, before = self._is_answered_by_app(case), self._retrieved_before(case)
            samples = [
                assess(
                    case,
                    item.shown_path,
                    run,
                    resources.hooks,
                    own_app=own_app,
                    retrieved_before=before,
                )
                for run in runs
            ]
            outcome, shown = combined([each for each, _ in samples], case.expected.min_passes)
            outcome.scores = score(self._metrics, outcome)
        except VerityError as error:
            if isinstance(error, FatalProviderError | SettingsError):
                resources.stop(item.session, error)
            outcome = self._error(item, str(error))
            outcome.unrecorded = isinstance(error, _MENDED_BY_RECORDING)
            return outcome, None
        return outcome, samples[shown][1]

    def _retrieved_before(self, case: Case) -> list[str]:
        if self._rules.updating or not case.expected.retrieved:
            return []
        entry = self._rules.entry(case.id, fingerprint(case))
        return (entry and entry.retrieved) or []

    def _is_answered_by_app(self, case: Case) -> bool:
        return case.answer is None and bool(case.target or self._resources.options.app.target)

    def _recording(self, case: Case, run: Run) -> str | None:
        """A digest of all that the model and the app said, or None where no cassette fixes it."""
        if not self._resources.options.source.uses_cassettes:
            return None
        said: list[object] = []
        if self._is_answered_by_app(case):  # its answer can change while its requests don't
            said += [run.verdict.draft, [(each.id, each.text) for each in run.inquiry.documents]]
            if case.expected.custom:  # otherwise it decides nothing, and may hold a time of day
                said.append(run.returned)
        for path in self._resources.recorder.sample_paths(case) if run.calls else ():
            try:
                cassette = cassette_format.load(path)
            except VerityError:
                return None
            said += [exchange.response for exchange in cassette.exchanges] if cassette else []
        return digest(repr(said)) if said else ""

    def _error(self, item: CaseItem, message: str) -> Outcome:
        outcome = pending_outcome(item.case, item.shown_path)
        outcome.error = message
        with suppress(HookError):  # then the message is of the hook's failure, and quotes no text
            redact = self._resources.hooks.redact
            outcome.error = redact(message)
            outcome.expected_retrieved = list(map(redact, outcome.expected_retrieved))
        try:
            outcome.scores = score(self._metrics, outcome)
        except HookError:  # the case has its error already
            outcome.scores = score(BUILT_IN, outcome)
        return outcome

    def _result(
        self, item: CaseItem, call: pytest.CallInfo[None], report: pytest.TestReport
    ) -> Message:
        """What one phase of a case's run has to tell the controller."""
        checked, self._checked = self._checked, None
        raised = call.excinfo
        if checked and (raised is None or raised.errisinstance(CaseFailed)):
            outcome, stands, run = checked
            if raised is None and stands.status != "passed":
                self._mark_as_xfail(report, outcome, stands, run)
            noteworthy = stands.status in ("failed", "error") or stands.changed
        elif report.failed and raised and not raised.errisinstance(pytest.xfail.Exception):
            outcome = self._error(item, f"{raised.exconly()} (during {call.when})")
            run, noteworthy = None, True
        elif report.skipped:
            return {"skipped": item.case.id}
        elif self._is_remote and call.when == "setup":
            return {"if_crashed": _plain_data(self._error(item, "its worker crashed"))}
        else:
            return {}
        message = Message(outcome=_plain_data(outcome))
        if self._wants_detail or noteworthy:
            message["detail"] = detail(item.case, run, self._resources.hooks.redact)
        return message

    def _mark_as_xfail(
        self, report: pytest.TestReport, outcome: Outcome, stands: Standing, run: Run | None
    ) -> None:
        # Set by hand, because pytest renders a traceback for each `pytest.xfail()`. With 500
        # known misses among 1,000 cases, that made the run ten times as long.
        report.outcome = "skipped"
        report.wasxfail = f"{self._excuse(stands)}: {_headline(outcome, stands)}"
        if self._config.getoption("xfail_tb", False):
            report.longrepr = self._explain(outcome, stands, run)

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
        from pytest_verity.reports.explanation import explain  # a green run needs none

        width = max(_NARROWEST, min(get_terminal_size().columns, _WIDEST))
        in_full = self._config.getoption("verbose", 0) > 0
        retrieved = outcome.retrieved is not None
        return explain(outcome, stands, run, width, in_full=in_full, retrieved=retrieved)


def _headline(outcome: Outcome, stands: Standing) -> str:
    return printable(one_line("; ".join(faults(outcome, stands))))


def _plain_data(outcome: Outcome) -> dict[str, Any]:
    """The outcome without what only hooks read, which is bulky and has been scored by now."""
    return {**vars(outcome), "documents": [], "returned": {}}
