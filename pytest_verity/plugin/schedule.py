"""Which cases may be started before their turn."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pytest

from pytest_verity.cases.case import Case
from pytest_verity.models import Run
from pytest_verity.plugin.ahead import Ahead
from pytest_verity.plugin.item import CaseItem
from pytest_verity.plugin.options import is_worker
from pytest_verity.plugin.resources import Resources

_MAY_NOT_RUN = frozenset({"skip", "skipif", "xfail"})


class Schedule:
    """Runs a case, and keeps the cases that follow it under way."""

    def __init__(self, resources: Resources) -> None:
        self._config = config = resources.config
        self._recorder = resources.recorder
        workers = getattr(config, "workerinput", {}).get("workercount", 1)
        self._share = math.ceil(resources.settings.concurrency / workers)
        self._ahead = Ahead(resources.recorder.run_case, self._share)
        self._places: dict[pytest.Item, int] = {}
        self._interrupted = False
        self._next: pytest.Item | None = None
        config.pluginmanager.register(self, "verity-schedule")

    def run(self, item: CaseItem) -> Run:
        """The item's run, started now if it wasn't earlier."""
        stops_early = bool(self._config.option.maxfail or self._config.getoption("stepwise", False))
        if stops_early or item.case not in self._ahead or is_worker(self._config):
            # A run that stops at a failure must not have paid for the rest of the suite by then.
            following = islice(self._following(item), self._share - 1 if stops_early else None)
            self._ahead.submit([item.case, *following])
        return self._ahead.result(item.case)

    def _following(self, item: CaseItem) -> Iterator[Case]:
        """The cases up to the next ordinary test, beside which no recording may be running."""
        for later in self._queue(item):
            if not isinstance(later, CaseItem):
                return
            if _MAY_NOT_RUN.isdisjoint(mark.name for mark in later.iter_markers()):
                yield later.case

    def _queue(self, item: CaseItem) -> Iterator[pytest.Item]:
        items = item.session.items
        if not is_worker(self._config):
            self._places = self._places or {each: place for place, each in enumerate(items)}
            yield from islice(items, self._places.get(item, len(items)) + 1, None)
        elif self._next is not None:
            yield self._next
            yield from (items[place] for place in self._assigned())

    def _assigned(self) -> list[int]:
        """What xdist has sent this worker beyond the next item. It has no public way to ask."""
        if self._config.getoption("dist", None) == "worksteal":
            return []  # another worker may yet take them, and both would pay
        for plugin in self._config.pluginmanager.get_plugins():
            if type(plugin).__name__ == "WorkerInteractor":
                try:
                    with plugin.torun.lock() as queue:
                        return [
                            each for each in islice(queue, 4 * self._share) if type(each) is int
                        ]
                except (AttributeError, TypeError):
                    break
        return []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        self._next = nextitem
        if not isinstance(item, CaseItem):
            self._ahead.stop(wait=True)

    def pytest_keyboard_interrupt(self) -> None:
        self._interrupted = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        with suppress(KeyboardInterrupt):  # whoever won't wait still gets the summary
            self._ahead.stop(wait=not self._interrupted)
        self._recorder.stop()
