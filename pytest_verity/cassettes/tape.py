"""One cassette while it is in use: what it held, and what this run took from it or added."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pytest_verity.cassettes import format
from pytest_verity.cassettes.errors import (
    CassetteError,
    DamagedCassetteError,
    MissingCassetteError,
    StaleCassetteError,
)
from pytest_verity.cassettes.format import Cassette, Exchange
from pytest_verity.errors import VerityError
from pytest_verity.files import shown, write_atomically

Mode = Literal["replay", "record", "rerecord", "reverify", "live"]


class Tape:
    """Reads its file when it is first asked for an exchange, and writes it only in `save`."""

    def __init__(self, path: Path, mode: Mode, command: str) -> None:
        self.mode = mode
        self.replaying = mode in ("replay", "reverify")  # no draft or app request may go live
        self.spoiled = False  # a call failed, so the file is left as it is
        self.cut_short = False  # the test failed, so what it didn't play may still be needed
        self.fault: VerityError | None = None  # of an app's request; the app may swallow it
        self._path = path
        self._fix = f"To record it, run: {command}"
        self._loaded = mode in ("rerecord", "live")
        self._old: Cassette | None = None
        self._kept: list[Exchange] = []
        self._lock = threading.RLock()  # a test may ask from several threads

    @property
    def recorded(self) -> Cassette | None:
        """What may be replayed, if anything."""
        with self._lock:
            if not self._loaded:
                try:
                    self._old = format.load(self._path)
                except DamagedCassetteError as damage:
                    if self.mode == "replay":
                        raise DamagedCassetteError(f"{damage}.\n{self._fix}") from None
                self._loaded = True
        return self._old

    def unplayed(self) -> list[Exchange]:
        """The recorded exchanges that this run hasn't used."""
        exchanges = self.recorded.exchanges if self.recorded else []
        return [exchange for exchange in exchanges if exchange not in self._kept]

    def play(self, fits: Callable[[Exchange], bool], *, again: bool = False) -> Exchange | None:
        """Take the first unplayed exchange that fits; with `again`, a played one failing that."""
        with self._lock:
            for exchange in self.unplayed():
                if fits(exchange):
                    self._kept.append(exchange)
                    return exchange
        return next(filter(fits, self._old.exchanges), None) if again and self._old else None

    def add(self, exchange: Exchange) -> None:
        """Keep a live exchange."""
        self._kept.append(exchange)

    def discard(self, exchange: Exchange) -> None:
        """Drop a played exchange that can't be read. In replay, that is an error."""
        if self.mode == "replay" or self._old is None:
            problem = f"the cassette {shown(self._path)} is damaged: a reply in it was edited."
            raise DamagedCassetteError(f"{problem}\n{self._fix}")
        self._kept.remove(exchange)
        self._old.exchanges.remove(exchange)

    def miss(self, what: str, now: list[str], candidates: list[list[str]]) -> CassetteError:
        """The error for a request that can't be replayed, set against the recorded ones."""
        if self.recorded is None:
            return MissingCassetteError(
                f"the cassette {shown(self._path)} is missing.\n{self._fix}"
            )
        if not candidates:
            return self.stale(f"{what} was not recorded.")
        from pytest_verity.cassettes.diff import nearest_diff

        return self.stale(f"{what} has changed.\n{nearest_diff(candidates, now)}")

    def stale(self, problem: str) -> StaleCassetteError:
        """The error for a cassette that no longer fits."""
        return StaleCassetteError(
            f"the cassette {shown(self._path)} is stale: {problem}\n{self._fix}"
        )

    def raise_fault(self) -> None:
        """Raise the fault in an app's traffic, if there is one."""
        if self.fault is not None:
            raise self.fault

    def salvage(self) -> None:
        """Keep replies that were paid for and are sound, where no cassette would be lost."""
        if not self._path.exists():
            self.save(reprompt=None)  # under no threshold, so that a missing reprompt is stale

    def save(self, reprompt: str | None) -> None:
        """When recording, make the file hold just what this run used."""
        if self.mode not in ("record", "rerecord") or self.spoiled or not self._kept:
            return
        old = self._old
        if old and set(self._kept) <= set(old.exchanges):
            unchanged = old.reprompt == reprompt and not self.unplayed()
            if unchanged or self.cut_short:
                return
        exchanges = self._kept
        if self.cut_short:
            if self.mode == "rerecord":
                with suppress(CassetteError):
                    self._old = format.load(self._path)
            asked = {exchange.request for exchange in self._kept}
            exchanges = self._kept + [old for old in self.unplayed() if old.request not in asked]
        try:
            write_atomically(self._path, format.dump(Cassette(exchanges, reprompt)))
        except OSError as error:
            problem = f"the cassette {shown(self._path)} can't be written: {error.strerror}"
            raise CassetteError(problem) from None
