"""One cassette while it is in use: what it held, and what this run took from it or added."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

from pytest_verity.cassettes import format
from pytest_verity.cassettes.format import (
    Cassette,
    CassetteError,
    DamagedCassetteError,
    Exchange,
    MissingCassetteError,
    StaleCassetteError,
)
from pytest_verity.cassettes.matching import nearest_diff
from pytest_verity.errors import VerityError
from pytest_verity.files import shown, write_atomically

# replay: make no live call. record: make those that the cassette lacks. rerecord: make them all
# again. reverify: make only the verifier's again. live: use no cassette.
Mode = Literal["replay", "record", "rerecord", "reverify", "live"]
WRITING_MODES = ("record", "rerecord", "reverify")

Fits = Callable[[Exchange], bool]


class Tape:
    """Reads its file when it is first asked for an exchange, and writes it only in `save`.

    `spares` gives other cassettes, whose app traffic may stand in where this one has no file.
    """

    def __init__(
        self, path: Path, mode: Mode, command: str, spares: Callable[[], Iterable[Path]] = tuple
    ) -> None:
        self.mode = mode
        self.replaying = mode in ("replay", "reverify")  # no draft or app request may go live
        self.spoiled = False  # a call failed, so the file is left as it is
        self.cut_short = False  # the test failed, so what it didn't play may still be needed
        self.fault: VerityError | None = None  # of an app's request; the app may swallow it
        self.borrowed: set[Path] = set()  # the spares that have stood in
        self._path = path
        self._fix = f"To record it, run: {command}"
        self._spares = spares
        self._loaded = mode in ("rerecord", "live")
        self._old: Cassette | None = None
        self._kept: list[Exchange] = []
        self._feedback: str | None = None  # set while an app makes its second attempt
        self._lock = threading.RLock()  # a test may ask from several threads

    @property
    def recorded(self) -> Cassette | None:
        """What may be replayed, if anything."""
        with self._lock:
            if not self._loaded:
                try:
                    self._old = format.load(self._path)
                except DamagedCassetteError as damage:
                    if self.replaying:
                        raise DamagedCassetteError(f"{damage}.\n{self._fix}") from None
                self._loaded = True
        return self._old

    def unplayed(self) -> list[Exchange]:
        """The recorded exchanges that this run hasn't used."""
        exchanges = self.recorded.exchanges if self.recorded else []
        return [exchange for exchange in exchanges if exchange not in self._kept]

    def play(self, fits: Fits, *, again: bool = False) -> Exchange | None:
        """Take the first unplayed exchange that fits; with `again`, a played one failing that."""
        with self._lock:
            if exchange := next(filter(fits, self.unplayed()), None):
                self.add(exchange)
                return exchange
            if self._old is None:
                return self._borrow(fits)
            return next(filter(fits, self._old.exchanges), None) if again else None

    def add(self, exchange: Exchange) -> None:
        """Keep an exchange for the file."""
        if self.mode in WRITING_MODES:
            exchange.notes.pop("feedback", None)
            if self._feedback is not None:
                exchange.notes["feedback"] = self._feedback
        self._kept.append(exchange)

    def forget(self, fits: Fits) -> None:
        """Drop the recorded exchanges that fit."""
        with self._lock:
            if self.recorded is not None:
                dropped = list(filter(fits, self.recorded.exchanges))
                self.recorded.exchanges = [e for e in self.recorded.exchanges if e not in dropped]
                self._kept = [kept for kept in self._kept if kept not in dropped]

    def forget_replayed(self, fits: Fits) -> bool:
        """Drop the latest exchange that fits if it was replayed, not live, and say if it was."""
        with self._lock:
            latest = next(filter(fits, reversed(self._kept)), None)
            replayed = self._old is not None and latest in self._old.exchanges
            if replayed:
                self.forget(lambda old: old is latest)
            return replayed

    def discard(self, exchange: Exchange) -> None:
        """Drop a played exchange that can't be read. In replay, that is an error."""
        if self.replaying:
            problem = f"the cassette {shown(self._path)} is damaged: a reply in it was edited."
            raise DamagedCassetteError(f"{problem}\n{self._fix}")
        self.forget(lambda old: old is exchange)

    def begin_second_attempt(self, feedback: str) -> str:
        """Say that an app is being reprompted, and get the feedback to give it.

        In replay, that is the feedback that it had when it was recorded. The app puts it into its
        requests, so a release or a verifier that words it otherwise would make them stale.
        """
        recorded = self._recorded_feedback() if self.replaying else None
        self._feedback = feedback if recorded is None else recorded
        return self._feedback

    @property
    def lacks_second_attempt(self) -> bool:
        """Whether an app is being reprompted in a replay, and was not when it was recorded."""
        reprompting = self.replaying and self._feedback is not None
        return reprompting and self._recorded_feedback() is None

    def miss(self, what: str, now: list[str], candidates: list[list[str]]) -> CassetteError:
        """The error for a request that can't be replayed, set against the recorded ones."""
        if self.recorded is None:
            return self.missing()
        if not candidates:
            return self.stale(f"{what} was not recorded.")
        return self.stale(f"{what} has changed.\n{nearest_diff(candidates, now)}")

    def missing(self) -> MissingCassetteError:
        """The error for a cassette that has no file."""
        return MissingCassetteError(f"the cassette {shown(self._path)} is missing.\n{self._fix}")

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
        """When recording, make the file hold what this run used, under its reprompt threshold."""
        if self.mode not in WRITING_MODES or self.spoiled or not self._kept:
            return
        old = self._old
        if old and self.mode == "reverify":
            reprompt = old.reprompt  # the drafts are still those of that threshold
        if old and set(self._kept) <= set(old.exchanges):
            unchanged = old.reprompt == reprompt and not self.unplayed()
            if unchanged or self.cut_short or self.mode == "reverify":
                return
        try:
            cassette = Cassette(self._kept + self._still_needed(), reprompt)
            write_atomically(self._path, format.dump(cassette))
        except OSError as error:
            problem = f"the cassette {shown(self._path)} can't be written: {error.strerror}"
            raise CassetteError(problem) from None

    def _still_needed(self) -> list[Exchange]:
        """The exchanges that this run didn't use, and that the file keeps all the same."""
        if self.cut_short:
            if self.mode == "rerecord":
                with suppress(CassetteError):
                    self._old = format.load(self._path)
            asked = {exchange.request for exchange in self._kept}
            return [old for old in self.unplayed() if old.request not in asked]
        # Reverifying loses no draft, even a second attempt that the new verdict doesn't call for.
        unplayed = self.unplayed() if self.mode == "reverify" else []
        return unplayed if any(old.notes["kind"] != "verify" for old in unplayed) else []

    def _recorded_feedback(self) -> str | None:
        exchanges = self.recorded.exchanges if self.recorded else self._spare_traffic
        notes = (exchange.notes for exchange in exchanges)
        return next((str(each["feedback"]) for each in notes if "feedback" in each), None)

    def _borrow(self, fits: Fits) -> Exchange | None:
        for exchange, path in self._spare_traffic.items():
            if exchange not in self._kept and fits(exchange):
                self.borrowed.add(path)
                self.add(exchange)
                return exchange
        return None

    @cached_property
    def _spare_traffic(self) -> dict[Exchange, Path]:
        """The app's exchanges in the spares, each with its file."""
        traffic: dict[Exchange, Path] = {}
        for path in self._spares():
            with suppress(CassetteError):  # a damaged spare is just no help
                spare = format.load(path)
                exchanges = spare.exchanges if spare else []
                traffic |= {old: path for old in exchanges if old.notes["kind"] == "app"}
        return traffic
