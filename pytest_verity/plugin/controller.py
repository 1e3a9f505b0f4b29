"""The part of the plugin that sees the whole run: under xdist, the controller's.

It turns the plugin on, gathers the workers' outcomes, has the run judged, and sets the exit status.
"""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

import pytest

from pytest_verity.display import counted, listed, one_line
from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.gate.baseline import Baseline, read_baseline
from pytest_verity.gate.judge import Reason, Rules, standing
from pytest_verity.gate.notes import RunFacts
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.pruning import Unused, find_unused, may_prune, prune
from pytest_verity.gate.roster import Roster
from pytest_verity.gate.thresholds import Threshold
from pytest_verity.plugin import options as read
from pytest_verity.plugin.collection import CaseItem
from pytest_verity.plugin.imports import ENVIRONMENT
from pytest_verity.plugin.resources import Resources
from pytest_verity.plugin.summary import Summary
from pytest_verity.plugin.worker import Message, Worker, take_message
from pytest_verity.reports.conclusion import Conclusion, Results
from pytest_verity.settings import Settings

_LISTINGS = ("collectonly", "showfixtures", "show_fixtures_per_test")  # options that run nothing
_RUN_AGAIN = "Run it again."


def start(config: pytest.Config) -> None:
    """Turn the plugin on. A bad setting ends the run with pytest's status for one."""
    try:
        options = read.run_options(config)
        if options.source.learns:
            from pytest_verity.plugin.confirming import Confirmation

            resources = Resources(config, options, read.model_settings(config))
            config.pluginmanager.register(Confirmation(resources), "verity-confirmation")
            return
        if read.is_worker(config):
            settings, rules = _from_controller(config.workerinput["verity"])  # type: ignore[attr-defined]
            resources = Resources(config, options, settings)
        else:
            resources = Resources(config, options, read.model_settings(config))
            controller = Controller(resources)
            config.pluginmanager.register(controller, "verity-controller")
            rules = controller.rules
    except VerityError as error:
        raise pytest.UsageError(str(error)) from None
    config.pluginmanager.register(Worker(resources, rules), "verity-worker")


def _for_workers(settings: Settings, rules: Rules) -> dict[str, Any]:
    """The controller's settings and rules, which hold whatever a worker's own machine has."""
    return {
        "settings": asdict(settings),
        "baseline": rules.baseline and rules.baseline.dumps(),
        "thresholds": [astuple(threshold) for threshold in rules.thresholds],
        "switches": (rules.updating, rules.tolerant, rules.xfail_strict, rules.strict),
    }


def _from_controller(sent: dict[str, Any]) -> tuple[Settings, Rules]:
    baseline = sent["baseline"] and Baseline.from_data(json.loads(sent["baseline"]))
    thresholds = [Threshold(*each) for each in sent["thresholds"]]
    return Settings(**sent["settings"]), Rules(baseline, thresholds, *sent["switches"])


class Controller:
    """The pytest plugin that gates the run."""

    def __init__(self, resources: Resources) -> None:
        config, options, settings = resources.config, resources.options, resources.settings
        self._resources = resources
        self._stored = read_baseline(options.baseline)
        read.require_mode(settings, options.cassettes, self._stored)
        if options.pruning and not may_prune(resources.files):
            raise SettingsError(
                f"--verity-prune deletes nothing outside the root directory, {config.rootpath}: "
                f"another project may use the cassettes in {options.cassettes.resolve()}"
            )
        self.rules = read.gate_rules(
            config, self._stored, mode=settings.mode, model=settings.model, source=options.source
        )
        self._keeps_text = read.switch(config, "baseline_text", default=True)
        self._overrides = read.environment_overrides(config, settings)
        self._summary = Summary(resources)
        self._roster = Roster()
        self._results = Results(self.rules)
        self._rerun: set[str] = set()  # ids of the cases that a plugin gave another try
        self._skipped: set[str] = set()  # ids of the cases that a mark or a hook skipped
        self._if_crashed: dict[str, dict[str, Any]] = {}  # by node id
        self._to_confirm: set[str] = set()  # the cassettes of xdist's workers
        self._bad_files: list[str] = []
        self._interrupted = False
        self._fatal: str | None = None
        self._workers_error: str | None = None

    def pytest_report_header(self) -> str:
        settings, source = self._resources.settings, self._resources.options.source
        model = "no model" if settings.mode == "mock" else one_line(settings.model)
        pace = f", {settings.concurrency} at a time" if self._resources.calls_a_model else ""
        return f"verity: {one_line(settings.mode)} mode, {model}, {source.name}{pace}"

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: list[Any]) -> None:
        are_here = all(spec.popen and not (spec.via or spec.chdir) for spec in specs)
        if self._resources.options.source.writes and not are_here:
            raise pytest.UsageError(
                "a worker on another machine or in another folder would keep the cassettes that "
                "it records. Record with -n in place of --tx"
            )

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["verity"] = _for_workers(self._resources.settings, self.rules)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._hear(take_message(getattr(node, "workeroutput", {})), node.gateway.id)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        self._summary.session = session
        try:
            result = yield
        except session.Failed:  # as with -x: what was recorded until then should replay too
            self._confirm(session.config)
            raise
        finally:
            if self._workers_error:
                raise pytest.UsageError(self._workers_error)
        # Now, so that this run's reports are written after any that the other process writes.
        self._confirm(session.config)
        return result

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._bad_files.append(report.nodeid)

    def pytest_keyboard_interrupt(self) -> None:
        self._interrupted = True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None]:
        message = take_message(vars(report))
        self._hear(message, getattr(report, "worker_id", ""))
        if "outcome" in message and str(report.outcome) == "rerun":
            self._rerun.add(message["outcome"]["id"])
        elif "outcome" in message:
            self._results.add(Outcome(**message["outcome"]), message.get("detail"))
        if "skipped" in message:
            self._skipped.add(message["skipped"])
        if "if_crashed" in message:
            self._if_crashed[report.nodeid] = message["if_crashed"]
        elif report.when not in ("setup", "call"):
            standby = self._if_crashed.pop(report.nodeid, None)
            if standby and report.when != "teardown":  # xdist's report of a crash has no phase
                self._results.add(Outcome(**standby))
        yield
        if report.when == "teardown":
            self._summary.show_progress()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        options = self._resources.options
        if any(session.config.getoption(name, False) for name in _LISTINGS):
            self._finish_listing(session)
            return
        self._roster = self._resources.roster or self._roster
        cut_off = self._interrupted and self._roster.cases
        if not (options.needs_cases or self._results.outcomes or cut_off):
            # A recording flag alone, for tests that use the fixture.
            if self._summary.unreplayable:
                session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
            return

        stopped = bool(session.shouldfail or self._fatal)
        facts = self._facts(self._mishaps(session, stopped=stopped), stopped=stopped)
        conclusion = self._conclude(facts)
        if stopped and conclusion.passed and not conclusion.judgement.complete:
            early = Reason("the run stopped early", "Fix the test that failed, or drop -x.")
            conclusion = self._conclude(replace(facts, mishaps=[early]))
        if options.updating and conclusion.passed:
            conclusion.update_baseline(text=self._keeps_text)
        conclusion.write_reports(options.reports)
        self._summary.conclusion = conclusion
        self._summary.unused = self._settle_unused(conclusion)
        session.exitstatus = self._exit_status(session, passed=conclusion.passed, stopped=stopped)

    # Outermost, so that the verdict comes after pytest's own short summary.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        yield
        self._summary.show(terminalreporter)

    def _hear(self, message: Message, worker: str) -> None:
        """Take note of what a message says of the run as a whole."""
        self._fatal = self._fatal or message.get("fatal")
        self._workers_error = self._workers_error or message.get("error_at_start")
        if "roster" in message:
            self._roster = Roster(**message["roster"])
        if "usage" in message:
            self._summary.workers[worker] = message["usage"]
        self._to_confirm.update(message.get("to_confirm", ()))
        self._resources.ledger.lent.update((Path(path), at) for path, at in message.get("lent", ()))

    def _confirm(self, config: pytest.Config) -> None:
        """See that what was recorded of an app replays in a fresh process."""
        cassettes = self._to_confirm | set(map(str, self._resources.ledger.to_confirm()))
        if cassettes and not any(config.getoption(name, False) for name in _LISTINGS):
            from pytest_verity.plugin.confirming import confirm_in_fresh_process

            environment = config.stash.get(ENVIRONMENT, None) or os.environ
            seconds = self._summary.seconds
            self._summary.say("replaying the new recordings in a fresh process")
            self._summary.unreplayable = confirm_in_fresh_process(
                config, cassettes, environment, seconds
            )

    def _conclude(self, facts: RunFacts) -> Conclusion:
        files = self._resources.files
        return Conclusion(files, self._results, self._roster, self.rules, facts, self._stored)

    def _facts(self, mishaps: list[Reason], *, stopped: bool) -> RunFacts:
        options, settings = self._resources.options, self._resources.settings
        usage = self._summary.usage()
        rerun = [
            name
            for name, outcome in self._results.outcomes.items()
            if name in self._rerun
            and standing(outcome, self.rules).status in ("passed", "known_miss")
        ]
        config, roster = self._resources.config, self._roster
        left_out = set(roster.cases) - self._results.outcomes.keys() - self._skipped
        is_selection = bool(left_out or roster.passed_over) and read.selects_cases(config)
        return RunFacts(
            mode=settings.mode,
            model=settings.model,
            source=options.source.name,
            reprompt=settings.reprompt,
            nli_model=settings.nli_model,
            live_hosts=list(options.app.live_hosts),
            overrides=self._overrides,
            chosen=read.typed_settings(config),
            is_selection=is_selection or stopped,
            request_changes=usage["request_changes"],
            reused=usage["reused"],
            rerun=sorted(rerun),
            mishaps=mishaps,
        )

    def _mishaps(self, session: pytest.Session, *, stopped: bool) -> list[Reason]:
        if session.exitstatus == pytest.ExitCode.USAGE_ERROR:
            return [Reason("the run could not start", "The error below says why.")]
        if self._bad_files:
            summary = f"{counted(len(self._bad_files), 'file')} can't be collected"
            return [Reason(summary, "Fix the errors above.", listed(sorted(self._bad_files)))]
        if self._fatal:
            culprit = "a bad setting" if self._fatal == "setting" else "the provider"
            return [Reason(f"{culprit} stopped the run", "Its error says what to do.")]
        if session.exitstatus == pytest.ExitCode.INTERNAL_ERROR:
            return [Reason("pytest had an internal error", _RUN_AGAIN)]
        if self._interrupted and not stopped:
            return [Reason("the run was interrupted", _RUN_AGAIN)]
        if names := sorted(self._summary.unreplayable):
            summary = f"{counted(len(names), 'recording')} won't replay"
            advice = (
                "See why above. An app that isn't safe for threads needs verity_concurrency = 1."
            )
            cases = [name for name in names if name in self._results.outcomes]
            return [Reason(summary, advice, listed(names), cases)]
        return []

    def _settle_unused(self, conclusion: Conclusion) -> Unused:
        """Find the unused cassettes, and delete them if that was asked for."""
        files, options = self._resources.files, self._resources.options
        if not options.source.uses_cassettes or not may_prune(files):
            return Unused()
        try:
            # After a failed gate, an unused cassette may be that of a case lost by mistake.
            if not (conclusion.passed and conclusion.judgement.complete):
                raise VerityError("that takes a complete run that passes the gate.")
            # The baseline vouches for other folders' cases, which mostly saves reading them.
            ids = {*self._roster.cases, *(self._stored.cases if self._stored else ())}
            ids -= set(self._roster.vanished)
            unused = find_unused(files, self._resources.recorder, ids, self._roster.targets)
        except VerityError as error:
            return Unused(note=f"Nothing was pruned: {error}" if options.pruning else "")
        if options.pruning:
            return prune(files, unused)
        title = "Unused cassettes (--verity-prune deletes them):"
        return Unused(title, [files.shown(path) for path in unused])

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

    def _finish_listing(self, session: pytest.Session) -> None:
        """A listing is no run, so it gets no verdict. Still, it should have found a case."""
        if session.config.option.collectonly and self._resources.options.needs_cases:
            found = any(isinstance(item, CaseItem) for item in session.items)
            if not found and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
