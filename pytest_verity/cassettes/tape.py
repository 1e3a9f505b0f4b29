"""One cassette while it is in use: what it held, and what this run took from it or added."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_verity.cassettes import format
from pytest_verity.cassettes.format import (
    Cassette,
    CassetteError,
    DamagedCassetteError,
    Exchange,
    MissingCassetteError,
    StaleCassetteError,
)
from pytest_verity.cassettes.ledger import Ledger
from pytest_verity.cassettes.matching import nearest_diff
from pytest_verity.cassettes.modes import Mode
from pytest_verity.errors import VerityError
from pytest_verity.files import shown
from pytest_verity.settings import VERIFIER_KINDS

# Beside a cassette, a file with this suffix keeps what a recording had paid for when it failed.
UNFINISHED = ".unfinished"

Fits = Callable[[Exchange], bool]


@dataclass(frozen=True, slots=True)
class Lenders:
    """The other cassettes that may have an app's request, if its own lacks it."""

    other_models: Callable[[], Sequence[Exchange]]  # the same case's
    siblings: Callable[[bool], Sequence[Exchange]]  # the same model's, for a prompt or otherwise
    is_shared: bool  # what is recorded belongs to no case, so any sibling's will do


class Tape:
    """A cassette in use: the exchanges in its file, and those that this run has played or added.

    It reads the file when it is first asked for an exchange, and writes it only in `save`.
    """

    def __init__(
        self, path: Path, mode: Mode, command: str, ledger: Ledger, lenders: Lenders
    ) -> None:
        self.path = path
        self.mode = mode
        self.spoiled = False  # a call failed, so the file is left as it is
        self.cut_short = False  # the test failed, so what it didn't play may still be needed
        self.fault: VerityError | None = None  # of an app's request; the app may swallow it
        self.runs_an_app = False
        self.may_borrow = True
        self.draft_notes: dict[str, Any] = {}  # what is volatile in the app's latest answer
        self._ledger = ledger
        self._lenders = lenders
        self._fix = f"To record it, run: {command}"
        self._loaded = not mode.reads
        self._old: Cassette | None = None
        self._kept: list[Exchange] = []
        self._borrowed: dict[Exchange, Exchange] = {}  # each sibling's exchange, by its copy here
        self._changed = False  # an exchange was dropped, or its notes were added to
        self._feedback: str | None = None  # set while an app makes its second attempt
        self._lock = threading.RLock()  # a test may ask from several threads

    @property
    def recorded(self) -> Cassette | None:
        """The cassette in the file. None if there is none, or if this mode doesn't read it."""
        with self._lock:
            if not self._loaded:
                try:
                    self._old = format.load(self.path)
                except DamagedCassetteError as damage:
                    if not self.mode.drafts:
                        raise DamagedCassetteError(f"{damage}.\n{self._fix}") from None
                self._loaded = True
        return self._old

    @property
    def kept(self) -> list[Exchange]:
        """The exchanges that this run has played or added."""
        return list(self._kept)

    @property
    def has_resumed(self) -> bool:
        """Whether this run has played something that a failed recording left."""
        return any(exchange in self._kept for exchange in self._unfinished)

    @property
    def has_reused(self) -> bool:
        """Whether this run has played something of another model's cassette."""
        return any(exchange in self._kept for exchange in self._of_other_models)

    def offered(self) -> list[Exchange]:
        """All that was recorded for this case, played or not, the newest first."""
        return self._unfinished + (self.recorded.exchanges if self.recorded else [])

    def unplayed(self) -> list[Exchange]:
        """The recorded exchanges that this run hasn't used."""
        return [exchange for exchange in self.offered() if exchange not in self._kept]

    def unplayed_traffic(self) -> list[Exchange]:
        """The app's exchanges that this run hasn't used, with those of another model's cassette."""
        exchanges = self.unplayed() + self._of_other_models
        return [each for each in exchanges if each.is_apps and each not in self._kept]

    def passed_over(self) -> list[Exchange]:
        """The app's recorded requests for the current draft that no case has made in this run."""
        is_second = self._feedback is not None
        return [
            each
            for each in self._own()
            if each.is_apps and each not in self._kept and ("feedback" in each.notes) == is_second
            if each.origin not in self._ledger.lent
        ]

    def lendable(self, *, is_prompt: bool) -> Iterator[Exchange]:
        """The app's requests in other cassettes, such as those of an index that it builds once."""
        # Two new cases that ask the same each get a reply of their own.
        is_new_case = self.recorded is None and not self._lenders.is_shared
        needs_own_reply = self.mode.drafts and is_new_case
        if self.may_borrow and self.mode.reads and not needs_own_reply:
            taken = set(self._borrowed.values())
            yield from (each for each in self._lenders.siblings(is_prompt) if each not in taken)

    def play(self, fits: Fits) -> Exchange | None:
        """Take the first unplayed exchange that fits, or failing that a played one."""
        with self._lock:
            if exchange := next(filter(fits, self.unplayed()), None):
                self.add(exchange)
                return exchange
            return next(filter(fits, self.offered()), None)

    def add(self, exchange: Exchange) -> None:
        """Keep an exchange for the file."""
        if self.mode.writes:
            exchange.notes.pop("feedback", None)
            if self._feedback is not None:
                exchange.notes["feedback"] = self._feedback
        self._kept.append(exchange)

    def borrow(self, exchange: Exchange) -> Exchange:
        """Play one of the `lendable` exchanges. It is copied if the file is written anyway."""
        copy = replace(exchange, notes=dict(exchange.notes))
        self._borrowed[copy] = exchange
        if exchange.origin:
            self._ledger.lent.add(exchange.origin)
        self.add(copy)
        return copy

    def give_back(self, exchanges: Collection[Exchange]) -> None:
        """Take exchanges off the tape again, as if they had never been played or added."""
        with self._lock:
            self._kept = [kept for kept in self._kept if kept not in exchanges]
            for exchange in exchanges:
                self._borrowed.pop(exchange, None)

    def note_ids(self, exchange: Exchange, ids: dict[str, str]) -> None:
        """Note the ids in a played exchange that differ in this run: the app may make them up."""
        if self.mode.learns and exchange.origin:
            self._ledger.fresh.setdefault(exchange.origin, {}).update(ids)
        elif ids:
            exchange.notes["unconfirmed"] = [*exchange.notes["unconfirmed"], *ids.values()]
            self._changed = True

    def forget(self, fits: Fits) -> None:
        """Drop the recorded exchanges that fit."""
        with self._lock:
            dropped = list(filter(fits, self.offered()))
            for exchanges in (self._unfinished, self._kept, self._own()):
                exchanges[:] = [each for each in exchanges if each not in dropped]
            self._changed |= bool(dropped)

    def forget_replayed(self, fits: Fits) -> bool:
        """Drop the latest exchange that fits, if it came from a file. Returns whether it did."""
        with self._lock:
            latest = next(filter(fits, reversed(self._kept)), None)
            replayed = latest in self.offered()
            if replayed:
                self.forget(lambda old: old is latest)
            return replayed

    def discard(self, exchange: Exchange) -> None:
        """Drop a played exchange that can't be read. In replay, that is an error."""
        if not self.mode.drafts:
            problem = f"the cassette {shown(self.path)} is damaged: a reply in it was edited."
            raise DamagedCassetteError(f"{problem}\n{self._fix}")
        self.forget(lambda old: old is exchange)

    def begin_second_attempt(self, feedback: str) -> str:
        """Mark the start of an app's second attempt, and return the feedback to give it.

        In replay, that is the feedback that it had when it was recorded. The app puts it into its
        requests, so a release or a verifier that words it otherwise would make them stale.
        """
        recorded = None if self.mode.drafts else self._recorded_feedback()
        self._feedback = feedback if recorded is None else recorded
        return self._feedback

    @property
    def lacks_second_attempt(self) -> bool:
        """Whether an app is being reprompted in a replay, and was not when it was recorded."""
        reprompting = not self.mode.drafts and self._feedback is not None
        return reprompting and self._recorded_feedback() is None

    def miss(
        self, what: str, now: list[str], candidates: list[list[str]], advice: str = ""
    ) -> CassetteError:
        """The error for a request that can't be replayed, with a diff from the nearest one."""
        if self.recorded is None:
            error: CassetteError = self.missing()
        else:
            diff = candidates and f"has changed.\n{nearest_diff(candidates, now)}"
            problem = f"{what} {diff or 'was not recorded.'}"
            error = StaleCassetteError(
                f"the cassette {shown(self.path)} is stale: {problem}\n{self._fix}"
            )
        return type(error)(f"{error}\n{advice}") if advice else error

    def missing(self) -> MissingCassetteError:
        """The error for a cassette that has no file."""
        return MissingCassetteError(f"the cassette {shown(self.path)} is missing.\n{self._fix}")

    def raise_fault(self) -> None:
        """Raise the fault in an app's traffic, if there is one."""
        if self.fault is not None:
            raise self.fault

    def save(self, reprompt: str | None) -> None:
        """When recording, write the exchanges that this run used, and its reprompt threshold."""
        if self.spoiled:
            self.salvage()
        elif self.mode.writes and self._kept:
            if self._old and self.mode.reverifies:
                reprompt = self._old.reprompt  # the drafts are still those of that threshold
            exchanges = self._kept + self._still_needed()
            if self._differs_from_file(exchanges, reprompt):
                self._ledger.written.add(self.path)
                format.save(self.path, Cassette(exchanges, reprompt))
            else:
                exchanges = self._own()
            self.drop_unfinished()
            if not self.cut_short and any("unconfirmed" in each.notes for each in exchanges):
                self._ledger.unconfirmed.add(self.path)
            if self.runs_an_app and not self.cut_short:
                self._ledger.of_apps.add(self.path)

    def salvage(self) -> None:
        """Save a failed recording's live replies beside the cassette, for the next to reuse."""
        paid = [each for each in self.kept if each.origin is None and each.status < 400]
        if self.mode.writes and paid:
            path = self.path.with_suffix(UNFINISHED)
            self._ledger.written.add(path)
            format.save(path, Cassette(paid + self._unfinished))

    def drop_unfinished(self) -> None:
        """Delete what a failed recording left."""
        self.path.with_suffix(UNFINISHED).unlink(missing_ok=True)

    def _own(self) -> list[Exchange]:
        return self._old.exchanges if self._old else []

    def _differs_from_file(self, exchanges: list[Exchange], reprompt: str | None) -> bool:
        if self._old is None or self._changed:
            return True
        if set(exchanges) - self._borrowed.keys() != set(self._own()):
            return True
        return self._old.reprompt != reprompt and not self.cut_short

    def _still_needed(self) -> list[Exchange]:
        """The exchanges that this run didn't use, and that the file keeps all the same."""
        if self.cut_short and not self.mode.reads:
            with suppress(CassetteError):
                self._old = format.load(self.path)
        unplayed = [each for each in self._own() if each not in self._kept]
        if self.cut_short:
            asked = {exchange.request for exchange in self._kept if exchange not in self._own()}
            return [old for old in unplayed if old.request not in asked]
        # Reverifying loses no draft, even a second attempt that the new verdict doesn't call for.
        if self.mode.reverifies and any(
            old.notes["kind"] not in VERIFIER_KINDS for old in unplayed
        ):
            return unplayed
        return [old for old in unplayed if old.origin in self._ledger.lent]

    def _recorded_feedback(self) -> str | None:
        notes = (exchange.notes for exchange in self.offered() + self._of_other_models)
        return next((str(each["feedback"]) for each in notes if "feedback" in each), None)

    @cached_property
    def _unfinished(self) -> list[Exchange]:
        return exchanges_in(self.path.with_suffix(UNFINISHED)) if self.mode.resumes else []

    @cached_property
    def _of_other_models(self) -> list[Exchange]:
        # An app's requests are the same whichever model verifies its answers.
        is_wanted = self.mode.resumes and self.recorded is None
        return list(self._lenders.other_models()) if is_wanted else []


def exchanges_in(path: Path) -> list[Exchange]:
    """The exchanges in a file that the run can do without: none if it is missing or damaged."""
    with suppress(CassetteError):
        if cassette := format.load(path):
            return cassette.exchanges
    return []
