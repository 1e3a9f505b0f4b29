"""Keeps Python's garbage collector from slowing a run of cases down.

Imports, an SDK's above all, and the cases make a great many objects that stay to the end. The
collector would walk them again and again as they come, and several times more as pytest exits: a
second for each process.
"""

from __future__ import annotations

import atexit
import gc

import pytest

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class LazyCollector:
    """A pytest plugin that has garbage collected seldom, and not at all after the last case.

    Ordinary tests get the usual collector, since it is what finds the files that they left open.
    """

    def __init__(self, config: pytest.Config) -> None:
        self._usual = gc.get_threshold()
        self._has_only_cases = False
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *self._usual[1:])
        config.add_cleanup(self._restore)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        from pytest_verity.plugin.collection import CaseItem  # its import is what we speed up

        self._has_only_cases = all(isinstance(item, CaseItem) for item in session.items)
        if not self._has_only_cases:
            self._restore()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        if self._has_only_cases:
            gc.freeze()
            atexit.register(gc.freeze)

    def _restore(self) -> None:
        """Leave the collector as it was, for a program that calls `pytest.main` and goes on."""
        gc.set_threshold(*self._usual)
        if self._has_only_cases:
            gc.unfreeze()
