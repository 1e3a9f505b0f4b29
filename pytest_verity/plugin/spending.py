"""Progress while a model is being called, and what the calls came to."""

from __future__ import annotations

import time
from typing import Any

import pytest

from pytest_verity.display import counted
from pytest_verity.plugin.resources import Resources

PROGRESS_SECONDS = 15.0


class Spending:
    """Adds up the live calls and tokens of this process and of every worker."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._workers: dict[str, tuple[int, int]] = {}
        self._began = self._last_shown = time.monotonic()
        self._finished = 0
        self._session: pytest.Session | None = None

    def closing_line(self) -> str | None:
        """The calls and tokens of the whole run, unless it could make none."""
        if not self._resources.calls_a_model:
            return None
        return f"Spent {self._so_far()}."

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if spent := getattr(node, "workeroutput", {}).get("verity_spent"):
            self._workers[node.gateway.id] = spent

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when != "teardown" or not self._resources.calls_a_model:
            return
        if spent := getattr(report, "verity_spent", None):
            self._workers[report.worker_id] = spent
        self._finished += 1
        terminal = self._resources.config.pluginmanager.get_plugin("terminalreporter")
        total = self._session.testscollected if self._session else 0
        due = time.monotonic() - self._last_shown >= PROGRESS_SECONDS
        if terminal and due and self._finished < total:
            self._last_shown = time.monotonic()
            if self._resources.config.get_terminal_writer().width_of_current_line:
                terminal.write("\n")
            terminal.currentfspath = None
            terminal.write_line(f"verity: {self._finished:,} of {total:,} done; {self._so_far()}")

    def _so_far(self) -> str:
        calls, tokens = map(sum, zip(self._resources.spent, *self._workers.values(), strict=True))
        minutes, seconds = divmod(round(time.monotonic() - self._began), 60)
        took = f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
        return f"{counted(calls, 'call')} and {counted(tokens, 'token')} in {took}"
