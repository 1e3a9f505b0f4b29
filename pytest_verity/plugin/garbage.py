"""Keeps Python's garbage collector from slowing a recording down.

An SDK's import makes a great many objects that stay to the end. The collector would walk them
again and again as they come, and several times more as pytest exits: a second for each process.
"""

from __future__ import annotations

import gc

import pytest

from pytest_verity.plugin.collection import CaseItem

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class LazyCollector:
    """A pytest plugin that has garbage collected seldom, and not at all after the last case."""

    def __init__(self, config: pytest.Config) -> None:
        usual = gc.get_threshold()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *usual[1:])
        config.add_cleanup(lambda: gc.set_threshold(*usual))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # pytest's last collections find what ordinary tests left open, so those still get them.
        if all(isinstance(item, CaseItem) for item in session.items):
            gc.freeze()
