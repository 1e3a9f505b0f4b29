"""What one process has done with cassettes and models so far."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pytest_verity.cassettes.format import Exchange, ExchangePlace


class Spent(NamedTuple):
    """The live calls of a run, an own app's included, and their tokens."""

    calls: int = 0
    tokens: int = 0


@dataclass
class Ledger:
    """Shared by all the cases of a process, and by the imports that come before them."""

    spent: Spent = field(default_factory=Spent)
    reused: int = 0  # cases that took their app's traffic from another model's cassette
    lent: set[ExchangePlace] = field(default_factory=set)  # what answered for another cassette
    written: set[Path] = field(default_factory=set)
    of_apps: set[Path] = field(default_factory=set)  # cassettes of finished cases that ran an app
    unconfirmed: set[Path] = field(default_factory=set)  # those that a fresh process must replay
    # The ids that such a replay has found, each with what it was there.
    fresh: dict[ExchangePlace, dict[str, str]] = field(default_factory=dict)
    startup_secrets: list[str] = field(default_factory=list)  # what the app got as it started
    startup_replies: dict[Path, list[Exchange]] = field(default_factory=dict)  # they may hold more
    lock: threading.Lock = field(default_factory=threading.Lock)

    def count(self, tokens: int) -> None:
        """Add a live call."""
        with self.lock:
            self.spent = Spent(self.spent.calls + 1, self.spent.tokens + tokens)

    def to_confirm(self) -> set[Path]:
        """The cassettes that must replay in a fresh process before the recording counts."""
        # What belongs to no case, such as a new index, may bear on every one.
        return self.unconfirmed | (self.of_apps if self.unconfirmed - self.of_apps else set())
