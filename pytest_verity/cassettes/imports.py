"""Replays or records what an app requests where pytest imports it, as from `conftest.py`.

That happens before the hooks are loaded. So what is recorded waits in memory to be redacted.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.cassettes.shelf import IMPORTS, Shelf

if TYPE_CHECKING:  # a project with no app needs neither
    from pytest_verity.cassettes.network import AppNetwork
    from pytest_verity.cassettes.traffic import Traffic


class Imports:
    """Gives each module of the app that pytest imports a cassette of its own."""

    def __init__(self, shelf: Shelf, options: AppOptions) -> None:
        self._shelf = shelf
        self._options = options
        self._redact: Callable[[str], str] | None = None
        self._waiting: list[Traffic] = []

    def is_recorded(self, module: str) -> bool:
        """Whether the module has a cassette."""
        return self._shelf.path(module, IMPORTS).is_file()

    @contextmanager
    def importing(self, module: str) -> Iterator[None]:
        """Take the requests that are made meanwhile, unless they are somebody's already."""
        from pytest_verity.cassettes.ownership import is_in_a_call

        if is_in_a_call() or threading.current_thread() is not threading.main_thread():
            yield
            return
        traffic = self._network.traffic(self._shelf.new_tape(self._shelf.path(module, IMPORTS)))
        try:
            # The app may load the verifier's key from a file, unless the variable is set.
            with self._network.starting(traffic, placeholders=not self._shelf.mode.is_live):
                yield
        except BaseException:
            traffic.tape.spoiled = True
            raise
        finally:
            self._waiting.append(traffic)
            if self._redact:
                self.save(self._redact)

    def save(self, redact: Callable[[str], str]) -> None:
        """Redact and save what has been recorded, and from now on each import as it ends."""
        self._redact = redact
        while self._waiting:
            traffic = self._waiting.pop()
            traffic.redact_late(redact)
            traffic.tape.save(reprompt=None)

    @cached_property
    def _network(self) -> AppNetwork:
        from pytest_verity.cassettes.network import AppNetwork

        return AppNetwork(self._shelf, self._options)
