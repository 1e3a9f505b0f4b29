"""The settings, hooks and recorder that the cases and the fixture share in one process."""

from __future__ import annotations

from functools import cached_property
from typing import TypedDict

import pytest

from pytest_verity.cassettes.ledger import Ledger
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.errors import VerityError
from pytest_verity.gate.roster import Roster
from pytest_verity.hooks import Hooks
from pytest_verity.plugin.imports import LEDGER
from pytest_verity.plugin.options import RunOptions, command, project_files, project_hooks
from pytest_verity.settings import Settings


class Usage(TypedDict):
    """What one process's live calls have come to so far."""

    calls: int
    tokens: int
    request_changes: list[str]  # what a provider made us change in our requests
    reused: int  # cases whose app's traffic was taken from another model's cassettes


class Resources:
    """Its hooks and recorder are made at first use, once every conftest.py has been loaded."""

    def __init__(self, config: pytest.Config, options: RunOptions, settings: Settings) -> None:
        self.config = config
        self.options = options
        self.settings = settings
        self.files = project_files(config, options)
        self.ledger = config.stash.setdefault(LEDGER, Ledger())
        self.roster: Roster | None = None  # once this process has collected the cases
        self.fatal: VerityError | None = None
        config.stash[RESOURCES] = self
        config.add_cleanup(self._close)

    @cached_property
    def hooks(self) -> Hooks:
        """The project's hooks."""
        return project_hooks(self.config)

    @cached_property
    def recorder(self) -> Recorder:
        """What runs the pipeline, on cassettes or on a model."""
        options = self.options
        return Recorder(
            self.settings,
            self.hooks,
            options.cassettes,
            options.source,
            options.app,
            command=command(self.config, "--verity-record"),
            ledger=self.ledger,
        )

    @property
    def calls_a_model(self) -> bool:
        """Whether this run's settings let it spend calls. A case's own target may too."""
        uses_one = self.settings.mode != "mock" or self.options.app.target is not None
        return uses_one and self.options.source.is_live

    @property
    def usage(self) -> Usage:
        """What this process's live calls have come to so far."""
        return Usage(
            calls=self.ledger.spent.calls,
            tokens=self.ledger.spent.tokens,
            request_changes=list(self.recorder.changes) if "recorder" in vars(self) else [],
            reused=self.ledger.reused,
        )

    def stop(self, session: pytest.Session, error: VerityError) -> None:
        """End the run after this test, since every later one would fail in the same way."""
        self.fatal = error
        session.shouldfail = "stopping, since the rest would fail in the same way"

    def _close(self) -> None:
        if "recorder" in vars(self):
            self.recorder.close()


RESOURCES = pytest.StashKey[Resources]()
